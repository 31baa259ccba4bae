//! Iterative deepening with aspiration windows: one iteration, for the best lines alone.

use std::cmp::Reverse;

use super::params;
use super::root::RootMove;
use super::score::{Depth, Score};
use super::worker::Worker;

/// Shallower scores swing too much to guess a window from.
const ASPIRATION_DEPTH: i32 = 4;

impl Worker<'_> {
    /// Gives the best `lines` of `moves` their exact scores, and puts them first.
    /// Returns `None` if the search was cut off.
    pub fn deepen(&mut self, moves: &mut [RootMove], lines: usize, depth: Depth) -> Option<()> {
        for line in 0..lines {
            self.moves_before = line;
            self.aspire(&mut moves[line..], depth)?;
        }
        moves[..lines].sort_by_key(|root_move| Reverse(root_move.score));
        Some(())
    }

    /// Searches a narrow window round the last score, and widens it until the score falls inside.
    fn aspire(&mut self, moves: &mut [RootMove], depth: Depth) -> Option<()> {
        let last = moves[0].clone();
        let guess = last.score;
        let mut margin = match depth >= ASPIRATION_DEPTH {
            true => params::aspiration_window() + (guess.0 * guess.0 / 16_384).min(1000),
            false => 2 * Score::INFINITE.0,
        };
        let below = |score: Score, margin: i32| (score - margin).max(-Score::INFINITE);
        let above = |score: Score, margin: i32| (score + margin).min(Score::INFINITE);
        let (mut alpha, mut beta) = (below(guess, margin), above(guess, margin));
        let mut fail_highs = 0;
        loop {
            // A move that keeps failing high is best whatever its exact score, so that is found cheaply.
            let score = self.find_best(moves, (depth - fail_highs).max(Depth(1)), alpha, beta)?;
            if score <= alpha {
                (alpha, beta) = (below(score, margin), Score((alpha.0 + beta.0) / 2).max(alpha + 1));
                fail_highs = 0;
            } else if score >= beta {
                beta = above(score, margin);
                fail_highs = if score.is_decisive() { 0 } else { (fail_highs + 1).min(3) };
            } else {
                (moves[0].depth, moves[0].since) = (depth, last.first_depth_of(score, depth));
                return Some(());
            }
            margin = (margin + margin * params::aspiration_growth_percent() / 100).min(2 * Score::INFINITE.0);
        }
    }
}
