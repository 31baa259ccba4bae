//! A reviewed game, in the shape that `--json` prints and the pages draw.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::Color;

use super::accuracy;
use super::annotate::{annotate, remove_review, tag_opening};
use super::findings::Stop;
use super::judgement::{Judgement, Standing};
use super::notes::{Noted, prose};
use super::puzzle::puzzle;
use super::tally::Tallies;
use crate::explain::Opening;
use crate::explain::side_name;
use crate::rules::Game;
use crate::rules::pgn::Record;

/// Raised when a field is removed or changes its meaning, but not when one is added.
pub const VERSION: u32 = 1;

/// A reviewed game.
#[derive(Debug, Serialize)]
pub struct GameReview {
    version: u32,
    /// Its place in its file, from 1.
    pub number: usize,
    /// As they were read.
    pub tags: BTreeMap<String, String>,
    /// The last named position that the game reached.
    pub opening: Option<Opening>,
    /// Why it could not be reviewed.
    pub error: Option<String>,
    /// False if the review was stopped before the last move.
    pub complete: bool,
    /// Where it starts.
    pub fen: String,
    comment: String,
    /// How it stands there.
    pub start: Option<Standing>,
    /// From 0 to 100, for a side that has moved in a complete review.
    pub accuracy: Sides<Option<f64>>,
    pub(super) sides: Sides<Tallies>,
    /// The main line, as far as it was reviewed.
    pub moves: Vec<ReviewedMove>,
}

/// Something of each side's.
#[derive(Debug, Default, Serialize)]
pub struct Sides<T> {
    /// White's.
    pub white: T,
    /// Black's.
    pub black: T,
}

/// A move of a reviewed game.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The move, with what people wrote about it.
    #[serde(flatten)]
    pub noted: Noted,
    /// The name of the position that the move makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opening: Option<Opening>,
    /// A null move has none.
    #[serde(flatten)]
    pub judgement: Option<Judgement>,
    /// The PGN that asks for a better move than a `?` or `??`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub puzzle: Option<String>,
}

impl<T> Sides<T> {
    pub(super) fn of(&self, side: Color) -> &T {
        side.fold_wb(&self.white, &self.black)
    }
}

/// The side that a player has in a game with these tags. Letter case does not count.
pub fn side_of<'a>(player: &str, tag: impl Fn(&str) -> Option<&'a str>) -> Option<Color> {
    let is_named = |name: &str| name.trim().to_lowercase() == player.trim().to_lowercase();
    [Color::White, Color::Black].into_iter().find(|&side| tag(side_name(side)).is_some_and(is_named))
}

impl GameReview {
    /// For a game that could not be read.
    pub fn broken(number: usize, tags: Vec<(String, String)>, error: String) -> Self {
        Self { error: Some(error), ..Self::blank(number, tags, &Game::default()) }
    }

    fn blank(number: usize, tags: Vec<(String, String)>, start: &Game) -> Self {
        Self {
            version: VERSION,
            number,
            tags: tags.into_iter().collect(),
            opening: None,
            error: None,
            complete: false,
            fen: start.fen(),
            comment: String::new(),
            start: None,
            accuracy: Sides::default(),
            sides: Sides::default(),
            moves: Vec::new(),
        }
    }

    /// Writes the judgements of the first moves, or of all, into the record.
    pub(super) fn new(
        number: usize,
        record: &mut Record,
        stops: &[Stop],
        start: Option<Standing>,
        judgements: Vec<Option<Judgement>>,
    ) -> Self {
        let mut review = Self {
            comment: prose(&record.intro),
            start,
            ..Self::blank(number, record.tags.clone(), &record.start)
        };
        for (index, judgement) in judgements.into_iter().enumerate() {
            let (Stop { game, played }, judged) = (&stops[index], judgement.as_ref());
            let grave = played.zip(judged.filter(|judgement| judgement.is_grave()));
            let puzzle = grave.map(|(played, judgement)| puzzle(record, number, game, played, judgement));
            let notes = &mut record.turns[index].notes;
            judged.iter().for_each(|_| remove_review(notes));
            let noted = Noted::new(game, *played, notes);
            judged.iter().for_each(|judgement| annotate(notes, noted.ply, &noted.step.san, judgement));
            let opening = Opening::of(stops[index + 1].game.position());
            review.opening = opening.or(review.opening);
            review.moves.push(ReviewedMove { noted, opening, judgement, puzzle });
        }
        review.complete = review.moves.len() == record.turns.len();
        if review.complete {
            review.opening.into_iter().for_each(|opening| tag_opening(record, opening));
            review.sides = Sides { white: review.tally(Color::White), black: review.tally(Color::Black) };
            review.accuracy =
                Sides { white: review.sides.white.accuracy(), black: review.sides.black.accuracy() };
        }
        review
    }

    pub(super) fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    pub(super) fn side_of(&self, player: &str) -> Option<Color> {
        side_of(player, |name| self.tag(name))
    }

    /// A side's moves, each with its index.
    pub(super) fn judged(&self, side: Color) -> impl Iterator<Item = (usize, &ReviewedMove, &Judgement)> {
        let own = self
            .moves
            .iter()
            .enumerate()
            .filter(move |(_, one)| one.noted.ply.is_multiple_of(2) == side.is_white());
        own.filter_map(|(index, one)| Some((index, one, one.judgement.as_ref()?)))
    }

    /// The puzzles of one player, or of both, as PGN.
    pub fn puzzles(&self, player: Option<&str>) -> String {
        let side = player.map(|player| self.side_of(player));
        let is_own = |one: &&ReviewedMove| {
            side.is_none_or(|side| side == Some(Color::from_white(one.noted.ply.is_multiple_of(2))))
        };
        self.moves.iter().filter(is_own).filter_map(|one| one.puzzle.as_deref()).collect()
    }

    /// Those of all its moves, as for packing them.
    pub fn judgements_mut(&mut self) -> impl Iterator<Item = &mut Judgement> {
        self.moves.iter_mut().flat_map(|one| &mut one.judgement)
    }

    fn tally(&self, side: Color) -> Tallies {
        let judged = || self.moves.iter().filter_map(|one| Some((one.noted.ply, one.judgement.as_ref()?)));
        let points = self.start.into_iter().chain(judged().map(|(_, judgement)| judgement.after));
        let weights = accuracy::weights(&points.map(|point| point.chances).collect::<Vec<_>>());
        let own = judged().zip(weights).filter(|((ply, _), _)| ply.is_multiple_of(2) == side.is_white());
        Tallies::new(&own.map(|((_, judgement), weight)| (judgement, weight)).collect::<Vec<_>>())
    }
}
