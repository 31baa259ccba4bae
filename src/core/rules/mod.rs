//! The referee: positions, games and their notation, as shakmaty judges them.

mod fen;
mod game;
mod notation;
pub mod pgn;
pub mod text;

pub use fen::{FenError, FenWarning};
#[cfg(test)]
pub use game::played;
pub use game::{Ending, Game, after_null_move, legal_moves};
pub use notation::MoveError;
