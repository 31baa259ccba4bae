//! Draws by repetition, by the fifty-move rule and for lack of material.

use super::worker::Worker;
use crate::board::{Board, FIFTY_MOVES, TURN_KEY};

impl Worker<'_> {
    #[inline]
    pub(super) fn is_draw(&self, board: &Board, ply: usize) -> bool {
        // Mate on the hundredth halfmove is mate.
        let out_of_moves = board.halfmoves() >= FIFTY_MOVES && (!board.in_check() || board.has_moves());
        out_of_moves || board.is_dead() || (board.halfmoves() >= 4 && self.is_repetition(board, ply))
    }

    /// A position that the search itself repeats can be repeated again, so twice is enough.
    /// One from the game, the root included, must really stand for the third time.
    fn is_repetition(&self, board: &Board, ply: usize) -> bool {
        let reach = board.halfmoves().min(self.keys.len() - self.null_barrier);
        let mut seen_in_game = false;
        for back in (4..reach + 1).step_by(2) {
            if self.keys[self.keys.len() - back] == board.key() {
                if back < ply || seen_in_game {
                    return true;
                }
                seen_in_game = true;
            }
        }
        false
    }

    /// Whether the side to move can go back to a position of the line being searched, and so hold a draw.
    #[inline]
    pub(super) fn can_repeat(&self, board: &Board, ply: usize) -> bool {
        let reach = board.halfmoves().min(self.keys.len() - self.null_barrier).min(ply - 1);
        if reach < 3 {
            return false;
        }
        let key = |back: usize| self.keys[self.keys.len() - back];
        // One move restores a position only if the opponent's moves since then have cancelled out.
        let mut their_changes = board.key() ^ key(1) ^ TURN_KEY;
        (3..reach + 1).step_by(2).any(|back| {
            their_changes ^= key(back - 1) ^ key(back) ^ TURN_KEY;
            their_changes == 0 && leads_to(board, key(back))
        })
    }
}

#[cold]
fn leads_to(board: &Board, key: u64) -> bool {
    board.legal_moves().into_iter().any(|mv| board.likely_key_after(mv) == key)
}
