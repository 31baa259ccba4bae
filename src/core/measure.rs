//! Perft, and the fixed searches whose results are the signatures of the engine's play.
//!
//! ```
//! use candor::{Game, measure};
//!
//! assert_eq!(measure::perft(&Game::default(), 3), 8902);
//! assert!(measure::bench(2).all(|(_, outcome)| outcome.nodes > 0));
//! ```

use shakmaty::{Move, Position};

use crate::board::{self, Board};
use crate::engine::{Control, Engine, Event, Limits, Outcome, RootScores};
use crate::rules::Game;

/// The number of move paths of so many plies, by the search's own generator.
pub fn perft(game: &Game, plies: u8) -> u64 {
    Board::new(game.position()).perft(plies.into())
}

/// Each legal move, with the number of paths of so many plies that start with it.
pub fn divide(game: &Game, plies: u8) -> impl Iterator<Item = (Move, u64)> + use<> {
    let board = Board::new(game.position());
    let count =
        move |first| (board.referee_line(&[first])[0], board.after(first).perft(u32::from(plies) - 1));
    board.legal_moves().into_iter().filter(move |_| plies > 0).map(count)
}

fn games() -> impl Iterator<Item = Game> {
    let fens = include_str!("bench.epd").lines().filter(|line| !line.starts_with('#'));
    fens.map(|fen| Game::from_fen(fen, false).expect("a legal bench position").0)
}

/// Searches fixed positions without root tables. The sum of their nodes changes whenever the search does.
pub fn bench(depth: u32) -> impl Iterator<Item = (Game, Outcome)> {
    let (mut engine, limits) = (Engine::new(), Limits::default().depth(depth));
    engine.options.root_scores = RootScores::Off;
    games().map(move |game| {
        engine.clear();
        let outcome = engine.search(&game, &limits, &Control::new(), |_| {});
        (game, outcome)
    })
}

/// The nodes of uniform and graded tables of the same positions, and a checksum of their every move, score and depth.
pub fn table_signature() -> (u64, u32) {
    let (mut engine, mut nodes, mut checksum) = (Engine::new(), 0, crc32fast::Hasher::new());
    for game in games() {
        // Only a table past twelve plies is graded for its best line and still repeats. Few pieces make that quick.
        let deep = (game.position().board().occupied().count() <= 8).then(|| Limits::default().depth(15));
        let even =
            [Limits::default().depth(3), Limits::default().nodes(10_000)].map(|it| (RootScores::All, it));
        for (kind, limits) in even.into_iter().chain(deep.map(|limits| (RootScores::Auto, limits))) {
            engine.clear();
            engine.options.root_scores = kind;
            let note = |event| {
                let Event::Depth(table) = event else { return };
                for line in table.lines {
                    let first = board::Move::from_referee(line.moves[0]).bits();
                    checksum.update(format!("{first} {} {};", line.value, line.depth).as_bytes());
                }
            };
            nodes += engine.search(&game, &limits, &Control::new(), note).nodes;
        }
    }
    (nodes, checksum.finalize())
}
