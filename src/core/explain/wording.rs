//! Sides, moves and lines as people read them.

use serde::Serialize;
use shakmaty::san::SanPlus;
use shakmaty::{Color, Move};

use crate::rules::Game;
use crate::rules::pgn::{NULL_MOVE, NULL_UCI, move_number};

/// A move by both its names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// As in `Nf3+`.
    pub san: String,
    /// As in `g1f3`.
    pub uci: String,
}

impl Step {
    /// Of a legal move in the game's position.
    pub fn new(game: &Game, played: Move) -> Self {
        Self {
            san: SanPlus::from_move(game.position().clone(), played).to_string(),
            uci: played.to_uci(game.castling_mode()).to_string(),
        }
    }

    /// A move, or for `None` a null move.
    pub(crate) fn of_turn(game: &Game, played: Option<Move>) -> Self {
        played.map_or_else(
            || Self { san: NULL_MOVE.into(), uci: NULL_UCI.into() },
            |played| Self::new(game, played),
        )
    }
}

/// A line of the game's position, in UCI.
pub fn uci_line(game: &Game, line: &[Move]) -> Vec<String> {
    line.iter().map(|step| step.to_uci(game.castling_mode()).to_string()).collect()
}

/// `White` or `Black`.
pub fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

/// `12... Nf6 13. e5 Nd5`, for a line that starts so many halfmoves into the game.
pub fn numbered(first_ply: u32, line: &[String]) -> String {
    let word = |(ply, san): (u32, &String)| {
        if ply == first_ply || ply % 2 == 0 { format!("{} {san}", move_number(ply)) } else { san.clone() }
    };
    (first_ply..).zip(line).map(word).collect::<Vec<_>>().join(" ")
}
