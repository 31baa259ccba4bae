//! Tests that need the tables of 3 and 4 pieces find them in the folder that `CANDOR_SYZYGY` names.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use shakmaty::Position;

use crate::engine::{Control, Engine, Event, Level, Limits, Odds, Report, RootScores, Value};
use crate::rules::{Ending, Game, played as game};
use crate::tablebase::MAX_CHECKED_BYTES;

const ROOK: &str = "8/8/8/4k3/8/8/8/R3K3 w - -";
/// A win that no short search and no built-in ending knows.
const FAR_WIN: &str = "8/8/8/3rk3/8/8/8/KQ6 w - -";
const WIN: std::ops::Range<i32> = 19_000..20_000;

fn folder() -> Option<PathBuf> {
    static TOLD: Once = Once::new();
    let folder = std::env::var_os("CANDOR_SYZYGY").filter(|folder| !folder.is_empty());
    if folder.is_none() {
        // The test harness would swallow `eprintln!`.
        let notice =
            b"\nSKIPPED the tablebase tests: set CANDOR_SYZYGY to a folder of 3- and 4-piece Syzygy tables\n";
        TOLD.call_once(|| io::stderr().write_all(notice).unwrap());
    }
    folder.map(PathBuf::from)
}

fn load(folders: &[&Path]) -> (Engine, Vec<String>) {
    let mut engine = Engine::new();
    let left_out = engine.load_tablebases(std::env::join_paths(folders).unwrap().to_str().unwrap());
    (engine, left_out.iter().map(ToString::to_string).collect())
}

fn engine() -> Option<Engine> {
    let (engine, warnings) = load(&[&folder()?]);
    assert_eq!(warnings, [""; 0]);
    Some(engine)
}

fn copy_of(names: &[&str]) -> Option<tempfile::TempDir> {
    let (source, copy) = (folder()?, tempfile::tempdir().unwrap());
    for name in names {
        fs::write(copy.path().join(name), fs::read(source.join(name)).unwrap()).unwrap();
    }
    Some(copy)
}

fn search(engine: &mut Engine, game: &Game, depth: u32) -> (Report, Vec<String>) {
    let (limits, mut warnings) = (Limits { depth: Some(depth), ..Limits::default() }, Vec::new());
    let outcome = engine.search(game, &limits, &Control::new(), |event| {
        if let Event::TablebaseLeftOut(left_out) = event {
            warnings.push(left_out.to_string());
        }
    });
    (outcome.report, warnings)
}

fn centipawns(report: &Report, uci: &str) -> i32 {
    match report
        .lines
        .iter()
        .find(|line| line.moves[0].to_uci(shakmaty::CastlingMode::Chess960).to_string() == uci)
        .unwrap()
        .value
    {
        Value::Centipawns(score) => score,
        mate => panic!("{uci} is {mate:?}"),
    }
}

#[test]
fn the_table_shows_each_moves_result() {
    let Some(mut engine) = engine() else { return };
    let (report, _) = search(&mut engine, &game("8/8/8/P7/8/8/8/K6k w - -", ""), 1);
    assert_eq!(centipawns(&report, "a5a6"), 19_999);
    assert_eq!(report.lines[0].odds, Odds { win: 1000, draw: 0, loss: 0 });

    let (report, _) = search(&mut engine, &game("4k3/8/8/4K3/4P3/8/8/8 b - -", ""), 1);
    assert_eq!((centipawns(&report, "e8e7"), report.lines[0].odds.draw), (0, 1000));
    assert!(["e8d7", "e8f7", "e8d8", "e8f8"].iter().all(|uci| WIN.contains(&-centipawns(&report, uci))));
    assert!(report.tablebase_hits >= 5);
    assert_eq!(report.confidence, Some(0.99), "only a mate or an only move is certain");
}

#[test]
fn the_fifty_move_clock_counts_to_the_ply() {
    let Some(mut engine) = engine() else { return };
    let mut best = |clock: i32| {
        let (report, _) = search(&mut engine, &game(&format!("{FAR_WIN} {clock} 90"), ""), 1);
        centipawns(&report, &report.lines[0].moves[0].to_uci(shakmaty::CastlingMode::Chess960).to_string())
    };
    let plies = 20_000 - best(0);
    assert!((20..=62).contains(&plies));
    assert_eq!((best(100 - plies), best(102 - plies)), (20_000 - plies, 0));
    engine.options.probing.fifty_move_rule = false;
    for clock in [102 - plies, 99] {
        let (report, _) = search(&mut engine, &game(&format!("{FAR_WIN} {clock} 90"), ""), 1);
        assert_eq!(report.lines[0].value, Value::Centipawns(20_000 - plies));
        assert!(report.lines[0].moves.len() as i32 <= 100 - clock);
    }
}

#[test]
fn a_win_that_rounding_leaves_in_doubt_is_played_out() {
    let Some(mut engine) = engine() else { return };
    let mut best = |fen: &str| {
        let report =
            engine.search(&game(fen, ""), &Limits::default().depth(1), &Control::new(), |_| {}).report;
        let line = &report.lines[0];
        let end = line.moves.iter().fold(game(fen, "").position().clone(), |at, &mv| at.play(mv).unwrap());
        (line.value, end.is_checkmate())
    };
    // Nc4 forces a capture, but only on the next ply.
    assert_eq!(best("8/8/1NK5/8/1k6/R7/8/8 w - - 99 9"), (Value::Centipawns(0), false));
    // That is one of the ways on from here, and another mates just in time.
    assert_eq!(best("8/8/8/2kN4/7K/4R3/8/8 b - - 84 1"), (Value::Centipawns(-19_984), true));
}

#[test]
fn a_third_repetition_by_either_side_is_a_draw() {
    let Some(mut engine) = engine() else { return };
    let shuffle = "Ra2 Ke6 Ra1 Ke5 ";
    let mut score = |moves: String, uci| centipawns(&search(&mut engine, &game(ROOK, &moves), 1).0, uci);
    assert!(WIN.contains(&score(shuffle.into(), "a1a2")));
    assert_eq!(score(format!("{shuffle} Ra2 Ke6 Ra1"), "e6e5"), 0);
    // Black's king has not yet stood on d5 with the rook at home, but it can return to e5 from there.
    assert_eq!(score(format!("{shuffle} Ra2 Kd5"), "a2a1"), 0);
}

#[test]
fn the_search_looks_up_captures_and_still_sees_mates() {
    let Some(mut engine) = engine() else { return };
    let wins_a_rook = game("7k/8/8/3r4/8/2N5/8/K1B5 w - -", "");
    let (report, _) = search(&mut engine, &wins_a_rook, 4);
    assert!(report.lines[0].value == Value::Mate(29) && report.tablebase_hits > 0);
    let wins_a_queen = game("7k/6r1/8/3q4/8/8/Q7/K7 w - -", "");
    assert_eq!(centipawns(&search(&mut engine, &wins_a_queen, 2).0, "a2d5"), 19_999);
    engine.clear();
    engine.options.probing.depth = 100;
    assert!(centipawns(&search(&mut engine, &wins_a_queen, 2).0, "a2d5") < WIN.start);
    let (report, _) = search(&mut engine, &game("7k/8/5Kp1/8/8/7p/8/R7 w - -", ""), 8);
    assert_eq!(report.lines[0].value, Value::Mate(2));
    let (report, _) = search(&mut engine, &game("7k/8/5K2/8/8/8/8/R7 w - -", ""), 6);
    assert_eq!(report.lines[0].value, Value::Mate(2));

    engine.clear();
    engine.options.probing.pieces = 3;
    assert_eq!(search(&mut engine, &wins_a_rook, 4).0.lines[0].value, Value::Mate(29), "the built-in ending");
    (engine.options.probing.pieces, engine.options.level) = (7, Level::Hard);
    assert_eq!(search(&mut engine, &wins_a_rook, 4).0.tablebase_hits, 0);
}

#[test]
fn every_line_keeps_its_result_and_a_decided_one_ends_in_mate() {
    let Some(mut engine) = engine() else { return };
    let mut tables = shakmaty_syzygy::Tablebase::new();
    tables.add_directory(folder().unwrap()).unwrap();
    engine.options.multi_pv = 4;
    for fen in [
        "8/6k1/8/6K1/n7/8/4R3/8 w - -",
        "8/8/8/3rk3/8/8/8/KQ6 b - -",
        "4k3/8/8/4K3/4P3/8/8/8 b - -",
        "8/8/2k5/8/1p6/8/6PK/8 w - -",
        "8/8/3b4/4k3/8/8/8/KR6 w - -",
        "7k/6r1/8/3q4/8/8/Q7/K7 w - -",
    ] {
        // Past its uniform depths, the table is graded among the verdicts.
        for limits in [Limits::default().depth(5), Limits::default().depth(14).time(Duration::from_secs(600))]
        {
            let report = engine.search(&game(fen, ""), &limits, &Control::new(), |_| {}).report;
            for line in &report.lines[..4] {
                let mut result = match line.value {
                    Value::Centipawns(score) if score != 0 && score.abs() < WIN.start => continue,
                    Value::Centipawns(score) | Value::Mate(score) => score.signum(),
                };
                let mut position = game(fen, "").position().clone();
                for &step in &line.moves {
                    (position, result) = (position.play(step).unwrap(), -result);
                    let known = tables.probe_wdl_after_zeroing(&position).map_or(result, |it| it.signum());
                    assert_eq!(known, result, "{fen}: {line:?}");
                }
                assert_eq!(position.is_checkmate(), result != 0, "{fen}: {line:?}");
            }
        }
    }
}

#[test]
fn hard_endings_are_won_against_the_tables_own_defence() {
    let Some(mut engine) = engine() else { return };
    engine.options.root_scores = RootScores::Off;
    let limits = Limits { nodes: Some(500), ..Limits::default() };
    for fen in ["8/8/8/4k3/8/8/8/KBN5 w - -", "8/8/8/3rk3/8/8/8/KQ6 w - -"] {
        let mut game = game(fen, "");
        while game.ending().is_none() {
            let outcome = engine.search(&game, &limits, &Control::new(), |_| {});
            game.play(outcome.best_move().unwrap());
        }
        assert!(matches!(game.ending(), Some(Ending::Checkmate { .. })) && game.position().turn().is_black());
    }
}

#[test]
fn results_are_known_without_dtz_tables() {
    let Some(copy) = copy_of(&["KRvK.rtbw"]) else { return };
    let (report, warnings) =
        search(&mut load(&[copy.path()]).0, &game("8/8/8/8/8/1k6/8/R3K3 w - - 95 90", ""), 2);
    assert_eq!((centipawns(&report, "a1a8"), centipawns(&report, "a1a2"), warnings.len()), (19_500, 0, 0));
}

#[test]
fn a_known_mate_stays_a_mate() {
    let Some(mut engine) = engine() else { return };
    for (rank, moves) in [("KQ6", 5..=10), ("KR6", 10..=16), ("KBB5", 10..=19), ("KBN5", 20..=33)] {
        let (report, _) = search(&mut engine, &game(&format!("8/8/8/4k3/8/8/8/{rank} w - -"), ""), 2);
        assert!(matches!(report.lines[0].value, Value::Mate(mate) if moves.contains(&mate)), "{report:?}");
    }
}

#[test]
fn a_damaged_table_is_named_once_and_a_later_copy_is_used() {
    let Some(copy) = copy_of(&["KRvK.rtbw", "KRvK.rtbz"]) else { return };
    let path = copy.path().join("KRvK.rtbz");
    let sound = fs::read(&path).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 4;
    for damaged in [&flipped[..], &sound[..1000], &sound[..sound.len() - 64], &[]] {
        fs::write(&path, damaged).unwrap();
        let (mut engine, warnings) = load(&[copy.path(), &folder().unwrap()]);
        assert!(warnings.len() == 1 && warnings[0].contains(path.to_str().unwrap()), "{warnings:?}");
        let (report, warnings) = search(&mut engine, &game(ROOK, ""), 2);
        assert!(report.tablebase_hits > 0 && warnings.is_empty());
    }
}

#[test]
fn a_large_corrupt_table_is_named_by_the_first_search_that_reads_it() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KRvK.rtbw"), vec![7; MAX_CHECKED_BYTES as usize + 16]).unwrap();
    let (mut engine, warnings) = load(&[folder.path()]);
    assert!(warnings.is_empty());
    let [(report, first), (_, second)] = [(); 2].map(|()| search(&mut engine, &game(ROOK, ""), 3));
    assert!(first.len() == 1 && first[0].contains("KRvK.rtbw") && second.is_empty(), "{first:?} {second:?}");
    assert!(matches!(report.lines[0].value, Value::Mate(1..)));
}

#[test]
fn a_missing_or_empty_folder_is_named_once() {
    let empty = tempfile::tempdir().unwrap();
    let missing = empty.path().join("no such folder");
    let (mut engine, warnings) = load(&[&missing, empty.path(), &missing, Path::new("")]);
    assert!(warnings.len() == 2 && warnings[0].contains("no such folder"), "{warnings:?}");
    assert_eq!(search(&mut engine, &game(ROOK, ""), 2).0.tablebase_hits, 0);
}
