//! `candor score`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};

use serde_json::{Value, json};

use crate::explain::{analysis, list, refusal, text};
use crate::process::{run, spawn, stdout};

const POSITIONS: &str = include_str!("../../bench/positions.epd");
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
    let mut reader = csv::Reader::from_reader(&output.stdout[..]);
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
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

#[test]
fn a_timed_run_resumes_only_with_the_fields_that_it_began_with() {
    let folder = tempfile::tempdir().unwrap();
    for format in ["jsonl", "csv"] {
        let path = folder.path().join(format);
        let resumes = |fields: &[&str], positions: usize| {
            let command = [
                "score",
                "--budget",
                "1",
                "--no-header",
                "--format",
                format,
                "--resume",
                path.to_str().unwrap(),
            ];
            run(&[&command, fields].concat(), fens()[..positions].join("\n").as_bytes()).status.success()
        };
        assert!(resumes(&["--odds"], 1));
        let kept = fs::read(&path).unwrap();
        for fields in [&[][..], &["--lines"], &["--odds", "--lines"]] {
            assert!(!resumes(fields, 2) && fs::read(&path).unwrap() == kept, "{format} {fields:?}");
        }
        assert!(resumes(&["--odds"], 2));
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
