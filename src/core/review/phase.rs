//! Opening, middlegame and ending.

use serde::Serialize;
use shakmaty::{Chess, Color, Position};

const LAST_OPENING_MOVE: u32 = 15;

/// A part of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it")]
pub enum Phase {
    Opening,
    Middlegame,
    Ending,
}

impl Phase {
    pub(super) const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Ending];

    pub(super) fn of(position: &Chess) -> Self {
        let board = position.board();
        let at_home = |side: Color| (board.by_color(side) & side.backrank()).count();
        let is_developed = Color::ALL.into_iter().any(|side| at_home(side) < 4);
        match (board.occupied() & !board.kings() & !board.pawns()).count() {
            ..=6 => Self::Ending,
            11.. if !is_developed && position.fullmoves().get() <= LAST_OPENING_MOVE => Self::Opening,
            _ => Self::Middlegame,
        }
    }

    pub(super) fn name(self) -> &'static str {
        ["opening", "middlegame", "ending"][self as usize]
    }
}
