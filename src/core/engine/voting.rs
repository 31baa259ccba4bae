//! Thread voting: chooses among the best moves that several threads found for one position.

use crate::search::{Bound, RootMove};

/// What the worst score weighs, in the network's units.
const LEAST_WEIGHT: i32 = 12;

/// The helper's line that should replace `own`, if any. Each line backs its move by its depth and by how far its score
/// lies above the worst, but a proven result outweighs any votes.
pub fn overruling<'a>(own: &RootMove, helpers: &'a [RootMove]) -> Option<&'a RootMove> {
    let lines = || helpers.iter().chain([own]);
    if lines().any(|line| line.score.is_decisive()) {
        let best = helpers.iter().max_by_key(|line| (line.score, line.depth))?;
        return (best.score.is_win() && best.score > own.score).then_some(best);
    }
    let worst = lines().map(|line| line.score).min()?;
    // A line that has since failed low still holds its old score.
    let lead = |line: &RootMove| if line.bound == Bound::Upper { 0 } else { line.score - worst };
    let votes = |candidate: &RootMove| -> i64 {
        let backers = lines().filter(|line| line.mv() == candidate.mv());
        backers.map(|line| i64::from((lead(line) + LEAST_WEIGHT) * line.depth.0)).sum()
    };
    let winner = helpers.iter().max_by_key(|line| (votes(line), line.depth))?;
    (votes(winner) > votes(own)).then_some(winner)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Move;
    use crate::search::{Depth, Score};

    /// From a move's number, a score and a depth.
    fn line(&(mv, score, depth): &(u16, i32, i32)) -> RootMove {
        let blank = RootMove::new(Move::from_bits(mv).unwrap());
        RootMove { score: Score(score), depth: Depth(depth), bound: Bound::Exact, ..blank }
    }

    /// The index of the helper that wins.
    fn winner(own: (u16, i32, i32), helpers: &[(u16, i32, i32)]) -> Option<usize> {
        let helpers: Vec<_> = helpers.iter().map(line).collect();
        let winner = overruling(&line(&own), &helpers)?;
        helpers.iter().position(|line| std::ptr::eq(line, winner))
    }

    #[test]
    fn a_score_that_has_been_refuted_carries_no_weight() {
        let (own, helpers) = (line(&(1, 90, 10)), [line(&(2, 20, 11))]);
        assert!(overruling(&own, &helpers).is_none());
        assert!(overruling(&RootMove { bound: Bound::Upper, ..own }, &helpers).is_some());
    }

    #[test]
    fn depth_score_and_numbers_each_win_votes() {
        assert_eq!(winner((1, 20, 10), &[]), None);
        assert_eq!(winner((1, 20, 10), &[(1, 90, 12)]), None);
        assert_eq!(winner((1, 20, 10), &[(2, 20, 10)]), None);
        assert_eq!(winner((1, 20, 10), &[(2, 20, 11)]), Some(0));
        assert_eq!(winner((1, 20, 10), &[(2, 25, 10)]), Some(0));
        assert_eq!(winner((1, 25, 10), &[(2, 20, 11), (2, 20, 10), (3, 21, 10)]), Some(0));
    }

    #[test]
    fn the_nearest_proven_win_outweighs_all_and_a_proven_loss_is_never_chosen() {
        let [near, far, lost] = [Score::mate_at(5).0, Score::mate_at(9).0, Score::mated_at(8).0];
        assert_eq!(winner((1, 900, 10), &[(1, 950, 14), (2, far, 10), (3, near, 10)]), Some(2));
        assert_eq!(winner((1, near, 10), &[(2, far, 14), (2, far, 14)]), None);
        assert_eq!(winner((1, -500, 10), &[(2, lost, 14), (2, lost, 14)]), None);
        assert_eq!(winner((1, lost, 10), &[(2, -500, 10)]), None);
    }
}
