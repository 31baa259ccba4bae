//! Rough measures of danger, by which the search orders, prunes and reduces.

use shakmaty::attacks::{bishop_attacks, king_attacks, rook_attacks};
use shakmaty::{Bitboard, Role};

use super::Board;
use super::position::{knight_strikes, pawn_strikes};

impl Board {
    /// For each role from pawn to king, the squares where a cheaper enemy piece attacks it.
    #[inline(always)]
    pub fn danger_squares(&self) -> [Bitboard; 6] {
        let (them, occupied) = (!self.turn(), self.occupied());
        let [left, right] = pawn_strikes(them, self.pieces(them, Role::Pawn));
        let by_pawns = left | right;
        let mut by_minors = by_pawns | knight_strikes(self.pieces(them, Role::Knight));
        for from in self.pieces(them, Role::Bishop) {
            by_minors |= bishop_attacks(from, occupied);
        }
        let mut by_rooks = by_minors;
        for from in self.pieces(them, Role::Rook) {
            by_rooks |= rook_attacks(from, occupied);
        }
        [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, Bitboard::EMPTY]
    }

    /// Whether the king of the side to move has several attacked squares beside it, and at most one to flee to.
    #[inline]
    pub fn is_cornered(&self) -> bool {
        let beside = king_attacks(self.king(self.turn()));
        (beside & self.threats).more_than_one()
            && !(beside & !self.threats & !self.side(self.turn())).more_than_one()
    }
}
