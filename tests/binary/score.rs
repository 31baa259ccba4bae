//! `candor score`.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;

use serde_json::{Value, json};

use crate::explain::{analysis, list, refusal, text};
use crate::process::{run, spawn, stdout};

const POSITIONS: &str = include_str!("../../src/core/bench.epd");
const MATE_IN_TWO: &str = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";
const STALEMATE: &str = "7k/5Q2/6K1/8/8/8/8/8 b - - 0 1";

fn fens() -> Vec<&'static str> {
    POSITIONS.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).take(12).collect()
}

fn objects(output: &[u8]) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

fn score(arguments: &[&str], input: &str) -> Vec<Value> {
    objects(stdout(&[&["score"], arguments].concat(), input).as_bytes())
}

fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_table_is_the_one_that_explain_gives() {
    for table in score(&["--depth", "5", "--lines", "--odds"], &fens()[..3].join("\n")) {
        let explained = &analysis(&["--depth", "5", "--fen", text(&table["fen"])])["depths"][4];
        assert_eq!((&table["version"], &table["depth"]), (&json!(1), &json!(5)));
        assert_eq!(table["confidence"], explained["confidence"]);
        for name in ["uci", "san", "score", "odds", "line", "pv"] {
            assert_eq!(column(list(&table["moves"]), name), column(list(&explained["moves"]), name));
        }
        assert!(list(&table["moves"]).iter().all(|row| row["plies"] == 5));
    }
}

#[test]
fn an_answer_depends_neither_on_its_neighbours_nor_on_the_jobs() {
    for limit in [["--depth", "1"], ["--depth", "4"], ["--nodes", "1"], ["--nodes", "8000"]] {
        let tables = |jobs, fens: &[&str]| {
            let mut tables = score(&[&limit[..], &["--jobs", jobs]].concat(), &fens.join("\n"));
            assert_eq!(column(&tables, "line"), (1..=fens.len()).collect::<Value>());
            tables.iter_mut().for_each(|table| table["line"] = Value::Null);
            tables
        };
        let whole = tables("1", &fens());
        let in_four: Vec<_> = fens().chunks(3).flat_map(|part| tables("3", part)).collect();
        assert_eq!(whole, in_four);
        let first_ply = score(&["--depth", "1"], &fens().join("\n"));
        assert!(whole.iter().zip(first_ply).all(|(a, b)| list(&a["moves"]).len() == list(&b["moves"]).len()));
    }
}

#[test]
fn every_position_of_a_game_is_scored_with_its_past() {
    let pgn = "My games\n\n[Event \"a\"]\n\n1. f3 e5 2. g4 (2. e4) Qh4# 0-1\n\n\
               [FEN \"6k1/8/8/8/8/8/8/KQ6 b - - 0 1\"]\n\n1... Kh8 2. Qb2+ Kg8 3. Qb1 Kh8 4. Qb2+ Kg8 *\n";
    let tables = score(&["--depth", "2"], pgn);
    assert_eq!(column(&tables[..6], "ply"), json!([0, 1, 2, 3, 4, 0]));
    assert_eq!(column(&tables[..6], "played"), json!(["f2f3", "e7e5", "g2g4", "d8h4", null, "g8h8"]));
    assert_eq!(
        (column(&tables[4..6], "game"), column(&tables[4..6], "line")),
        (json!([1, 2]), json!([3, 7]))
    );
    assert_eq!(
        tables[3]["moves"][0],
        json!({"uci": "d8h4", "san": "Qh4#", "score": {"mate": 1}, "plies": 2})
    );
    assert_eq!((&tables[4]["moves"], text(&tables[4]["ending"])), (&json!([]), "Black wins by checkmate"));
    let repeating = list(&tables[12]["moves"]).iter().find(|row| row["san"] == "Qb1").unwrap();
    assert_eq!((tables.len(), &repeating["score"]), (13, &json!({"cp": 0})));

    assert_eq!(score(&["--depth", "1"], "1. e4 e5").len(), 3);
    assert_eq!(score(&["--depth", "1"], &format!("1. e4 openings\n[draft]\n{MATE_IN_TWO}")).len(), 1);
}

#[test]
fn a_bad_record_gets_its_line_and_the_others_go_on() {
    let epd = format!("{MATE_IN_TWO}\n\nrubbish\n8/8/8/8/8/8/8/K7 w - -\n{STALEMATE}\n");
    let pgn = "[Event \"a\"]\n\n1. e4 Ke3 *\n\n[Event \"b\"]\n\n1. d4 *\n";
    for (input, lines, bad, cause) in
        [(&*epd, json!([1, 3, 4, 5]), 2, "king is missing"), (pgn, json!([1, 5, 5]), 0, "illegal move Ke3")]
    {
        let output = run(&["score", "--depth", "1"], input.as_bytes());
        let tables = objects(&output.stdout);
        assert_eq!((column(&tables, "line"), output.status.code()), (lines, Some(1)));
        assert!(text(&tables[bad]["error"]).contains(cause) && tables[bad]["moves"].is_null());
        assert!(tables.last().unwrap()["error"].is_null() && !output.stderr.is_empty());
    }
    assert!(refusal(&["score", "Cargo.toml", "no such file"]).contains("no such file"));
    assert!(refusal(&["score", "--format", "csv"]).contains("stdin"));
}

#[test]
fn csv_has_a_row_for_each_move_and_its_text_stays_text() {
    let input = format!("{MATE_IN_TWO} id \"=1+1, a\";\n{STALEMATE} id \" @b\";\n@rubbish\n");
    let output = run(&["score", "--depth", "4", "--format", "csv", "--odds", "--lines"], input.as_bytes());
    let rows = csv_rows(str::from_utf8(&output.stdout).unwrap());
    let cells = |row: usize, names: &str| names.split(' ').map(|name| &*rows[row][name]).collect::<Vec<_>>();
    assert_eq!(rows.len(), 21 + 1 + 1);
    assert_eq!(
        cells(0, "line id fen depth cp mate win"),
        ["1", "'=1+1, a", MATE_IN_TWO, "4", "", "2", "1000"]
    );
    assert_eq!(rows[0]["pv"].split(' ').count(), 3);
    assert_eq!(cells(21, "line ending uci"), ["2", "draw by stalemate", ""]);
    assert!(rows[21]["id"].starts_with('\'') && rows[22]["error"].contains("FEN"));
    assert_eq!(score(&["--depth", "1"], input.lines().next().unwrap())[0]["id"], "=1+1, a");
}

#[test]
fn several_files_are_named_in_their_lines() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("one.epd").to_str().unwrap().to_owned();
    fs::write(&path, MATE_IN_TWO).unwrap();
    let tables = score(&["--depth", "1", &path, "-"], "1. e4 *");
    assert_eq!(column(&tables, "file"), json!([path, "-", "-"]));
}

#[test]
fn a_run_resumes_wherever_it_was_cut_and_never_touches_another_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores");
    let input = [fens()[0], STALEMATE, "rubbish", MATE_IN_TWO].join("\n");
    let mut rng = fastrand::Rng::with_seed(1);
    for format in ["jsonl", "csv"] {
        let resume = |depth, input: &str, kept: &[u8]| {
            fs::write(&path, kept).unwrap();
            let arguments =
                ["score", "--depth", depth, "--format", format, "--resume", path.to_str().unwrap()];
            let output = run(&arguments, input.as_bytes());
            assert!(output.stdout.is_empty() && !output.status.success());
            (fs::read(&path).unwrap(), String::from_utf8(output.stderr).unwrap())
        };
        let whole = run(&["score", "--depth", "2", "--format", format], input.as_bytes()).stdout;
        let line_ends = (1..whole.len()).filter(|&end| whole[end - 1] == b'\n').take(3);
        for cut in line_ends.chain([0, 5, whole.len()]).chain((0..8).map(|_| rng.usize(..whole.len()))) {
            assert_eq!(resume("2", &input, &whole[..cut]).0, whole, "{format} cut at {cut}");
        }
        for (depth, input, kept) in [
            ("3", &*input, &whole[..]),
            ("2", MATE_IN_TWO, &whole),
            ("2", fens()[0], &whole),
            ("2", &input, b"my notes"),
        ] {
            let (after, message) = resume(depth, input, kept);
            assert!(after == kept && message.contains("left as it was"), "{message}");
        }
    }
}

/// Whether a resumed run succeeds, and what it says.
fn resumed(path: &Path, flags: &str, input: &str) -> (bool, String) {
    let command = ["score", "--resume", path.to_str().unwrap()].into_iter().chain(flags.split_whitespace());
    let output = run(&command.collect::<Vec<_>>(), input.as_bytes());
    (output.status.success(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_run_resumes_only_with_the_settings_that_it_began_with_and_names_the_difference() {
    let folder = tempfile::tempdir().unwrap();
    let two = fens()[..2].join("\n");
    for (name, header) in [("a.jsonl", ""), ("b.csv", ""), ("c.TSV", "--no-header")] {
        let path = folder.path().join(name);
        assert!(resumed(&path, &format!("--budget 1 --odds {header}"), fens()[0]).0);
        let kept = fs::read(&path).unwrap();
        for (flags, difference) in [
            ("--budget 10 --odds", "with --budget 1, not --budget 10;"),
            ("--odds", "with --budget 1, not --budget 1000;"),
            ("--depth 1 --odds", "with --budget 1, not --depth 1;"),
            ("--budget 1 --odds --nodes 99", "without --nodes 99;"),
            ("--budget 1 --odds --hash 1", "without --hash 1;"),
            ("--budget 1 --lines", "with --odds, not --lines;"),
            ("--budget 1", "with --odds;"),
            ("--budget 1 --odds --shard 2/2", "--shard"),
        ] {
            let (has_resumed, said) = resumed(&path, &format!("{flags} {header}"), &two);
            assert!(!has_resumed && said.contains(difference), "{name} {flags}: {said}");
            assert_eq!(fs::read(&path).unwrap(), kept);
        }
        let flags = format!("--odds --budget 1 --hash 16 --jobs 3 {header}");
        assert_eq!(resumed(&path, &flags, &two), (true, String::new()));
    }
    let start = |name| fs::read_to_string(folder.path().join(name)).unwrap()[..5].to_owned();
    assert_eq!(["a.jsonl", "b.csv", "c.TSV"].map(start), ["{\"ver", "file,", "\t1\t\t\t"]);
    assert!(resumed(&folder.path().join("b.csv"), "--format jsonl", &two).1.contains("with --format csv"));
}

#[test]
fn scores_by_version_0_1_are_resumed_in_their_own_form() {
    let folder = tempfile::tempdir().unwrap();
    let input = "7k/8/6K1/8/8/8/8/R7 b - - id \"one\";\n7k/8/6K1/8/8/8/8/1R6 b - -\n";
    for (name, old, added) in [
        ("a.jsonl", include_str!("../released/scores.jsonl"), r#"{"version":1,"line":2,"fen":"7k/"#),
        ("a.csv", include_str!("../released/scores.csv"), ",2,,,,7k/"),
    ] {
        let path = folder.path().join(name);
        fs::write(&path, old).unwrap();
        let (has_resumed, said) = resumed(&path, "--budget 5", input);
        assert!(has_resumed && said.contains("cannot be checked"), "{said}");
        let text = fs::read_to_string(path).unwrap();
        let new = text.strip_prefix(old).unwrap();
        assert!(new.starts_with(added) && !new.contains("budget") && new.lines().count() == 1, "{new}");
    }
}

const PUZZLES: &str = "PuzzleId,FEN,Moves,Popularity,Themes,depth\r\n\
    a1,7k/8/6K1/8/8/8/8/R7 b - - 0 2,h8g8 a1a8,-35,\"mate, \"\"short\"\"\nending\",=1+1\r\n\
    b2,\"7k/8/6K1/8/8/8/8/1R6 b - -\",h8g8,1500,,7\r\n";

fn csv_rows(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_other_columns_of_a_csv_pass_through() {
    let tables = score(&["--depth", "2"], PUZZLES);
    assert_eq!(column(&tables, "line"), json!([2, 4]));
    assert_eq!(
        column(&tables, "fen"),
        json!(["7k/8/6K1/8/8/8/8/R7 b - - 0 2", "7k/8/6K1/8/8/8/8/1R6 b - - 0 1"])
    );
    assert_eq!(tables[1]["input"], "7k/8/6K1/8/8/8/8/1R6 b - -");
    let themes = "mate, \"short\"\nending";
    assert_eq!(
        tables[0]["columns"],
        json!({"PuzzleId": "a1", "Moves": "h8g8 a1a8", "Popularity": "-35", "Themes": themes, "depth": "=1+1"})
    );
    let whole = stdout(&["score", "--depth", "2", "--format", "csv"], PUZZLES);
    let cells = ["PuzzleId", "Popularity", "Themes", "depth", "input_depth", "mate"]
        .map(|name| csv_rows(&whole)[0][name].clone());
    assert_eq!(cells, ["a1", "-35", themes, "2", "'=1+1", "-1"]);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores.csv");
    for cut in [whole.find("ending\",").unwrap(), whole.rfind(",4,").unwrap(), whole.len() - 2] {
        fs::write(&path, &whole[..cut]).unwrap();
        assert!(resumed(&path, "--depth 2", PUZZLES).0 && fs::read_to_string(&path).unwrap() == whole);
    }
    assert!(!resumed(&path, "--depth 2", &PUZZLES.replace("1500", "1600")).0);

    let rated = &score(&["--depth", "1"], "8/8/4k3/8/8/8/8/R3K3 w - -\t1500")[0];
    assert_eq!((&rated["ending"], &rated["columns"]), (&Value::Null, &json!({"column_2": "1500"})));
}

#[test]
fn a_game_gives_its_tags_and_the_played_moves_rank_and_loss() {
    let game = "[White \"Tal, M\"]\n[Odd \"x\"]\n\n1. f3 e5 2. g4 Qh4# 0-1";
    let tables = score(&["--depth", "2"], game);
    for table in &tables[..4] {
        let own = &table["moves"][table["played_rank"].as_u64().unwrap() as usize - 1];
        assert_eq!(
            (&own["uci"], &table["tags"]),
            (&table["played"], &json!({"White": "Tal, M", "Odd": "x"}))
        );
        let cp = |row: &Value| row["score"]["cp"].as_i64();
        cp(own)
            .into_iter()
            .for_each(|own| assert_eq!(table["played_loss"], cp(&table["moves"][0]).unwrap() - own));
    }
    assert_eq!(column(&tables[2..], "played_loss"), json!([null, 0, null]));
    assert!(tables[2]["played_chances_lost"].as_f64().unwrap() > 15.0);

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puzzles.csv");
    fs::write(&path, PUZZLES).unwrap();
    let rows =
        csv_rows(&stdout(&["score", "--depth", "2", "--format", "csv", "-", path.to_str().unwrap()], game));
    let cells = ["White", "other_tags", "played_rank", "PuzzleId"].map(|name| &*rows[0][name]);
    assert_eq!(cells, ["Tal, M", r#"{"Odd":"x"}"#, &tables[0]["played_rank"].to_string(), ""]);
    assert_eq!(rows[rows.len() - 1]["PuzzleId"], "b2");
}

#[test]
fn shards_make_up_the_whole_and_are_numbered_as_it_is() {
    for input in [&fens()[..5].join("\n\n"), PUZZLES, "1. e4 *\n\n1. d4 d5 *\n\n1. c4 *\n\n1. f4 *"] {
        let shards = ["1/3", "2/3", "3/3"].map(|shard| score(&["--depth", "1", "--shard", shard], input));
        assert!(!shards[0].is_empty() && !shards[1].is_empty());
        let mut joined = shards.concat();
        joined.sort_by_key(|table| table["line"].as_u64());
        assert_eq!(joined, score(&["--depth", "1"], input));
    }
    for shard in ["0/2", "3/2", "2", "1/0"] {
        assert!(refusal(&["score", "--shard", shard]).contains("from 1 to N"));
    }
}

#[test]
fn no_input_is_written_to() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a.epd", "b.epd"].map(|name| folder.path().join(name));
    fs::write(&first, MATE_IN_TWO).unwrap();
    for held in [MATE_IN_TWO, ""] {
        fs::write(&second, held).unwrap();
        let command = || {
            let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_candor"));
            command.args(["score", "--depth", "1"]).args([&first, &second]);
            command
        };
        let appended = fs::File::options().append(true).open(&second).unwrap();
        for refused in [command().stdout(appended), command().arg("--resume").arg(&second)] {
            assert_eq!(refused.output().unwrap().status.code(), Some(1));
            assert_eq!(fs::read_to_string(&second).unwrap(), held);
        }
    }
}

#[test]
fn answers_stream_and_a_closed_pipe_ends_the_run_quietly() {
    let mut child = spawn(&["score", "--depth", "1"]);
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    for number in 1..=3 {
        writeln!(input, "{MATE_IN_TWO}").unwrap();
        assert_eq!(objects(output.by_ref().lines().next().unwrap().unwrap().as_bytes())[0]["line"], number);
    }
    drop(output);
    while writeln!(input, "{MATE_IN_TWO}").is_ok() {}
    let end = child.wait_with_output().unwrap();
    assert!(end.status.success() && end.stderr.is_empty(), "{end:?}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_in_the_middle_of_a_write_leaves_only_whole_lines() {
    use std::os::unix::process::ExitStatusExt;
    let mut child = spawn(&["score", "--depth", "1"]);
    // One line of output is larger than a pipe, so the signal finds it half written.
    let mut input = child.stdin.take().unwrap();
    writeln!(input, "{MATE_IN_TWO} id \"{}\";", "a".repeat(500_000)).unwrap();
    let (mut output, mut bytes) = (child.stdout.take().unwrap(), vec![0]);
    output.read_exact(&mut bytes).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    output.read_to_end(&mut bytes).unwrap();
    assert_eq!((objects(&bytes).len(), child.wait().unwrap().signal()), (1, Some(2)));
}

#[test]
fn explain_points_to_score_when_given_several_positions() {
    let output = run(&["explain", "--fen", "-", "--depth", "1"], fens().join("\n").as_bytes());
    assert!(output.status.success() && String::from_utf8(output.stderr).unwrap().contains("candor score"));
}
