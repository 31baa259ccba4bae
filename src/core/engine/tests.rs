use std::time::Duration;

use super::*;
use crate::board::tests::KIWIPETE;
use crate::rules::played as game;

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn depth(plies: u32) -> Limits {
    Limits { depth: Some(plies), ..Limits::default() }
}

fn reports(engine: &mut Engine, game: &Game, limits: &Limits) -> Vec<Report> {
    let mut reports = Vec::new();
    engine.search(game, limits, &Control::new(), |event| {
        if let Event::Depth(report) = event {
            reports.push(report);
        }
    });
    reports
}

fn last_report(game: &Game, limits: &Limits) -> Report {
    reports(&mut Engine::new(), game, limits).pop().unwrap()
}

fn value_of(report: &Report, uci: &str) -> Value {
    report
        .lines
        .iter()
        .find(|line| line.moves[0].to_uci(shakmaty::CastlingMode::Chess960).to_string() == uci)
        .unwrap()
        .value
}

#[test]
fn the_built_in_mate_is_not_claimed_through_a_repetition_or_at_a_rating() {
    let ending = "3k4/8/8/8/8/2N5/1B6/K7 w - - 0 1";
    let is_mate = |report: Report| matches!(value_of(&report, "b1a1"), Value::Mate(_));
    assert!(is_mate(last_report(&game(ending, "a1b1 d8e8"), &depth(2))));
    for plies in 1..=4 {
        assert!(!is_mate(last_report(&game(ending, "a1b1 d8d7 b1a1 d7d8 a1b1 d8d7"), &depth(plies))));
    }
    let mut engine = Engine::new();
    engine.options.rating = Some(600);
    assert!(!is_mate(reports(&mut engine, &game(ending, "a1b1 d8e8"), &depth(1)).remove(0)));
}

#[test]
fn a_bare_king_is_mated_by_short_searches_that_score_every_move() {
    let limits = Limits { nodes: Some(15_000), ..Limits::default() };
    for fen in ["K7/8/8/8/8/5k2/8/2R5 w - -", "5r2/8/k7/8/3K4/8/8/8 b - -", "8/8/8/7B/4k3/8/8/K1B5 w - -"] {
        let (mut engine, mut game) = (Engine::new(), game(fen, ""));
        engine.options.root_scores = RootScores::All;
        while game.ending().is_none() {
            let outcome = engine.search(&game, &limits, &Control::new(), |_| {});
            game.play(outcome.best_move().unwrap());
        }
        assert!(matches!(game.ending(), Some(crate::rules::Ending::Checkmate { .. })), "{fen}");
    }
}

#[test]
fn two_plies_are_enough_to_mate_a_bare_king_with_any_mating_material() {
    for pieces in ["R7", "BN6", "BB6", "RR6", "RN6", "QB6", "BBN5", "BNN5", "QBR5"] {
        for pawns in ["8", "7P"] {
            let (mut engine, mut game) =
                (Engine::new(), game(&format!("K7/8/8/6k1/8/8/{pawns}/{pieces} w - -"), ""));
            engine.options.level = Level::Normal;
            while game.ending().is_none() {
                let outcome = engine.search(&game, &Limits::default(), &Control::new(), |_| {});
                game.play(outcome.best_move().unwrap());
            }
            assert!(
                matches!(game.ending(), Some(crate::rules::Ending::Checkmate { .. })),
                "{pieces} {}",
                game.fen()
            );
        }
    }
}

#[test]
fn a_book_draw_is_zero_at_every_depth() {
    for fen in [
        "7k/8/8/7P/8/3B4/6K1/8 w",
        "8/5k2/8/8/7P/3B4/6K1/8 b",
        "k7/8/8/P7/P7/4B3/1K6/8 b",
        "k7/8/8/P7/P7/2B1B3/1K6/8 w",
        "8/4k3/8/4K3/4P3/8/8/8 w",
        "8/8/3k4/1p1p1p1p/1P1P1P1P/4B3/4K3/8 w",
        "7K/8/8/8/3Q4/8/2p5/1k6 w",
        "8/8/8/3k4/8/8/8/KNN5 w",
        "8/8/8/8/8/2Bk4/2N5/7K b",
    ] {
        for root_scores in [RootScores::All, RootScores::Off] {
            let mut engine = Engine::new();
            engine.options.root_scores = root_scores;
            for report in
                reports(&mut engine, &game(&format!("{fen} - - 1 1"), ""), &depth(24).nodes(100_000))
            {
                assert_eq!(report.lines[0].value, Value::Centipawns(0), "{fen} at depth {}", report.depth);
            }
        }
    }
}

#[test]
fn bishops_of_one_colour_count_as_one_but_their_rare_mate_is_seen() {
    for report in reports(&mut Engine::new(), &game("3B4/pP6/k7/8/8/4K3/8/8 w - - 0 1", ""), &depth(12)) {
        assert!(matches!(value_of(&report, "b7b8b"), Value::Centipawns(..=0)), "depth {}", report.depth);
    }
    let report = last_report(&game("k7/p1K5/8/8/8/8/2B5/1B6 w - - 0 1", ""), &depth(2));
    assert_eq!(report.lines[0].value, Value::Mate(1));
}

#[test]
fn mates_have_their_distance_and_their_whole_line() {
    for (fen, moves, plies) in [
        ("7k/8/6K1/8/8/8/8/R7 w - - 0 1", 1, 1),
        ("7k/8/5K2/8/8/8/8/R7 w - - 0 1", 2, 3),
        ("7k/8/6K1/8/8/8/8/R7 b - - 0 1", -1, 2),
        ("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1", 3, 5),
    ] {
        let report = last_report(&game(fen, ""), &depth(9));
        let best = &report.lines[0];
        assert_eq!(
            (best.value, best.moves.len(), report.confidence),
            (Value::Mate(moves), plies, Some(1.0)),
            "{fen}"
        );
    }
}

#[test]
fn a_mate_is_shown_with_the_depth_that_proved_it_unless_a_depth_is_asked_for() {
    for fen in [
        "7k/8/6K1/8/8/8/8/R7 w",
        "7k/8/6K1/8/8/8/8/R7 b",
        "8/8/8/4k3/8/8/8/KR6 w",
        "r5rk/5p1p/5R2/4B3/8/8/7P/7K w",
    ] {
        for root_scores in [RootScores::Auto, RootScores::All, RootScores::Off] {
            let (mut engine, game) = (Engine::new(), game(&format!("{fen} - -"), ""));
            engine.options.root_scores = root_scores;
            let last = reports(&mut engine, &game, &Limits::default().nodes(100_000)).pop().unwrap();
            assert!(matches!(last.lines[0].value, Value::Mate(_)), "{fen}");
            assert!(last.lines[0].depth < 20 && last.least_depth() == last.depth, "{fen}: {last:?}");
        }
    }
    assert_eq!(last_report(&game("7k/8/6K1/8/8/8/8/R7 b - -", ""), &depth(30)).depth, 30);
}

#[test]
fn go_mate_sees_through_zugzwang_and_stops_there() {
    let limits = Limits { mate: Some(2), ..Limits::default() };
    let report = last_report(&game("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", ""), &limits);
    assert_eq!(value_of(&report, "a1a6"), Value::Mate(2));
    assert!(report.depth < 18);
}

#[test]
fn go_mate_ends_where_there_is_none() {
    let report = last_report(&Game::default(), &Limits { mate: Some(1), ..Limits::default() });
    assert!(matches!(report.lines[0].value, Value::Centipawns(_)));
}

#[test]
fn draws_by_rule_score_exactly_zero() {
    let shuffled = game("6k1/8/8/8/8/8/8/KQ6 b - - 0 1", "g8h8 b1b2 h8g8 b2b1 g8h8 b1b2 h8g8");
    for (game, uci) in [
        (shuffled, "b2b1"),
        (game("6k1/8/8/8/8/8/P7/KQ6 w - - 99 90", ""), "b1c1"),
        (game("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", ""), "f1f7"),
        (game("7k/8/8/8/8/8/1r6/KB6 w - - 0 1", ""), "a1b2"),
    ] {
        for level in [Level::Max, Level::Hard, Level::Normal] {
            let mut engine = Engine::new();
            engine.options.level = level;
            for report in reports(&mut engine, &game, &depth(4)) {
                assert_eq!(value_of(&report, uci), Value::Centipawns(0), "{uci} at depth {}", report.depth);
            }
        }
    }
}

#[test]
fn a_second_visit_to_a_position_of_the_game_is_not_yet_a_draw() {
    let report = last_report(&game("6k1/8/8/8/8/8/8/KQ6 b - - 0 1", "g8h8 b1b2 h8g8"), &depth(2));
    assert!(matches!(value_of(&report, "b2b1"), Value::Centipawns(500..)));
}

#[test]
fn mate_on_the_hundredth_halfmove_is_mate() {
    let report = last_report(&game("7k/8/6K1/8/8/8/8/R7 w - - 99 90", ""), &depth(3));
    assert_eq!(value_of(&report, "a1a8"), Value::Mate(1));
}

#[test]
fn every_depth_has_a_whole_exact_table_on_any_number_of_threads() {
    for threads in [1, 4] {
        let mut engine = Engine::new();
        engine.set_threads(threads).unwrap();
        let reports = reports(&mut engine, &game(KIWIPETE, ""), &depth(6));
        assert_eq!(reports.iter().map(|report| report.depth).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6]);
        for report in reports {
            let moves: std::collections::HashSet<_> = report.lines.iter().map(|line| line.moves[0]).collect();
            assert_eq!((moves.len(), report.lines.len()), (48, 48));
            assert!(
                report.confidence.is_some() && report.lines.iter().all(|line| line.bound == Bound::Exact)
            );
        }
    }
}

#[test]
fn under_a_node_limit_tables_take_their_small_share() {
    let limits = Limits { nodes: Some(100_000), ..Limits::default() };
    let reports = reports(&mut Engine::new(), &Game::default(), &limits);
    let last_table = reports.iter().rfind(|report| report.confidence.is_some()).unwrap();
    assert!(last_table.depth >= 2 && last_table.nodes <= 3000);
    assert!(reports.last().unwrap().depth > last_table.depth + 3);
}

#[test]
fn a_search_by_nodes_repeats_exactly_after_clearing() {
    let (mut engine, limits) = (Engine::new(), Limits { nodes: Some(30_000), ..Limits::default() });
    let [first, second] = [(); 2].map(|()| {
        engine.clear();
        let outcome = engine.search(&game(KIWIPETE, ""), &limits, &Control::new(), |_| {});
        (outcome.nodes, outcome.best_line().moves.clone(), outcome.best_line().value)
    });
    assert_eq!(first, second);
    assert_eq!(first.0, 30_000);
}

#[test]
fn tracing_changes_nothing_in_the_search() {
    let [plain, traced] = [false, true].map(|trace| {
        let mut engine = Engine::new();
        engine.options.trace = trace;
        reports(&mut engine, &game(KIWIPETE, ""), &depth(5)).pop().unwrap()
    });
    assert_eq!(plain.nodes, traced.nodes);
    assert!(traced.lines.iter().all(|line| line.replies[0].value == line.value));
}

#[test]
fn levels_and_the_budget_keep_their_plies() {
    let hour = Duration::from_secs(3600);
    for (level, budget, plies) in [
        (Level::Normal, hour, 2),
        (Level::Hard, hour, 4),
        (Level::Hard, Duration::ZERO, 3),
        (Level::Max, Duration::ZERO, 3),
    ] {
        let mut engine = Engine::new();
        (engine.options.level, engine.options.budget) = (level, budget);
        let report = reports(&mut engine, &game(START, ""), &Limits::default()).pop().unwrap();
        assert_eq!((report.depth, report.lines.len()), (plies, 20));
    }
}

#[test]
fn a_search_stopped_before_it_starts_still_scores_a_move() {
    let control = Control::new();
    control.stop();
    let limits = Limits { infinite: true, ..Limits::default() };
    let outcome = Engine::new().search(&Game::default(), &limits, &control, |_| {});
    assert_eq!((outcome.report.depth, outcome.report.lines.len()), (1, 20));
}

#[test]
fn a_bad_network_file_is_named_and_the_old_network_stays() {
    let folder = tempfile::tempdir().unwrap();
    let short = folder.path().join("short.nnue");
    std::fs::write(&short, &embedded_network().to_bytes()[..1000]).unwrap();
    let mut engine = Engine::new();
    for path in [&short, &folder.path().join("missing.nnue"), folder.path()] {
        let message = engine.load_network(Some(path)).unwrap_err().to_string();
        assert!(message.contains(&path.display().to_string()), "{message}");
        assert!(Arc::ptr_eq(&engine.network, &embedded_network()));
    }
}

#[test]
fn a_move_that_draws_the_game_leaves_no_odds_of_a_win() {
    for (fen, moves, uci) in [
        ("8/8/8/4k3/8/8/8/KB6 w - -", "", "b1c2"),
        ("7k/8/8/5QK1/8/8/8/8 w - -", "", "f5f7"),
        ("8/8/8/4k3/8/8/8/KR6 w - - 99 90", "", "b1b2"),
        (START, "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1", "f6g8"),
    ] {
        let report = last_report(&game(fen, moves), &depth(2));
        let line = report
            .lines
            .iter()
            .find(|line| line.moves[0].to_uci(shakmaty::CastlingMode::Chess960).to_string() == uci)
            .unwrap();
        assert_eq!((line.value, line.odds), (Value::Centipawns(0), Odds::DRAW), "{uci}");
    }
}
