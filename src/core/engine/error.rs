//! What the engine refuses, and why.

use std::fmt;
use std::io;
use std::path::PathBuf;

use shakmaty::{Color, Move};

use super::MAX_THREADS;

/// Something that the engine refused. The engine or game is then as it was before the call.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// This side has more than 16 pieces.
    TooManyPieces(Color),
    /// The position breaks the rules, as after an illegal move that was played unchecked.
    ImpossiblePosition,
    /// This move is not legal in the game's position.
    IllegalMove(Move),
    /// The position is mate or stalemate, so there is no move to score.
    NoLegalMove,
    /// A hash table of no size, or a number of threads outside 1 to 1,024.
    OutOfRange,
    /// The system has no room for a hash table of this size.
    #[non_exhaustive]
    HashMemory {
        /// What was asked for.
        megabytes: usize,
        /// What the system said.
        cause: io::Error,
    },
    /// The system has no room for so many threads.
    #[non_exhaustive]
    ThreadMemory {
        /// What was asked for.
        threads: usize,
        /// What the system said.
        cause: io::Error,
    },
    /// A network file cannot be used.
    #[non_exhaustive]
    Network {
        /// The file, which is empty for bytes.
        path: PathBuf,
        /// Of the kind `InvalidData` if the file could be read, but holds no sound network.
        cause: io::Error,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyPieces(it) => write!(f, "{it} has more than 16 pieces"),
            Self::ImpossiblePosition => write!(f, "the position is not one of chess"),
            Self::IllegalMove(it) => write!(f, "illegal move {it}"),
            Self::NoLegalMove => write!(f, "the position has no legal move"),
            Self::OutOfRange => {
                write!(f, "the hash table needs at least 1 MB, and a search 1 to {MAX_THREADS} threads")
            }
            Self::HashMemory { megabytes, cause } => write!(f, "cannot allocate {megabytes} MB: {cause}"),
            Self::ThreadMemory { threads, cause } => write!(f, "cannot allocate {threads} threads: {cause}"),
            Self::Network { path, cause } if path.as_os_str().is_empty() => {
                write!(f, "cannot load the network: {cause}")
            }
            Self::Network { path, cause } => write!(f, "cannot load the network {}: {cause}", path.display()),
        }
    }
}

impl std::error::Error for Error {}
