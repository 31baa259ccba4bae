//! The static evaluation, corrected by how wrong it has lately been in positions like this one.

use bytemuck::Zeroable;
use shakmaty::Color;

use super::history::{ByLanding, Step, nudge};
use super::node::Node;
use super::params;
use super::score::Score;
use super::table::Entry;
use super::worker::Worker;
use crate::board::Board;
use crate::eval::{MAX_EVALUATION, fade};

const BUCKETS: usize = 16_384;
const CORRECTION_LIMIT: i32 = 1024;

#[derive(Zeroable)]
pub struct Corrections {
    /// By pawns, White's pieces and Black's pieces, each for either side to move.
    by_structure: [[[i16; 2]; BUCKETS]; 3],
    /// By the opponent's last move, paired with our last move and with the one before it.
    by_moves: [[ByLanding; Step::LANDINGS]; 2],
}

#[inline]
fn buckets(board: &Board) -> [usize; 3] {
    [board.pawn_key(), board.piece_key(Color::White), board.piece_key(Color::Black)]
        .map(|key| key as usize % BUCKETS)
}

impl Worker<'_> {
    /// Gives the node its evaluation, and an estimate that also heeds the table's score.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &mut Node) {
        let raw = node.entry.evaluation.unwrap_or_else(|| Score(self.memory.evaluator.evaluate(node.board)));
        node.entry.evaluation = Some(raw);
        node.correction = if self.selective { self.correction(node.board, node.ply) } else { 0 };
        node.evaluation =
            Score((fade(node.board, raw.0) + node.correction).clamp(-MAX_EVALUATION, MAX_EVALUATION));
        let Entry { score, .. } = node.entry;
        node.estimate =
            if !score.is_decisive() && node.entry.settles(node.evaluation) { score } else { node.evaluation };
    }

    #[inline]
    fn last_moves(&self, ply: usize) -> ([usize; 2], usize) {
        let landing = |back| self.frame_before(ply, back).step.landing();
        ([landing(2), landing(4)], landing(1))
    }

    #[inline]
    fn correction(&self, board: &Board, ply: usize) -> i32 {
        let (corrections, buckets) = (&*self.memory.corrections, buckets(board));
        let by =
            |kind: usize| i32::from(corrections.by_structure[kind][buckets[kind]][board.turn() as usize]);
        let (ours, theirs) = self.last_moves(ply);
        let weighted = params::correction_pawns() * by(0)
            + params::correction_pieces() * (by(1) + by(2))
            + params::correction_moves() * i32::from(corrections.by_moves[0][ours[0]][theirs])
            + params::correction_earlier_moves() * i32::from(corrections.by_moves[1][ours[1]][theirs]);
        weighted / 768
    }

    pub(super) fn learn_correction(&mut self, node: &Node, score: Score) {
        let bonus =
            ((score - node.evaluation) * node.depth.0 / 8).clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
        let (ours, theirs) = self.last_moves(node.ply);
        let corrections = &mut *self.memory.corrections;
        for (table, bucket) in corrections.by_structure.iter_mut().zip(buckets(node.board)) {
            nudge(&mut table[bucket][node.board.turn() as usize], bonus, CORRECTION_LIMIT);
        }
        for (pairs, ours) in corrections.by_moves.iter_mut().zip(ours) {
            if ours != 0 && theirs != 0 {
                nudge(&mut pairs[ours][theirs], bonus, CORRECTION_LIMIT);
            }
        }
    }
}
