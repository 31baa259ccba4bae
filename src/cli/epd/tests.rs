use super::*;

const CASTLES: &str = "r3k3/8/8/3pP3/8/8/3N4/4K2R w K d6";
const MATES_IN_TWO: &str = "7k/8/5K2/8/8/8/8/R7 w - -";
const IS_MATED_IN_ONE: &str = "7k/8/6K1/8/8/8/8/R7 b - -";
const WINS_THE_QUEEN: &str = "4k3/8/8/3q4/8/2N5/4P3/R3K3 w - -";

fn task(fen: &str, operations: &str) -> Result<Task> {
    Task::new(records::read(format!("{fen} {operations}").as_bytes()).next().unwrap()?)
}

fn demands(operations: &str) -> String {
    let short =
        |moves: Vec<_>| moves.into_iter().map(crate::insides::board::Move::from_referee).collect::<Vec<_>>();
    match task(CASTLES, operations) {
        Ok(task) => format!("{:?} {:?} {:?} {:?}", short(task.best), short(task.avoid), task.mate, task.id),
        Err(error) => format!("{error:#}"),
    }
}

#[test]
fn operations_are_read_as_people_write_them() {
    for operations in [
        "bm Nf3 exd6; am Rh8+; id \"a; #1\";",
        "0 1 ; id \"a; #1\"; c0 \"bm Kd1; // no\"; BM d2f3, e5d6 ;AM\th1h8",
        "bm 1.Nf3+! 1. exd6 e.p. !?; am \"Rh8#\"; id “a; #1”; # it's 5\" long; am Kd1",
        "bm Nf3 d2f3 exd6 Nf3; am Rh8 Rh8; id \"a; #1\"",
        "bm Nf3; bm exd6e.p.;; id \"a; #1\"; am Rh8 // Kd1 too",
    ] {
        assert_eq!(demands(operations), "[d2f3, e5d6] [h1h8] None Some(\"a; #1\")", "{operations}");
    }
    assert_eq!(demands("bm 1.0-0 #8; dm 8; id plain"), "[e1h1] [] Some(8) Some(\"plain\")");
    assert_eq!(demands("bm Nf3 #+8;"), "[d2f3] [] Some(8) None");
    assert_eq!(demands("bm Nf3; am; dm; id; c0; hmvc; moves;"), "[d2f3] [] None None");
    assert_eq!(demands("bm; am Nf3;"), "[] [d2f3] None None");
    assert_eq!(demands("bm #-8;"), "[] [] Some(-8) None");
}

#[test]
fn a_string_may_hold_escapes() {
    for (written, meant) in [
        (r#"id "say \"a; b\""; bm Nf3;"#, r#"say "a; b""#),
        (r#"id "5\" long"; bm Nf3; c0 "x";"#, r#"5" long"#),
        (r#"id "a\\"; bm Nf3; c0 "x";"#, r"a\"),
        (r#"id "C:\games\"; bm Nf3; c0 "x";"#, r"C:\games\"),
    ] {
        let task = task(CASTLES, written).unwrap();
        assert_eq!((task.id.as_deref(), task.best.len()), (Some(meant), 1), "{written}");
    }
}

#[test]
fn a_comment_may_award_points() {
    let limits = Limits::default().depth(4);
    let answer = |operations| {
        let task = task(WINS_THE_QUEEN, operations).unwrap();
        let warnings = task.warnings.concat();
        let answer = answer_all([task].into(), &limits, 1, &EngineFlags::default()).unwrap().remove(0);
        (answer.solved, answer.points.map(|points| points.to_string()).unwrap_or_default(), warnings)
    };
    assert_eq!(
        answer(r#"bm Kf2; c0 "Kf2=10, Nxd5=3, Ra8+=2";"#),
        (false, "3 of 10 points".into(), "".into())
    );
    assert_eq!(answer(r#"c0 "a remark"; c1 "c3d5 = 100";"#), (true, "100 of 100 points".into(), "".into()));
    assert_eq!(answer(r#"bm Nxd5; c0 "depth=20";"#), (true, "".into(), "".into()));
    let (_, points, warning) = answer(r#"bm Kf2; c0 "Kf2=10, Qh5=3";"#);
    assert!(points == "0 of 10 points" && warning.contains("Qh5=3"));
}

#[test]
fn a_line_that_asks_for_nothing_clear_names_its_fault() {
    for (operations, fault) in [
        ("id \"a\";", "no bm, am or dm"),
        ("bm; am;", "no bm, am or dm"),
        ("bm Nf3; am 12;", "am: no move follows it"),
        ("bm Nf4;", "bm: illegal move Nf4"),
        ("bm Nf3 id \"a\";", "bm: unreadable move id"),
        ("bm Nf3; id \"a\" am Kd1;", "id: a semicolon must follow"),
        ("bm Nf3; id \"a; am Kd1;", "a quote is never closed"),
        ("bm Nf3; am d2f3;", "the same move"),
        ("dm 0;", "moves to mate"),
        ("dm 2.5;", "moves to mate"),
        ("dm 99999999999;", "moves to mate"),
        ("dm 3; bm #4;", "unequal length"),
    ] {
        assert!(demands(operations).contains(fault), "{operations}: {}", demands(operations));
    }
    assert!(task("7k/5Q2/6K1/8/8/8/8/8 b - -", "dm 1;").is_err());
}

#[test]
fn a_task_is_solved_only_if_all_its_demands_are_met() {
    let cases = [
        (WINS_THE_QUEEN, "bm Nxd5 Kf2;", true),
        (WINS_THE_QUEEN, "bm Kf2; id \"odd\"", false),
        (WINS_THE_QUEEN, "am Kf2;", true),
        (WINS_THE_QUEEN, "am Nxd5;", false),
        (WINS_THE_QUEEN, "bm Nxd5; dm 2;", false),
        (MATES_IN_TWO, "dm 2;", true),
        (MATES_IN_TWO, "bm #3;", true),
        (MATES_IN_TWO, "bm #1;", false),
        (MATES_IN_TWO, "bm #-2;", false),
        (IS_MATED_IN_ONE, "bm #-1;", true),
        (IS_MATED_IN_ONE, "bm #1;", false),
    ];
    let tasks: Arc<[Task]> = (1..)
        .zip(cases)
        .map(|(line, (fen, operations, _))| Task { line, ..task(fen, operations).unwrap() })
        .collect();
    let limits = Limits::default().depth(6);
    let [alone, shared] =
        [1, 3].map(|jobs| answer_all(tasks.clone(), &limits, jobs, &EngineFlags::default()).unwrap());
    assert_eq!(alone.iter().map(|answer| answer.solved).collect::<Vec<_>>(), cases.map(|case| case.2));
    assert_eq!(serde_json::to_value(&alone).unwrap(), serde_json::to_value(&shared).unwrap());
    let failure = alone[1].to_string();
    assert!(
        failure.starts_with("line 2 (odd): played Nxd5 +") && failure.contains("alone, Kf2 -"),
        "{failure}"
    );
    assert!(alone[7].to_string().ends_with(" #2 at depth 6; wanted #1"));
}
