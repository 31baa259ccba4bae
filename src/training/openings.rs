//! Where games start.

use std::num::NonZeroU32;
use std::path::Path;

use anyhow::Result;
use fastrand::Rng;
use shakmaty::fen::{Fen, LossyFenError};
use shakmaty::{EnPassantMode, Position, Setup};

use crate::rules::Game;
use crate::rules::lines::warn;
use crate::rules::openings::Book;

/// Random openings, one for each game number.
pub struct Openings {
    book: Book,
    seed: u64,
}

impl Openings {
    pub fn load(book: Option<&Path>, seed: u64) -> Result<Self> {
        let book =
            book.map_or(Ok(Book::default()), |path| Book::open(path, &mut Rng::with_seed(seed), warn))?;
        Ok(Self { book, seed })
    }

    /// Of the positions without their move numbers, so that saving a book another way does not change it.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for position in self.book.starts() {
            let setup = Setup { fullmoves: NonZeroU32::MIN, ..position.to_setup(EnPassantMode::Legal) };
            hasher.update(
                Fen::try_from_setup(setup).unwrap_or_else(LossyFenError::ignore).to_string().as_bytes(),
            );
        }
        hasher.finalize()
    }

    /// A game's opening, and the source of all its other chances.
    pub fn start(&self, game: u32) -> (Game, Rng) {
        // The seed is scrambled first, or neighbouring seeds would share their games.
        let mut rng = Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ u64::from(game)).fork();
        (self.book.opening(&mut rng), rng)
    }
}
