//! What a score means: centipawns, and the odds of a win, draw and loss (WDL).
//!
//! The chance of a win is 1 / (1 + exp(−c × asinh((score − a) / (b × c)))): a logistic curve whose tails `c` widens, because
//! upsets are commoner than a plain one allows. `a` and `b` are piecewise linear in the root's material, so scaling never
//! reorders moves. Centipawns are 100 × score / `a` up to +100. Beyond that they follow `LEADS`, drawn so that about as many
//! positions of club-level games lie past each score as by Stockfish's searches: midway between its releases 17.1 and 19.

use shakmaty::Role;

use super::{Odds, Value};
use crate::board::Board;
use crate::search::Score;

/// The amounts of material, in pawns, at which a model has a scale. It is linear between them.
const MATERIAL_KNOTS: [f64; 4] = [6.0, 26.0, 52.0, 78.0];

/// Leads, as multiples of the score that wins half the games, and the centipawns shown for them. Players and Lichess's
/// formulas are used to Stockfish's numbers, which rise faster than ours once a game tips, and slower once it is won.
const LEADS: [f64; 5] = [0.0, 1.0, 3.0, 5.0, 10.0];
const CENTIPAWNS: [f64; 5] = [0.0, 100.0, 320.0, 480.0, 780.0];

/// `Scale::even_odds` at each of `MATERIAL_KNOTS`, `Scale::spread` at each, and `Scale::reach`. All are positive.
pub struct Model(pub [f64; 9]);

impl Model {
    /// From `candor fit odds`.
    pub const FITTED: Self = Self([298.9, 259.8, 216.1, 190.0, 28.52, 57.92, 49.87, 50.36, 8.252]);

    pub fn scale(&self, material: u32) -> Scale {
        let [least, .., most] = MATERIAL_KNOTS;
        let between = |values| interpolate(f64::from(material).clamp(least, most), &MATERIAL_KNOTS, values);
        let [by_material @ .., reach] = self.0;
        let (even_odds, spreads) = by_material.split_at(MATERIAL_KNOTS.len());
        Scale { even_odds: between(even_odds), spread: between(spreads), reach }
    }
}

/// On the straight lines that join the knots' values. The last line goes on, and a negative `at` mirrors a positive.
fn interpolate(at: f64, knots: &[f64], values: &[f64]) -> f64 {
    let above = knots.partition_point(|&knot| knot < at.abs()).clamp(1, knots.len() - 1);
    let share = (at.abs() - knots[above - 1]) / (knots[above] - knots[above - 1]);
    (values[above - 1] + share * (values[above] - values[above - 1])).copysign(at)
}

/// Both sides' material, in pawns.
pub fn material(board: &Board) -> u32 {
    Role::ALL
        .into_iter()
        .zip([1, 3, 3, 5, 9, 0])
        .map(|(role, pawns)| board.role(role).count() as u32 * pawns)
        .sum()
}

/// How scores translate in one position.
pub struct Scale {
    /// The score at which half the games are won.
    even_odds: f64,
    /// How slowly the odds of a win rise with the score.
    spread: f64,
    /// Beyond about so many spreads from even odds, each further one counts for less, since upsets stay possible.
    reach: f64,
}

impl Scale {
    pub fn of(board: &Board) -> Self {
        Model::FITTED.scale(material(board))
    }

    pub fn centipawns(&self, score: Score) -> i32 {
        interpolate(f64::from(score.0) / self.even_odds, &LEADS, &CENTIPAWNS).round() as i32
    }

    /// Undoes `centipawns`, but for its rounding.
    #[cfg(any(test, feature = "insides"))]
    pub fn score(&self, centipawns: i32) -> Score {
        Score((interpolate(f64::from(centipawns), &CENTIPAWNS, &LEADS) * self.even_odds).round() as i32)
    }

    /// Undoes `value`, but for its rounding.
    #[cfg(feature = "insides")]
    pub fn score_of(&self, value: Value) -> Score {
        match value {
            Value::Centipawns(centipawns) => self.score(centipawns),
            Value::Mate(moves @ 1..) => Score::mate_at(2 * moves as usize - 1),
            Value::Mate(moves) => Score::mated_at(2 * moves.unsigned_abs() as usize),
        }
    }

    pub fn value(&self, score: Score) -> Value {
        score.moves_to_mate().map_or_else(|| Value::Centipawns(self.centipawns(score)), Value::Mate)
    }

    /// The chance of a loss is that of the negated score.
    pub fn win_chance(&self, score: Score) -> f64 {
        if score.is_decisive() {
            return f64::from(u8::from(score.is_win()));
        }
        let spreads = (f64::from(score.0) - self.even_odds) / self.spread;
        1.0 / (1.0 + (-self.reach * (spreads / self.reach).asinh()).exp())
    }

    pub fn odds(&self, score: Score) -> Odds {
        let [win, loss] = [score, -score].map(|score| (1000.0 * self.win_chance(score)).round() as u16);
        Odds { win, draw: 1000 - win - loss, loss }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::MAX_EVALUATION;

    fn scales() -> impl Iterator<Item = Scale> {
        (0..=120).step_by(3).map(|material| Model::FITTED.scale(material))
    }

    #[test]
    fn a_hundred_centipawns_win_half_the_games_with_any_material() {
        for scale in scales() {
            assert_eq!(scale.centipawns(scale.score(100)), 100);
            assert!(scale.odds(scale.score(100)).win.abs_diff(500) <= 2);
        }
    }

    #[test]
    fn centipawns_bend_with_the_lead_and_lead_back_to_their_score() {
        let scale = Model([400.0; 9]).scale(30);
        let scores = [0, 200, 1200, -1200, 2000, 4000, 8000].map(Score);
        let shown = scores.map(|score| scale.centipawns(score));
        assert_eq!(shown, [0, 50, 320, -320, 480, 780, 1380]);
        assert_eq!(shown.map(|centipawns| scale.score(centipawns)), scores);
    }

    #[test]
    fn a_better_score_never_looks_worse_and_both_sides_see_the_same() {
        for scale in scales() {
            for score in (0..MAX_EVALUATION).step_by(7).map(Score) {
                let (odds, better, other) = (scale.odds(score), scale.odds(score + 7), scale.odds(-score));
                assert!(better.win >= odds.win && better.loss <= odds.loss);
                assert_eq!((odds.win, odds.draw), (other.loss, other.draw));
                assert!(scale.centipawns(score + 7) >= scale.centipawns(score));
                assert_eq!(scale.centipawns(-score), -scale.centipawns(score));
            }
        }
    }

    #[test]
    fn a_proven_result_is_certain() {
        for scale in scales() {
            assert_eq!(scale.odds(Score::mate_at(9)), Odds { win: 1000, draw: 0, loss: 0 });
            assert_eq!(scale.odds(-Score::TABLEBASE_WIN), Odds { win: 0, draw: 0, loss: 1000 });
        }
    }

    #[test]
    fn a_scale_is_linear_between_knots_and_flat_beyond_them() {
        let model = Model([100.0, 200.0, 300.0, 400.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
        let even_odds = [0, 6, 16, 26, 65, 78, 200].map(|material| model.scale(material).even_odds);
        assert_eq!(even_odds, [100.0, 100.0, 150.0, 200.0, 350.0, 400.0, 400.0]);
        assert_eq!(material(&Board::new(&Default::default())), 78);
    }
}
