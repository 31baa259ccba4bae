//! Ends a line whose result is known: a book draw, or a basic mate of a bare king.

use super::node::Node;
use super::score::{Depth, MAX_PLY, Score};
use super::worker::Worker;
use crate::board::Board;
use crate::eval::cannot_win;
use crate::tablebase::bare_king::{mating_line, plies_to_mate};

/// Keeps a score from favouring a side that cannot win. A null window needs none of this, as `known_result` ends it.
#[inline(always)]
pub fn within_book<const PV: bool>(board: &Board, score: Score) -> Score {
    let leader = if score > Score::DRAW { board.turn() } else { !board.turn() };
    if PV && cannot_win(board, leader) { Score::DRAW } else { score }
}

impl Worker<'_> {
    #[inline(always)]
    pub(super) fn known_result<const PV: bool>(&mut self, node: &Node) -> Option<Score> {
        let (board, side) = (node.board, node.board.turn());
        let is_drawn = match (node.alpha >= Score::DRAW, node.beta <= Score::DRAW) {
            (true, _) => cannot_win(board, side),
            (_, true) => cannot_win(board, !side),
            _ => cannot_win(board, side) && cannot_win(board, !side),
        };
        // The replies to a root move are searched, since users see their scores.
        if is_drawn && !(PV && node.ply == 1) && node.excluded.is_none() {
            return Some(Score::DRAW);
        }
        if board.piece_count() <= 4 { self.look_up_mate::<PV>(node) } else { None }
    }

    #[cold]
    fn look_up_mate<const PV: bool>(&mut self, node: &Node) -> Option<Score> {
        if !self.shared.knows_mates {
            return None;
        }
        let plies = plies_to_mate(node.board)?;
        if node.ply + plies > MAX_PLY || self.past.may_draw_within(node.board, plies) {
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
