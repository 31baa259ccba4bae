//! Correction history: how wrong the static evaluation has lately been in positions like this one.

use bytemuck::Zeroable;
use shakmaty::Color;

use super::node::Node;
use super::params;
use super::rows::{Rows, nudge};
use super::score::Score;
use super::stack::{Stack, Step};
use crate::board::Board;

const BUCKETS: usize = 16_384;
const CORRECTION_LIMIT: i32 = 1024;

#[derive(Zeroable)]
pub struct Corrections {
    /// By pawns, White's pieces and Black's pieces, each for either side to move.
    by_structure: [[[i16; 2]; BUCKETS]; 3],
    /// By the opponent's last move, paired with our last move and with the one before it.
    by_moves: [Rows<{ Step::LANDINGS }>; 2],
}

#[inline]
fn buckets(board: &Board) -> [usize; 3] {
    [board.pawn_key(), board.piece_key(Color::White), board.piece_key(Color::Black)]
        .map(|key| key as usize % BUCKETS)
}

#[inline]
fn last_moves(stack: &Stack, ply: usize) -> ([usize; 2], usize) {
    let landing = |back| stack.before(ply, back).step.landing();
    ([landing(2), landing(4)], landing(1))
}

impl Corrections {
    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut self.by_structure);
        self.by_moves.iter_mut().for_each(Rows::clear);
    }

    #[inline]
    pub fn of(&self, stack: &Stack, board: &Board, ply: usize) -> i32 {
        let buckets = buckets(board);
        let by = |kind: usize| i32::from(self.by_structure[kind][buckets[kind]][board.turn() as usize]);
        let (ours, theirs) = last_moves(stack, ply);
        let weighted = params::correction_pawns() * by(0)
            + params::correction_pieces() * (by(1) + by(2))
            + params::correction_moves() * i32::from(self.by_moves[0][ours[0]][theirs])
            + params::correction_earlier_moves() * i32::from(self.by_moves[1][ours[1]][theirs]);
        weighted / 768
    }

    pub fn learn(&mut self, stack: &Stack, node: &Node, score: Score) {
        let bonus =
            ((score - node.evaluation) * node.depth.0 / 8).clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
        let (ours, theirs) = last_moves(stack, node.ply);
        for (errors, bucket) in self.by_structure.iter_mut().zip(buckets(node.board)) {
            nudge(&mut errors[bucket][node.board.turn() as usize], bonus, CORRECTION_LIMIT);
        }
        for (pairs, ours) in self.by_moves.iter_mut().zip(ours) {
            if ours != 0 && theirs != 0 {
                nudge(&mut pairs[ours][theirs], bonus, CORRECTION_LIMIT);
            }
        }
    }
}
