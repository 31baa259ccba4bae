//! Making moves, by copy-make.

use shakmaty::{Bitboard, Piece, Role, Square};

use super::{Board, Move, MoveKind, keys};

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub piece: Piece,
    pub square: Square,
}

/// What a move did to the pieces, for whoever keeps something in step with them.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub lifted: Placement,
    pub landed: Placement,
    /// The captured piece, or the castling rook.
    pub also_lifted: Option<Placement>,
    /// The castling rook.
    pub also_landed: Option<Placement>,
}

impl Board {
    /// Plays a legal move.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) -> Change {
        let us = self.turn;
        let change = self.change(mv);
        let (piece, to) = (change.lifted.piece, change.landed.square);

        // All lifting comes first, since in Chess960 king and rook may swap squares.
        self.lift(piece, mv.from());
        if let Some(Placement { piece, square }) = change.also_lifted {
            self.lift(piece, square);
            if let Some(Placement { piece, square }) = change.also_landed {
                self.put(piece, square);
            }
        }
        self.put(change.landed.piece, to);

        let mut touched = Bitboard::from(mv.from()).with(mv.to());
        if piece.role == Role::King {
            self.kings[us as usize] = to;
            touched |= Bitboard::from(us.backrank());
        }
        self.key ^= keys::castling(self.castling_rooks & touched);
        self.castling_rooks &= !touched;

        let zeroing = piece.role == Role::Pawn || mv.is_capture();
        self.halfmoves = if zeroing { 0 } else { self.halfmoves.saturating_add(1) };
        self.pass();
        if mv.kind() == MoveKind::DOUBLE_PUSH {
            let target = en_passant_partner(to);
            self.en_passant = self.en_passant_captors(target).any().then_some(target);
            self.key ^= keys::en_passant(self.en_passant);
        }
        change
    }

    /// Hands the turn over without a move. Not allowed in check.
    #[inline(always)]
    pub fn pass(&mut self) {
        self.key ^= keys::TURN ^ keys::en_passant(self.en_passant.take());
        self.turn = !self.turn;
        self.survey();
    }

    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.play(mv);
        next
    }

    /// The same pieces but one, to be evaluated and never searched.
    pub fn without(mut self, square: Square, piece: Piece) -> Self {
        self.lift(piece, square);
        self
    }

    /// The key after an ordinary move, cheaply and early enough to prefetch by.
    #[inline]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.mover(mv);
        let captured = self.role_at(mv.to()).map_or(0, |role| keys::piece(role.of(!self.turn), mv.to()));
        self.key ^ keys::TURN ^ keys::piece(piece, mv.from()) ^ keys::piece(piece, mv.to()) ^ captured
    }

    #[inline(always)]
    fn change(&self, mv: Move) -> Change {
        let piece = self.mover(mv);
        let lifted = Placement { piece, square: mv.from() };
        if mv.kind() == MoveKind::CASTLE {
            let (king_to, rook_to) = mv.castling_targets();
            let rook = |square| Some(Placement { piece: Role::Rook.of(self.turn), square });
            let landed = Placement { piece, square: king_to };
            return Change { lifted, landed, also_lifted: rook(mv.to()), also_landed: rook(rook_to) };
        }
        let landed = Placement { piece: mv.promotion().unwrap_or(piece.role).of(self.turn), square: mv.to() };
        let square = if mv.kind() == MoveKind::EN_PASSANT { en_passant_partner(mv.to()) } else { mv.to() };
        let also_lifted = self.victim(mv).map(|role| Placement { piece: role.of(!self.turn), square });
        Change { lifted, landed, also_lifted, also_landed: None }
    }
}

/// Turns an en-passant target into its victim's square, and back.
#[inline]
pub(super) fn en_passant_partner(square: Square) -> Square {
    square.xor(Square::A2)
}
