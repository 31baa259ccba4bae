//! How a played move compares with the best.

use std::cmp::Reverse;

use serde::Serialize;
use shakmaty::{Color, Position};

use super::accuracy::{self, chances, tenths};
use super::findings::Finding;
use super::phase::Phase;
use super::tree::packed_tree;
use crate::engine::{Line, Value};
use crate::explain::analysis::{Certainty, Step, packed, uci_line};
use crate::explain::reason::{Kind, Reason, SHORT_MATE, centipawns};
use crate::rules::Game;

/// The points of winning chances that an inaccuracy, a mistake and a blunder lose.
pub const FAULT_POINTS: [f64; 3] = [5.0, 10.0, 15.0];
/// An only move is so far ahead of the next.
pub const ONLY_MOVE_POINTS: f64 = 15.0;
/// A second move that keeps these chances is good too.
const GOOD_CHANCES: f64 = 60.0;
/// With fewer, even the best move is not good.
const LIVING_CHANCES: f64 = 30.0;
/// The halfmoves of a line that are given, unless it mates or its reason needs more.
const SHOWN_PLIES: usize = 10;
/// Of those, what a page shows of a move that was not played.
const PAGE_PLIES: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Mark {
    #[serde(rename = "!")]
    OnlyMove,
    #[serde(rename = "?!")]
    Inaccuracy,
    #[serde(rename = "?")]
    Mistake,
    #[serde(rename = "??")]
    Blunder,
}

impl Mark {
    pub const FAULTS: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// A sound book move is no fault.
    fn for_move(best: &Line, own: &Line, reason: &Reason) -> Option<Self> {
        Self::for_fault(best.value, own.value).filter(|_| reason.kind != Kind::Book)
    }

    /// A short mate that is missed or allowed is a fault even where the chances hardly move.
    pub fn for_fault(best: Value, own: Value) -> Option<Self> {
        let lost = tenths(chances(best) - chances(own));
        let by_points = Self::FAULTS.into_iter().zip(FAULT_POINTS).rfind(|&(_, points)| lost >= points);
        let by_mate = match (best, own) {
            (Value::Mate(1), Value::Mate(2..)) => Some(Self::Inaccuracy),
            (Value::Mate(1), Value::Centipawns(_)) => Some(Self::Mistake),
            (Value::Mate(2..=SHORT_MATE), Value::Centipawns(_)) => Some(Self::Inaccuracy),
            (Value::Centipawns(_), Value::Mate(moves)) if -moves <= SHORT_MATE => Some(Self::Inaccuracy),
            _ => None,
        };
        by_points.map(|(mark, _)| mark).max(by_mate)
    }

    pub fn glyph(self) -> u8 {
        [1, 6, 2, 4][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["only move", "inaccuracy", "mistake", "blunder"][self as usize]
    }
}

/// Scores and chances are White's, once the move is made.
#[derive(Serialize)]
pub struct Judgement {
    pub phase: Phase,
    #[serde(flatten)]
    pub after: Standing,
    /// Points of winning chances given up, from 0 to 100.
    pub lost: f64,
    pub accuracy: f64,
    pub mark: Option<Mark>,
    pub reason: Reason,
    pub best: Choice,
    pub refutation: Moves,
    table: Option<Table>,
    tree: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Standing {
    pub score: Value,
    pub chances: f64,
}

#[derive(Serialize)]
pub struct Choice {
    #[serde(flatten)]
    pub step: Step,
    pub score: Value,
    #[serde(flatten)]
    pub moves: Moves,
}

#[derive(Serialize)]
pub struct Moves {
    pub line: Vec<String>,
    pv: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Table {
    Rows(Vec<Row>),
    Packed(String),
}

/// A move that could have been played. Its score is the mover's.
#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    choice: Choice,
    bound: Certainty,
    depth: u32,
    lost: f64,
    mark: Option<Mark>,
    reason: Reason,
}

impl Judgement {
    pub fn new(game: &Game, phase: Phase, best: &Line, played: &Line, finding: &Finding) -> Self {
        let (mover, own) = (game.position().turn(), chances(played.value));
        let lost = chances(best.value) - own;
        let outclassed = finding.rival.as_ref().filter(|rival| {
            let second = chances(rival.value);
            own - second >= ONLY_MOVE_POINTS
                && second < GOOD_CHANCES
                && own > LIVING_CHANCES
                && !finding.is_obvious
        });
        let (mark, reason) = match outclassed {
            Some(second) => (Some(Mark::OnlyMove), Reason::only_move(game, played, second)),
            None => {
                let reason = Reason::new(game, best, played);
                (Mark::for_move(best, played, &reason), reason)
            }
        };
        let Moves { line, pv } = Moves::new(game, played, 1 + reason.refutation.len());
        Self {
            phase,
            after: Standing::new(after_move(played.value), mover),
            lost: tenths(lost),
            accuracy: tenths(accuracy::of_move(lost)),
            mark,
            best: Choice {
                score: Standing::new(after_move(best.value), mover).score,
                ..Choice::new(game, best, reason.better.len())
            },
            refutation: Moves { line: line[1..].to_vec(), pv: pv[1..].to_vec() },
            reason,
            table: finding
                .table
                .as_ref()
                .map(|table| Table::Rows(Table::rows(game, best, played, finding.rival.as_ref(), table))),
            tree: (!finding.traces.is_empty()).then(|| packed_tree(game, played.moves[0], &finding.traces)),
        }
    }

    /// Whether it is a `?` or a `??`.
    pub fn is_grave(&self) -> bool {
        self.mark >= Some(Mark::Mistake)
    }

    pub fn pack(&mut self) {
        if let Some(Table::Rows(rows)) = &self.table {
            self.table = Some(Table::Packed(packed(rows)));
        }
    }

    /// Leaves only what a saved page shows.
    pub fn trim(&mut self) {
        if let Some(Table::Rows(rows)) = &mut self.table {
            self.table = Some(Table::brief(std::mem::take(rows), self.mark.is_some()));
        }
        self.reason = self.reason.clone().brief(self.mark.is_some());
        self.refutation.cut(PAGE_PLIES.max(self.reason.refutation.len()));
        self.best.moves.cut(PAGE_PLIES);
    }
}

impl Standing {
    /// From a score of `side`'s.
    pub fn new(score: Value, side: Color) -> Self {
        let sign = side.fold_wb(1, -1);
        let own = if score == Value::Mate(0) { chances(Value::Mate(1)) } else { chances(score) };
        let score = match score {
            Value::Centipawns(centipawns) => Value::Centipawns(sign * centipawns),
            Value::Mate(moves) => Value::Mate(sign * moves),
        };
        Self { score, chances: tenths(side.fold_wb(own, 100.0 - own)) }
    }
}

/// A move's score in the position that it leads to, where the mover's own mate is a move nearer, or given.
fn after_move(score: Value) -> Value {
    if let Value::Mate(moves @ 1..) = score { Value::Mate(moves - 1) } else { score }
}

impl Choice {
    fn new(game: &Game, line: &Line, needed: usize) -> Self {
        Self {
            step: Step::new(game, line.moves[0]),
            score: line.value,
            moves: Moves::new(game, line, needed),
        }
    }
}

impl Moves {
    fn cut(&mut self, plies: usize) {
        self.line.truncate(plies);
        self.pv.truncate(plies);
    }

    fn new(game: &Game, line: &Line, needed: usize) -> Self {
        // A line does not break off between a capture and the answer to it.
        let mut ends = needed.max(SHOWN_PLIES)..line.moves.len();
        let end = ends.find(|&end| !line.moves[end].is_capture()).unwrap_or(line.moves.len());
        Self { line: game.san_line(&line.moves[..end]), pv: uci_line(game, &line.moves[..end]) }
    }
}

impl Table {
    /// A page marks by the scores alone.
    fn brief(rows: Vec<Row>, has_lesson: bool) -> Self {
        let best = rows[0].choice.score;
        let brief = |Row { mut choice, reason, bound, depth, lost, .. }: Row| {
            choice.moves.cut(PAGE_PLIES.max(1 + reason.refutation.len()));
            let mark = Mark::for_fault(best, choice.score);
            Row { choice, bound, depth, lost, mark, reason: reason.brief(has_lesson) }
        };
        Self::Packed(packed(&rows.into_iter().map(brief).collect::<Vec<_>>()))
    }

    /// The played move and its rival have their deep scores. That search also showed no other move to beat the rival.
    fn rows(game: &Game, best: &Line, played: &Line, rival: Option<&Line>, table: &[Line]) -> Vec<Row> {
        let deep = || [played].into_iter().chain(rival);
        let others = table.iter().filter(|line| deep().all(|known| known.moves[0] != line.moves[0]));
        let capped = others.map(|line| match rival {
            Some(rival) if centipawns(line.value) > centipawns(rival.value) => (
                Line { value: rival.value, moves: line.moves[..1].to_vec(), ..line.clone() },
                Certainty::Upper,
            ),
            _ => (line.clone(), Certainty::Exact),
        });
        let mut lines: Vec<_> = deep().map(|line| (line.clone(), Certainty::Exact)).chain(capped).collect();
        lines.sort_by_key(|(line, _)| Reverse(centipawns(line.value)));
        let row = |(line, bound): (Line, Certainty)| {
            let reason = match rival.filter(|_| bound == Certainty::Upper) {
                Some(rival) => Reason::no_better(game, best, rival),
                None => Reason::new(game, best, &line),
            };
            Row {
                choice: Choice::new(game, &line, 1 + reason.refutation.len()),
                bound,
                depth: line.depth,
                lost: tenths(chances(best.value) - chances(line.value)),
                mark: Mark::for_move(best, &line, &reason),
                reason,
            }
        };
        lines.into_iter().map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Value::{Centipawns, Mate};
    use super::*;

    #[test]
    fn the_same_centipawns_cost_more_in_an_even_position() {
        let mark = |best, played| Mark::for_fault(Centipawns(best), Centipawns(played));
        assert_eq!(mark(0, -50), None);
        assert_eq!(mark(0, -60), Some(Mark::Inaccuracy));
        assert_eq!(mark(0, -120), Some(Mark::Mistake));
        assert_eq!(mark(0, -200), Some(Mark::Blunder));
        assert_eq!(mark(1000, 800), None);
    }

    #[test]
    fn a_short_mate_that_is_missed_or_allowed_is_marked_whatever_the_lead() {
        for (best, played, mark) in [
            (Mate(1), Centipawns(1500), Some(Mark::Mistake)),
            (Mate(1), Mate(4), Some(Mark::Inaccuracy)),
            (Mate(3), Centipawns(1500), Some(Mark::Inaccuracy)),
            (Mate(3), Centipawns(100), Some(Mark::Blunder)),
            (Centipawns(-1500), Mate(-2), Some(Mark::Inaccuracy)),
            (Mate(3), Mate(5), None),
            (Mate(14), Centipawns(1500), None),
            (Centipawns(-1500), Mate(-14), None),
            (Mate(-4), Mate(-1), None),
        ] {
            assert_eq!(Mark::for_fault(best, played), mark, "{best} {played}");
        }
    }

    #[test]
    fn mates_are_counted_from_the_position_after_the_move() {
        let after = |score, mover| Standing::new(after_move(score), mover);
        assert_eq!(after(Mate(3), Color::White).score, Mate(2));
        assert_eq!(after(Mate(3), Color::Black).score, Mate(-2));
        assert_eq!(after(Mate(-3), Color::Black).score, Mate(3));
        assert_eq!([Color::White, Color::Black].map(|mover| after(Mate(1), mover).chances), [97.5, 2.5]);
    }
}
