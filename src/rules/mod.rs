//! The referee: positions, games and their notation, as shakmaty judges them.

mod fen;
mod game;
pub mod input;
pub mod lines;
mod notation;
pub mod openings;
pub mod operations;
pub mod pgn;
pub mod records;
pub mod sheet;

pub use fen::{FenError, FenWarning};
#[cfg(test)]
pub use game::played;
pub use game::{Ending, Game, after_null_move, legal_moves};
pub use notation::MoveError;
