//! Legal move generation, in stages.

use shakmaty::attacks::{between, king_attacks, knight_attacks, pawn_attacks, ray};
use shakmaty::{Bitboard, Rank, Role, Square};

use super::make::en_passant_partner;
use super::position::{advance, pawn_strikes};
use super::rays::{Rays, bishop_attacks, rook_attacks};
use super::{Board, Move, MoveKind, MoveList};
use crate::platform::specialised;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Captures and queen promotions.
    Noisy,
    Quiet,
    All,
}

/// Takes moves a set at a time, so that counting or testing them needs no list.
pub trait Sink {
    /// One move of `kind` onto each of `targets`, from the square that `origin` gives for it.
    fn take(&mut self, targets: Bitboard, kind: MoveKind, origin: impl Fn(Square) -> Square);

    /// One piece's moves, which capture where they land on `theirs`.
    #[inline(always)]
    fn take_piece(&mut self, from: Square, targets: Bitboard, theirs: Bitboard) {
        self.take(targets & theirs, MoveKind::CAPTURE, |_| from);
        self.take(targets & !theirs, MoveKind::QUIET, |_| from);
    }
}

impl Sink for MoveList {
    #[inline(always)]
    fn take(&mut self, targets: Bitboard, kind: MoveKind, origin: impl Fn(Square) -> Square) {
        for to in targets {
            self.push(Move::new(origin(to), to, kind));
        }
    }
}

struct Counter(usize);

impl Sink for Counter {
    #[inline(always)]
    fn take(&mut self, targets: Bitboard, _: MoveKind, _: impl Fn(Square) -> Square) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn take_piece(&mut self, _: Square, targets: Bitboard, _: Bitboard) {
        self.0 += targets.count();
    }
}

/// Looks for one move among those from its square.
struct Finder {
    wanted: Move,
    found: bool,
}

impl Sink for Finder {
    #[inline(always)]
    fn take(&mut self, targets: Bitboard, kind: MoveKind, _: impl Fn(Square) -> Square) {
        self.found |= targets.contains(self.wanted.to()) & (kind == self.wanted.kind());
    }
}

impl Board {
    #[inline]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(Stage::All, &mut moves);
        moves
    }

    #[inline(always)]
    pub fn count_moves(&self) -> usize {
        specialised!(self.count_in_place())
    }

    /// For callers that are specialised themselves, and count too often to afford a call.
    #[inline(always)]
    pub(super) fn count_in_place(&self) -> usize {
        let (ours, mut counter) = (self.side(self.turn), Counter(0));
        let (straight, diagonal) = (self.straight_sliders(), self.diagonal_sliders());
        // Sliders that nothing holds back are counted all at once.
        let free =
            if self.in_check() { Bitboard::EMPTY } else { ours & (straight | diagonal) & !self.pinned };
        self.generate_from(ours & !free, Stage::All, &mut counter);
        counter.0 + Rays::new(free & straight, free & diagonal, self.occupied()).count(!ours)
    }

    #[inline(always)]
    pub fn has_moves(&self) -> bool {
        let ours = self.side(self.turn);
        let king_steps = king_attacks(self.king(self.turn)) & !ours & !self.threats;
        let pawn_steps = advance(self.turn, ours & self.role(Role::Pawn) & !self.pinned) & !self.occupied();
        king_steps.any() || (pawn_steps.any() && !self.in_check()) || self.count_moves() > 0
    }

    /// Takes any 16 bits, since a hash collision can suggest anything.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let mut finder = Finder { wanted: mv, found: false };
        specialised!(self.generate_from(self.side(self.turn) & mv.from(), Stage::All, &mut finder));
        finder.found
    }

    #[inline(always)]
    pub fn generate(&self, stage: Stage, sink: &mut impl Sink) {
        self.generate_from(self.side(self.turn), stage, sink);
    }

    #[inline(always)]
    fn generate_from(&self, movers: Bitboard, stage: Stage, sink: &mut impl Sink) {
        let (king, theirs, occupied) = (self.king(self.turn), self.side(!self.turn), self.occupied());
        let wanted = match stage {
            Stage::Noisy => theirs,
            Stage::Quiet => !occupied,
            Stage::All => theirs | !occupied,
        };
        if movers.contains(king) {
            sink.take_piece(king, king_attacks(king) & wanted & !self.threats, theirs);
            if stage != Stage::Noisy && !self.in_check() {
                self.castlings(sink);
            }
        }
        // The squares on which another piece may land, given any check.
        let allowed = match self.checkers.first() {
            None => Bitboard::FULL,
            Some(_) if self.checkers.more_than_one() => return,
            Some(checker) => between(king, checker).with(checker),
        };

        let pawns = movers & self.role(Role::Pawn);
        self.pawn_moves(pawns & !self.pinned, allowed, stage, sink);
        for pawn in pawns & self.pinned {
            self.pawn_moves(pawn.into(), allowed & ray(king, pawn), stage, sink);
        }
        if let Some(target) = self.en_passant.filter(|_| stage != Stage::Quiet) {
            for from in self.en_passant_captors(target) & movers {
                sink.take(target.into(), MoveKind::EN_PASSANT, |_| from);
            }
        }

        let targets = wanted & allowed;
        let free = |from| if self.pinned.contains(from) { targets & ray(king, from) } else { targets };
        for from in movers & self.role(Role::Knight) & !self.pinned {
            sink.take_piece(from, knight_attacks(from) & targets, theirs);
        }
        for from in movers & self.diagonal_sliders() {
            sink.take_piece(from, bishop_attacks(from, occupied) & free(from), theirs);
        }
        for from in movers & self.straight_sliders() {
            sink.take_piece(from, rook_attacks(from, occupied) & free(from), theirs);
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, pawns: Bitboard, allowed: Bitboard, stage: Stage, sink: &mut impl Sink) {
        let (us, empty) = (self.turn, !self.occupied());
        let forward = us.fold_wb(8, -8);
        let back_by = |step: i32| move |to: Square| Square::new((to as i32 - step) as u32 & 63);
        let steps = advance(us, pawns) & empty;
        let promotions = steps & allowed & Bitboard::BACKRANKS;
        if promotions.any() {
            for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
                if stage == Stage::All || (stage == Stage::Noisy) == (role == Role::Queen) {
                    sink.take(promotions, MoveKind::QUIET.promoting_to(role), back_by(forward));
                }
            }
        }
        if stage != Stage::Noisy {
            let leaps = advance(us, steps & Bitboard::from(us.relative_rank(Rank::Third))) & empty;
            sink.take(steps & allowed & !Bitboard::BACKRANKS, MoveKind::QUIET, back_by(forward));
            sink.take(leaps & allowed, MoveKind::DOUBLE_PUSH, back_by(2 * forward));
        }
        if stage != Stage::Quiet {
            let [left, right] = pawn_strikes(us, pawns);
            let victims = self.side(!us) & allowed;
            pawn_captures(left & victims, back_by(forward - 1), sink);
            pawn_captures(right & victims, back_by(forward + 1), sink);
        }
    }

    /// Two pawns leave their squares at once, so only trying the capture shows whether it is legal.
    #[inline(always)]
    pub(super) fn en_passant_captors(&self, target: Square) -> Bitboard {
        let (us, victim) = (self.turn, en_passant_partner(target));
        let mut captors = pawn_attacks(!us, target) & self.pieces(us, Role::Pawn);
        for from in captors {
            let occupied = self.occupied().without(from).without(victim).with(target);
            let checkers = specialised!(self.attackers(self.king(us), occupied)) & self.side(!us);
            captors.set(from, checkers.without(victim).is_empty());
        }
        captors
    }

    #[inline(always)]
    fn castlings(&self, sink: &mut impl Sink) {
        let king = self.king(self.turn);
        // In Chess960 the rook may be all that shields its king along the rank.
        for rook in self.castling_rooks & self.side(self.turn) & !self.pinned {
            // The usual obstacle, which is cheap to see.
            if between(king, rook).intersects(self.occupied()) {
                continue;
            }
            let (king_to, rook_to) = Move::new(king, rook, MoveKind::CASTLE).castling_targets();
            let king_path = between(king, king_to).with(king_to);
            let paths = king_path | between(rook, rook_to).with(rook_to);
            let others = self.occupied().without(king).without(rook);
            if paths.is_disjoint(others) && king_path.is_disjoint(self.threats) {
                sink.take(rook.into(), MoveKind::CASTLE, |_| king);
            }
        }
    }
}

#[inline(always)]
fn pawn_captures(targets: Bitboard, origin: impl Fn(Square) -> Square + Copy, sink: &mut impl Sink) {
    sink.take(targets & !Bitboard::BACKRANKS, MoveKind::CAPTURE, origin);
    if targets.intersects(Bitboard::BACKRANKS) {
        for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
            sink.take(targets & Bitboard::BACKRANKS, MoveKind::CAPTURE.promoting_to(role), origin);
        }
    }
}
