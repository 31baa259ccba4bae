//! One test for each trap in vampirc-uci's parser and serializer.

use std::cell::RefCell;
use std::sync::{LazyLock, Mutex, mpsc};
use std::time::Duration;

use shakmaty::{ByColor, Move, Square};

use super::go::Go;
use super::session::Output;
use super::write::Writer;
use super::*;
use crate::{Bound, Control, Engine, Event, Game, Limits, Report, Value};

/// The whole output for a script, run through a real session.
fn converse(script: &str) -> String {
    let (sender, texts) = mpsc::channel();
    let dialogue = Dialogue::new(move |text| sender.send(text + "\n").unwrap(), Control::new);
    dialogue.hear(script);
    dialogue.work();
    texts.try_iter().collect()
}

#[test]
fn commands_reach_a_running_search_through_its_hook() {
    static SAID: Mutex<Vec<String>> = Mutex::new(Vec::new());
    static MAIL: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    static DIALOGUE: LazyLock<Dialogue> = LazyLock::new(|| {
        fn deliver(_: Duration) -> bool {
            MAIL.lock().unwrap().pop().into_iter().for_each(|line| DIALOGUE.hear(line));
            false
        }
        Dialogue::new(|text| SAID.lock().unwrap().push(text), || Control::asking(deliver))
    });
    *MAIL.lock().unwrap() =
        vec!["ponderhit", "", "go ponder depth 2", "position startpos moves e2e4", "isready"];
    DIALOGUE.hear("go infinite");
    DIALOGUE.work();
    let said = SAID.lock().unwrap();
    let replies = said.iter().filter_map(|text| text.split(' ').next()).filter(|&word| word != "info");
    assert_eq!(Vec::from_iter(replies), ["readyok", "bestmove", "bestmove"]);
}

fn clean_go(arguments: &str) -> Go {
    let (go, warnings) = go::parse(arguments);
    assert_eq!(warnings, [""; 0]);
    go
}

fn fen_after(script: &str) -> String {
    let output = converse(&format!("{script}\nd"));
    assert!(!output.contains("info string"), "{output}");
    output.lines().find_map(|line| line.strip_prefix("Fen: ")).unwrap().into()
}

fn milliseconds(count: u64) -> Option<Duration> {
    Some(Duration::from_millis(count))
}

#[test]
fn a_trailing_space_in_go_is_harmless() {
    assert_eq!(clean_go(" "), Go::default());
    assert_eq!(clean_go("depth 5 ").limits, Limits::default().depth(5));
}

#[test]
fn counts_past_255_are_clamped() {
    for count in [256, 999, 1000] {
        let go = clean_go(&format!("depth {count} mate {count} movestogo {count}"));
        assert_eq!([go.limits.depth, go.limits.mate, go.moves_to_go], [Some(255); 3]);
    }
    assert!(converse("info depth 300").starts_with("info string warning: unknown command"));
}

#[test]
fn clocks_are_kept_beside_ponder_movetime_and_infinite() {
    let go = clean_go("ponder wtime 10 movetime 7 btime -20 winc 1 infinite BINC 2 movestogo 3");
    let mut limits = Limits::new(None, None, milliseconds(7)).infinite();
    limits.ponder = true;
    let remaining = ByColor { white: milliseconds(10), black: milliseconds(0) };
    let increment = ByColor { white: 1, black: 2 }.map(Duration::from_millis);
    assert_eq!(go, Go { limits, remaining, increment, moves_to_go: Some(3), search_moves: Vec::new() });
}

#[test]
fn long_numbers_are_clamped_and_unknown_words_are_named() {
    let go = clean_go(&format!(
        "nodes 1234567890123 wtime {0} btime -{0} depth 9 depth 4 depth 6",
        "9".repeat(40)
    ));
    assert_eq!((go.limits.nodes, go.limits.depth), (Some(999_999_999_999), Some(4)));
    assert_eq!(go.remaining, ByColor { white: milliseconds(999_999_999_999), black: milliseconds(0) });

    let (go, warnings) = go::parse("dpeth 3 movetime soon mate nodes 0 searchmoves e2e4 d2d4 depth 2");
    assert_eq!(go.limits, Limits::default().nodes(1).depth(2));
    assert_eq!(go.search_moves, ["e2e4", "d2d4"]);
    for (warning, cause) in std::iter::zip(&warnings, ["\"soon\"", "ignored mate", "nodes 0", "dpeth 3"]) {
        assert!(warning.contains(cause), "{warning}");
    }
    assert_eq!(warnings.len(), 4);
}

#[test]
fn a_limit_written_as_a_float_still_holds() {
    let (go, warnings) = go::parse("wtime 99.5 nodes 1e6 depth nan");
    assert_eq!(
        (go.remaining.white, go.limits.nodes, go.limits.depth),
        (milliseconds(99), Some(1_000_000), None)
    );
    assert_eq!(warnings[..2], ["wtime 99.5 is read as wtime 99", "nodes 1e6 is read as nodes 1000000"]);
}

#[test]
fn what_the_parser_does_not_understand_is_still_read() {
    let rook = "4k3/8/8/8/8/8/8/R3K2R w KQ -";
    assert_eq!(fen_after(&format!("position fen {rook}")), format!("{rook} 0 1"));
    assert_eq!(
        fen_after(&format!("\u{feff}POSITION FEN {} 7", rook.replace("KQ", "HA"))),
        format!("{rook} 7 1")
    );
    assert!(converse("go perft 2").ends_with("Nodes searched: 400\n\n"));
    let output = converse("joho debug on\ngo depth 1");
    assert!(output.starts_with("info string warning: unknown command \"joho\""), "{output}");
    assert!(output.contains("info string debug: searching rnbqkbnr/"));
}

#[test]
fn moves_survive_extra_spaces_and_a_long_game() {
    let fen = fen_after("position fen 4k3/8/8/8/8/8/8/R3K3 b - - 0 10000  moves  e8e7\tA1A2");
    assert_eq!(fen, "8/4k3/8/8/8/8/R7/4K3 b - - 2 10001");
}

#[test]
fn a_dangling_value_is_an_empty_string() {
    for arguments in ["name EvalFile value ", "name EvalFile value", "name EvalFile"] {
        assert_eq!(adapter::parse_option(arguments), Some(("EvalFile".into(), String::new())));
        assert_eq!(converse(&format!("setoption {arguments}")), "");
    }
}

#[test]
fn an_option_is_split_only_at_the_word_value() {
    let split = |arguments| adapter::parse_option(arguments).map(|(name, value)| format!("{name}={value}"));
    assert_eq!(split("name Hash values value 3").unwrap(), "Hash values=3");
    assert_eq!(split("NAME  Move\tOverhead  VALUE  a  value b").unwrap(), "Move Overhead=a  value b");
    assert_eq!(split("name EvalFile value a\rquit"), None);
    assert_eq!(split("name EvalFile value a\rgo depth 300"), None);
    assert_eq!(split("Hash 3"), None);
}

#[test]
fn folders_may_be_quoted_together_or_each_alone() {
    let separator = if cfg!(windows) { ';' } else { ':' };
    for folders in [format!("\"no a{separator}no b\""), format!("\"no a\"{separator}\"no b\"")] {
        let output = converse(&format!("setoption name SyzygyPath value {folders}"));
        assert!(output.contains("without no a: ") && output.contains("without no b: "), "{output}");
    }
}

#[test]
fn the_serializer_prints_bounds_and_long_mates_rightly() {
    let writer = RefCell::new(Writer::default());
    let any = Engine::new().score(&Game::default(), &Limits::default().depth(1)).unwrap();
    let written = |value, bound, confidence| {
        let (mut report, mut line) = (Report::default(), any.lines[0].clone());
        line.moves = vec![Move::Castle { king: Square::E1, rook: Square::H1 }];
        (line.value, line.bound, line.depth, line.selective_depth) = (value, bound, 6, 300);
        (report.depth, report.nodes, report.elapsed) = (6, 100, Duration::from_millis(20));
        (report.lines, report.confidence) = (vec![line], confidence);
        writer.borrow_mut().lines(Output::Search(Event::Depth(report)))
    };
    let line = |score| {
        format!(
            "info depth 6 seldepth 255 multipv 1 score {score} nodes 100 nps 5000 hashfull 0 time 20 pv e1g1"
        )
    };
    assert_eq!(written(Value::Centipawns(-3), Bound::Lower, None), [line("cp -3 lowerbound")]);
    assert_eq!(written(Value::Mate(2), Bound::Upper, None), [line("mate 2 upperbound")]);
    assert_eq!(
        written(Value::Mate(-130), Bound::Exact, Some(0.99)),
        [line("mate -130"), "info string roots ply=6 confidence=0.99 e1g1=#-130".into()]
    );
}

#[test]
fn the_serializer_gets_an_empty_default_both_ids_and_the_null_move() {
    let output = converse("uci\nposition fen 7k/5Q2/6K1/8/8/8/8/8 b - -\ngo");
    assert!(output.starts_with("id name Candor ") && output.contains("\nid author "));
    assert!(output.contains("\noption name EvalFile type string default <empty>\n"));
    assert!(output.ends_with("uciok\ninfo depth 0 score cp 0\nbestmove 0000\n"), "{output}");
}
