//! A fixed search whose node count is the signature of the engine's play.

use std::time::Duration;

use crate::measure;

pub const DEFAULT_DEPTH: u32 = 12;

pub fn parse_depth(text: &str) -> Result<u32, String> {
    super::parse_depth("bench", text, 1..=30)
}

/// A line for each position, then `N nodes M nps`. No option of a running session affects it.
pub fn run(depth: u32) -> impl Iterator<Item = String> {
    let (mut nodes, mut spent) = (0, Duration::ZERO);
    measure::bench(depth).map(Some).chain([None]).map(move |searched| {
        let Some((game, outcome)) = searched else {
            return format!("{nodes} nodes {:.0} nps", nodes as f64 / spent.as_secs_f64());
        };
        (nodes, spent) = (nodes + outcome.nodes, spent + outcome.report.elapsed);
        format!("{:>9}  {}", outcome.nodes, game.fen())
    })
}
