//! How a played move compares with the best.

use std::cmp::Reverse;

use serde::Serialize;
use shakmaty::{Color, Position};

use super::accuracy::{self, chances, tenths};
use super::findings::Finding;
use super::mark::{Mark, ONLY_MOVE_POINTS};
use super::phase::Phase;
use super::tree::{folded_tree, pruned_tree};
use crate::engine::{Line, Value};
use crate::explain::reason::{Reason, centipawns};
use crate::explain::{Analysis, Certainty, Step, uci_line};
use crate::rules::Game;

/// A second move that keeps these chances is good too.
const GOOD_CHANCES: f64 = 60.0;
/// With fewer, even the best move is not good.
const LIVING_CHANCES: f64 = 30.0;
/// The halfmoves of a line that are given, unless it mates or its reason needs more.
const SHOWN_PLIES: usize = 10;
/// Of those, what a page shows of a move that was not played.
const PAGE_PLIES: usize = 7;

/// What a review makes of a move. Scores and chances are White's, once the move is made.
#[derive(Debug, Serialize)]
pub struct Judgement {
    /// The phase in which it was played.
    pub phase: Phase,
    /// How the game then stands.
    #[serde(flatten)]
    pub after: Standing,
    /// Points of winning chances given up, from 0 to 100.
    pub lost: f64,
    /// From 0 to 100, by Lichess's formula.
    pub accuracy: f64,
    /// Most moves have none.
    pub mark: Option<Mark>,
    /// What speaks against it, or for it.
    pub reason: Reason,
    /// The best move, which may be this one.
    pub best: Choice,
    /// The best play after it.
    pub refutation: Moves,
    table: Option<Bulk<Vec<Row>>>,
    tree: Option<Bulk<Analysis>>,
}

/// How a game stands, for White.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Standing {
    /// The engine's score.
    pub score: Value,
    /// From 0 to 100, between people.
    pub chances: f64,
}

/// A move with its score and its line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// Its names.
    #[serde(flatten)]
    pub step: Step,
    /// White's in a judgement, and the mover's in a table.
    pub score: Value,
    /// The move, and the best play after it.
    #[serde(flatten)]
    pub moves: Moves,
}

/// A line of play.
#[derive(Clone, Debug, Serialize)]
pub struct Moves {
    /// In SAN.
    pub line: Vec<String>,
    /// In UCI.
    pub pv: Vec<String>,
}

/// A move that could have been played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The move, with the mover's score.
    #[serde(flatten)]
    pub choice: Choice,
    /// `Upper` where a deeper search showed only that the move is no better than another.
    pub bound: Certainty,
    /// The plies to which it was searched.
    pub depth: u32,
    /// Points of winning chances that it gives up.
    pub lost: f64,
    /// The mark that it would get.
    pub mark: Option<Mark>,
    /// What speaks against it, or for it.
    pub reason: Reason,
}

/// Turns a review's bulky parts into text, which a page unpacks only when it is looked at.
pub trait Packer {
    /// The text that stands for `data` in the JSON.
    fn pack(&self, data: &impl Serialize) -> String;
}

#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Bulk<T> {
    Plain(T),
    Packed(String),
}

impl<T: Serialize> Bulk<T> {
    fn pack(&mut self, packer: &impl Packer) {
        if let Self::Plain(data) = self {
            *self = Self::Packed(packer.pack(data));
        }
    }
}

impl Judgement {
    pub(super) fn new(game: &Game, phase: Phase, best: &Line, played: &Line, finding: &Finding) -> Self {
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
                .map(|table| Bulk::Plain(Row::all(game, best, played, finding.rival.as_ref(), table))),
            tree: (!finding.traces.is_empty())
                .then(|| Bulk::Plain(pruned_tree(game, played.moves[0], &finding.traces))),
        }
    }

    /// Whether it is a `?` or a `??`.
    pub fn is_grave(&self) -> bool {
        self.mark >= Some(Mark::Mistake)
    }

    /// Every legal move, best first, unless the review made no table or has packed it.
    pub fn table(&self) -> Option<&[Row]> {
        if let Some(Bulk::Plain(rows)) = &self.table { Some(rows) } else { None }
    }

    /// Packs the table.
    pub fn pack_table(&mut self, packer: &impl Packer) {
        self.table.iter_mut().for_each(|table| table.pack(packer));
    }

    /// Packs the trace of the table's search.
    pub fn pack_tree(&mut self, packer: &impl Packer) {
        self.tree.iter_mut().for_each(|tree| tree.pack(packer));
    }

    /// As much of the table as a saved page shows.
    pub(super) fn brief_table(&self) -> Option<Vec<Row>> {
        Some(self.table()?.iter().map(|row| row.clone().brief(self.mark.is_some())).collect())
    }

    /// Likewise of the tree, in which the move was `played`.
    pub(super) fn brief_tree(&self, played: &Step) -> Option<Analysis> {
        let Some(Bulk::Plain(tree)) = &self.tree else { return None };
        Some(folded_tree(tree, [played, &self.best.step]))
    }

    /// Leaves only what a saved page shows besides those two.
    pub(super) fn trim(&mut self) {
        (self.table, self.tree) = (None, None);
        self.reason = self.reason.clone().brief(self.mark.is_some());
        self.refutation.cut(PAGE_PLIES.max(self.reason.refutation.len()));
        self.best.moves.cut(PAGE_PLIES);
    }
}

impl Standing {
    /// From a score of `side`'s.
    pub(super) fn new(score: Value, side: Color) -> Self {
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

impl Row {
    fn brief(mut self, has_lesson: bool) -> Self {
        self.choice.moves.cut(PAGE_PLIES.max(1 + self.reason.refutation.len()));
        Self { reason: self.reason.brief(has_lesson), ..self }
    }

    /// The played move and its rival have their deep scores. That search also showed no other move to beat the rival.
    fn all(game: &Game, best: &Line, played: &Line, rival: Option<&Line>, table: &[Line]) -> Vec<Row> {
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
    use super::*;
    use crate::engine::Value::Mate;

    #[test]
    fn mates_are_counted_from_the_position_after_the_move() {
        let after = |score, mover| Standing::new(after_move(score), mover);
        assert_eq!(after(Mate(3), Color::White).score, Mate(2));
        assert_eq!(after(Mate(3), Color::Black).score, Mate(-2));
        assert_eq!(after(Mate(-3), Color::Black).score, Mate(3));
        assert_eq!([Color::White, Color::Black].map(|mover| after(Mate(1), mover).chances), [97.5, 2.5]);
    }
}
