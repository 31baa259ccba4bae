//! Records the top of the search tree. Only nodes on a principal variation call it, so play pays nothing.

use super::line::Lines;
use super::node::Node;
#[cfg(test)]
use super::score::Depth;
use super::score::{Bound, Score};
use crate::board::Move;

/// A searched reply to a root move, scored for the side that replies.
#[derive(Clone, Debug)]
pub struct SeenReply {
    /// The reply, and its line if the score is exact.
    pub line: Vec<Move>,
    pub score: Score,
    pub bound: Bound,
}

#[derive(Default)]
pub struct Observer {
    pub is_recording: bool,
    pub replies: Vec<SeenReply>,
    /// The window and depth with which the position after the root move was entered.
    #[cfg(test)]
    pub entries: Vec<(Score, Score, Depth)>,
}

impl Observer {
    pub fn start_root_move(&mut self) {
        self.replies.clear();
        #[cfg(test)]
        self.entries.clear();
    }

    #[cfg(test)]
    pub fn entered(&mut self, ply: usize, alpha: Score, beta: Score, depth: Depth) {
        if ply == 1 && self.is_recording {
            self.entries.push((alpha, beta, depth));
        }
    }

    /// Called before the score raises the node's alpha.
    #[inline]
    pub fn searched(&mut self, node: &Node, mv: Move, score: Score, lines: &Lines) {
        if node.ply == 1 && self.is_recording {
            // Under the full window, beta is the fastest possible mate: reaching it is exact too.
            let (bound, line) = if score > node.alpha {
                (Bound::Exact, lines.through(1, mv))
            } else {
                (Bound::Upper, vec![mv])
            };
            self.replies.push(SeenReply { line, score, bound });
        }
    }
}
