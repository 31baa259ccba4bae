//! How likely a table's leading move is to be the engine's choice still, six plies deeper than it was searched.
//!
//! It is fitted to uniform and graded tables, against a separate search with a cleared hash and no tables. Deeper tables
//! than the fit's are extrapolated.

use crate::search::{Depth, Score};

/// Each coefficient is positive, so that confidence can only grow with gap, depth and stability, and falls as the
/// other moves lag behind.
pub struct Model(pub [f64; 8]);

impl Model {
    /// From `candor fit confidence`.
    pub const FITTED: Self = Self([2.993, 0.02292, 1.2, 0.01666, 38.05, 0.03595, 0.8111, 0.01181]);

    pub fn confidence(&self, evidence: &Evidence) -> f64 {
        let Evidence { depth, lag, best, second, stability } = *evidence;
        let Some(second) = second.filter(|_| best.plies_to_mate().is_none()) else { return 1.0 };
        let [doubt, by_depth, by_gap, by_deep_gap, noise, noise_per_lead, by_stability, by_lag] = self.0;
        let depth = f64::from(depth.0);
        // Large scores swing more, so the same gap says less between them.
        let gap = f64::from(best - second) / (noise + noise_per_lead * f64::from(best.0.abs()));
        let support = by_depth * depth.ln()
            + (by_gap + by_deep_gap * depth) * gap.ln_1p()
            + by_stability * f64::from(stability).ln_1p()
            - by_lag * f64::from(lag).ln_1p();
        1.0 / (1.0 + doubt * (-support).exp())
    }
}

#[derive(Clone, Copy)]
pub struct Evidence {
    /// The leading move's own.
    pub depth: Depth,
    /// Plies by which the table as a whole is shallower.
    pub lag: u32,
    pub best: Score,
    /// The second move's score, unless there is only one.
    pub second: Option<Score>,
    /// Depths in a row before this one that had the same leader.
    pub stability: u32,
}

impl Evidence {
    pub fn confidence(&self) -> f64 {
        Model::FITTED.confidence(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confidence(depth: i32, gap: i32, stability: u32) -> f64 {
        Evidence { depth: Depth(depth), lag: 0, best: Score(40), second: Some(Score(40 - gap)), stability }
            .confidence()
    }

    #[test]
    fn confidence_grows_with_gap_depth_and_stability() {
        for depth in [1, 2, 5, 10, 30] {
            for gap in [0, 5, 50, 500] {
                let here = confidence(depth, gap, 0);
                assert!(0.0 < here && here < confidence(depth, gap + 5, 0) && here < 1.0);
                assert!(here < confidence(depth + 1, gap, 0) && here < confidence(depth, gap, 1));
            }
        }
        assert!(confidence(1, 0, 0) < 0.45 && confidence(10, 500, 9) > 0.9);
    }

    #[test]
    fn a_forced_mate_or_an_only_move_is_certain() {
        let mate = Score::mate_at(3);
        for (best, second) in [(mate, Some(mate)), (-mate, Some(-mate)), (Score(-300), None)] {
            assert_eq!(Evidence { depth: Depth(1), lag: 0, best, second, stability: 0 }.confidence(), 1.0);
        }
    }
}
