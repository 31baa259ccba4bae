//! Each player's accuracy and marks, over games and by phase.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use console::{Alignment, pad_str};
use serde::{Serialize, Serializer};

use super::accuracy::{self, tenths};
use super::coaching::Coaching;
use super::game::GameReview;
use super::judgement::{Judgement, Mark};
use super::phase::Phase;

/// The terminal lists only those with the most games.
const SHOWN_PLAYERS: usize = 12;
const NAME_WIDTH: usize = 24;

#[derive(Clone, Copy, Default, Serialize)]
struct Tally {
    moves: usize,
    accuracy: Mean,
    only_moves: usize,
    inaccuracies: usize,
    mistakes: usize,
    blunders: usize,
}

/// Over games.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: u32,
}

#[derive(Clone, Serialize)]
pub struct Tallies {
    #[serde(flatten)]
    whole: Tally,
    phases: BTreeMap<Phase, Tally>,
}

#[derive(Default, Serialize)]
pub struct Summary {
    #[serde(serialize_with = "serialize_ranked")]
    players: BTreeMap<String, Player>,
    /// Of the player who was asked for. If none was, of each who has been in every game so far.
    #[serde(serialize_with = "serialize_single")]
    coaching: Vec<Coaching>,
    #[serde(skip)]
    is_asked: bool,
}

#[derive(Serialize)]
struct Player {
    name: String,
    games: usize,
    #[serde(flatten)]
    tallies: Tallies,
    /// How many players were met before.
    #[serde(skip)]
    arrival: usize,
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

    fn add(&mut self, other: &Self) {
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
    pub(super) fn new(moves: &[(&Judgement, f64)]) -> Self {
        let of_phase =
            |phase| (phase, Tally::new(moves.iter().filter(|(judgement, _)| judgement.phase == phase)));
        Self { whole: Tally::new(moves.iter()), phases: Phase::ALL.map(of_phase).into() }
    }

    pub(super) fn accuracy_in(&self, phase: Phase) -> Option<f64> {
        self.phases[&phase].accuracy.value()
    }

    pub(super) fn accuracy(&self) -> Option<f64> {
        self.whole.accuracy.value()
    }
}

impl Summary {
    pub fn new(player: Option<&str>) -> Self {
        Self {
            coaching: player.map(Coaching::new).into_iter().collect(),
            is_asked: player.is_some(),
            ..Self::default()
        }
    }

    fn coach(&mut self, review: &GameReview) {
        if !self.is_asked && review.complete && !review.moves.is_empty() {
            if self.players.is_empty() {
                let names = ["White", "Black"].into_iter().filter_map(|side| name_in(review, side));
                self.coaching = names.map(Coaching::new).collect();
            }
            self.coaching.retain(|coaching| review.side_of(&coaching.name).is_some());
        }
        self.coaching.iter_mut().for_each(|coaching| coaching.add(review));
    }

    /// A game counts for those who made a move in it, and only if it was reviewed to its end.
    pub fn add(&mut self, review: &GameReview) {
        self.coach(review);
        for (side, tallies) in [("White", &review.sides.white), ("Black", &review.sides.black)] {
            if tallies.whole.moves == 0 {
                continue;
            }
            let name = name_in(review, side).unwrap_or(side);
            let newcomer = Player {
                name: name.into(),
                games: 0,
                tallies: Tallies::default(),
                arrival: self.players.len(),
            };
            let player = self.players.entry(name.into()).or_insert(newcomer);
            player.games += 1;
            player.tallies.whole.add(&tallies.whole);
            player.tallies.phases.iter_mut().for_each(|(phase, tally)| tally.add(&tallies.phases[phase]));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.players.is_empty()
    }
}

fn name_in<'a>(review: &'a GameReview, side: &str) -> Option<&'a str> {
    review.tag(side).filter(|name| !["", "?"].contains(name))
}

fn serialize_single<S: Serializer>(coaching: &[Coaching], serializer: S) -> Result<S::Ok, S::Error> {
    coaching.first().filter(|_| coaching.len() == 1).serialize(serializer)
}

fn ranked(players: &BTreeMap<String, Player>) -> Vec<&Player> {
    let mut ranked: Vec<_> = players.values().collect();
    ranked.sort_by_key(|player| (Reverse(player.games), player.arrival));
    ranked
}

fn serialize_ranked<S: Serializer>(
    players: &BTreeMap<String, Player>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    ranked(players).serialize(serializer)
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(coaching) = self.coaching.first().filter(|_| self.is_asked) {
            return coaching.fmt(f);
        }
        write!(f, "{:NAME_WIDTH$}  games  moves  accuracy     !    ?!     ?    ??", "player")?;
        for Player { name, games, tallies, .. } in ranked(&self.players).into_iter().take(SHOWN_PLAYERS) {
            let printable = name.replace(char::is_control, " ");
            let name = pad_str(&printable, NAME_WIDTH, Alignment::Left, Some("…"));
            write!(f, "\n{name} {games:>6}{}", tallies.whole)?;
            for (phase, tally) in tallies.phases.iter().filter(|(_, tally)| tally.moves > 0) {
                write!(f, "\n  {:NAME_WIDTH$}     {tally}", phase.name())?;
            }
        }
        match self.players.len().saturating_sub(SHOWN_PLAYERS) {
            0 => Ok(()),
            more => write!(f, "\nand {more} more, whom --json lists"),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, " {:>6} {:>8.1}%", self.moves, self.accuracy.value().unwrap_or_default())?;
        let counts = [self.only_moves, self.inaccuracies, self.mistakes, self.blunders];
        counts.iter().try_for_each(|count| write!(f, " {count:>5}"))
    }
}
