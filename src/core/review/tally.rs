//! The accuracy and the marks of one side's moves, in all and by phase.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::accuracy::{self, tenths};
use super::judgement::Judgement;
use super::mark::Mark;
use super::phase::Phase;

#[derive(Clone, Debug, Copy, Default, Serialize)]
pub struct Tally {
    pub moves: usize,
    accuracy: Mean,
    only_moves: usize,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

/// Over games.
#[derive(Clone, Debug, Copy, Default)]
struct Mean {
    sum: f64,
    count: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct Tallies {
    #[serde(flatten)]
    pub whole: Tally,
    pub phases: BTreeMap<Phase, Tally>,
}

impl Mean {
    fn value(self) -> Option<f64> {
        (self.count > 0).then(|| tenths(self.sum / f64::from(self.count)))
    }
}

impl Serialize for Mean {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.value().serialize(serializer)
    }
}

impl Tally {
    fn new<'a>(moves: impl Iterator<Item = &'a (&'a Judgement, f64)> + Clone) -> Self {
        let count = |mark| moves.clone().filter(|(judgement, _)| judgement.mark == Some(mark)).count();
        let weighted: Vec<_> =
            moves.clone().map(|(judgement, weight)| (judgement.accuracy, *weight)).collect();
        Self {
            moves: weighted.len(),
            accuracy: accuracy::of_moves(&weighted).map(|sum| Mean { sum, count: 1 }).unwrap_or_default(),
            only_moves: count(Mark::OnlyMove),
            inaccuracies: count(Mark::Inaccuracy),
            mistakes: count(Mark::Mistake),
            blunders: count(Mark::Blunder),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.moves += other.moves;
        self.accuracy.sum += other.accuracy.sum;
        self.accuracy.count += other.accuracy.count;
        self.only_moves += other.only_moves;
        self.inaccuracies += other.inaccuracies;
        self.mistakes += other.mistakes;
        self.blunders += other.blunders;
    }
}

impl Default for Tallies {
    fn default() -> Self {
        Self::new(&[])
    }
}

impl Tallies {
    /// Of one side's moves in one game, each with its weight.
    pub fn new(moves: &[(&Judgement, f64)]) -> Self {
        let of_phase =
            |phase| (phase, Tally::new(moves.iter().filter(|(judgement, _)| judgement.phase == phase)));
        Self { whole: Tally::new(moves.iter()), phases: Phase::ALL.map(of_phase).into() }
    }

    pub fn accuracy_in(&self, phase: Phase) -> Option<f64> {
        self.phases[&phase].accuracy.value()
    }

    pub fn accuracy(&self) -> Option<f64> {
        self.whole.accuracy.value()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, " {:>6} {:>8.1}%", self.moves, self.accuracy.value().unwrap_or_default())?;
        let counts = [self.only_moves, self.inaccuracies, self.mistakes, self.blunders];
        counts.iter().try_for_each(|count| write!(f, " {count:>5}"))
    }
}
