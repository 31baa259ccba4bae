//! What the engine refuses, and why.

use std::io;
use std::path::PathBuf;

use shakmaty::{Color, Move};

use super::MAX_THREADS;

/// Something that the engine refused. The engine or game is then as it was before the call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This side has more than 16 pieces.
    #[error("{0} has more than 16 pieces")]
    TooManyPieces(Color),
    /// The position breaks the rules, as after an illegal move that was played unchecked.
    #[error("the position is not one of chess")]
    ImpossiblePosition,
    /// This move is not legal in the game's position.
    #[error("illegal move {0}")]
    IllegalMove(Move),
    /// The position is mate or stalemate, so there is no move to score.
    #[error("the position has no legal move")]
    NoLegalMove,
    /// A hash table of no size, or a number of threads outside 1 to 1,024.
    #[error("the hash table needs at least 1 MB, and a search 1 to {MAX_THREADS} threads")]
    OutOfRange,
    /// The system has no room for a hash table of this size.
    #[error("cannot allocate {megabytes} MB: {cause}")]
    #[non_exhaustive]
    HashMemory {
        /// What was asked for.
        megabytes: usize,
        /// What the system said.
        cause: io::Error,
    },
    /// The system has no room for so many threads.
    #[error("cannot allocate {threads} threads: {cause}")]
    #[non_exhaustive]
    ThreadMemory {
        /// What was asked for.
        threads: usize,
        /// What the system said.
        cause: io::Error,
    },
    /// A network file cannot be used.
    #[error("cannot load the network {}: {cause}", path.display())]
    #[non_exhaustive]
    Network {
        /// The file.
        path: PathBuf,
        /// Of the kind `InvalidData` if the file could be read, but holds no sound network.
        cause: io::Error,
    },
}
