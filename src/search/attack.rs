//! Attacks on a king, which the evaluation misjudges most: a sacrifice looks lost until it mates.

use super::node::Node;
use super::params;
use super::worker::Worker;
use crate::board::Move;

impl Worker<'_> {
    /// How hard the side to move presses the other king, as it stood a ply ago.
    #[inline(always)]
    pub(super) fn attack(&self, node: &Node) -> i32 {
        self.frame_before(node.ply, 1).siege
    }

    #[inline(always)]
    pub(super) fn is_attacking(&self, node: &Node) -> bool {
        self.attack(node) >= params::attack_siege()
    }

    /// Such a move is never pruned, and is reduced less.
    #[inline(always)]
    pub(super) fn presses_king(&self, node: &Node, mv: Move) -> bool {
        self.is_attacking(node)
            && (node.board.checks_directly(mv)
                || (node.depth >= params::attack_depth() && node.board.nears_king(mv)))
    }
}
