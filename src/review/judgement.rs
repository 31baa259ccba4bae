//! How a played move compares with the best, within one root table.

use serde::Serialize;
use shakmaty::Color;

use crate::engine::Value;
use crate::explain::analysis::{Candidate, Depth, Step};

/// Lichess's fit of results to centipawns in games between people. The engine's own odds describe
/// play between engines, by which most human moves would be blunders.
const CHANCES_PER_CENTIPAWN: f64 = 0.003_682;
/// Losing this many points of winning chances halves a move's accuracy.
const ACCURACY_HALVING: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Mark {
    #[serde(rename = "?!")]
    Inaccuracy,
    #[serde(rename = "?")]
    Mistake,
    #[serde(rename = "??")]
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    fn for_loss(points: f64) -> Option<Self> {
        match points {
            15.0.. => Some(Self::Blunder),
            10.0.. => Some(Self::Mistake),
            5.0.. => Some(Self::Inaccuracy),
            _ => None,
        }
    }

    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["inaccuracy", "mistake", "blunder"][self as usize]
    }
}

/// Scores and chances are White's, once the move is made.
#[derive(Serialize)]
pub struct Judgement {
    #[serde(flatten)]
    pub played: Step,
    pub score: Value,
    chances: f64,
    /// Points of winning chances given up, from 0 to 100.
    lost: f64,
    pub mark: Option<Mark>,
    pub best: Step,
    #[serde(skip)]
    pub best_line: Vec<String>,
    #[serde(skip)]
    pub best_score: Value,
}

impl Judgement {
    pub fn new(table: &Depth, played: &Candidate, mover: Color) -> Self {
        let (best, own) = (table.best(), chances(played.score));
        let lost = chances(best.score) - own;
        let tenths = |points: f64| (points * 10.0).round() / 10.0;
        Self {
            played: played.step.clone(),
            score: after_move(played.score, mover),
            chances: tenths(mover.fold_wb(own, 100.0 - own)),
            lost: tenths(lost),
            mark: Mark::for_loss(lost),
            best: best.step.clone(),
            best_line: best.line.clone(),
            best_score: after_move(best.score, mover),
        }
    }

    pub fn accuracy(&self) -> f64 {
        100.0 * (-self.lost / ACCURACY_HALVING).exp2()
    }
}

fn chances(score: Value) -> f64 {
    match score {
        Value::Centipawns(centipawns) => {
            100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * f64::from(centipawns)).exp())
        }
        Value::Mate(1..) => 100.0,
        Value::Mate(_) => 0.0,
    }
}

/// A root move's score as White's in the position it leads to, where the mover's own mate is a move nearer.
fn after_move(score: Value, mover: Color) -> Value {
    let sign = mover.fold_wb(1, -1);
    match score {
        Value::Centipawns(centipawns) => Value::Centipawns(sign * centipawns),
        Value::Mate(moves) => Value::Mate(sign * (moves - i32::from(moves > 0))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_centipawns_cost_more_in_an_even_position() {
        let mark = |best, played| {
            Mark::for_loss(chances(Value::Centipawns(best)) - chances(Value::Centipawns(played)))
        };
        assert_eq!(mark(0, -50), None);
        assert_eq!(mark(0, -60), Some(Mark::Inaccuracy));
        assert_eq!(mark(0, -120), Some(Mark::Mistake));
        assert_eq!(mark(0, -200), Some(Mark::Blunder));
        assert_eq!(mark(1000, 800), None);
    }

    #[test]
    fn mates_are_counted_from_the_position_after_the_move() {
        assert_eq!(after_move(Value::Mate(3), Color::White), Value::Mate(2));
        assert_eq!(after_move(Value::Mate(3), Color::Black), Value::Mate(-2));
        assert_eq!(after_move(Value::Mate(-3), Color::Black), Value::Mate(3));
    }
}
