//! Ends a line where it enters the Syzygy tablebases (TB).

use shakmaty_syzygy::Wdl;

use super::node::Node;
use super::score::{Bound, Depth, Score};
use super::worker::Worker;

/// How much deeper than its node a looked-up result counts in the hash table.
const CERTAINTY: i32 = 6;

impl Worker<'_> {
    /// Tablebases know nothing of the fifty-move clock, so they are asked only when it has just been reset.
    #[inline(always)]
    pub(super) fn probe_tablebase<const PV: bool>(&mut self, node: &mut Node) -> Option<Score> {
        let applies = self.shared.tablebases.covers(node.board) && node.board.halfmoves() == 0;
        if applies { self.look_up::<PV>(node) } else { None }
    }

    #[cold]
    fn look_up<const PV: bool>(&mut self, node: &mut Node) -> Option<Score> {
        let is_revisit = node.excluded.is_some() || self.looked_up_ply == Some(node.ply);
        let is_due = self.shared.tablebases.is_due(node.board, node.depth.0);
        if is_revisit || !is_due || !self.shared.probes_in_search || !node.board.has_moves() {
            return None;
        }
        let win = Score::TABLEBASE_WIN - node.ply as i32;
        // A win is only a floor, since a mate scores more.
        let (score, bound) = match self.shared.tablebases.result_after_zeroing(node.board)? {
            Wdl::Win => (win, Bound::Lower),
            Wdl::Loss => (-win, Bound::Upper),
            _ => (Score::DRAW, Bound::Exact),
        };
        if bound != Bound::Exact
            && bound != Bound::of(score, node.alpha, node.beta)
            && let Some(mate) = self.seek_mate::<PV>(node, score)
        {
            return Some(mate);
        }
        (node.best_score, node.depth) = (score, (node.depth + CERTAINTY).min(Depth::MAX));
        if !self.aborted {
            self.store(node, bound);
        }
        Some(score)
    }

    /// Searches a won or lost node for the one thing that could change its score.
    fn seek_mate<const PV: bool>(&mut self, node: &Node, known: Score) -> Option<Score> {
        let (alpha, beta) = match known.is_win() {
            true => (node.alpha.max(Score::TABLEBASE_WIN), node.beta),
            false => (node.alpha, node.beta.min(-Score::TABLEBASE_WIN)),
        };
        if alpha >= beta {
            return None;
        }
        let outer = self.looked_up_ply.replace(node.ply);
        let score = self.search_moves::<PV>(&mut Node::new(node.board, node.ply, node.depth, alpha, beta));
        self.looked_up_ply = outer;
        if score.plies_to_mate().is_some() && score.is_win() == known.is_win() {
            return Some(score);
        }
        self.memory.lines.clear(node.ply);
        None
    }
}
