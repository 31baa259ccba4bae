//! Move ordering, by a staged move picker: hands out a position's moves, most promising first, generating each
//! kind only when it is reached.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Square};

use super::history::Histories;
use super::params;
use super::stack::Stack;
use crate::board::{Board, MAX_MOVES, Move, MoveKind, Sink, Stage, worth};
use crate::platform::specialised;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    HashMove,
    FindNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// A rank in the high half and the move in the low half, so that comparing numbers compares ranks.
type Ranked = i32;

struct Ranker<'a, F> {
    moves: &'a mut ArrayVec<Ranked, MAX_MOVES>,
    rank: F,
}

impl<'a, F: Fn(Move) -> i32> Ranker<'a, F> {
    #[inline(always)]
    fn new(moves: &'a mut ArrayVec<Ranked, MAX_MOVES>, rank: F) -> Self {
        Self { moves, rank }
    }
}

impl<F: Fn(Move) -> i32> Sink for Ranker<'_, F> {
    #[inline(always)]
    fn take(&mut self, targets: Bitboard, kind: MoveKind, origin: impl Fn(Square) -> Square) {
        for to in targets {
            let mv = Move::new(origin(to), to, kind);
            self.moves.push((self.rank)(mv) << 16 | i32::from(mv.bits()));
        }
    }
}

pub struct Picker {
    phase: Phase,
    hash_move: Option<Move>,
    /// The exchange that makes a noisy move good; by default it depends on the move's history.
    threshold: Option<i32>,
    skips_quiets: bool,
    /// Bad noisy moves gather at the front, before the moves that still wait.
    moves: ArrayVec<Ranked, MAX_MOVES>,
    bad_count: usize,
    bad_tried: usize,
}

impl Picker {
    /// Every legal move.
    #[inline]
    pub fn all(hash_move: Option<Move>) -> Self {
        Self {
            phase: Phase::HashMove,
            hash_move,
            threshold: None,
            skips_quiets: false,
            moves: ArrayVec::new(),
            bad_count: 0,
            bad_tried: 0,
        }
    }

    /// From now on hands out only the noisy moves whose exchange reaches `threshold`, and a noisy hash move.
    #[inline]
    pub fn keep_good_noisy(&mut self, threshold: i32) {
        self.hash_move = self.hash_move.filter(|mv| mv.is_noisy());
        self.threshold = Some(threshold);
        self.skips_quiets = true;
        self.bad_tried = self.bad_count;
    }

    /// Drops the quiet moves that are waiting, but for checks.
    #[inline(always)]
    pub fn keep_quiet_checks(&mut self, board: &Board) {
        if self.phase != Phase::Quiet {
            return;
        }
        let (checks, mut kept) = (board.checking_squares(), self.bad_count);
        let is_check = |mv: Move| checks[board.mover(mv).role as usize - 1].contains(mv.to());
        for index in self.bad_count..self.moves.len() {
            let ranked = self.moves[index];
            self.moves[kept] = ranked;
            kept += usize::from(Move::from_bits(ranked as u16).is_some_and(is_check));
        }
        self.moves.truncate(kept);
    }

    #[inline(always)]
    pub fn next(&mut self, histories: &Histories, stack: &Stack, board: &Board, ply: usize) -> Option<Move> {
        if self.phase == Phase::HashMove {
            self.phase = Phase::FindNoisy;
            if let Some(mv) = self.hash_move.filter(|&mv| board.is_legal(mv)) {
                return Some(mv);
            }
        }
        if self.phase == Phase::FindNoisy {
            self.phase = Phase::GoodNoisy;
            let rank = |mv| 8 * board.gain(mv) + histories.noisy(board, mv) / 4;
            board.generate(Stage::Noisy, &mut Ranker::new(&mut self.moves, rank));
        }
        if self.phase == Phase::GoodNoisy {
            if let Some(mv) = self.next_good_noisy(board) {
                return Some(mv);
            }
            self.phase = Phase::Quiet;
            if !self.skips_quiets {
                specialised!(self.find_quiets(histories, stack, board, ply));
            }
        }
        if self.phase == Phase::Quiet {
            if !self.skips_quiets
                && let Some(ranked) = self.take_best()
            {
                return Move::from_bits(ranked as u16);
            }
            self.phase = Phase::BadNoisy;
        }
        let ranked = *self.moves[..self.bad_count].get(self.bad_tried)?;
        self.bad_tried += 1;
        Move::from_bits(ranked as u16)
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, board: &Board) -> Option<Move> {
        loop {
            let ranked = self.take_best()?;
            let mv = Move::from_bits(ranked as u16)?;
            // A capture that has worked before may lose a little and still come early.
            let threshold = self.threshold.unwrap_or(-(ranked >> 16) / params::order_good_capture());
            if board.exchange_reaches(mv, threshold) {
                return Some(mv);
            }
            if self.threshold.is_none() {
                self.moves.push(ranked);
                let last = self.moves.len() - 1;
                self.moves.swap(self.bad_count, last);
                self.bad_count += 1;
            }
        }
    }

    #[inline(always)]
    fn find_quiets(&mut self, histories: &Histories, stack: &Stack, board: &Board, ply: usize) {
        let rows = histories.quiet_rows(stack, board, ply);
        let (checks, dangers) = (board.checking_squares(), board.danger_squares());
        let mut ranker = Ranker::new(
            &mut self.moves,
            #[inline(always)]
            |mv: Move| {
                let role = board.mover(mv).role;
                let (check, danger) = (checks[role as usize - 1], dangers[role as usize - 1]);
                let escape = i32::from(danger.contains(mv.from())) - i32::from(danger.contains(mv.to()));
                let safe_check = i32::from(check.contains(mv.to()) && board.exchange_reaches(mv, 0));
                let tactics =
                    escape * worth(role) * params::order_danger() + safe_check * params::order_check();
                (rows.promise(mv) + tactics) >> 3
            },
        );
        board.generate(Stage::Quiet, &mut ranker);
    }

    /// Most nodes use only a few of their moves, so picking beats sorting.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Ranked> {
        loop {
            // Two passes without a branch, which vectorise. No two moves rank the same.
            let waiting = &self.moves[self.bad_count..];
            let (mut best, mut place) = (*waiting.first()?, 0);
            for &ranked in waiting {
                best = best.max(ranked);
            }
            for (index, &ranked) in waiting.iter().enumerate() {
                place |= if ranked == best { index as u32 } else { 0 };
            }
            let ranked = self.moves.swap_remove(self.bad_count + place as usize);
            if Move::from_bits(ranked as u16) != self.hash_move {
                return Some(ranked);
            }
        }
    }
}
