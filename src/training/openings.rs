//! Where games start.

use std::path::Path;

use anyhow::Result;
use fastrand::Rng;

use crate::Game;
use crate::files::book::Book;
use crate::files::lines::warn;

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

    /// A game's opening, and the source of all its other chances.
    pub fn start(&self, game: u32) -> (Game, Rng) {
        // The seed is scrambled first, or neighbouring seeds would share their games.
        let mut rng = Rng::with_seed(Rng::with_seed(self.seed).u64(..) ^ u64::from(game)).fork();
        (self.book.opening(&mut rng), rng)
    }
}
