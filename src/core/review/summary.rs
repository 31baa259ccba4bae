//! Each player's accuracy and marks, over games and by phase.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Serialize, Serializer};

use super::coaching::Coaching;
use super::game::GameReview;
use super::tally::Tallies;

/// The terminal lists only those with the most games.
const SHOWN_PLAYERS: usize = 12;
const NAME_WIDTH: usize = 24;

/// The players of several reviewed games, and what one of them could work on.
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

impl Summary {
    /// Without a `player`, it coaches the one who is in every game, if there is one.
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

    /// Whether no game has counted.
    pub fn is_empty(&self) -> bool {
        self.players.is_empty()
    }

    /// As a table in text. `fit` pads or cuts a name to so many columns, which only a terminal can count.
    pub fn text(&self, fit: impl Fn(&str, usize) -> String) -> String {
        if let Some(coaching) = self.coaching.first().filter(|_| self.is_asked) {
            return coaching.to_string();
        }
        let mut text = format!("{:NAME_WIDTH$}  games  moves  accuracy     !    ?!     ?    ??", "player");
        for Player { name, games, tallies, .. } in ranked(&self.players).into_iter().take(SHOWN_PLAYERS) {
            let name = fit(&name.replace(char::is_control, " "), NAME_WIDTH);
            let _ = write!(text, "\n{name} {games:>6}{}", tallies.whole);
            for (phase, tally) in tallies.phases.iter().filter(|(_, tally)| tally.moves > 0) {
                let _ = write!(text, "\n  {:NAME_WIDTH$}     {tally}", phase.name());
            }
        }
        match self.players.len().saturating_sub(SHOWN_PLAYERS) {
            0 => text,
            more => format!("{text}\nand {more} more, whom --json lists"),
        }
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
