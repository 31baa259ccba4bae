//! What a finished node teaches the hash table and the histories.

use arrayvec::ArrayVec;

use super::hash::Entry;
use super::node::Node;
use super::score::{Bound, Depth, Score};
use super::worker::Worker;
use super::{history, params};
use crate::board::Move;

/// The first moves that a node searched in vain.
pub type Tried = ArrayVec<Move, 32>;

impl Worker<'_> {
    #[inline(always)]
    pub(super) fn record<const PV: bool>(&mut self, node: &mut Node, first_alpha: Score, tried: &Tried) {
        let bound = Bound::of(node.best_score, first_alpha, node.beta);
        match node.best_move {
            Some(best) => self.credit(node, first_alpha, best, tried),
            None => self.credit_opponent(node),
        }
        if bound == Bound::Lower {
            self.stack.at(node.ply).cutoffs += 1;
        }
        if !self.selective || node.excluded.is_some() {
            return;
        }
        self.store(node, bound);
        // A capture's gain is no fault of the evaluation, and a bound teaches only on its own side.
        let is_calm = !node.board.in_check() && !node.best_move.is_some_and(Move::is_noisy);
        if is_calm && bound.settles(node.best_score, node.evaluation) {
            self.memory.corrections.learn(&self.stack, node, node.best_score);
        }
    }

    #[inline(always)]
    pub(super) fn store(&self, node: &Node, bound: Bound) {
        let (best_move, score, depth) = (node.best_move, node.best_score, node.depth);
        let entry = Entry { best_move, score, bound: Some(bound), depth, ..node.entry };
        self.hash.store(node.board.key(), node.ply, entry);
    }

    fn credit(&mut self, node: &Node, first_alpha: Score, best: Move, tried: &Tried) {
        // A move that beat alpha though the evaluation said otherwise is worth remembering more.
        let depth = node.depth + i32::from(node.evaluation <= first_alpha && !node.board.in_check());
        self.memory.histories.reward(&self.stack, node.board, node.ply, best, history::bonus(depth));
        self.blame_opponent(node, depth);
        // Later moves were searched less deeply, so their failure says less.
        let mut malus = history::malus(depth);
        for &mv in tried.iter().filter(|mv| mv.is_noisy() || !best.is_noisy()) {
            self.memory.histories.reward(&self.stack, node.board, node.ply, mv, malus);
            malus = malus * params::history_malus_decay() / 256;
        }
    }

    /// The hash table has cut the node off.
    pub(super) fn credit_recalled(&mut self, node: &Node) {
        if let Some(mv) = node.entry.best_move.filter(|&mv| !mv.is_noisy() && node.board.is_legal(mv)) {
            self.memory.histories.reward(&self.stack, node.board, node.ply, mv, history::bonus(node.depth));
        }
        self.blame_opponent(node, node.depth);
    }

    /// The move that led here has been refuted, which is news if it was the opponent's first choice.
    #[inline]
    fn blame_opponent(&mut self, node: &Node, depth: Depth) {
        if self.stack.before(node.ply, 1).moves_tried == 1 {
            self.memory.histories.reward_last_move(&self.stack, node.ply, 0, history::malus(depth) / 2);
        }
    }

    /// Nothing here reached alpha, so the move that led here was good; the more so if that is a surprise.
    fn credit_opponent(&mut self, node: &Node) {
        let surprises = i32::from(node.expects_cutoff)
            + i32::from(self.stack.before(node.ply, 1).moves_tried > 6)
            + i32::from(node.best_score < node.evaluation - 100);
        let bonus = params::history_fail_low() * node.depth.0.min(8) * surprises;
        self.memory.histories.reward_last_move(&self.stack, node.ply, bonus / 2, bonus / 2);
    }
}
