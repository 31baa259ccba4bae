//! Perft, the benchmark, test suites and openings for matches. Each yields its output line by line.

pub mod bench;
pub mod epd;
pub mod genfens;
pub mod perft;

use std::ops::RangeInclusive;

use crate::engine::{Control, Engine, Limits, Outcome, RootScores};
use crate::rules::Game;
use crate::rules::lines::excerpt;

/// A default engine that spends nothing on root tables.
fn plain_engine() -> Engine {
    let mut engine = Engine::new();
    engine.options.root_scores = RootScores::Off;
    engine
}

fn search_quietly(engine: &mut Engine, game: &Game, limits: &Limits) -> Outcome {
    engine.search(game, limits, &Control::new(), |_| {})
}

fn parse_depth(command: &str, text: &str, range: RangeInclusive<u32>) -> Result<u32, String> {
    text.parse().ok().filter(|depth| range.contains(depth)).ok_or_else(|| {
        format!(
            "{command} needs a depth from {} to {}, not \"{}\"",
            range.start(),
            range.end(),
            excerpt(text)
        )
    })
}
