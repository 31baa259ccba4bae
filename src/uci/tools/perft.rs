//! Counts move paths through the search's own generator.

use crate::{Game, measure};

pub const MAX_DEPTH: u8 = 12;

pub fn parse_depth(text: &str) -> Result<u8, String> {
    super::parse_depth("perft", text, 0..=MAX_DEPTH)
}

/// Each move with its count, then the total, as Stockfish prints them.
pub fn divide(game: &Game, depth: u8) -> impl Iterator<Item = String> + use<> {
    let (mode, mut total) = (game.castling_mode(), u64::from(depth == 0));
    measure::divide(game, depth).map(Some).chain([None]).map(move |counted| {
        let Some((first, count)) = counted else { return format!("\nNodes searched: {total}\n") };
        total += count;
        format!("{}: {count}", first.to_uci(mode))
    })
}
