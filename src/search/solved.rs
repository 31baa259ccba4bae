//! Ends a line where only a basic mate of a bare king is left, since that mate is known.

use super::node::Node;
use super::score::{Depth, MAX_PLY, Score};
use super::worker::Worker;
use crate::board::{Board, Move};
use crate::tablebase::bare_king::plies_to_mate;

impl Worker<'_> {
    #[inline(always)]
    pub(super) fn known_mate<const PV: bool>(&mut self, node: &Node) -> Option<Score> {
        if node.board.piece_count() <= 4 { self.look_up_mate::<PV>(node) } else { None }
    }

    #[cold]
    fn look_up_mate<const PV: bool>(&mut self, node: &Node) -> Option<Score> {
        if !self.shared.knows_mates {
            return None;
        }
        let plies = plies_to_mate(node.board)?;
        if node.ply + plies > MAX_PLY
            || self.past.may_draw_within(node.board, plies)
            || self.shared.tablebases.has_syzygy_for(node.board)
        {
            return None;
        }
        // The replies to a root move are searched, even at depth 1, since users see their scores.
        if PV && node.ply == 1 {
            let one_deep = || Node::new(node.board, node.ply, Depth(1), node.alpha, node.beta);
            return (node.depth <= 0).then(|| self.search_moves::<PV>(&mut one_deep()));
        }
        if PV {
            let line = mating_line(*node.board, plies)?;
            self.memory.lines.set(node.ply, &line);
        }
        Some(if plies % 2 == 1 {
            Score::mate_at(node.ply + plies)
        } else {
            Score::mated_at(node.ply + plies)
        })
    }
}

fn mating_line(mut board: Board, plies: usize) -> Option<Vec<Move>> {
    let step = |left| {
        let mv = board.legal_moves().into_iter().find(|&mv| plies_to_mate(&board.after(mv)) == Some(left))?;
        board.play(mv);
        Some(mv)
    };
    (0..plies).rev().map(step).collect()
}
