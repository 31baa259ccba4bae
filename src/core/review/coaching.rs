//! What one player should work on: their games summed up in groups, each with the positions that went wrong.

use std::cmp::Reverse;
use std::fmt;

use serde::Serialize;
use shakmaty::Color;

use super::accuracy::{chances, tenths};
use super::game::{GameReview, ReviewedMove, Sides};
use super::judgement::Judgement;
use super::mark::Mark;
use super::phase::Phase;
use crate::engine::Value;
use crate::explain::reason::Kind;
use crate::explain::side_name;
use crate::rules::pgn::move_number;

/// The seconds below which a move belongs to each group of the clock.
const CLOCK_GROUPS: [(f64, &str); 5] = [
    (10.0, "under 10 s"),
    (30.0, "10 to 30 s"),
    (60.0, "30 s to 1 min"),
    (180.0, "1 to 3 min"),
    (f64::INFINITY, "3 min or more"),
];
const WINNING: Value = Value::Centipawns(300);
const SHOWN_GROUPS: usize = 8;
const SHOWN_POSITIONS: usize = 2;
const BAR_WIDTH: f64 = 16.0;

/// What a player could work on, in the shape of the JSON.
#[derive(Serialize)]
pub struct Coaching {
    pub(super) name: String,
    games: usize,
    phases: Groups,
    openings: Groups,
    kinds: Groups,
    themes: Groups,
    clock: Groups,
    slips: Groups,
    positions: Vec<Place>,
}

#[derive(Default, Serialize)]
struct Groups(Vec<Group>);

#[derive(Default, Serialize)]
struct Group {
    name: String,
    games: usize,
    moves: usize,
    /// The mean over those games.
    accuracy: Option<f64>,
    /// Indices into the list of positions.
    positions: Vec<usize>,
    #[serde(skip)]
    accuracy_sum: f64,
}

/// A move of the player's.
#[derive(Serialize)]
struct Place {
    game: usize,
    /// Its index in the game's moves.
    index: usize,
    side: &'static str,
    /// As in "12... Nf6".
    name: String,
    mark: Option<Mark>,
    lost: f64,
}

impl Groups {
    fn named(&mut self, name: &str) -> &mut Group {
        let at = self.0.iter().position(|group| group.name == name).unwrap_or_else(|| {
            self.0.push(Group { name: name.into(), ..Group::default() });
            self.0.len() - 1
        });
        &mut self.0[at]
    }

    fn of(names: impl IntoIterator<Item = &'static str>) -> Self {
        Self(names.into_iter().map(|name| Group { name: name.into(), ..Group::default() }).collect())
    }
}

impl Group {
    fn add_game(&mut self, moves: usize, accuracy: Option<f64>) {
        let Some(accuracy) = accuracy else { return };
        (self.games, self.moves) = (self.games + 1, self.moves + moves);
        self.accuracy_sum += accuracy;
        self.accuracy = Some(tenths(self.accuracy_sum / self.games as f64));
    }
}

fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::AllowsMate => "mate allowed",
        Kind::MissesMate => "mate missed",
        Kind::LosesMaterial | Kind::Sacrifice => "material lost",
        Kind::MissesMaterial => "material missed",
        Kind::AllowsPromotion | Kind::MissesPromotion => "promotions",
        Kind::AllowsDraw | Kind::MissesDraw => "draws",
        Kind::Positional | Kind::AllowsThreat => "ground given",
        Kind::MissesIdea => "idea missed",
        Kind::Best | Kind::OnlyMove | Kind::Equal | Kind::Book | Kind::Standing => "other",
    }
}

fn clock_name(one: &ReviewedMove) -> Option<&'static str> {
    let seconds = one.noted.clock?;
    CLOCK_GROUPS.into_iter().find(|&(below, _)| seconds < below).map(|(_, name)| name)
}

impl Coaching {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            games: 0,
            phases: Groups::of(Phase::ALL.map(Phase::name)),
            openings: Groups::default(),
            kinds: Groups::default(),
            themes: Groups::default(),
            clock: Groups::of(CLOCK_GROUPS.map(|(_, name)| name).into_iter().rev()),
            slips: Groups::default(),
            positions: Vec::new(),
        }
    }

    /// A game counts only if the player made a move in it, and it was reviewed to its end.
    pub(super) fn add(&mut self, review: &GameReview) {
        review
            .side_of(&self.name)
            .filter(|_| review.complete)
            .into_iter()
            .for_each(|side| self.add_side(review, side));
    }

    /// Of each side in a complete review. A page adds these up for whichever player it is asked about.
    pub fn of_sides(review: &GameReview) -> Option<Sides<Self>> {
        let of = |side| {
            let mut coaching = Self::new(review.tag(side_name(side)).unwrap_or_default());
            coaching.add_side(review, side);
            coaching
        };
        review.complete.then(|| Sides { white: of(Color::White), black: of(Color::Black) })
    }

    fn add_side(&mut self, review: &GameReview, side: Color) {
        let own: Vec<_> = review.judged(side).collect();
        if own.is_empty() {
            return;
        }
        self.games += 1;
        let tallies = review.sides.of(side);
        for phase in Phase::ALL {
            let moves = own.iter().filter(|(.., judgement)| judgement.phase == phase).count();
            self.phases.named(phase.name()).add_game(moves, tallies.accuracy_in(phase));
        }
        let opening = review.opening.map(|opening| format!("{} as {}", opening.family(), side_name(side)));
        opening.iter().for_each(|name| self.openings.named(name).add_game(own.len(), tallies.accuracy()));
        for (_, name) in CLOCK_GROUPS {
            let timed: Vec<_> = own.iter().filter(|(_, one, _)| clock_name(one) == Some(name)).collect();
            let sum: f64 = timed.iter().map(|(.., judgement)| judgement.accuracy).sum();
            self.clock
                .named(name)
                .add_game(timed.len(), (!timed.is_empty()).then(|| sum / timed.len() as f64));
        }

        let slip = slip(review, side, &own);
        for &(index, one, judgement) in &own {
            let slip = slip.filter(|&(at, _)| at == index).map(|(_, name)| name);
            if !judgement.is_grave() && slip.is_none() {
                continue;
            }
            let place = self.positions.len();
            self.positions.push(Place {
                game: review.number,
                index,
                side: side.fold_wb("white", "black"),
                name: format!("{} {}", move_number(one.noted.ply), one.noted.step.san),
                mark: judgement.mark,
                lost: judgement.lost,
            });
            let file = |groups: &mut Groups, name: Option<&str>| {
                name.into_iter().for_each(|name| groups.named(name).positions.push(place));
            };
            file(&mut self.slips, slip);
            if judgement.is_grave() {
                let reason = &judgement.reason;
                file(&mut self.phases, Some(judgement.phase.name()));
                file(&mut self.openings, opening.as_deref());
                file(&mut self.kinds, Some(kind_name(reason.kind)));
                file(&mut self.themes, reason.theme().map(|theme| theme.replace('_', " ")).as_deref());
                file(&mut self.themes, reason.ignores_a_threat().then_some("threat overlooked"));
                file(&mut self.clock, clock_name(one));
            }
        }
        self.openings.0.sort_by_key(|group| Reverse(group.games));
        for groups in [&mut self.kinds, &mut self.themes, &mut self.slips] {
            groups.0.sort_by_key(|group| Reverse(group.positions.len()));
        }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, title: &str, Groups(groups): &Groups) -> fmt::Result {
        let groups: Vec<_> = groups.iter().filter(|group| group.moves + group.positions.len() > 0).collect();
        let Some(most) = groups.iter().map(|group| group.positions.len()).max() else { return Ok(()) };
        let has_moves = groups[0].moves > 0;
        write!(
            f,
            "\n\n{title:34}{}",
            if has_moves { " games  moves  accuracy  ? and ??" } else { " times" }
        )?;
        for group in groups.iter().take(SHOWN_GROUPS) {
            let faults = group.positions.len();
            write!(f, "\n  {:32.32}", group.name)?;
            match group.accuracy {
                Some(accuracy) => {
                    write!(f, " {:>5} {:>6} {accuracy:>8.1}% {faults:>9}", group.games, group.moves)?
                }
                None => {
                    let bar = "#".repeat((BAR_WIDTH * faults as f64 / most as f64).ceil() as usize);
                    write!(f, " {faults:>5}  {bar:width$}", width = BAR_WIDTH as usize)?;
                }
            }
            let mut worst: Vec<_> = group.positions.iter().map(|&at| &self.positions[at]).collect();
            worst.sort_by(|one, other| other.lost.total_cmp(&one.lost));
            worst
                .iter()
                .take(SHOWN_POSITIONS)
                .try_for_each(|place| write!(f, "  game {}: {}", place.game, place.name))?;
        }
        match groups.len().saturating_sub(SHOWN_GROUPS) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more, which --json and --html list"),
        }
    }
}

/// In a game that was winning and was not won: the move that gave up most of the last such lead, and how it went.
fn slip(
    review: &GameReview,
    side: Color,
    own: &[(usize, &ReviewedMove, &Judgement)],
) -> Option<(usize, &'static str)> {
    let fate = match review.tag("Result")? {
        "1/2-1/2" => "winning, then drawn",
        result if result == side.fold_wb("0-1", "1-0") => "winning, then lost",
        _ => return None,
    };
    let after =
        |judgement: &Judgement| side.fold_wb(judgement.after.chances, 100.0 - judgement.after.chances);
    let last =
        own.iter().rposition(|(.., judgement)| after(judgement) + judgement.lost >= chances(WINNING))?;
    if last + 1 == own.len() && after(own[last].2) >= chances(WINNING) {
        return Some((own[last].0, "ended while still winning"));
    }
    let while_ahead =
        own[last..].iter().take_while(|(.., judgement)| after(judgement) + judgement.lost > 60.0);
    while_ahead.max_by(|one, other| one.2.lost.total_cmp(&other.2.lost)).map(|&(index, ..)| (index, fate))
}

impl fmt::Display for Coaching {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, plural) =
            (self.name.replace(char::is_control, " "), if self.games == 1 { "" } else { "s" });
        write!(f, "What {name} could work on, from {} game{plural}", self.games)?;
        self.write(f, "by phase", &self.phases)?;
        self.write(f, "by opening", &self.openings)?;
        self.write(f, "by time left", &self.clock)?;
        self.write(f, "? and ?? by kind", &self.kinds)?;
        self.write(f, "? and ?? by theme", &self.themes)?;
        self.write(f, "wins let slip", &self.slips)
    }
}
