//! The engine's answer to one task, as JSON and as a line of text.

use std::fmt;

use serde::Serialize;
use shakmaty::Move;

use super::task::Task;
use crate::text::excerpt;
use crate::{Control, Engine, Game, Limits, Outcome, Value};

#[derive(Serialize)]
pub struct Answer {
    pub line: usize,
    id: Option<String>,
    fen: String,
    bm: Vec<String>,
    am: Vec<String>,
    dm: Option<i32>,
    pub solved: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    played: Finding,
    /// The best of the `bm` moves by a search of their own, where another move was played.
    expected: Option<Finding>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Points {
    scored: u64,
    most: u64,
}

impl Points {
    pub fn plus(self, other: Self) -> Self {
        Self { scored: self.scored + other.scored, most: self.most + other.most }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} points", self.scored, self.most)
    }
}

#[derive(Serialize)]
struct Finding {
    san: String,
    uci: String,
    score: Value,
    depth: u32,
    nodes: u64,
    pv: Vec<String>,
}

impl Answer {
    pub fn search(engine: &mut Engine, task: &Task, limits: &Limits) -> Self {
        let Task { game, best, .. } = task;
        let mut limits = limits.clone();
        limits.mate = task.mate.map(i32::unsigned_abs);
        // No answer may depend on which positions its thread searched before.
        engine.clear();
        let outcome = engine.search(game, &limits, &Control::new(), |_| {});
        let is_other_move = !best.is_empty() && outcome.best_move().is_some_and(|mv| !best.contains(&mv));
        let expected =
            is_other_move.then(|| engine.search(game, &limits.moves(best.clone()), &Control::new(), |_| {}));
        let san = |moves: &[Move]| moves.iter().flat_map(|&mv| game.san_line(&[mv])).collect();
        let scored =
            task.points.iter().find(|(mv, _)| Some(*mv) == outcome.best_move()).map_or(0, |award| award.1);
        let most = task.points.iter().map(|award| award.1).max();
        Self {
            points: most.map(|most| Points { scored: scored.into(), most: most.into() }),
            line: task.line,
            id: task.id.clone(),
            fen: game.fen(),
            bm: san(best),
            am: san(&task.avoid),
            dm: task.mate,
            solved: task.is_solved_by(outcome.best_line()),
            played: Finding::new(game, &outcome),
            expected: expected.map(|outcome| Finding::new(game, &outcome)),
        }
    }
}

impl Finding {
    fn new(game: &Game, outcome: &Outcome) -> Self {
        let line = outcome.best_line();
        let pv = game.san_line(&line.moves);
        Self {
            san: pv[0].clone(),
            uci: line.moves[0].to_uci(game.castling_mode()).to_string(),
            score: line.value,
            depth: outcome.report.depth,
            nodes: outcome.nodes,
            pv,
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let id = self.id.as_deref().map(|id| format!(" ({})", excerpt(id))).unwrap_or_default();
        write!(f, "line {}{id}: played {}", self.line, self.played)?;
        self.points.map_or(Ok(()), |points| write!(f, " for {points}"))?;
        if !self.bm.is_empty() {
            write!(f, "; wanted {}", self.bm.join(" or "))?;
        }
        if let Some(expected) = &self.expected {
            write!(f, "; searched alone, {expected}")?;
        }
        if !self.am.is_empty() {
            write!(f, "; wanted any move but {}", self.am.join(" or "))?;
        }
        self.dm.map_or(Ok(()), |moves| write!(f, "; wanted #{moves}"))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {:+} at depth {}", self.san, self.score, self.depth)
    }
}
