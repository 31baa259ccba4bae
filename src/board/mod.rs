//! The lean board that the search runs on: legal moves, making them, hashes and exchanges.

mod exchange;
mod generate;
mod keys;
mod make;
mod moves;
mod perft;
mod position;
#[cfg(test)]
pub mod tests;
mod threats;

pub use exchange::worth;
pub use generate::{Sink, Stage};
pub use keys::TURN as TURN_KEY;
pub use make::{Change, Placement};
pub use moves::{MAX_MOVES, Move, MoveKind, MoveList};
pub use position::{Board, piece_index};

/// The halfmoves without a capture or pawn move that draw a game.
pub const FIFTY_MOVES: usize = 100;
