//! Late move reductions (LMR) and internal iterative reductions (IIR): searching unpromising moves and nodes less
//! deeply, and again in full if they surprise.

use super::history;
use super::node::Node;
use super::params;
use super::score::{Depth, Score};
use super::stack::Step;
use super::worker::Worker;
use crate::board::{Board, Move};

/// Reductions are summed in fractions of a ply.
pub const PLY: i32 = 1024;

impl Worker<'_> {
    /// Plies to add to a node, or take from it, now that its position has been seen.
    #[inline(always)]
    pub(super) fn revise_depth<const PV: bool>(&self, node: &Node) -> i32 {
        // A root move is always searched to its full depth.
        if node.excluded.is_some() || (PV && node.ply == 1) {
            return 0;
        }
        // In hindsight, the move that led here was reduced too much or too little.
        let reduction = self.stack.before(node.ply, 1).reduction;
        let hindsight = match self.swing(node) {
            Some(swing) if reduction >= 3 && swing < 0 => 1,
            Some(swing) if reduction >= 1 && node.depth >= 2 && swing > params::hindsight_margin() => -1,
            _ => 0,
        };
        // With no move to try first, a shallower search is a cheap way to find one for next time.
        let unguided = (PV || node.expects_cutoff) && node.depth >= 4 && node.entry.best_move.is_none();
        hindsight - i32::from(unguided)
    }

    /// Plies to take from a node once a move has raised alpha, since few others will.
    #[inline]
    pub(super) fn relax(&self, node: &Node) -> i32 {
        let applies = self.selective && node.ply > 1 && !node.alpha.is_decisive();
        i32::from(applies && node.depth > 2 && node.depth < params::relax_depth())
    }

    /// Grows with the depth and with how late the move comes.
    #[inline]
    pub(super) fn base_reduction(&self, node: &Node) -> i32 {
        let logarithms = &self.memory.logarithms;
        let growth =
            logarithms.of(node.depth.0) * logarithms.of(node.moves_tried) * params::reduction_growth();
        params::reduction_base()
            + (growth >> 12)
            + params::reduction_not_improving() * i32::from(!node.improving)
    }

    #[inline(always)]
    fn reduce<const PV: bool>(&self, node: &Node, child: &Board, mv: Move, merit: i32) -> i32 {
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let hash_move_is_noisy = node.entry.best_move.is_some_and(Move::is_noisy);
        let children_cut_easily = self.stack.before(node.ply + 1, 0).cutoffs > 2;
        self.base_reduction(node)
            + when(node.expects_cutoff, params::reduction_cut_node())
            + when(node.expects_cutoff && node.entry.best_move.is_none(), params::reduction_unguided())
            + when(hash_move_is_noisy && !mv.is_noisy(), params::reduction_noisy_table_move())
            + when(children_cut_easily, params::reduction_many_cutoffs())
            - when(mv.is_noisy(), params::reduction_noisy())
            - when(PV, params::reduction_pv())
            - when(node.entry.was_pv, params::reduction_was_pv())
            - when(node.entry.was_pv && node.entry.depth >= node.depth, params::reduction_deep_entry())
            + when(
                node.entry.was_pv && node.entry.bound.is_some() && node.entry.score <= node.alpha,
                params::reduction_low_entry(),
            )
            - when(child.in_check(), params::reduction_check())
            - node.moves_tried * params::reduction_each_move()
            - merit * params::reduction_history() / PLY
            - node.correction.abs() * params::reduction_correction()
    }

    /// Asks at a null window whether a move beats alpha, and returns the child's score.
    /// A surprise after a reduced search may change `depth` for the searches that follow.
    #[inline(always)]
    pub(super) fn scout_move<const PV: bool>(
        &mut self,
        node: &Node,
        child: &Board,
        mv: Move,
        merit: i32,
        depth: &mut Depth,
    ) -> Score {
        let scout =
            |depth, expects_cutoff| Node::scout(child, node.ply + 1, depth, -node.alpha, expects_cutoff);
        if !self.selective || node.depth < 2 {
            return self.search::<false>(scout(*depth, !node.expects_cutoff));
        }
        if node.moves_tried == 1 {
            let is_doubtful = node.entry.best_move.is_none()
                && *depth > 1
                && self.reduce::<PV>(node, child, mv, merit) > params::reduction_first_move();
            return self.search::<false>(scout(*depth - i32::from(is_doubtful), !node.expects_cutoff));
        }
        // Only near the root may a move gain a ply, or a run of well-liked moves would never end.
        let spare_ply = i32::from(self.root_depth > node.ply as i32);
        let reduced =
            (*depth - self.reduce::<PV>(node, child, mv, merit) / PLY).min(*depth + spare_ply).max(Depth(1));
        self.stack.at(node.ply).reduction = depth.0 - reduced.0;
        let mut score = self.search::<false>(scout(reduced, true));
        self.stack.at(node.ply).reduction = 0;

        if -score > node.alpha && reduced < *depth {
            if node.ply > 0 {
                let lead = -score - node.best_score;
                *depth += i32::from(lead > params::deeper_margin() + 2 * depth.0 && self.may_extend(node));
                *depth -= i32::from(lead < params::shallower_margin());
            }
            if reduced < *depth {
                score = self.search::<false>(scout(*depth, !node.expects_cutoff));
            }
            if !mv.is_noisy() && -score >= node.beta {
                self.memory.histories.reward_continuation(
                    &self.stack,
                    node.ply,
                    Step::new(node.board, mv),
                    history::bonus(*depth),
                );
            }
        }
        score
    }
}
