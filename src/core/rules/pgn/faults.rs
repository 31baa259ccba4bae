//! What can be wrong with a game's text.

use std::fmt;

use super::move_number;
use crate::rules::text::excerpt;
use crate::rules::{FenError, FenWarning, MoveError};

/// The most halfmoves of a game's main line.
pub const MAX_PLIES: usize = 2000;
pub const MAX_NESTING: usize = 100;

/// Why a game cannot be read. It displays as the cause.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum PgnError {
    TooLong,
    TooManyMoves,
    Variant(String),
    Fragment(u32),
    Fen(FenError),
    Movetext { ply: u32, fault: Fault },
}

impl fmt::Display for PgnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong => write!(f, "it is longer than 1 MiB"),
            Self::TooManyMoves => write!(f, "it has more than {MAX_PLIES} halfmoves"),
            Self::Variant(it) => write!(f, "the variant {} is not chess", excerpt(it)),
            Self::Fragment(it) => write!(f, "it starts at move {it}, but has no FEN tag for that position"),
            Self::Fen(it) => write!(f, "its FEN tag is wrong: {it}"),
            Self::Movetext { ply, fault } => write!(f, "at move {} {fault}", move_number(*ply)),
        }
    }
}

impl std::error::Error for PgnError {}

/// What was put right, left unread or read in one of two ways. Every reader must show these.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum PgnWarning {
    Fen(FenWarning),
    OpenTag(String),
    Variation { text: String, cause: String },
    Comment(String),
    Castling,
    Forfeit,
}

impl fmt::Display for PgnWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fen(it) => write!(f, "{it}"),
            Self::OpenTag(it) => {
                write!(f, "the tag {} is never closed, so it takes its whole line", excerpt(it))
            }
            Self::Variation { text, cause } => {
                write!(f, "the variation {} is left unread: {cause}", excerpt(text))
            }
            Self::Comment(it) => write!(f, "the comment {} may hide moves of the game", excerpt(it)),
            Self::Castling => write!(
                f,
                "the last 0-0 is read as castling; if it is the result, add the tag [Result \"0-0\"]"
            ),
            Self::Forfeit => write!(f, "the last 0-0 is read as the result; if it is castling, write O-O"),
        }
    }
}

#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum Fault {
    Move(MoveError),
    NullInCheck,
    Missing,
    Restart,
    OpenComment,
    OpenVariation,
    StrayBracket,
    TooDeep,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(it) => write!(f, "{it}"),
            Self::NullInCheck => write!(f, "a null move leaves the king in check"),
            Self::Missing => {
                write!(f, "the next number shows that a move is missing; a null move is written --")
            }
            Self::Restart => write!(f, "the numbers start again, with no result before them"),
            Self::OpenComment => write!(f, "a comment is never closed"),
            Self::OpenVariation => write!(f, "a variation is never closed"),
            Self::StrayBracket => write!(f, "a bracket belongs to no variation"),
            Self::TooDeep => write!(f, "variations nest more than {MAX_NESTING} deep"),
        }
    }
}

impl From<MoveError> for Fault {
    fn from(error: MoveError) -> Self {
        Self::Move(error)
    }
}
