//! Rough measures of danger, by which the search orders, prunes and reduces.

use shakmaty::attacks::{self, king_attacks};
use shakmaty::{Bitboard, Role};

use super::Board;
use super::position::pawn_strikes;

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

    /// Whether the king of the side to move has several attacked squares beside it, and at most one to flee to.
    #[inline]
    pub fn is_cornered(&self) -> bool {
        let beside = king_attacks(self.king(self.turn()));
        (beside & self.threats).more_than_one()
            && !(beside & !self.threats & !self.side(self.turn())).more_than_one()
    }
}
