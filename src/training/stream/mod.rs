//! The stream: fresh labelled positions without end, mixed in a shuffle buffer and never stored.

mod games;
mod starts;

use std::path::PathBuf;

use anyhow::{Context, Result};
use bulletformat::{BulletFormat, ChessBoard};
use clap::value_parser;
use fastrand::Rng;
use rayon::prelude::*;
use serde::Serialize;

use self::games::Player;
use super::record::{self, RECORD_BYTES};
use super::teacher::Weights;
use crate::files::book::Book;
use crate::files::lines::warn;
use crate::insides::HugeSlice;

/// So many positions stay together from their search to their batch, since the trainer gains from their likeness.
pub const NEIGHBOURS: usize = 32;
const GROUP_BYTES: usize = NEIGHBOURS * RECORD_BYTES as usize;
/// The buffer holds this many positions before the first is drawn, and then grows by one for each that is.
const FIRST_FILL: u64 = 1 << 20;
/// The fixed set has these parts, so that the number of threads does not change it.
const FIXED_PARTS: u64 = 16;
const FIXED_POSITIONS: u64 = 1 << 16;

#[derive(Clone, Debug, clap::Args, Serialize)]
#[group(id = "stream", multiple = true, conflicts_with = "data")]
pub struct Settings {
    /// Positions to train on, counting repeats; a resumed run may be given another number
    #[arg(long, default_value_t = 1_000_000_000, value_parser = value_parser!(u64).range(1..1 << 50))]
    pub positions: u64,
    /// How often each position is trained on
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u8).range(1..))]
    repeats: u8,
    /// The share of a position's error that one a move away is excused, so that differences count for more
    #[arg(long, value_name = "SHARE", default_value_t = 0.6, value_parser = below_one)]
    pub kinship: f32,
    /// The share of each label that the built-in network gives, which keeps what it knows better than the teacher
    #[arg(long, value_name = "SHARE", default_value_t = 0.3, value_parser = below_one)]
    own_share: f32,
    /// The size of the shuffle buffer
    #[arg(long, value_name = "MEGABYTES", default_value_t = 4096, value_parser = value_parser!(u32).range(1..))]
    buffer: u32,
    /// Openings, in FEN, EPD or PGN [default: Candor plays its own]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

fn below_one(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|share| (0.0..1.0).contains(share)).ok_or("it must be from 0 to below 1")
}

impl Settings {
    pub fn open_book(&self) -> Result<Option<Book>> {
        self.book.as_ref().map(|path| Book::open(path, &mut Rng::with_seed(0), warn)).transpose()
    }

    /// Positions from other games and deeper searches, the same for every run of more than a few seconds.
    pub fn fixed_set(&self, weights: &Weights) -> Result<Vec<ChessBoard>> {
        let count = (self.positions / 64).clamp(1, FIXED_POSITIONS).div_ceil(FIXED_PARTS) as usize;
        let part = |part| Ok(Player::new(weights, self.own_share, None, Rng::with_seed(part))?.probe(count));
        Ok((0..FIXED_PARTS).into_par_iter().map(part).collect::<Result<Vec<_>>>()?.concat())
    }
}

pub struct Stream<'a> {
    players: Vec<Player<'a>>,
    repeats: usize,
    /// Holds a copy of a group of `NEIGHBOURS` for each time that it is still to be drawn.
    buffer: HugeSlice<u8>,
    held: usize,
    /// Made, but not yet in the buffer.
    waiting: Vec<[u8; GROUP_BYTES]>,
    drawn: u64,
    rng: Rng,
}

impl<'a> Stream<'a> {
    pub fn new(settings: &Settings, weights: &'a Weights, book: Option<&'a Book>, seed: u64) -> Result<Self> {
        let mut rng = Rng::with_seed(seed).fork();
        let players = (0..rayon::current_num_threads())
            .map(|_| Player::new(weights, settings.own_share, book, rng.fork()));
        Ok(Self {
            players: players.collect::<Result<_>>()?,
            repeats: settings.repeats.into(),
            buffer: HugeSlice::try_zeroed((settings.buffer as usize) << 20)
                .context("no memory for the --buffer")?,
            held: 0,
            waiting: Vec::new(),
            drawn: 0,
            rng,
        })
    }

    /// The next `count` of the `left` positions that the run still needs. The buffer drains as they run out.
    pub fn draw(&mut self, count: usize, left: u64) -> Vec<ChessBoard> {
        let mut batch = Vec::with_capacity(count);
        while batch.len() < count {
            let level = (FIRST_FILL + self.drawn).min(left - batch.len() as u64).div_ceil(NEIGHBOURS as u64);
            self.fill(level.min((self.buffer.len() / GROUP_BYTES) as u64) as usize);
            let slots = self.buffer.as_chunks_mut::<GROUP_BYTES>().0;
            for _ in 0..self.held.min((count - batch.len()).div_ceil(NEIGHBOURS)) {
                let place = self.rng.usize(..self.held);
                self.held -= 1;
                batch.extend(slots[place].as_chunks().0.iter().map(record::from_bytes));
                slots[place] = slots[self.held];
            }
        }
        self.drawn += count as u64;
        batch.truncate(count);
        batch
    }

    fn fill(&mut self, level: usize) {
        let missing = level.saturating_sub(self.held + self.waiting.len());
        let each = missing.div_ceil(self.repeats * self.players.len());
        let made: Vec<_> = self.players.par_iter_mut().map(|player| player.make(each * NEIGHBOURS)).collect();
        let groups = made.iter().flat_map(|records| ChessBoard::as_bytes_slice(records).as_chunks().0);
        self.waiting.extend(groups.flat_map(|&group| std::iter::repeat_n(group, self.repeats)));
        let moved = self.waiting.drain(..level.saturating_sub(self.held));
        for (slot, group) in self.buffer.as_chunks_mut().0[self.held..].iter_mut().zip(moved) {
            *slot = group;
        }
        self.held = self.held.max(level);
    }
}
