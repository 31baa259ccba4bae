//! PGN in and out, losing nothing on the way. Text that might hold moves is either read or named.
//!
//! ```
//! use candor::pgn::{PieceKind, Pieces, Record};
//!
//! let file = "My games\n\n1. e4 e5 2. Nf3 {develops} *\n\n1. d4 d5 *\n";
//! let mut plies = Vec::new();
//! for piece in Pieces::new(file.as_bytes()) {
//!     let piece = piece?;
//!     if piece.kind == PieceKind::Game {
//!         plies.push(Record::parse(&piece.text)?.turns.len());
//!     }
//! }
//! assert_eq!(plies, [3, 2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod faults;
mod lexer;
mod movetext;
mod parse;
mod results;
mod split;
#[cfg(test)]
mod tests;
mod words;
mod write;

use shakmaty::{Chess, Move, Position};

use super::Game;
pub use faults::{Fault, MAX_PLIES, PgnError, PgnWarning};
pub use parse::castling_mode;
pub use split::{Piece, PieceKind, Pieces, is_surely_movetext};
pub use words::{move_words, starts_with_move};

/// How a side's passing is written.
pub const NULL_MOVE: &str = "--";
pub(crate) const NULL_UCI: &str = "0000";

/// One game, with everything that was written about it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Record {
    /// The tags, and any comments among them, each as it was written.
    pub header: Vec<Vec<u8>>,
    /// Their names and values.
    pub tags: Vec<(String, String)>,
    /// The position before the first move.
    pub start: Game,
    /// What a reader must tell its user.
    pub warnings: Vec<PgnWarning>,
    /// What stands before the first move.
    pub intro: Vec<Token>,
    /// The main line.
    pub turns: Vec<Turn>,
    /// The result and what follows it.
    pub outro: Vec<Token>,
}

/// A move of the main line.
#[derive(Clone, Debug)]
pub struct Turn {
    /// `None` is a null move.
    pub played: Option<Move>,
    /// The move's glyphs, comments and variations.
    pub notes: Vec<Token>,
}

/// Something that stands among the moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Token {
    /// A move of a variation.
    Move {
        /// The halfmoves before it.
        ply: u32,
        /// As in `Nf3`.
        san: String,
    },
    /// The number of a glyph (NAG), such as 2 for `?`.
    Glyph(u8),
    /// The bytes between braces.
    Comment(Vec<u8>),
    /// A comment that runs to the end of its line, with its `;` or `%`.
    LineComment(Vec<u8>),
    /// What was played in place of the move before.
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

    /// The value of a tag, whatever its letter case.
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
