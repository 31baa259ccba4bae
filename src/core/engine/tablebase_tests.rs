//! Tests that need the tables of 3 and 4 pieces find them in the folder that `CANDOR_SYZYGY` names.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use shakmaty::Position;

use crate::engine::{Control, Engine, Event, Level, Limits, Odds, Report, RootScores, Value};
use crate::rules::{Ending, Game, played as game};
use crate::tablebase::MAX_CHECKED_BYTES;

const ROOK: &str = "8/8/8/4k3/8/8/8/R3K3 w - -";
/// A win that no short search and no built-in ending knows.
const FAR_WIN: &str = "8/8/8/3rk3/8/8/8/KQ6 w - -";
const WIN: std::ops::Range<i32> = 19_000..20_000;

fn folder() -> PathBuf {
    std::env::var_os("CANDOR_SYZYGY").expect("CANDOR_SYZYGY names a folder of tables").into()
}

fn load(folders: &[&Path]) -> (Engine, Vec<String>) {
    let mut engine = Engine::new();
    let left_out = engine.load_tablebases(std::env::join_paths(folders).unwrap().to_str().unwrap());
    (engine, left_out.iter().map(ToString::to_string).collect())
}

fn engine() -> Engine {
    let (engine, warnings) = load(&[&folder()]);
    assert_eq!(warnings, [""; 0]);
    engine
}

fn copy_of(names: &[&str]) -> tempfile::TempDir {
    let (source, copy) = (folder(), tempfile::tempdir().unwrap());
    for name in names {
        fs::write(copy.path().join(name), fs::read(source.join(name)).unwrap()).unwrap();
    }
    copy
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
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn the_table_shows_each_moves_result() {
    let mut engine = engine();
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
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn the_fifty_move_clock_counts_to_the_ply() {
    let mut engine = engine();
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
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn a_win_that_rounding_leaves_in_doubt_is_played_out() {
    let mut engine = engine();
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
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn a_third_repetition_by_either_side_is_a_draw() {
    let mut engine = engine();
    let shuffle = "Ra2 Ke6 Ra1 Ke5 ";
    let mut score = |moves: String, uci| centipawns(&search(&mut engine, &game(ROOK, &moves), 1).0, uci);
    assert!(WIN.contains(&score(shuffle.into(), "a1a2")));
    assert_eq!(score(format!("{shuffle} Ra2 Ke6 Ra1"), "e6e5"), 0);
    // Black's king has not yet stood on d5 with the rook at home, but it can return to e5 from there.
    assert_eq!(score(format!("{shuffle} Ra2 Kd5"), "a2a1"), 0);
}

#[test]
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn the_search_looks_up_captures_and_still_sees_mates() {
    let mut engine = engine();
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
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn every_line_keeps_its_result_and_a_decided_one_ends_in_mate() {
    let mut engine = engine();
    let mut tables = shakmaty_syzygy::Tablebase::new();
    tables.add_directory(folder()).unwrap();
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
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn hard_endings_are_won_against_the_tables_own_defence() {
    let mut engine = engine();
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
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn results_are_known_without_dtz_tables() {
    let copy = copy_of(&["KRvK.rtbw"]);
    let (report, warnings) =
        search(&mut load(&[copy.path()]).0, &game("8/8/8/8/8/1k6/8/R3K3 w - - 95 90", ""), 2);
    assert_eq!((centipawns(&report, "a1a8"), centipawns(&report, "a1a2"), warnings.len()), (19_500, 0, 0));
}

#[test]
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn a_known_mate_stays_a_mate() {
    let mut engine = engine();
    for (rank, moves) in [("KQ6", 5..=10), ("KR6", 10..=16), ("KBB5", 10..=19), ("KBN5", 20..=33)] {
        let (report, _) = search(&mut engine, &game(&format!("8/8/8/4k3/8/8/8/{rank} w - -"), ""), 2);
        assert!(matches!(report.lines[0].value, Value::Mate(mate) if moves.contains(&mate)), "{report:?}");
    }
}

#[test]
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn a_damaged_table_is_named_once_and_a_later_copy_is_used() {
    let copy = copy_of(&["KRvK.rtbw", "KRvK.rtbz"]);
    let path = copy.path().join("KRvK.rtbz");
    let sound = fs::read(&path).unwrap();
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 4;
    for damaged in [&flipped[..], &sound[..1000], &sound[..sound.len() - 64], &[]] {
        fs::write(&path, damaged).unwrap();
        let (mut engine, warnings) = load(&[copy.path(), &folder()]);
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
