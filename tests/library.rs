//! The library, as a program outside the crate sees it.

use std::io::ErrorKind;
use std::time::Duration;

use candor::explain::Analysis;
use candor::review::{Detail, Effort, Reviewer};
use candor::shakmaty::fen::Fen;
use candor::shakmaty::uci::UciMove;
use candor::shakmaty::{CastlingMode, Chess, Color, Move, Position, PositionError, Role, Square};
use candor::{Bound, Control, Engine, Error, Event, Game, Limits, Report, RootScores, Value, measure, pgn};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

fn position(fen: &str) -> Chess {
    let position = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960);
    position.or_else(PositionError::ignore_too_much_material).unwrap()
}

fn game(fen: &str) -> Game {
    Game::new(position(fen)).unwrap()
}

fn rows(table: &Report) -> Vec<(Vec<Move>, Value)> {
    table.lines.iter().map(|line| (line.moves.clone(), line.value)).collect()
}

#[test]
fn any_limit_gives_every_legal_move_with_a_line_that_shakmaty_accepts() {
    let none = Limits::default;
    let odd_moves = "1r2k1r1/1P6/8/3pP3/8/8/8/1R2K1R1 w GBgb d6 0 1";
    for limits in [
        none().depth(0),
        none().depth(4).time(Duration::MAX),
        none().nodes(0),
        none().nodes(20_000),
        none().time(Duration::ZERO),
        none().depth(2).infinite(),
    ] {
        for game in [game(KIWIPETE), game(odd_moves)] {
            let table = Engine::new().score(&game, &limits).unwrap();
            let legal = game.position().legal_moves();
            assert!(table.confidence.is_some() && table.lines.len() == legal.len(), "{limits:?}");
            assert!(legal.iter().all(|&own| table.lines.iter().any(|line| line.moves[0] == own)));
            for line in table.lines {
                assert_eq!(line.bound, Bound::Exact);
                line.moves
                    .iter()
                    .try_fold(game.position().clone(), |now, &step| now.play(step).ok())
                    .unwrap();
            }
        }
    }
}

#[test]
fn a_table_depends_on_no_earlier_search() {
    let mut used = Engine::new();
    for limits in [Limits::default().depth(2), Limits::default().nodes(150_000), Limits::default().depth(5)] {
        used.score(&Game::default(), &limits).unwrap();
        used.score(&game(KIWIPETE), &limits).unwrap();
        let [again, fresh] =
            [&mut used, &mut Engine::new()].map(|engine| engine.score(&game(KIWIPETE), &limits).unwrap());
        assert_eq!((rows(&again), again.nodes), (rows(&fresh), fresh.nodes));
    }
}

#[test]
fn each_depth_is_watched_until_another_thread_stops_the_search() {
    let (mut engine, control, mut depths) = (Engine::new(), Control::new(), Vec::new());
    engine.options.root_scores = RootScores::All;
    let (reached, third_depth) = std::sync::mpsc::channel();
    let outcome = std::thread::scope(|scope| {
        let control = &control;
        scope.spawn(move || third_depth.recv().map(|()| control.stop()));
        engine.search(&Game::default(), &Limits::default().infinite(), control, |event| {
            if let Event::Depth(table) = event {
                assert_eq!(table.lines.len(), 20);
                depths.push(table.depth);
                if table.depth == 3 {
                    reached.send(()).unwrap();
                }
            }
        })
    });
    assert_eq!(depths[..3], [1, 2, 3]);
    assert_eq!(Some(&outcome.report.depth), depths.last());
}

#[test]
fn the_moves_played_count_towards_a_repetition() {
    let mut game = game("6k1/8/8/8/8/8/8/KQ6 b - - 0 1");
    let read = |game: &Game, uci: &str| uci.parse::<UciMove>().unwrap().to_move(game.position()).unwrap();
    for uci in "g8h8 b1b2 h8g8 b2b1 g8h8 b1b2 h8g8".split(' ') {
        game.try_play(read(&game, uci)).unwrap();
    }
    let table = Engine::new().score(&game, &Limits::default().depth(2)).unwrap();
    let repeating = table.lines.iter().find(|line| line.moves[0] == read(&game, "b2b1")).unwrap();
    assert_eq!((repeating.value, repeating.odds.draw), (Value::Centipawns(0), 1000));
}

#[test]
fn bad_positions_and_moves_are_errors() {
    let crowd = position("4k3/8/8/8/8/PPPPPPPP/PPPPPPPP/4K3 w - - 0 1");
    assert!(matches!(Game::new(crowd), Err(Error::TooManyPieces(Color::White))));

    let (from, to) = (Square::D1, Square::E8);
    let regicide = Move::Normal { role: Role::Queen, from, capture: Some(Role::King), to, promotion: None };
    let mut kingless = Chess::default();
    kingless.play_unchecked(regicide);
    assert!(matches!(Game::new(kingless), Err(Error::ImpossiblePosition)));
    for played in [regicide, Move::Put { role: Role::Knight, to: Square::F3 }] {
        let mut game = Game::default();
        assert!(matches!(game.try_play(played), Err(Error::IllegalMove(refused)) if refused == played));
        assert_eq!(game.position(), &Chess::default());
    }

    let stalemate = game("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1");
    assert!(matches!(Engine::new().score(&stalemate, &Limits::default()), Err(Error::NoLegalMove)));
}

#[test]
fn bad_settings_are_errors_and_leave_the_engine_working() {
    let mut engine = Engine::new();
    for refused in [engine.set_hash(0), engine.set_threads(0), engine.set_threads(usize::MAX)] {
        assert!(matches!(refused, Err(Error::OutOfRange)));
    }
    assert!(matches!(engine.set_hash(usize::MAX), Err(Error::HashMemory { .. })));
    for (path, kind) in [("Cargo.toml", ErrorKind::InvalidData), ("missing.nnue", ErrorKind::NotFound)] {
        let refused = engine.load_network(Some(path.as_ref()));
        assert!(matches!(refused, Err(Error::Network { cause, .. }) if cause.kind() == kind));
    }
    assert_eq!(engine.load_tablebases("no such folder")[0].path.to_str(), Some("no such folder"));
    for (multi_pv, lines) in [(0, 1), (usize::MAX, 20)] {
        (engine.options.multi_pv, engine.options.root_scores) = (multi_pv, RootScores::Off);
        let outcome = engine.search(&Game::default(), &Limits::default().depth(3), &Control::new(), |_| {});
        assert_eq!(outcome.report.lines.len(), lines);
    }
}

#[test]
fn a_thread_with_a_small_stack_can_search_explain_and_review() {
    let work = || {
        let (mut engines, control) = ([Engine::new(), Engine::new()], Control::new());
        let deep =
            engines[0].score(&game("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -"), &Limits::default().depth(24));
        assert_eq!(deep.unwrap().depth, 24);
        let (analysis, _) =
            Analysis::search(&mut engines[0], &game(KIWIPETE), &Limits::default().depth(5), &control);
        assert!(analysis.depths[4].moves.iter().all(|row| row.reason.is_some()));
        let mut record = pgn::Record::parse(b"1. f3 e5 (1... d5 (1... c5)) 2. g4 Qh4# 0-1").unwrap();
        let effort = Effort { depth: Some(5), ..Effort::default() };
        assert!(
            Reviewer::new(&mut engines, effort, Detail::Trees)
                .review(1, &mut record, &control, &|_| {})
                .complete
        );
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn many_threads_reach_the_depth_of_one_on_the_same_few_nodes() {
    let depths = [1, 64].map(|threads| {
        let mut engine = Engine::new();
        engine.set_threads(threads).unwrap();
        let outcome =
            engine.search(&Game::default(), &Limits::default().nodes(20_000), &Control::new(), |_| {});
        (outcome.report.depth, outcome.nodes)
    });
    assert!(depths[0] == depths[1] && depths[0].0 >= 9, "{depths:?}");
}

/// A change that is meant to alter the search puts its new figures here.
#[test]
fn the_search_and_its_tables_keep_their_signatures() {
    assert_eq!(measure::bench(12).map(|(_, outcome)| outcome.nodes).sum::<u64>(), 952_742);
    assert_eq!(measure::table_signature(), (692_030, 0xc169_9253));
}
