//! A move in 16 bits.

use std::fmt;
use std::num::NonZeroU16;

use arrayvec::ArrayVec;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, CastlingSide, Role, Square};

use super::Board;

/// More than any position of 16 pieces a side has: fifteen queens and a king reach under 413.
pub const MAX_MOVES: usize = 416;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Bit 2 marks a capture and bit 3 a promotion, whose role is in the low bits.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct MoveKind(u16);

impl MoveKind {
    pub const QUIET: Self = Self(0);
    pub const DOUBLE_PUSH: Self = Self(1);
    /// Written as the king moving onto its rook, which is unambiguous in Chess960.
    pub const CASTLE: Self = Self(2);
    pub const CAPTURE: Self = Self(4);
    pub const EN_PASSANT: Self = Self(5);

    #[inline]
    pub const fn promoting_to(self, role: Role) -> Self {
        Self(self.0 | 8 | (role as u16 - Role::Knight as u16))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

impl Move {
    #[inline]
    pub fn new(from: Square, to: Square, kind: MoveKind) -> Self {
        // No move stays on a1, so the fallback is never used.
        Self::from_bits(from as u16 | (to as u16) << 6 | kind.0 << 12).unwrap_or(Self(NonZeroU16::MAX))
    }

    #[inline]
    pub fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    #[inline]
    pub fn bits(self) -> u16 {
        self.0.get()
    }

    #[inline]
    pub fn from(self) -> Square {
        Square::new(u32::from(self.bits() & 63))
    }

    #[inline]
    pub fn to(self) -> Square {
        Square::new(u32::from(self.bits() >> 6 & 63))
    }

    /// The two squares as one number below 4096.
    #[inline]
    pub fn path(self) -> usize {
        usize::from(self.bits() & 0xfff)
    }

    #[inline]
    pub fn kind(self) -> MoveKind {
        MoveKind(self.bits() >> 12)
    }

    #[inline]
    pub fn is_capture(self) -> bool {
        self.kind().0 & 4 != 0
    }

    #[inline]
    pub fn promotion(self) -> Option<Role> {
        let kind = usize::from(self.kind().0);
        (kind & 8 != 0).then(|| [Role::Knight, Role::Bishop, Role::Rook, Role::Queen][kind & 3])
    }

    /// Captures and queen promotions: the moves that quiescence plays out.
    #[inline]
    pub fn is_noisy(self) -> bool {
        self.is_capture() || self.kind() == MoveKind::QUIET.promoting_to(Role::Queen)
    }

    /// Where the king and the rook end up, if this move castles.
    #[inline]
    pub fn castling_targets(self) -> (Square, Square) {
        let side = CastlingSide::from_king_side(self.to() > self.from());
        let rank = self.from().rank();
        (Square::from_coords(side.king_to_file(), rank), Square::from_coords(side.rook_to_file(), rank))
    }

    pub fn to_uci(self, mode: CastlingMode) -> UciMove {
        let king_steps = self.kind() == MoveKind::CASTLE && mode.is_standard();
        let to = if king_steps { self.castling_targets().0 } else { self.to() };
        UciMove::Normal { from: self.from(), to, promotion: self.promotion() }
    }

    pub fn from_referee(played: shakmaty::Move) -> Self {
        match played {
            shakmaty::Move::Normal { role, from, capture, to, promotion } => {
                let kind = match (capture, role) {
                    (Some(_), _) => MoveKind::CAPTURE,
                    (None, Role::Pawn) if from.distance(to) == 2 => MoveKind::DOUBLE_PUSH,
                    (None, _) => MoveKind::QUIET,
                };
                Self::new(from, to, promotion.map_or(kind, |role| kind.promoting_to(role)))
            }
            shakmaty::Move::EnPassant { from, to } => Self::new(from, to, MoveKind::EN_PASSANT),
            shakmaty::Move::Castle { king, rook } => Self::new(king, rook, MoveKind::CASTLE),
            shakmaty::Move::Put { .. } => unreachable!("chess has no drops"),
        }
    }
}

impl Board {
    /// A legal move as the referee has it.
    pub fn referee_move(&self, mv: Move) -> shakmaty::Move {
        let (from, to) = (mv.from(), mv.to());
        match mv.kind() {
            MoveKind::CASTLE => shakmaty::Move::Castle { king: from, rook: to },
            MoveKind::EN_PASSANT => shakmaty::Move::EnPassant { from, to },
            _ => {
                let (role, capture, promotion) = (self.mover(mv).role, self.role_at(to), mv.promotion());
                shakmaty::Move::Normal { role, from, capture, to, promotion }
            }
        }
    }

    /// A legal line from here as the referee has it.
    pub fn referee_line(mut self, line: &[Move]) -> Vec<shakmaty::Move> {
        let step = |&mv| {
            let played = self.referee_move(mv);
            self.play(mv);
            played
        };
        line.iter().map(step).collect()
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.to_uci(CastlingMode::Chess960))
    }
}
