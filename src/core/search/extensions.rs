//! Singular and check extensions: searching a move more deeply when it is the only good one, or a check that
//! leaves few replies.

use super::node::Node;
use super::params;
use super::score::{Depth, Score};
use super::worker::Worker;
use crate::board::{Board, Move};

pub enum Singularity {
    /// Plies to add to the move; negative if others are as good.
    Extend(i32),
    /// Another move beats beta as well, so the node surely will.
    MultiCut(Score),
}

impl Worker<'_> {
    /// Without this limit, extensions could keep a line going for ever.
    #[inline]
    pub(super) fn may_extend(&self, node: &Node) -> bool {
        (node.ply as i32) < 2 * self.root_depth.0
    }

    #[inline(always)]
    pub(super) fn extend<const PV: bool>(&mut self, node: &Node, mv: Move) -> Singularity {
        let entry = &node.entry;
        let is_candidate = entry.best_move == Some(mv)
            && entry.is_floor()
            && entry.depth >= node.depth - 3
            && !entry.score.is_decisive()
            && self.may_extend(node);
        if is_candidate && node.depth >= params::singular_depth() {
            return self.test_singularity::<PV>(node, mv);
        }
        // Too shallow for the test. A move that cut off from well below alpha is likely to be the only one.
        let stands_out = node.expects_cutoff
            && !node.board.in_check()
            && node.evaluation + params::shallow_singular_margin() <= node.alpha;
        Singularity::Extend(i32::from(is_candidate && stands_out))
    }

    /// A check that leaves few replies costs no ply, unless the move has been extended or cut already.
    #[inline(always)]
    pub(super) fn extend_check(&self, node: &Node, child: &Board, extension: i32) -> i32 {
        let is_open = self.selective && extension == 0 && node.ply > 0 && self.may_extend(node);
        let is_forcing = || child.in_check() && child.count_moves() as i32 <= params::forcing_check_replies();
        extension + i32::from(is_open && is_forcing())
    }

    /// Searches the other moves shallowly, against a bar just under the hash move's score.
    #[inline(never)]
    fn test_singularity<const PV: bool>(&mut self, node: &Node, mv: Move) -> Singularity {
        let wariness = 1 + i32::from(node.entry.was_pv && !PV);
        let bar = node.entry.score - node.depth.0 * params::singular_margin() * wariness / 16;
        let others =
            Node::scout(node.board, node.ply, Depth((node.depth.0 - 1) / 2), bar, node.expects_cutoff);
        let score = self.search::<false>(Node { excluded: Some(mv), entry: node.entry, ..others });

        if score < bar {
            let double =
                if PV { params::double_extension_pv_margin() } else { params::double_extension_margin() };
            let is_double = bar - score > double;
            let is_triple = !PV && !mv.is_noisy() && bar - score > params::triple_extension_margin();
            Singularity::Extend(1 + i32::from(is_double) + i32::from(is_triple))
        } else if !PV && score >= node.beta && !score.is_decisive() {
            Singularity::MultiCut(score)
        } else if node.entry.score >= node.beta || node.expects_cutoff {
            Singularity::Extend(-2)
        } else {
            Singularity::Extend(0)
        }
    }
}
