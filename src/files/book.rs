//! Seeded random openings.

use std::io::BufRead;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::{input, records};
use crate::Game;
use crate::pgn::{self, PieceKind, Pieces};

/// A larger book is sampled before it is parsed, which bounds the time and memory it takes.
const MAX_BOOK_POSITIONS: usize = 100_000;
const MAX_BOOK_GAMES: usize = 20_000;
const MAX_WARNINGS: usize = 10;
const PLIES_FROM_START: RangeInclusive<u32> = 8..=9;
const PLIES_FROM_BOOK: RangeInclusive<u32> = 2..=4;

/// Where openings start from. The default is the start position.
#[derive(Clone, Debug)]
pub struct Book {
    starts: Vec<Game>,
    random_plies: RangeInclusive<u32>,
}

impl Default for Book {
    fn default() -> Self {
        Self { starts: vec![Game::default()], random_plies: PLIES_FROM_START }
    }
}

impl Book {
    /// Reads the positions of an EPD or FEN file, or where the games of a PGN end. Finished games are left out.
    pub fn open(path: &Path, rng: &mut Rng, warn: impl Fn(String)) -> Result<Self> {
        let mut input = input::open(path)?;
        let is_pgn = input.contents()? == input::Contents::Games;
        let mut warnings = 0;
        let warn = &mut |warning| {
            warnings += 1;
            if warnings <= MAX_WARNINGS {
                warn(format!("{}: {warning}", input.name));
            }
        };
        let games =
            if is_pgn { ends_of_games(input.reader, rng, warn) } else { positions(input.reader, rng, warn) };
        let unfinished =
            games.context(input.name.clone())?.into_iter().filter(|game| game.ending().is_none());
        let starts: Vec<_> = unfinished.map(Game::without_past).collect();
        ensure!(!starts.is_empty(), "{}: every position is a finished game", input.name);
        Ok(Self { starts, random_plies: PLIES_FROM_BOOK })
    }

    #[cfg(feature = "training")]
    pub fn starts(&self) -> &[Game] {
        &self.starts
    }

    /// A start followed by a few random moves, none of which ends the game. It may be lopsided.
    pub fn opening(&self, rng: &mut Rng) -> Game {
        let mut game = self.starts[rng.u32(..self.starts.len() as u32) as usize].clone();
        for _ in 0..rng.u32(self.random_plies.clone()) {
            let moves = game.legal_moves();
            let mut next = game.clone();
            if next.try_play(moves[rng.u64(..moves.len() as u64) as usize]).is_ok() && next.ending().is_none()
            {
                game = next;
            }
        }
        game
    }
}

fn positions(input: impl BufRead, rng: &mut Rng, warn: &mut dyn FnMut(String)) -> Result<Vec<Game>> {
    let lines = records::lines(input).map(|(line, text)| Ok((line, records::on_line(line, text)?)));
    let parse = |(line, text): (usize, String)| {
        let record = records::on_line(line, records::Record::parse(line, &text))?;
        record.warnings.iter().for_each(|warning| warn(format!("line {line}: {warning}")));
        Ok(record.game)
    };
    sample(lines, MAX_BOOK_POSITIONS, rng)?.into_iter().map(parse).collect()
}

fn ends_of_games(input: impl BufRead, rng: &mut Rng, warn: &mut dyn FnMut(String)) -> Result<Vec<Game>> {
    let games = Pieces::new(input).filter_map(|piece| {
        piece.iter().filter_map(pgn::Piece::unread_moves).for_each(&mut *warn);
        piece.map(|piece| (piece.kind == PieceKind::Game).then_some(piece)).transpose()
    });
    let games = sample(games.map(|game| Ok(game?)), MAX_BOOK_GAMES, rng)?;
    ensure!(!games.is_empty(), "no game found");
    let end = |pgn::Piece { line, text, .. }| {
        let record = pgn::Record::parse(&text).with_context(|| format!("the game at line {line}"))?;
        record.warnings.iter().for_each(|warning| warn(format!("the game at line {line}: {warning}")));
        Ok(record.positions().last().unwrap_or_default())
    };
    games.into_iter().map(end).collect()
}

/// Up to `size` items, each as likely as any other.
fn sample<T>(items: impl Iterator<Item = Result<T>>, size: usize, rng: &mut Rng) -> Result<Vec<T>> {
    let mut kept = Vec::new();
    for (seen, item) in (1..).zip(items) {
        let item = item?;
        if kept.len() < size {
            kept.push(item);
        } else if let Some(replaced) = kept.get_mut(rng.u64(..seen) as usize) {
            *replaced = item;
        }
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn fens(book: &Book, seed: u64) -> Vec<String> {
        let mut rng = Rng::with_seed(seed);
        let games: Vec<Game> = (0..200).map(|_| book.opening(&mut rng)).collect();
        assert!(games.iter().all(|game| game.ending().is_none()));
        games.iter().map(Game::fen).collect()
    }

    #[test]
    fn a_seed_gives_its_own_distinct_openings_every_time() {
        let book = Book::default();
        assert_eq!(fens(&book, 1), fens(&book, 1));
        assert_eq!([fens(&book, 1), fens(&book, 2)].concat().into_iter().collect::<HashSet<_>>().len(), 400);
    }

    #[test]
    fn a_pgn_book_starts_where_its_games_end() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let open = |text: &str| {
            std::fs::write(&file, text).unwrap();
            Book::open(file.path(), &mut Rng::with_seed(0), drop).map_err(|error| format!("{error:#}"))
        };
        let book =
            open("Lines\n[Event \"a\"]\n\n1. e4 c5 1/2-1/2\n\n1. f3 e5 2. g4 Qh4# 0-1\n1. d4 *").unwrap();
        let starts = [
            "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2",
            "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1",
        ];
        assert_eq!(book.starts.iter().map(Game::fen).collect::<Vec<_>>(), starts);
        assert!(open("1. e4 *\n\n1. e5 *").unwrap_err().contains("line 3: at move 1. illegal move e5"));
    }

    #[test]
    fn a_book_on_the_brink_of_a_draw_still_gives_playable_openings() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let brink = "7k/8/6K1/8/8/8/8/R7 w - - 99 80";
        std::fs::write(&file, format!("7k/5Q2/6K1/8/8/8/8/8 b - -\n{brink}\n")).unwrap();
        let book = Book::open(file.path(), &mut Rng::with_seed(0), drop).unwrap();
        assert!(fens(&book, 1).iter().all(|fen| fen == brink));
    }
}
