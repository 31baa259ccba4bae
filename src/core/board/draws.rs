//! The rules of a draw: repetition, the fifty-move rule and insufficient material. Games and searches both ask here.

use shakmaty::{Bitboard, Role};

use super::{Board, keys};

/// The halfmoves without a capture or pawn move that draw a game.
pub const FIFTY_MOVES: usize = 100;

/// Stalemate is left to whoever generates the moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    DeadPosition,
    FiftyMoves,
    Repetition,
}

/// The positions before a board, by their keys: those of the game, and then those of the line being searched.
/// Its methods take that board and its `ply` in the search, which is 0 for a position of the game.
#[derive(Clone, Default)]
pub struct Past {
    keys: Vec<u64>,
    /// Repetitions are not looked for before this index, where a null move stands.
    barrier: usize,
}

impl Past {
    /// A copy that can grow by `plies` without allocating.
    pub fn with_room(&self, plies: usize) -> Self {
        let mut keys = Vec::with_capacity(self.keys.len() + plies);
        keys.extend(&self.keys);
        Self { keys, ..*self }
    }

    #[inline]
    pub fn push(&mut self, board: &Board) {
        self.keys.push(board.key());
    }

    #[inline]
    pub fn pop(&mut self) {
        self.keys.pop();
    }

    /// `push` for a null move. Returns what `pop_null` needs.
    #[inline]
    pub fn push_null(&mut self, board: &Board) -> usize {
        self.push(board);
        std::mem::replace(&mut self.barrier, self.keys.len())
    }

    #[inline]
    pub fn pop_null(&mut self, barrier: usize) {
        self.barrier = barrier;
        self.pop();
    }

    #[inline]
    pub fn draw(&self, board: &Board, ply: usize) -> Option<Draw> {
        if board.is_dead() {
            Some(Draw::DeadPosition)
        } else if board.halfmoves() >= FIFTY_MOVES && (!board.in_check() || board.has_moves()) {
            // Mate on the hundredth halfmove is mate.
            Some(Draw::FiftyMoves)
        } else {
            (board.halfmoves() >= 4 && self.is_repetition(board, ply)).then_some(Draw::Repetition)
        }
    }

    /// A position that the search itself repeats can be repeated again, so twice is enough.
    /// One from the game, the root included, must really stand for the third time.
    pub fn is_repetition(&self, board: &Board, ply: usize) -> bool {
        let mut seen_in_game = false;
        for back in (4..self.reach(board) + 1).step_by(2) {
            if self.key(back) == board.key() {
                if back < ply || seen_in_game {
                    return true;
                }
                seen_in_game = true;
            }
        }
        false
    }

    /// An upcoming repetition: the side to move can go back to a position of the line being searched.
    #[inline]
    pub fn can_repeat(&self, board: &Board, ply: usize) -> bool {
        let reach = self.reach(board).min(ply - 1);
        if reach < 3 {
            return false;
        }
        // One move restores a position only if the opponent's moves since then have cancelled out.
        let mut their_changes = board.key() ^ self.key(1) ^ keys::TURN;
        (3..reach + 1).step_by(2).any(|back| {
            their_changes ^= self.key(back - 1) ^ self.key(back) ^ keys::TURN;
            their_changes == 0 && leads_to(board, self.key(back))
        })
    }

    /// Whether a line of so many quiet plies may be drawn before it ends. Even one that repeats nothing itself
    /// could pass through a position that has stood twice.
    pub fn may_draw_within(&self, board: &Board, plies: usize) -> bool {
        let recent = &self.keys[self.keys.len().saturating_sub(board.halfmoves())..];
        !board.has_time_for(plies) || (1..recent.len()).any(|at| recent[..at].contains(&recent[at]))
    }

    /// How far back a position may equal `board`.
    #[inline]
    fn reach(&self, board: &Board) -> usize {
        board.halfmoves().min(self.keys.len() - self.barrier)
    }

    #[inline]
    fn key(&self, back: usize) -> u64 {
        self.keys[self.keys.len() - back]
    }
}

#[cold]
fn leads_to(board: &Board, key: u64) -> bool {
    board.legal_moves().into_iter().any(|mv| board.likely_key_after(mv) == key)
}

impl Board {
    /// Whether the fifty-move rule allows so many more quiet plies.
    #[inline]
    pub fn has_time_for(&self, plies: usize) -> bool {
        self.halfmoves() + plies <= FIFTY_MOVES
    }

    /// Whether the material left allows no mate: a lone knight, or bishops of one square colour.
    #[inline]
    pub fn is_dead(&self) -> bool {
        if (self.role(Role::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let bishops = self.role(Role::Bishop);
        let one_colour =
            bishops.is_disjoint(Bitboard::LIGHT_SQUARES) || bishops.is_disjoint(Bitboard::DARK_SQUARES);
        self.piece_count() <= 3 || (one_colour && self.role(Role::Knight).is_empty())
    }
}
