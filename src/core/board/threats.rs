//! Rough measures of danger, by which the search orders, prunes and reduces.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Role};

use super::Board;
use super::position::{knight_strikes, pawn_strikes};
use super::rays::Rays;

impl Board {
    /// For each role from pawn to king, the squares where a cheaper enemy piece attacks it.
    #[inline(always)]
    pub fn danger_squares(&self) -> [Bitboard; 6] {
        let them = !self.turn();
        let [left, right] = pawn_strikes(them, self.pieces(them, Role::Pawn));
        let by_pawns = left | right;
        let rays = Rays::new(self.pieces(them, Role::Rook), self.pieces(them, Role::Bishop), self.occupied());
        let by_minors = by_pawns | knight_strikes(self.pieces(them, Role::Knight)) | rays.diagonal();
        let by_rooks = by_minors | rays.straight();
        [Bitboard::EMPTY, by_pawns, by_pawns, by_minors, by_rooks, Bitboard::EMPTY]
    }

    /// Whether a cheaper enemy piece attacks one of the side to move.
    #[inline(always)]
    pub fn has_piece_in_danger(&self) -> bool {
        let [_, by_pawns, _, by_minors, by_rooks, _] = self.danger_squares();
        let targets = by_pawns | by_minors & self.role(Role::Rook) | by_rooks & self.role(Role::Queen);
        targets.intersects(self.officers(self.turn()))
    }

    /// Whether the king of the side to move has several attacked squares beside it, and at most one to flee to.
    #[inline]
    pub fn is_cornered(&self) -> bool {
        let beside = king_attacks(self.king(self.turn()));
        (beside & self.threats).more_than_one()
            && !(beside & !self.threats & !self.side(self.turn())).more_than_one()
    }
}
