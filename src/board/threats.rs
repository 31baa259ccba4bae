//! Rough measures of danger, by which the search orders, prunes and reduces.

use shakmaty::attacks::{self, king_attacks};
use shakmaty::{Bitboard, Role};

use super::position::pawn_strikes;
use super::{Board, Move};

impl Board {
    /// For each role from pawn to king, the squares where a cheaper enemy piece attacks it.
    #[inline]
    pub fn danger_squares(&self) -> [Bitboard; 6] {
        let (them, occupied) = (!self.turn(), self.occupied());
        let [left, right] = pawn_strikes(them, self.pieces(them, Role::Pawn));
        let reach = |role: Role| {
            let pieces = self.pieces(them, role).into_iter();
            pieces.fold(Bitboard::EMPTY, |all, from| all | attacks::attacks(from, role.of(them), occupied))
        };
        let by_pawns = left | right;
        let by_minors = by_pawns | reach(Role::Knight) | reach(Role::Bishop);
        [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_minors | reach(Role::Rook), Bitboard::EMPTY]
    }

    /// How hard the king of the side to move is pressed, from 0 to 4: attacked squares beside it, less safe ones.
    #[inline]
    pub fn siege(&self) -> i32 {
        let beside = king_attacks(self.king(self.turn()));
        let attacked = (beside & self.threats).count() as i32;
        let flights = (beside & !self.threats & !self.side(self.turn())).count() as i32;
        (attacked + attacked.min(1) - flights).clamp(0, 4)
    }

    /// Whether `mv` aims its piece at a new square beside the waiting side's king.
    #[inline]
    pub fn nears_king(&self, mv: Move) -> bool {
        let (piece, beside) = (self.mover(mv), king_attacks(self.king(!self.turn())));
        let aims = |square| attacks::attacks(square, piece, self.occupied()) & beside;
        (aims(mv.to()) & !aims(mv.from())).any()
    }
}
