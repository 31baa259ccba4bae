//! Correction history: how wrong the static evaluation has lately been in positions like this one.

use shakmaty::Color;

use super::node::Node;
use super::params;
use super::rows::{Rows, nudge};
use super::score::Score;
use super::stack::{Stack, Step};
use crate::board::Board;
use crate::platform::prefetch;

const BUCKETS: usize = 16_384;
const CORRECTION_LIMIT: i32 = 1024;

pub struct Corrections {
    /// By pawns, White's pieces, Black's pieces and those under attack, each for either side to move.
    by_structure: Box<[[[i16; 2]; BUCKETS]; 4]>,
    /// By the opponent's last move, paired with our last move and with the one before it.
    by_moves: Rows<{ 2 * Step::LANDINGS }>,
}

#[inline(always)]
fn buckets(board: &Board) -> [usize; 4] {
    let bucket = |key: u64| key as usize % BUCKETS;
    let (white, black) = (board.piece_key(Color::White), board.piece_key(Color::Black));
    [bucket(board.pawn_key()), bucket(white), bucket(black), bucket(board.threat_key())]
}

/// The two rows of `by_moves`, and the place in them.
#[inline(always)]
fn last_moves(stack: &Stack, ply: usize) -> ([usize; 2], usize) {
    let landing = |back| stack.before(ply, back).step.landing();
    ([landing(2), Step::LANDINGS + landing(4)], landing(1))
}

impl Corrections {
    pub fn new() -> Self {
        Self { by_structure: bytemuck::zeroed_box(), by_moves: Rows::new() }
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.by_structure);
        self.by_moves.clear();
    }

    #[inline(always)]
    fn errors(&self, stack: &Stack, board: &Board, ply: usize) -> [&i16; 6] {
        let buckets = buckets(board);
        let by = |kind: usize| &self.by_structure[kind][buckets[kind]][board.turn() as usize];
        let (ours, theirs) = last_moves(stack, ply);
        [by(0), by(1), by(2), by(3), &self.by_moves[ours[0]][theirs], &self.by_moves[ours[1]][theirs]]
    }

    #[inline(always)]
    pub fn prefetch(&self, stack: &Stack, board: &Board, ply: usize) {
        for error in self.errors(stack, board, ply) {
            prefetch(error);
        }
    }

    #[inline(always)]
    pub fn of(&self, stack: &Stack, board: &Board, ply: usize) -> i32 {
        let [&pawns, &white, &black, &threats, &moves, &earlier_moves] = self.errors(stack, board, ply);
        let weighted = params::correction_pawns() * i32::from(pawns)
            + params::correction_pieces() * (i32::from(white) + i32::from(black))
            + params::correction_threats() * i32::from(threats)
            + params::correction_moves() * i32::from(moves)
            + params::correction_earlier_moves() * i32::from(earlier_moves);
        weighted / 768
    }

    pub fn learn(&mut self, stack: &Stack, node: &Node, score: Score) {
        let bonus = ((score - node.evaluation) * node.depth.0 * params::correction_rate() / 256)
            .clamp(-CORRECTION_LIMIT / 4, CORRECTION_LIMIT / 4);
        let (ours, theirs) = last_moves(stack, node.ply);
        for (errors, bucket) in self.by_structure.iter_mut().zip(buckets(node.board)) {
            nudge(&mut errors[bucket][node.board.turn() as usize], bonus, CORRECTION_LIMIT);
        }
        for ours in ours {
            if ours % Step::LANDINGS != 0 && theirs != 0 {
                nudge(&mut self.by_moves[ours][theirs], bonus, CORRECTION_LIMIT);
            }
        }
    }
}
