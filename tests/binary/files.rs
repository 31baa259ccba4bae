//! What every command makes of the files that people have.

use std::fs;

use crate::explain::{analysis, refusal};
use crate::process::{run, stdout};

const READERS: [&[&str]; 5] =
    [&["review"], &["score"], &["epd"], &["perft", "--suite"], &["genfens", "1", "book"]];

#[test]
fn a_file_that_is_not_text_is_named_with_its_cure() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my games");
    for (start, cure) in [
        (&b"\x1f\x8b\x08\x08"[..], "`gzip -dc '"),
        (b"\x28\xb5\x2f\xfd", "`zstd -dc '"),
        (b"PK\x03\x04", "`unzip -p '"),
        (b"BZh91AY&SY", "`bzip2 -dc '"),
        (b"1\0.\0e\x004\0", "UTF-16 without a byte order mark"),
    ] {
        fs::write(&path, [start, b"\n1. e4 *"].concat()).unwrap();
        for reader in READERS {
            let output = run(&[reader, &[path.to_str().unwrap()]].concat(), b"");
            assert!(String::from_utf8_lossy(&output.stderr).contains(cure), "{output:?}");
            assert!(output.stdout.is_empty() && !output.status.success());
        }
    }
}

#[test]
fn a_position_may_be_an_epd_line() {
    let board = "7k/8/6K1/8/8/8/8/1R6 w - -";
    let explained = analysis(&["--fen", &format!("{board} bm Rb8#; hmvc 99; fmvn 80;"), "--depth", "1"]);
    assert_eq!(explained["fen"], format!("{board} 99 80"));
    let piped = stdout(
        &["explain", "--fen", "-", "--depth", "1", "--json"],
        &format!("Title\n# note\n{board} hmvc 7;\n"),
    );
    assert!(piped.contains(&format!("{board} 7 1")), "{piped}");
    assert!(refusal(&["explain", "--fen", &format!("{board} Rb2 Kg8")]).contains("is no EPD operation"));
}

#[test]
fn a_suite_scores_its_points_above_the_last_line() {
    let suite = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra7; c0 \"Ra7=10, Ra8#=4\";\n".repeat(2);
    assert!(stdout(&["epd", "-", "--depth", "2"], &suite).ends_with("\n8 of 20 points\n0 of 2 solved\n"));
}

#[test]
fn a_suite_of_games_is_called_pgn() {
    assert!(String::from_utf8(run(&["epd", "-"], b"1. e4 e5 *").stderr).unwrap().contains("stdin holds PGN"));
    let suite = "1. e4 e5 lines\n\n6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n";
    assert_eq!(stdout(&["epd", "-", "--depth", "2"], suite), "1 of 1 solved\n");
}

#[test]
fn a_debug_log_adds_the_whole_conversation_to_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("engine log.txt");
    let set = |value: &str| format!("setoption name Debug Log File value {value}\n");
    let script = [
        set(log.to_str().unwrap()),
        set(folder.path().to_str().unwrap()),
        "go depth 1\n".into(),
        set("<empty>"),
        "d".into(),
    ];
    for _ in 0..2 {
        assert!(stdout(&[], &script.concat()).starts_with("info string error: Debug Log File: "));
    }
    let text = fs::read_to_string(log).unwrap();
    let counts =
        ["# Candor", " >> go depth 1\n", " << bestmove ", ">> d\n"].map(|part| text.matches(part).count());
    assert_eq!(counts, [2, 2, 2, 0], "{text}");
}

#[test]
fn a_code_page_is_named_or_else_taken_for_windows_1252_with_one_warning() {
    let games = b"[White \"Dvo\xf8\xe1k\"]\n[Black \"\x8aim\xe1k\"]\n\n1. e4 *\n\n".repeat(2);
    let suite = b"7k/8/6K1/8/8/8/8/R7 w - - bm Ra8; id \"Dvo\xf8\xe1k\";\n".repeat(2);
    let sheet = b"name;fen\nDvo\xf8\xe1k;7k/8/6K1/8/8/8/8/R7 w - -\n".to_vec();
    for (command, input) in
        [("review --json", &games), ("score", &games), ("score --format csv", &sheet), ("epd --json", &suite)]
    {
        let read = |flags: &str, input: &[u8]| {
            let command = format!("{command} - --depth 1 {flags}");
            let output = run(&command.split_whitespace().collect::<Vec<_>>(), input);
            let [printed, said] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
            (printed.contains("Dvořák"), printed.contains("Dvoøák"), said.matches("--encoding").count())
        };
        assert_eq!(read("", input), (false, true, 1), "{command}");
        assert_eq!(read("--encoding cp1250", input), (true, false, 0), "{command}");
        assert_eq!(
            read("--encoding shift_jis", &[input, &b"\x81 "[..]].concat()),
            (false, false, 1),
            "{command}"
        );
        let unicode = format!("\u{feff}{}", encoding_rs::WINDOWS_1250.decode(input).0);
        assert_eq!(read("--encoding cp1250", unicode.as_bytes()), (true, false, 0), "{command}");
    }
    assert!(
        run(&["review", "-", "--depth", "1", "--encoding", "cp1250"], &games)
            .stdout
            .starts_with(&games[..33])
    );
    assert!(refusal(&["review", "-", "--encoding", "czech"]).contains("windows-1250"));
}

#[test]
fn explain_takes_a_bare_fen_in_quotes_or_not() {
    let fen = "7k/8/6K1/8/8/8/8/1R6 w - - 3 9";
    for words in [vec![fen], fen.split(' ').collect()] {
        assert_eq!(analysis(&[&words[..], &["--depth", "1"]].concat())["fen"], fen);
    }
    assert!(refusal(&["explain", fen, "--fen", fen]).contains("cannot be used with"));
}

#[test]
fn uci_drops_a_stale_castling_right_once_chess960_is_switched_off() {
    let position = "position fen 3k4/8/8/8/8/8/1r5P/R5K1 w Q - 0 1\ngo perft 1\n";
    assert!(stdout(&[], position).contains("g1a1"));
    let standard = stdout(&[], &format!("setoption name UCI_Chess960 value false\n{position}"));
    assert!(standard.starts_with("info string warning: dropped the castling") && !standard.contains("g1a1"));
}
