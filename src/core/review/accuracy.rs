//! Winning chances and accuracy by the formulas that Lichess publishes, so that the figures mean what players know.
//!
//! | Figure | Formula |
//! | --- | --- |
//! | winning chances | 100 / (1 + e^(−0.00368208 × centipawns)); a mate, or a lead of over 10 pawns, counts as 10 pawns |
//! | a move's accuracy | 103.1668 × e^(−0.04354 × points lost) − 3.1669, plus 1, within 0 to 100 |
//! | a side's, in a game or a phase | halfway between the harmonic mean and a mean that weighs each move by how much the graph swings around it |
//! | a player's, over games | the mean of those |

use crate::engine::Value;
use crate::explain::reason::centipawns;

/// Lichess's fit of results to centipawns in games between people. The engine's own odds describe
/// play between engines, by which most human moves would be blunders.
const CHANCES_PER_CENTIPAWN: f64 = 0.003_682_08;
/// A greater lead, or a mate, counts as this many centipawns.
const CEILING: i32 = 1000;

/// Winning chances between people, from 0 to 100, for the side whose score it is.
pub fn chances(score: Value) -> f64 {
    let lead = f64::from(centipawns(score).clamp(-CEILING, CEILING));
    100.0 / (1.0 + (-CHANCES_PER_CENTIPAWN * lead).exp())
}

/// Of a move that gives up so many points of winning chances. One point is added for the errors of the analysis.
pub fn of_move(lost: f64) -> f64 {
    (103.1668 * (-0.043_544_15 * lost).exp() - 3.1669 + 1.0).clamp(0.0, 100.0)
}

/// How much each move counts: the more the graph swings just before it, the more. `graph` starts before the first.
pub fn weights(graph: &[f64]) -> Vec<f64> {
    let moves = graph.len().saturating_sub(1);
    let width = (moves / 10).clamp(2, 8);
    let swing = |index: usize| {
        let window = &graph[(index + 2).saturating_sub(width)..][..width];
        let middle = mean(window.iter().copied());
        mean(window.iter().map(|point| (point - middle).powi(2))).sqrt().clamp(0.5, 12.0)
    };
    (0..moves).map(swing).collect()
}

/// Of moves, each with its accuracy and weight: halfway between their weighted and their harmonic mean.
pub fn of_moves(moves: &[(f64, f64)]) -> Option<f64> {
    let weighted = mean(moves.iter().map(|(own, weight)| own * weight)) / mean(moves.iter().map(|one| one.1));
    let harmonic = mean(moves.iter().map(|(own, _)| own.max(1.0).recip())).recip();
    (!moves.is_empty()).then_some(weighted.midpoint(harmonic))
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Points rounded as reviews show them.
pub fn tenths(points: f64) -> f64 {
    (points * 10.0).round() / 10.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_and_a_moves_accuracy_follow_the_published_curves() {
        let scores = [Value::Centipawns(0), Value::Centipawns(300), Value::Centipawns(-5000), Value::Mate(3)];
        assert_eq!(scores.map(|score| tenths(chances(score))), [50.0, 75.1, 2.5, 97.5]);
        assert_eq!(
            [0.0, 0.2, 5.0, 20.0, 95.0].map(|lost| tenths(of_move(lost))),
            [100.0, 100.0, 80.8, 41.0, 0.0]
        );
    }

    #[test]
    fn a_move_weighs_as_the_window_that_ends_with_it_and_the_first_share_one() {
        assert_eq!(weights(&[50.0, 50.0, 60.0, 0.0]), [0.5, 5.0, 12.0]);
        let mut graph = [50.0; 41];
        (graph[3], graph[40]) = (54.0, 58.0);
        let weights: Vec<_> = weights(&graph).into_iter().map(tenths).collect();
        assert_eq!(
            (&weights[..7], &weights[38..]),
            (&[1.7, 1.7, 1.7, 1.7, 1.7, 1.7, 0.5][..], &[0.5, 3.5][..])
        );
    }

    #[test]
    fn one_blunder_in_a_quiet_game_shows() {
        let mut moves = vec![(100.0, 0.5); 29];
        moves.push((10.0, 12.0));
        assert_eq!(of_moves(&moves).map(tenths), Some(68.1));
        assert_eq!(of_moves(&[]), None);
    }
}
