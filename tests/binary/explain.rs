//! `candor explain`.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};

use crate::process::{converse, run, stdout};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const MATE_IN_TWO: &str = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";
const FENS: [&str; 5] = [
    KIWIPETE,
    MATE_IN_TWO,
    "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2",
    "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
    "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - - 0 1",
];

pub fn analysis(arguments: &[&str]) -> Value {
    serde_json::from_str(&stdout(&[&["explain", "--json"], arguments].concat(), "")).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The stderr of a command that must fail and print nothing.
pub fn refusal(arguments: &[&str]) -> String {
    let output = run(arguments, b"");
    assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// Orders scores as the side to move likes them.
fn worth(score: &Value) -> i64 {
    let mate = |moves: i64| moves.signum() * 1_000_000 - moves;
    score["cp"].as_i64().unwrap_or_else(|| mate(score["mate"].as_i64().unwrap()))
}

#[test]
fn every_depth_agrees_with_the_uci_table() {
    let entry = |candidate: &Value| match &candidate["score"]["mate"] {
        Value::Null => format!(" {}={}", text(&candidate["uci"]), candidate["score"]["cp"]),
        moves => format!(" {}=#{moves}", text(&candidate["uci"])),
    };
    let table = |depth: &Value| {
        let entries: String = list(&depth["moves"]).iter().map(entry).collect();
        let confidence = depth["confidence"].as_f64().unwrap();
        format!("info string roots ply={} confidence={confidence:.2}{entries}", depth["depth"])
    };
    for fen in FENS {
        let mut spoken = converse(format!("position fen {fen}\ngo depth 6"));
        spoken.retain(|line| line.starts_with("info string roots"));
        let explained = analysis(&["--fen", fen, "--depth", "6"]);
        assert_eq!(spoken.len(), 6);
        assert_eq!(list(&explained["depths"]).iter().map(table).collect::<Vec<_>>(), spoken);
    }
}

#[test]
fn a_candidate_scores_what_its_best_reply_does_and_no_other_reply_does_better() {
    let mut kinds = Vec::new();
    for fen in FENS {
        for depth in list(&analysis(&["--fen", fen, "--depth", "6"])["depths"]) {
            for candidate in list(&depth["moves"]) {
                let replies = list(&candidate["replies"]);
                assert_eq!(candidate["bound"], "exact");
                assert_eq!(candidate["legal_replies"], replies.len());
                if candidate["ending"].is_null() && (depth["depth"] != 1 || list(&candidate["pv"]).len() > 1)
                {
                    assert_eq!(
                        [&replies[0]["bound"], &replies[0]["score"]],
                        [&json!("exact"), &candidate["score"]]
                    );
                    assert_eq!(list(&replies[0]["line"]), &list(&candidate["line"])[1..]);
                }
                for reply in replies {
                    assert_eq!(reply["score"].is_null(), reply["bound"] == "unsearched");
                    assert_eq!(reply["line"].is_array(), reply["bound"] == "exact");
                    assert!(reply["score"].is_null() || worth(&reply["score"]) >= worth(&candidate["score"]));
                    kinds.push(text(&reply["bound"]).to_owned());
                }
            }
        }
    }
    kinds.sort();
    kinds.dedup();
    assert_eq!(kinds, ["exact", "lower", "unsearched"]);
}

#[test]
fn the_table_has_every_move_with_the_scores_of_the_json() {
    let arguments = ["explain", "--fen", KIWIPETE, "--depth", "4"];
    let (table, json) = (stdout(&arguments, ""), analysis(&arguments[1..]));
    assert!(!table.contains('\x1b'), "colour in a pipe");
    assert_eq!((&json["version"], &json["best"]["san"]), (&json!(1), &json["depths"][3]["moves"][0]["san"]));
    let parts: Vec<Vec<&str>> = table.split("\n\n").map(|part| part.lines().skip(1).collect()).collect();
    assert_eq!((parts[1].len(), parts[2].len()), (48, 4));
    for (row, candidate) in parts[1].iter().zip(list(&json["depths"][3]["moves"])) {
        let words: Vec<_> = row.split_whitespace().collect();
        assert_eq!(words[1], candidate["san"]);
        assert_eq!(
            (words[2].parse::<f64>().unwrap() * 100.0).round(),
            candidate["score"]["cp"].as_f64().unwrap()
        );
        assert_eq!(
            words.iter().filter_map(|word| word.strip_suffix('%')?.parse::<u32>().ok()).sum::<u32>(),
            100
        );
    }
}

#[test]
fn why_gives_the_refutation_of_a_move_in_either_notation() {
    for asked in ["g4", "g2g4"] {
        let answer = stdout(&["explain", "--moves", "1. f3", "e7e5", "--depth", "3", "--why", asked], "");
        assert!(
            answer.contains("g4 is mated in 1.\nAllows mate in 1: 2... Qh4#.\nIts refutation: 2... Qh4#\n"),
            "{answer}"
        );
    }
}

#[test]
fn why_takes_several_moves() {
    let answer = stdout(&["explain", "--moves", "f3 e5", "--depth", "3", "--why", "g4", "--why", "Kf2"], "");
    assert!(answer.contains("\ng4 is mated in 1.") && answer.contains("\nKf2 is "), "{answer}");
    let both = analysis(&["--moves", "e4", "--depth", "1", "--why", "e5", "--why", "c5"]);
    assert_eq!([&both["why"]["san"], &both["asked"][1]["san"], &both["opening"]["eco"]], ["e5", "c5", "B00"]);
}

#[test]
fn the_games_past_and_its_end_are_known() {
    let shuffled = analysis(&["--moves", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", "--depth", "2"]);
    let repeat =
        list(&shuffled["depths"][1]["moves"]).iter().find(|candidate| candidate["san"] == "Ng8").unwrap();
    assert_eq!(repeat["ending"], "draw by threefold repetition");
    assert_eq!((&repeat["score"], &repeat["odds"]["draw"]), (&json!({ "cp": 0 }), &json!(1000)));
    let mated = stdout(&["explain", "--moves", "f3 e5 g4 Qh4"], "");
    assert_eq!(mated, "The game is over: Black wins by checkmate.\n");
}

#[test]
fn a_fen_is_read_from_stdin_as_people_save_it() {
    let answer = stdout(&["explain", "--fen", "-", "--depth", "1"], &format!("\u{feff}\r\n{KIWIPETE}\r\n"));
    assert!(answer.contains(" O-O-O "), "{answer}");
}

#[test]
fn bad_input_is_named() {
    for (arguments, cause) in [
        (["--fen", "8/8/8/8/8/8/8/K7 w - -"], "black king"),
        (["--moves", "e4 e5 Ke3"], "at move 2.: illegal move Ke3"),
        (["--why", "Nf6"], "--why: illegal move Nf6"),
        (["--depth", "0"], "--depth"),
        (["--html", "no/such/folder.html"], "cannot write no/such/folder.html"),
        (["--html", "-"], "a file of its own"),
    ] {
        let message = refusal(&[&["explain"][..], &arguments].concat());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_page_never_replaces_the_file_on_stdin() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("position");
    fs::write(&path, MATE_IN_TWO).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_candor"));
    command.args(["explain", "--fen", "-", "--html"]).arg(&path).stdin(File::open(&path).unwrap());
    assert!(!command.output().unwrap().status.success());
    assert_eq!(fs::read_to_string(&path).unwrap(), MATE_IN_TWO);
}

#[test]
fn why_takes_a_move_with_its_number() {
    for typed in ["1... e5", "1...e5"] {
        assert_eq!(analysis(&["--moves", "1. e4", "--why", typed, "--depth", "1"])["why"]["uci"], "e7e5");
    }
}
