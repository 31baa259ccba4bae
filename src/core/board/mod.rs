//! The lean board that the search runs on: legal moves, making them, hashes and exchanges.

mod draws;
mod exchange;
mod generate;
mod keys;
mod make;
mod moves;
mod perft;
mod position;
mod rays;
mod relations;
#[cfg(any(test, feature = "insides"))]
pub mod samples;
#[cfg(test)]
pub mod tests;
mod threats;

pub use draws::{Draw, FIFTY_MOVES, Past};
pub use exchange::worth;
pub use generate::{Sink, Stage};
pub use make::{Change, Placement};
pub use moves::{MAX_MOVES, Move, MoveKind, MoveList};
pub use position::{Board, around, piece_index, sideways};
pub use relations::{Changes, Relation, Relations};
