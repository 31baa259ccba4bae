//! Static exchange evaluation (SEE): what a move wins once both sides have recaptured on its square.

use shakmaty::attacks::ray;
use shakmaty::{Bitboard, Role};

use super::make::en_passant_partner;
use super::rays::{bishop_attacks, rook_attacks};
use super::{Board, Move, MoveKind};
use crate::platform::specialised;

/// A piece's worth in an exchange. The king's is nothing, since it is never taken.
#[inline]
pub fn worth(role: Role) -> i32 {
    [100, 320, 320, 510, 980, 0][role as usize - 1]
}

impl Board {
    /// The material that a move takes or promotes to, before any reply.
    #[inline]
    pub fn gain(&self, mv: Move) -> i32 {
        self.victim(mv).map_or(0, worth) + mv.promotion().map_or(0, |role| worth(role) - worth(Role::Pawn))
    }

    /// Whether the exchange that a legal move starts wins at least `threshold`.
    #[inline(always)]
    pub fn exchange_reaches(&self, mv: Move, threshold: i32) -> bool {
        if mv.kind() == MoveKind::CASTLE {
            return threshold <= 0;
        }
        let surplus = self.gain(mv) - threshold;
        let at_stake = worth(mv.promotion().unwrap_or(self.mover(mv).role));
        // A square that nothing attacks, even through the mover, is safe.
        let unopposed = !self.is_threatened(mv.to()) && !self.is_threatened(mv.from());
        surplus >= 0
            && (surplus >= at_stake
                || (unopposed && mv.kind() != MoveKind::EN_PASSANT)
                || specialised!(self.survives_recaptures(mv, surplus - at_stake)))
    }

    /// `balance` is the mover's surplus should the moved piece be lost.
    #[inline(always)]
    fn survives_recaptures(&self, mv: Move, mut balance: i32) -> bool {
        let square = mv.to();
        let mut occupied = self.occupied().without(mv.from()).without(square);
        if mv.kind() == MoveKind::EN_PASSANT {
            occupied.discard(en_passant_partner(square));
        }
        let stuck: Bitboard = self.pinned & !ray(self.king(self.turn), square);
        let mut attackers = self.attackers(square, occupied);
        // The side that must capture next or accept that it has lost the exchange.
        let mut side = !self.turn;
        loop {
            attackers &= occupied;
            let own = attackers & self.side(side) & !stuck;
            if own.is_empty() {
                break;
            }
            // Counted, not searched for, since no branch could foresee the role.
            let (mut cheaper, mut index) = (Bitboard::EMPTY, 0);
            for role in &Role::ALL[..5] {
                cheaper |= self.role(*role);
                index += usize::from(own.is_disjoint(cheaper));
            }
            let role = Role::ALL[index];
            if role == Role::King && attackers.intersects(self.side(!side)) {
                break;
            }
            side = !side;
            balance = -balance - 1 - worth(role);
            if balance >= 0 {
                break;
            }
            occupied ^= (own & self.role(role)).isolate_first();
            attackers |= bishop_attacks(square, occupied) & self.diagonal_sliders()
                | rook_attacks(square, occupied) & self.straight_sliders();
        }
        side != self.turn
    }
}
