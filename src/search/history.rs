//! The history heuristic (butterfly, pawn, continuation and capture history): which moves have caused cutoffs
//! lately, for ordering, pruning and reductions.

use bytemuck::Zeroable;

use super::params;
use super::rows::{ByLanding, Rows, nudge};
use super::score::Depth;
use super::stack::{Stack, Step};
use crate::board::{Board, Move};

const HISTORY_LIMIT: i32 = 16_384;
const PAWN_STRUCTURES: usize = 512;
/// The earlier moves whose continuations are counted, by plies back.
const CONTINUED_PLIES: [usize; 4] = [1, 2, 4, 6];

#[derive(Zeroable)]
pub struct Histories {
    quiet: [i16; 8 * 4096],
    by_pawns: Rows<PAWN_STRUCTURES>,
    continuations: [Rows<{ Step::LANDINGS }>; 2],
    /// By victim, and whether it is defended.
    noisy: [[ByLanding; 2]; 7],
}

pub fn bonus(depth: Depth) -> i32 {
    (params::history_bonus() * (2 * depth.0 - 1) / 2).min(params::history_bonus_most())
}

pub fn malus(depth: Depth) -> i32 {
    -(params::history_malus() * (2 * depth.0 - 1) / 2).min(params::history_malus_most())
}

impl Histories {
    pub fn clear(&mut self) {
        self.quiet.fill(0);
        self.by_pawns.clear();
        self.continuations.iter_mut().for_each(Rows::clear);
        bytemuck::write_zeroes(&mut self.noisy);
    }

    /// Makes every quiet move look as good as a move can.
    #[cfg(test)]
    pub fn saturate(&mut self) {
        self.quiet.fill(HISTORY_LIMIT as i16);
        for rows in &mut self.continuations {
            (0..Step::LANDINGS).for_each(|row| rows[row].fill(HISTORY_LIMIT as i16));
        }
    }

    /// Fleeing a threat and walking into one are counted apart from the same move in peace.
    #[inline]
    pub fn quiet_slot(board: &Board, mv: Move) -> usize {
        let threats =
            usize::from(board.is_threatened(mv.from())) * 2 + usize::from(board.is_threatened(mv.to()));
        (board.turn() as usize * 4 + threats) * 4096 + mv.path()
    }

    #[inline]
    fn noisy_slot(board: &Board, mv: Move) -> (usize, usize, usize) {
        let victim = board.role_at(mv.to()).map_or(0, |role| role as usize);
        (victim, usize::from(board.is_threatened(mv.to())), Step::new(board, mv).landing())
    }

    #[inline]
    pub fn noisy(&self, board: &Board, mv: Move) -> i32 {
        let (victim, defended, landing) = Self::noisy_slot(board, mv);
        self.noisy[victim][defended][landing].into()
    }
}

/// The rows of the histories that apply to one position's quiet moves.
pub struct QuietRows<'a> {
    board: &'a Board,
    quiet: &'a [i16; 8 * 4096],
    by_pawns: &'a ByLanding,
    continuations: [&'a ByLanding; CONTINUED_PLIES.len()],
}

impl QuietRows<'_> {
    /// How well a move has done, for pruning and reducing.
    #[inline]
    pub fn merit(&self, mv: Move) -> i32 {
        let landing = Step::new(self.board, mv).landing();
        i32::from(self.quiet[Histories::quiet_slot(self.board, mv)])
            + i32::from(self.continuations[0][landing])
            + i32::from(self.continuations[1][landing])
    }

    /// The merit together with weaker evidence, for ordering.
    #[inline]
    pub fn promise(&self, mv: Move) -> i32 {
        let landing = Step::new(self.board, mv).landing();
        let distant = i32::from(self.continuations[2][landing]) + i32::from(self.continuations[3][landing]);
        self.merit(mv) + i32::from(self.by_pawns[landing]) + distant / 2
    }
}

impl Histories {
    #[inline]
    pub fn quiet_rows<'b>(&'b self, stack: &Stack, board: &'b Board, ply: usize) -> QuietRows<'b> {
        let continuation = |back| {
            let step = stack.before(ply, back).step;
            &self.continuations[usize::from(step.captures)][step.landing()]
        };
        QuietRows {
            board,
            quiet: &self.quiet,
            by_pawns: &self.by_pawns[board.pawn_key() as usize % PAWN_STRUCTURES],
            continuations: CONTINUED_PLIES.map(continuation),
        }
    }

    #[inline]
    pub fn merit(&self, stack: &Stack, board: &Board, ply: usize, mv: Move) -> i32 {
        if mv.is_noisy() { self.noisy(board, mv) } else { self.quiet_rows(stack, board, ply).merit(mv) }
    }

    pub fn reward(&mut self, stack: &Stack, board: &Board, ply: usize, mv: Move, bonus: i32) {
        if mv.is_noisy() {
            let (victim, defended, landing) = Self::noisy_slot(board, mv);
            return nudge(&mut self.noisy[victim][defended][landing], bonus, HISTORY_LIMIT);
        }
        let step = Step::new(board, mv);
        let by_pawns = &mut self.by_pawns[board.pawn_key() as usize % PAWN_STRUCTURES];
        nudge(&mut by_pawns[step.landing()], bonus, HISTORY_LIMIT);
        nudge(&mut self.quiet[Self::quiet_slot(board, mv)], bonus, HISTORY_LIMIT);
        self.reward_continuation(stack, ply, step, bonus);
    }

    pub fn reward_continuation(&mut self, stack: &Stack, ply: usize, step: Step, bonus: i32) {
        for back in CONTINUED_PLIES {
            let earlier = stack.before(ply, back).step;
            if earlier.is_move() {
                let row = &mut self.continuations[usize::from(earlier.captures)][earlier.landing()];
                nudge(&mut row[step.landing()], bonus, HISTORY_LIMIT);
            }
        }
    }

    /// Credits the opponent's move that led to `ply`, if it was quiet.
    #[inline]
    pub fn reward_last_move(&mut self, stack: &Stack, ply: usize, bonus: i32, continuation_bonus: i32) {
        let last = *stack.before(ply, 1);
        if last.played.is_some_and(|mv| !mv.is_noisy()) {
            nudge(&mut self.quiet[last.history_slot], bonus, HISTORY_LIMIT);
            if continuation_bonus != 0 {
                self.reward_continuation(stack, ply - 1, last.step, continuation_bonus);
            }
        }
    }
}
