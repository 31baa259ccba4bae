//! The order of commands and answers, and the ways a session ends.

use std::io::Write;

use crate::judge::{History, Search, answers};
use crate::process::{Engine, converse, spawn};
use crate::root_table::MATE_IN_ONE;

/// No machine finishes this.
const ENDLESS: &str = "go depth 200";

fn first_words(output: &[String]) -> Vec<&str> {
    output.iter().filter_map(|line| line.split(' ').next()).filter(|&word| word != "info").collect()
}

#[test]
fn every_option_accepts_the_default_it_declares() {
    let introduction = converse("uci");
    assert_eq!(introduction.last().unwrap(), "uciok");
    let commands = introduction.iter().filter_map(|line| {
        let (name, kind) = line.strip_prefix("option ")?.split_once(" type ")?;
        let default = kind.split(' ').nth(2).map_or(String::new(), |default| format!(" value {default}"));
        Some(format!("setoption {name}{default}\n"))
    });
    let script: String = commands.collect();
    assert!(script.contains("name Clear Hash\n") && script.contains("name Hash value 16\n"));
    assert_eq!(converse(script + "isready"), ["readyok"]);
}

#[test]
fn a_script_of_several_searches_runs_them_all_to_their_end() {
    let positions = ["startpos", "startpos moves d2d4", MATE_IN_ONE];
    let output = converse(positions.map(|position| format!("position {position}\ngo depth 4\n")).concat());
    assert_eq!(answers(&output).len(), 3);
    for (position, answer) in positions.into_iter().zip(answers(&output)) {
        assert_eq!(Search::judge(&History::new(position), answer).tabled_plies(), [1, 2, 3, 4]);
    }
}

#[test]
fn isready_is_answered_during_a_search_and_otherwise_in_its_turn() {
    let mut engine = Engine::start();
    assert_eq!(first_words(&engine.ask(&format!("{ENDLESS}\nhelp\nisready"), "readyok")), ["readyok"]);
    let output = engine.ask("stop\nisready", "readyok");
    assert_eq!(first_words(&output)[0], "bestmove");
    assert!(output.iter().any(|line| line.contains("ponderhit")), "help comes before readyok");
}

#[test]
fn stop_ends_every_search_before_it_and_none_after() {
    let output = converse(format!("stop\n{ENDLESS}\n{ENDLESS}\ngo infinite\nstop\ngo depth 4"));
    let searches = answers(&output);
    assert_eq!(searches.len(), 4);
    assert_eq!(Search::judge(&History::new("startpos"), searches[3]).best_line().depth, 4);
}

#[test]
fn infinite_and_ponder_hold_their_answer_until_released() {
    for (go, release) in [("infinite", "stop"), ("ponder", "stop"), ("ponder wtime 0", "ponderhit")] {
        let mut engine = Engine::start();
        engine.ask(&format!("position {MATE_IN_ONE}\ngo {go} depth 2"), "info depth 2");
        // Time for a wrong answer to appear.
        std::thread::sleep(std::time::Duration::from_millis(100));
        assert_eq!(first_words(&engine.ask("isready", "readyok")), ["readyok"]);
        assert_eq!(engine.ask(release, "bestmove").last().unwrap(), "bestmove a1a8");
    }
}

#[test]
fn pondering_on_a_proven_mate_waits_without_flooding_the_gui() {
    let mut engine = Engine::start();
    engine.ask(&format!("position {MATE_IN_ONE}\ngo ponder wtime 9000 btime 9000"), "info depth 12");
    // Time for further depths, or a wrong answer, to appear.
    std::thread::sleep(std::time::Duration::from_millis(100));
    let later = engine.ask("isready", "readyok");
    assert_eq!(first_words(&later), ["readyok"]);
    assert!(!later.concat().contains("info depth"), "{later:?}");
    assert_eq!(engine.ask("ponderhit", "bestmove").last().unwrap(), "bestmove a1a8");
}

#[test]
fn a_long_mate_under_a_clock_is_played_without_printing_every_depth() {
    let output = converse("position fen 8/8/8/3k4/8/8/8/KR6 w - - 0 1\ngo wtime 9000000 btime 9000000\n");
    let last = output.iter().rfind(|line| line.starts_with("info depth")).unwrap();
    assert!(last.starts_with("info depth 32 ") && last.contains(" score mate "), "{last}");
}

#[test]
fn a_new_go_or_the_end_of_input_stops_an_open_ended_search() {
    for end in ["", "quit"] {
        let output = converse(format!("go infinite\ngo ponder\ngo depth 2\ngo ponder\ngo infinite\n{end}"));
        assert_eq!(first_words(&output), ["bestmove"; 5]);
        assert!(!output.concat().contains("warning"));
    }
}

#[test]
fn quit_cuts_a_long_search_short_and_says_so() {
    let mut engine = Engine::start();
    engine.send(format!("{ENDLESS}\n{ENDLESS}\nquit\ngo"));
    let output = engine.await_exit();
    assert_eq!(first_words(&output), ["bestmove"; 2]);
    assert_eq!(output.iter().filter(|line| line.starts_with("info string warning: quit")).count(), 1);
}

#[test]
fn perft_bench_and_genfens_finish_despite_stop_and_quit() {
    let output = converse("go perft 4\nbench 2\ngenfens 3\nstop\nquit");
    assert!(output.contains(&"Nodes searched: 197281".into()));
    assert!(output.iter().any(|line| line.ends_with(" nps")));
    assert_eq!(output.iter().filter(|line| line.starts_with("info string genfens ")).count(), 3);
}

#[test]
fn a_closed_stdout_ends_the_process_quietly() {
    for (arguments, input) in [(&[][..], "go infinite\n"), (&["genfens", "1000000"], "")] {
        let mut child = spawn(arguments);
        child.stdout = None;
        let mut open_input = child.stdin.take().unwrap();
        open_input.write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn d_and_eval_describe_the_position() {
    let output = converse("position startpos moves e2e4 f7f6 d1h5\nd\neval").join("\n");
    let fen = "Fen: rnbqkbnr/ppppp1pp/5p2/7Q/4P3/8/PPPP1PPP/RNB1KBNR b KQkq - 1 2";
    for part in [fen, "Checkers: h5", "5 . . . . . . . Q", "Q +", "q -", " kernel", "Evaluation: "] {
        assert!(output.contains(part), "no {part} in {output}");
    }
}
