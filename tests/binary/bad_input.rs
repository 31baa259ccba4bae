//! Nothing typed crashes, hangs or is silently misread.

use crate::judge::{History, Search, answers};
use crate::process::converse;

const OVER_A_MEBIBYTE: usize = (1 << 20) + 1;

#[track_caller]
fn assert_names(line: &str, kind: &str, cause: &str) {
    assert!(line.starts_with(&format!("info string {kind}: ")) && line.contains(cause), "{line}");
}

#[test]
fn after_a_bad_position_no_other_is_searched() {
    let overlong = format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(OVER_A_MEBIBYTE / 20 + 1));
    for (position, cause) in [
        ("", "startpos or fen"),
        ("startpos e2e4", "e2e4"),
        ("fen", "malformed"),
        ("fen 4k3/8/8/8/8/8/4K3 w - -", "malformed"),
        ("fen 4k3/8/8/8/8/8/8/4K3 w - - 0 1 e1e2", "malformed"),
        ("fen 4k3/8/8/8/8/8/8/8 w - -", "king"),
        ("fen 4k3/8/8/8/8/8/8/p3K3 w - -", "back rank"),
        ("fen 4k3/8/8/8/8/8/4R3/4K3 w - -", "in check"),
        ("fen QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1", "16 pieces"),
        ("startpos moves e2e4 e7e5 e4e5", "illegal move e4e5"),
        ("startpos moves Nf3", "unreadable move Nf3"),
        ("startpos moves 0000", "0000"),
        (&overlong, "1 MiB"),
    ] {
        let output = converse(format!("position {position}\ngo depth 1\nucinewgame\ngo depth 1"));
        assert_names(&output[0], "error", cause);
        assert_names(&output[1], "error", "no position");
        assert_eq!(output[2], "bestmove 0000");
        Search::judge(&History::new("startpos"), &output[3..]);
    }
}

#[test]
fn an_impossible_right_is_dropped_and_the_rest_is_used() {
    for (rights, cause) in [("KQ -", "castling"), ("K e6", "en-passant")] {
        let output = converse(format!("position fen 4k3/8/8/8/8/8/8/4K2R w {rights} moves e1g1\nd"));
        assert_names(&output[0], "warning", cause);
        assert!(output.contains(&"Fen: 4k3/8/8/8/8/8/8/5RK1 b - - 1 1".into()));
    }
}

#[test]
fn untidy_lines_get_the_same_answer_as_clean_ones() {
    let history = History::new("startpos moves e2e4 e7e5");
    let answer = |script| Search::judge(&history, &converse(script));
    assert_eq!(
        answer("\u{feff}POSITION  StartPos\tMOVES E2E4  e7e5 \r\n\r\n  Go\tDEPTH 3 \r"),
        answer("position startpos moves e2e4 e7e5\ngo depth 3")
    );
}

#[test]
fn unknown_words_are_named_and_the_rest_of_the_line_is_used() {
    for (script, cause) in [
        (&b"joho go depth 2"[..], "joho"),
        (b"go depth 2 quickly", "quickly"),
        (b"go movetime soon depth 2", "soon"),
        (b"\xff\xfe\0\x1b go depth 2", "unknown command"),
    ] {
        let output = converse(script);
        assert_names(&output[0], "warning", cause);
        assert_eq!(Search::judge(&History::new("startpos"), &output[1..]).tabled_plies(), [1, 2]);
    }
}

#[test]
fn a_bad_option_is_named_and_the_old_setting_stays() {
    let not_a_network = format!("name EvalFile value {}/Cargo.toml", env!("CARGO_MANIFEST_DIR"));
    let judged = |output: &[String]| Search::judge(&History::new("startpos"), output);
    let expected = judged(&converse("setoption name MultiPV value 2\ngo depth 3"));
    for (arguments, cause) in [
        ("name Contempt value 3", "Contempt"),
        ("name MultiPV value 0", "MultiPV"),
        ("name MultiPV value three", "three"),
        ("name MultiPV", "MultiPV"),
        ("name Hash value 99999999999999999999", "Hash"),
        ("name RootScores value Some", "Some"),
        ("name StrictBudget value yes", "yes"),
        ("name EvalFile value no such file", "no such file"),
        (&not_a_network, "Cargo.toml"),
        ("MultiPV 3", "name NAME"),
    ] {
        let output = converse(format!("setoption name MultiPV value 2\nsetoption {arguments}\ngo depth 3"));
        assert_names(&output[0], "error", cause);
        assert_eq!(judged(&output[1..]), expected);
    }
}

#[test]
fn a_bad_argument_of_another_command_is_one_error() {
    for (command, cause) in [
        ("go perft", "depth"),
        ("go perft 99", "99"),
        ("bench deep", "deep"),
        ("debug maybe", "maybe"),
        ("genfens many", "many"),
        ("genfens 1 book no such file", "no such file"),
        ("genfens 1 book -", "must be a file"),
        ("genfens 1 book .", "must be a file"),
        (&"x".repeat(OVER_A_MEBIBYTE), "1 MiB"),
    ] {
        let output = converse(format!("{command}\nisready"));
        assert_names(&output[0], "error", cause);
        assert_eq!(output[1..], ["readyok"]);
    }
}

#[test]
fn an_overlong_go_is_still_answered_once() {
    let output = converse(format!("go searchmoves {}", "e2e4 ".repeat(OVER_A_MEBIBYTE / 5)));
    assert_names(&output[0], "error", "1 MiB");
    assert_eq!(answers(&output), [&output[..]]);
}

#[test]
fn an_error_gives_the_cure() {
    let fen = "8/4P3/8/8/8/8/k7/4K2R w K - 0 1";
    for (line, cure) in [
        ("position startpos moves e4 e5".into(), "write e2e4"),
        ("position startpos moves e2e4 Nf6".into(), "write g8f6"),
        ("position startpos moves 1. e4".into(), "leave out the move numbers"),
        (format!("position fen {fen} moves e7e8"), "write e7e8q"),
        (format!("position fen {fen} moves O-O"), "write e1g1"),
        (format!("position fen \"{fen}\""), "leave out the quotes"),
        (format!("position fen '{fen}' moves e1g1"), "leave out the quotes"),
        (format!("position fen {fen} e1g1"), "write the word moves before the moves"),
        (format!("position {fen}"), "write position fen before the FEN, without quotes"),
        ("position startpos e2e4".into(), "write the word moves before the moves"),
        ("position moves e2e4".into(), "write position startpos moves before any moves"),
        (fen.into(), "write position fen before it"),
        ("e2e4".into(), "write position startpos moves before it"),
        ("depth 5".into(), "write go before it"),
        ("go depth 1 searchmoves Nf3".into(), "write g1f3"),
        ("setoption name Hash 256".into(), "write setoption name Hash value 256"),
        ("setoption hash=256".into(), "write setoption name Hash value 256"),
        ("setoption name MoveOverhead value 50".into(), "write setoption name Move Overhead value 50"),
        ("setoption name SyzygyPath /my tables".into(), "write setoption name SyzygyPath value /my tables"),
    ] {
        let line: String = line;
        let output = converse(&line);
        assert!(output[0].starts_with("info string ") && output[0].ends_with(cure), "{line}: {output:?}");
    }
}

#[test]
fn the_build_is_named_alike_everywhere() {
    let version = crate::process::stdout(&["--version"], "").trim().replace("candor", "Candor");
    let output = converse("compiler\nuci");
    assert!(version.contains('+') && output[0] == version && output.contains(&format!("id name {version}")));
    assert!(output[2].starts_with("Instructions: ") && output[3].starts_with("Network: "), "{output:?}");
}
