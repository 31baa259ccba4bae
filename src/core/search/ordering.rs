//! Move ordering, by a staged move picker: hands out a position's moves, most promising first, generating each
//! kind only when it is reached.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Square};

use super::history::Histories;
use super::params;
use super::stack::Stack;
use crate::board::{Board, MAX_MOVES, Move, MoveKind, MoveList, Sink, Stage, worth};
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

/// Moves are compared so many at a time.
const WIDE: usize = 16;

/// Hands out moves best first. Most nodes use only a few, so picking beats sorting.
struct Queue {
    /// Then `WIDE` fillers. Taking a move writes nothing here, since the next wide read would wait for that.
    moves: ArrayVec<Ranked, { MAX_MOVES + WIDE }>,
    /// Only moves below this still wait.
    taken: Ranked,
}

impl Queue {
    #[inline(always)]
    fn fill(&mut self, board: &Board, stage: Stage, rank: impl Fn(Move) -> i32) {
        self.moves.clear();
        board.generate(stage, &mut Ranker { moves: &mut self.moves, rank });
        self.taken = Ranked::MAX;
        self.seal();
    }

    #[inline(always)]
    fn seal(&mut self) {
        self.moves.try_extend_from_slice(&[Ranked::MAX; WIDE]).ok();
    }

    #[inline(always)]
    fn retain(&mut self, keeps: impl Fn(Move) -> bool) {
        let mut kept = 0;
        for index in 0..self.moves.len() - WIDE {
            let ranked = self.moves[index];
            self.moves[kept] = ranked;
            kept += usize::from(Move::from_bits(ranked as u16).is_some_and(&keeps));
        }
        self.moves.truncate(kept);
        self.seal();
    }

    /// The best move but `tried`, and its rank.
    #[inline(always)]
    fn pop(&mut self, tried: Option<Move>) -> Option<(Move, i32)> {
        let moves = self.moves.as_chunks::<WIDE>().0;
        loop {
            // The gap to a move that was taken, or to a filler, wraps round to more than any other.
            let (ceiling, mut gap) = (self.taken.wrapping_sub(1), u32::MAX);
            for chunk in moves {
                let mut least = u32::MAX;
                for &ranked in chunk {
                    least = least.min(ceiling.wrapping_sub(ranked) as u32);
                }
                gap = gap.min(least);
                // With its count known, the compiler may vectorise this loop in place of the inner one.
                if chunk[WIDE - 1] == Ranked::MAX {
                    break;
                }
            }
            self.taken = ceiling.checked_sub_unsigned(gap)?;
            let mv = Move::from_bits(self.taken as u16);
            if mv != tried {
                return Some((mv?, self.taken >> 16));
            }
        }
    }
}

struct Ranker<'a, F> {
    moves: &'a mut ArrayVec<Ranked, { MAX_MOVES + WIDE }>,
    rank: F,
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
    queue: Queue,
    bad_noisy: MoveList,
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
            queue: Queue { moves: ArrayVec::new(), taken: Ranked::MAX },
            bad_noisy: MoveList::new(),
            bad_tried: 0,
        }
    }

    /// From now on hands out only the noisy moves whose exchange reaches `threshold`, and a noisy hash move.
    #[inline]
    pub fn keep_good_noisy(&mut self, threshold: i32) {
        self.hash_move = self.hash_move.filter(|mv| mv.is_noisy());
        self.threshold = Some(threshold);
        self.skips_quiets = true;
        self.bad_tried = self.bad_noisy.len();
    }

    /// Drops the quiet moves that are waiting, but for checks.
    #[inline(always)]
    pub fn keep_quiet_checks(&mut self, board: &Board) {
        if self.phase == Phase::Quiet && !self.skips_quiets {
            let checks = board.checking_squares();
            self.queue.retain(|mv| checks[board.mover(mv).role as usize - 1].contains(mv.to()));
        }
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
            self.queue.fill(board, Stage::Noisy, rank);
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
                && let Some((mv, _)) = self.queue.pop(self.hash_move)
            {
                return Some(mv);
            }
            self.phase = Phase::BadNoisy;
        }
        let mv = *self.bad_noisy.get(self.bad_tried)?;
        self.bad_tried += 1;
        Some(mv)
    }

    #[inline(always)]
    fn next_good_noisy(&mut self, board: &Board) -> Option<Move> {
        loop {
            let (mv, rank) = self.queue.pop(self.hash_move)?;
            // A capture that has worked before may lose a little and still come early.
            let threshold = self.threshold.unwrap_or(-rank / params::order_good_capture());
            if board.exchange_reaches(mv, threshold) {
                return Some(mv);
            }
            if self.threshold.is_none() {
                self.bad_noisy.push(mv);
            }
        }
    }

    #[inline(always)]
    fn find_quiets(&mut self, histories: &Histories, stack: &Stack, board: &Board, ply: usize) {
        let rows = histories.quiet_rows(stack, board, ply);
        let (checks, dangers) = (board.checking_squares(), board.danger_squares());
        rows.prefetch();
        self.queue.fill(
            board,
            Stage::Quiet,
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
    }
}
