//! Random openings that neither side has already won, in OpenBench's form.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::Result;
use fastrand::Rng;

use crate::files::book::Book;
use crate::text::excerpt;
use crate::{Control, Engine, Game, Limits, RootScores, Value};

const MAX_COUNT: u64 = 10_000_000;
const PLAYABLE_CENTIPAWNS: i32 = 150;
const JUDGING_NODES: u64 = 2000;
/// A book of lopsided positions gets the most even of this many tries.
const TRIES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    count: u64,
    seed: u64,
    pub book: Option<PathBuf>,
}

impl FromStr for Request {
    type Err = String;

    /// Reads `N [seed S] [book None|PATH]`. The path runs to the end of the text.
    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let text = text.trim();
            let (numbers, book) = match text.to_ascii_lowercase().find("book") {
                Some(at) => {
                    (&text[..at], Some(text[at + "book".len()..].strip_prefix(char::is_whitespace)?.trim()))
                }
                None => (text, None),
            };
            let (count, seed) = match numbers.split_whitespace().collect::<Vec<_>>()[..] {
                [count] => (count, "0"),
                [count, word, seed] if word.eq_ignore_ascii_case("seed") => (count, seed),
                _ => return None,
            };
            Some(Self {
                count: count.parse().ok().filter(|&count| count <= MAX_COUNT)?,
                // Any 64 bits will do, signed or not.
                seed: seed.parse().ok().or(seed.parse().ok().map(i64::cast_unsigned))?,
                book: book.filter(|book| !book.eq_ignore_ascii_case("none")).map(PathBuf::from),
            })
        };
        read().ok_or_else(|| {
            format!(
                "genfens takes \"N [seed S] [book None|FILE]\" with N up to {MAX_COUNT}, not \"{}\"",
                excerpt(text)
            )
        })
    }
}

impl Request {
    pub fn run(&self, warn: &dyn Fn(String)) -> Result<impl Iterator<Item = String> + use<>> {
        let mut rng = Rng::with_seed(self.seed);
        let book = self.book.as_ref().map_or(Ok(Book::default()), |path| Book::open(path, &mut rng, warn))?;
        let mut engine = Engine::new();
        engine.options.root_scores = RootScores::Off;
        Ok((0..self.count)
            .map(move |_| format!("info string genfens {}", playable(&book, &mut engine, &mut rng).fen())))
    }
}

fn playable(book: &Book, engine: &mut Engine, rng: &mut Rng) -> Game {
    let limits = Limits::default().nodes(JUDGING_NODES);
    let mut judged_opening = || {
        let game = book.opening(rng);
        match engine.search(&game, &limits, &Control::new(), |_| {}).best_line().value {
            Value::Centipawns(score) => (score.abs(), game),
            Value::Mate(_) => (i32::MAX, game),
        }
    };
    let mut best = judged_opening();
    for _ in 1..TRIES {
        if best.0 <= PLAYABLE_CENTIPAWNS {
            break;
        }
        best = std::cmp::min_by_key(best, judged_opening(), |judged| judged.0);
    }
    best.1
}
