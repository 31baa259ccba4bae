//! The marks that a move can get, and what earns them.

use serde::Serialize;

use super::accuracy::{chances, tenths};
use crate::engine::{Line, Value};
use crate::explain::reason::{Kind, Reason, SHORT_MATE};

/// The points of winning chances that an inaccuracy, a mistake and a blunder lose.
pub const FAULT_POINTS: [f64; 3] = [5.0, 10.0, 15.0];
/// An only move is so far ahead of the next.
pub const ONLY_MOVE_POINTS: f64 = 15.0;

/// What a move is marked with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Mark {
    /// `!`
    #[serde(rename = "!")]
    OnlyMove,
    /// `?!`
    #[serde(rename = "?!")]
    Inaccuracy,
    /// `?`
    #[serde(rename = "?")]
    Mistake,
    /// `??`
    #[serde(rename = "??")]
    Blunder,
}

impl Mark {
    pub(super) const FAULTS: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// A sound book move is no fault.
    pub(super) fn for_move(best: &Line, own: &Line, reason: &Reason) -> Option<Self> {
        Self::for_fault(best.value, own.value).filter(|_| reason.kind != Kind::Book)
    }

    /// A short mate that is missed or allowed is a fault even where the chances hardly move.
    pub(super) fn for_fault(best: Value, own: Value) -> Option<Self> {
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

    pub(super) fn glyph(self) -> u8 {
        [1, 6, 2, 4][self as usize]
    }

    /// As in "blunder".
    pub fn name(self) -> &'static str {
        ["only move", "inaccuracy", "mistake", "blunder"][self as usize]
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
}
