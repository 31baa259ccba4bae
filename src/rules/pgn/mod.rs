//! PGN in and out, losing nothing on the way.
//!
//! pgn-reader skips `;` comments and any word it cannot read, and ends a game at a blank line. So
//! the text is first cut into games and words here, and pgn-reader says what each tag and word means.

mod lexer;
mod meaning;
mod parse;
mod split;
#[cfg(test)]
mod tests;
mod write;

use shakmaty::{Chess, Move, Position};

use super::{FenWarning, Game};
pub use meaning::unnumbered;
pub use parse::{MAX_PLIES, PgnError};
pub use split::{Piece, PieceKind, Pieces};

/// One game, with everything that was written about it.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The tags, and any comments among them, each as it was written.
    header: Vec<Vec<u8>>,
    pub tags: Vec<(String, String)>,
    pub start: Game,
    /// What was put right in the FEN tag.
    pub warnings: Vec<FenWarning>,
    /// What stands before the first move.
    intro: Vec<Token>,
    /// The main line.
    pub turns: Vec<Turn>,
    /// The result and what follows it.
    outro: Vec<Token>,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub played: Move,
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
            turns: moves.iter().map(|&played| Turn { played, notes: Vec::new() }).collect(),
            ..Self::default()
        }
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

/// PGN text for display. A byte that is not UTF-8 shows as U+FFFD.
pub fn to_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
