//! `candor perft`, and how commands fail.

use crate::explain::refusal;
use crate::process::{run, stdout};
use crate::root_table::KIWIPETE;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

#[test]
fn perft_divides_its_count_by_first_move() {
    assert!(stdout(&["perft", "4"], "").contains("\nNodes searched: 197281\n"));
    let kiwipete = stdout(&["perft", "3", "--fen", &KIWIPETE["fen ".len()..]], "");
    assert!(kiwipete.contains("e1g1: 2059\n") && kiwipete.contains("\nNodes searched: 97862\n"));
}

#[test]
fn our_own_suite_passes() {
    let suite = concat!(env!("CARGO_MANIFEST_DIR"), "/perft/suite.epd");
    let counts = std::fs::read_to_string(suite).unwrap().matches(" ;D").count();
    let output = stdout(&["perft", "--suite", suite], "");
    assert!(output.ends_with(&format!("\n{counts} of {counts} counts correct\n")), "{output}");
}

#[test]
fn a_suite_is_read_from_stdin_as_windows_saves_it() {
    let output = stdout(&["perft", "--suite", "-"], &format!("\u{feff}Mine\r\n\r\n{START};d1 20;d2 400\r\n"));
    assert!(output.ends_with("\n2 of 2 counts correct\n"));
}

#[test]
fn a_position_whose_counts_are_all_skipped_is_not_called_ok() {
    let output = stdout(&["perft", "1", "--suite", "-"], &format!("{START} ;D1 20\n{START} ;D2 7\n"));
    assert_eq!(output, format!("ok {START} 0 1\n1 of 1 counts correct\n"));
}

#[test]
fn failures_go_to_stderr_with_a_failing_status() {
    let wrong = format!("{START} ;D1 21");
    for (arguments, input, cause) in [
        (&["perft", "--suite", "-"][..], wrong.as_str(), "wrong counts: 1"),
        (&["perft", "--suite", "-"], START, "line 1"),
        (&["perft", "--suite", "no such file"], "", "no such file"),
        (&["perft", "1", "--fen", "8/8/8/8/8/8/8/8 w - -"], "", "king"),
        (&["perft", "99"], "", "99"),
        (&["bench", "0"], "", "depth"),
        (&["genfens", "some"], "", "some"),
        (&["dance"], "", "dance"),
    ] {
        let output = run(arguments, input.as_bytes());
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success(), "{arguments:?}");
        assert!(message.starts_with("error: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn completions_and_manual_pages_know_the_commands() {
    assert!(stdout(&["completions", "bash"], "").contains("--suite"));
    assert!(stdout(&["man"], "").contains(".TH candor"));
    let folder = tempfile::tempdir().unwrap();
    stdout(&["man", folder.path().to_str().unwrap()], "");
    assert!(folder.path().join("candor-perft.1").is_file());
}

const SEARCHERS: [(&str, &str); 4] = [
    ("explain - --json --threads 2", "8/6k1/8/6K1/n7/8/4R3/8 w - -"),
    ("score", "8/6k1/8/6K1/n7/8/4R3/8 w - -"),
    ("epd - --json", "8/6k1/8/6K1/n7/8/4R3/8 w - - am Re1;"),
    ("review - --json", "[FEN \"8/6k1/8/6K1/n7/8/4R3/8 w - -\"] Re1"),
];

#[test]
fn every_command_that_searches_takes_the_engines_flags() {
    let empty = tempfile::tempdir().unwrap();
    for (command, input) in SEARCHERS {
        let words: Vec<_> = command.split(' ').chain(["--depth", "2"]).collect();
        assert!(
            run(&[&words[..], &["--hash", "1"]].concat(), input.as_bytes()).status.success(),
            "{command}"
        );
    }
    let serve = cfg!(feature = "serve").then_some("serve --port 0 --threads 2");
    for command in ["explain", "score", "epd -", "review Cargo.toml"].into_iter().chain(serve) {
        for (flag, value, cause) in [
            ("--hash", "4000000000", "cannot allocate"),
            ("--syzygy", "no such folder", "cannot read"),
            ("--syzygy", empty.path().to_str().unwrap(), "holds no .rtbw"),
        ] {
            let said = refusal(&command.split(' ').chain([flag, value]).collect::<Vec<_>>());
            assert!(said.contains(flag) && said.contains(cause), "{command}: {said}");
        }
    }
}

#[test]
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn every_command_that_searches_reads_tablebases() {
    let tables = crate::process::tablebases();
    for (command, input) in SEARCHERS {
        let words: Vec<_> = command.split(' ').chain(["--depth", "2", "--syzygy", &tables]).collect();
        let output = String::from_utf8(run(&words, input.as_bytes()).stdout).unwrap();
        assert!(output.replace(' ', "").contains("\"cp\":199"), "{command}");
    }
}
