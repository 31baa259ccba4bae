//! A reviewed game, in the shape that `--json` prints and the pages draw.

use std::collections::BTreeMap;

use serde::Serialize;
use shakmaty::{Color, Position};

use super::accuracy;
use super::annotate::{annotate, remove_review};
use super::findings::{Finding, Stop, back_up};
use super::judgement::{Judgement, Standing};
use super::notes::{Noted, prose};
use super::phase::Phase;
use super::summary::Tallies;
use crate::explain::analysis::Step;
use crate::rules::Game;
use crate::rules::pgn::Record;

/// Raised when a field is removed or changes its meaning, but not when one is added.
pub const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct GameReview {
    version: u32,
    number: usize,
    pub(super) tags: BTreeMap<String, String>,
    pub error: Option<String>,
    /// False if the review was stopped before the last move.
    pub complete: bool,
    fen: String,
    comment: String,
    start: Option<Standing>,
    accuracy: Sides<Option<f64>>,
    pub(super) sides: Sides<Tallies>,
    pub moves: Vec<ReviewedMove>,
}

#[derive(Default, Serialize)]
pub struct Sides<T> {
    pub white: T,
    pub black: T,
}

#[derive(Serialize)]
pub struct ReviewedMove {
    #[serde(flatten)]
    noted: Noted,
    /// A null move has none.
    #[serde(flatten)]
    judgement: Option<Judgement>,
    tree: Option<String>,
}

impl GameReview {
    pub fn broken(number: usize, tags: Vec<(String, String)>, error: String) -> Self {
        Self { error: Some(error), ..Self::blank(number, tags, &Game::default()) }
    }

    fn blank(number: usize, tags: Vec<(String, String)>, start: &Game) -> Self {
        Self {
            version: VERSION,
            number,
            tags: tags.into_iter().collect(),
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

    /// Judges each move that has a finding before and after it, and writes that into the record.
    pub(super) fn new(number: usize, record: &mut Record, stops: &[Stop], findings: Vec<Finding>) -> Self {
        let verdicts = back_up(stops, &findings);
        let mut review = Self {
            comment: prose(&record.intro),
            start: verdicts
                .first()
                .filter(|first| !first.best.moves.is_empty())
                .map(|first| Standing::new(first.best.value, record.start.position().turn())),
            ..Self::blank(number, record.tags.clone(), &record.start)
        };
        let mut phase = Phase::Opening;
        let judged = stops.iter().zip(&verdicts).zip(findings).take(verdicts.len().saturating_sub(1));
        for (turn, ((Stop { game, .. }, verdict), finding)) in record.turns.iter_mut().zip(judged) {
            phase = phase.max(Phase::of(game.position()));
            let judgement = verdict
                .played
                .as_ref()
                .map(|played| Judgement::new(game, phase, &verdict.best, played, &finding));
            judgement.iter().for_each(|_| remove_review(&mut turn.notes));
            let noted = Noted::new(game, turn.played, &turn.notes);
            if let Some((played, judgement)) = turn.played.zip(judgement.as_ref()) {
                annotate(&mut turn.notes, noted.ply, &Step::new(game, played).san, judgement);
            }
            review.moves.push(ReviewedMove { noted, judgement, tree: finding.tree });
        }
        review.complete = review.moves.len() == record.turns.len();
        if review.complete {
            review.sides = Sides { white: review.tally(Color::White), black: review.tally(Color::Black) };
            review.accuracy =
                Sides { white: review.sides.white.accuracy(), black: review.sides.black.accuracy() };
        }
        review
    }

    fn tally(&self, side: Color) -> Tallies {
        let judged = || self.moves.iter().filter_map(|one| Some((one.noted.ply, one.judgement.as_ref()?)));
        let points = self.start.into_iter().chain(judged().map(|(_, judgement)| judgement.after));
        let weights = accuracy::weights(&points.map(|point| point.chances).collect::<Vec<_>>());
        let own = judged().zip(weights).filter(|((ply, _), _)| ply.is_multiple_of(2) == side.is_white());
        Tallies::new(&own.map(|((_, judgement), weight)| (judgement, weight)).collect::<Vec<_>>())
    }

    /// Packs each move's table as its tree is packed, for a page that unpacks only what is looked at.
    pub fn pack(&mut self) {
        self.moves.iter_mut().flat_map(|one| &mut one.judgement).for_each(Judgement::pack);
    }
}
