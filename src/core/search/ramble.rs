//! Quick play for training: a few moves a ply, each judged by quiescence alone.

use fastrand::Rng;

use super::node::Node;
use super::ordering::Picker;
use super::score::{Depth, MAX_PLY, Score};
use super::worker::Worker;
use crate::board::{Board, Move};

/// So many moves are tried at least, and more while none keeps the score within `SLIP` of the last ply's.
const FEW_MOVES: usize = 4;
const MOST_MOVES: usize = 14;
const SLIP: i32 = 90;
/// Play ends after so many plies without a capture or pawn move, or where the stack has no room for quiescence.
const STALLED: usize = 24;
const LAST_PLY: usize = MAX_PLY - 16;

pub struct Ramble<'a> {
    /// How many more moves are chosen, counting those that are taken back.
    pub plies: usize,
    /// At this lead the last few moves are taken back, since such quick play soon blunders.
    pub decisive_lead: i32,
    pub rng: &'a mut Rng,
}

impl Worker<'_> {
    /// Plays on from the root, overlooking half of the quiet moves for variety.
    pub fn ramble(&mut self, mut ramble: Ramble) {
        let root = self.shared.root;
        self.ramble_from(&root, 0, -Score::INFINITE, &mut ramble);
    }

    /// Returns how many moves to take back before the one that led here.
    fn ramble_from(&mut self, board: &Board, ply: usize, enough: Score, ramble: &mut Ramble) -> usize {
        while ramble.plies > 0 && ply < LAST_PLY && board.halfmoves() < STALLED {
            ramble.plies -= 1;
            let chosen = self.choose_quickly(board, ply, enough, ramble.rng);
            let Some((mv, score)) = chosen.filter(|(_, score)| score.0.abs() < ramble.decisive_lead) else {
                return ramble.rng.usize(1..4);
            };
            let mut back = 0;
            self.descend(board, ply, mv, |worker, child| {
                back = worker.ramble_from(child, ply + 1, -score - SLIP, ramble);
                score
            });
            if back > 0 {
                return back - 1;
            }
        }
        usize::MAX
    }

    fn choose_quickly(
        &mut self,
        board: &Board,
        ply: usize,
        enough: Score,
        rng: &mut Rng,
    ) -> Option<(Move, Score)> {
        let (mut picker, mut tried, mut best, mut alpha) = (Picker::all(None), 0, None, -Score::INFINITE);
        while (tried < FEW_MOVES || (alpha < enough && tried < MOST_MOVES))
            && let Some(mv) = picker.next(&self.memory.histories, &self.stack, board, ply)
        {
            if !mv.is_noisy() && !board.in_check() && rng.bool() {
                continue;
            }
            tried += 1;
            self.anticipate(board, mv);
            let score = self.descend(board, ply, mv, |worker, child| {
                worker.search::<false>(Node::new(child, ply + 1, Depth::QUIESCENCE, -Score::INFINITE, -alpha))
            });
            if score > alpha {
                (best, alpha) = (Some(mv), score);
            }
        }
        best.map(|mv| (mv, alpha))
    }
}
