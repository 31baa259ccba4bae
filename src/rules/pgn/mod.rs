//! PGN in and out, losing nothing on the way. Text that might hold moves is either read or named.

mod lexer;
mod movetext;
mod parse;
mod split;
#[cfg(test)]
mod tests;
mod words;
mod write;

use shakmaty::{Chess, Move, Position};

use super::Game;
pub use parse::{MAX_PLIES, PgnWarning, castling_mode};
pub use split::{Piece, PieceKind, Pieces, is_surely_movetext};
pub use words::{move_words, starts_with_move};

/// How a side's passing is written.
pub const NULL_MOVE: &str = "--";

/// One game, with everything that was written about it.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The tags, and any comments among them, each as it was written.
    pub header: Vec<Vec<u8>>,
    pub tags: Vec<(String, String)>,
    pub start: Game,
    pub warnings: Vec<PgnWarning>,
    /// What stands before the first move.
    pub intro: Vec<Token>,
    /// The main line.
    pub turns: Vec<Turn>,
    /// The result and what follows it.
    pub outro: Vec<Token>,
}

#[derive(Clone, Debug)]
pub struct Turn {
    /// `None` is a null move.
    pub played: Option<Move>,
    /// The move's glyphs, comments and variations.
    pub notes: Vec<Token>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// A move in SAN, made so many halfmoves into the game.
    Move {
        ply: u32,
        san: String,
    },
    Glyph(u8),
    /// The bytes between braces.
    Comment(Vec<u8>),
    /// A comment that runs to the end of its line, with its `;` or `%`.
    LineComment(Vec<u8>),
    Variation(Vec<Token>),
    /// A variation that could not be read, as it was written.
    Unread(Vec<u8>),
    /// A result, or a sign such as `+-`.
    Sign(Vec<u8>),
}

impl Record {
    /// A game without annotations. Its set-up tags are added, and its result is its `Result` tag.
    pub fn new(tags: &[(&str, &str)], start: Game, moves: &[Move]) -> Self {
        let fen = start.fen();
        let mut tags = tags.to_vec();
        if start.castling_mode().is_chess960() {
            tags.push(("Variant", "Chess960"));
        }
        if fen != Game::default().fen() {
            tags.extend([("SetUp", "1"), ("FEN", &fen)]);
        }
        let quoted = |value: &str| value.replace('\\', "\\\\").replace('"', "\\\"");
        Self {
            header: tags
                .iter()
                .map(|(name, value)| format!("[{name} \"{}\"]", quoted(value)).into())
                .collect(),
            tags: tags.iter().map(|&(name, value)| (name.into(), value.into())).collect(),
            start,
            turns: moves.iter().map(|&played| Turn { played: Some(played), notes: Vec::new() }).collect(),
            ..Self::default()
        }
    }

    /// The game before each turn of the main line, and then after the last.
    pub fn positions(&self) -> impl Iterator<Item = Game> {
        let mut turns = self.turns.iter();
        std::iter::successors(Some(self.start.clone()), move |before| {
            let mut game = before.clone();
            game.take_turn(turns.next()?.played);
            Some(game)
        })
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

/// Halfmoves since the start of the game: even when White is to move.
pub fn ply_of(position: &Chess) -> u32 {
    (position.fullmoves().get() - 1).min(u32::MAX / 4) * 2 + u32::from(position.turn().is_black())
}

/// `12.` for White's move and `12...` for Black's.
pub fn move_number(ply: u32) -> String {
    format!("{}{}", ply / 2 + 1, if ply.is_multiple_of(2) { "." } else { "..." })
}

/// Whether a game starts in this line, if none is under way.
pub fn starts_game(line: &[u8]) -> bool {
    split::game_start(line, 0).is_some()
}
