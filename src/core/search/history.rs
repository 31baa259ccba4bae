//! The history heuristic (butterfly, pawn, continuation and capture history): which moves have caused cutoffs
//! lately, for ordering, pruning and reductions.

use super::params;
use super::rows::{ByLanding, Rows, nudge};
use super::score::Depth;
use super::stack::{Stack, Step};
use crate::board::{Board, Move};
use crate::platform::prefetch;

const HISTORY_LIMIT: i32 = 16_384;
const PAWN_STRUCTURES: usize = 512;
/// The earlier moves whose continuations are counted, by plies back.
const CONTINUED_PLIES: [usize; 4] = [1, 2, 4, 6];

pub struct Histories {
    quiet: Box<[i16; 8 * 4096]>,
    /// A row for each earlier move, as a quiet move and as a capture, and then one for each pawn structure.
    rows: Rows<{ 2 * Step::LANDINGS + PAWN_STRUCTURES }>,
    /// By victim, and whether it is defended.
    noisy: Box<[[ByLanding; 2]; 7]>,
}

pub fn bonus(depth: Depth) -> i32 {
    (params::history_bonus() * (2 * depth.0 - 1) / 2).min(params::history_bonus_most())
}

pub fn malus(depth: Depth) -> i32 {
    -(params::history_malus() * (2 * depth.0 - 1) / 2).min(params::history_malus_most())
}

#[inline(always)]
fn continuation_row(earlier: Step) -> usize {
    usize::from(earlier.captures) * Step::LANDINGS + earlier.landing()
}

#[inline(always)]
fn pawn_row(board: &Board) -> usize {
    2 * Step::LANDINGS + board.pawn_key() as usize % PAWN_STRUCTURES
}

impl Histories {
    pub fn new() -> Self {
        Self { quiet: bytemuck::zeroed_box(), rows: Rows::new(), noisy: bytemuck::zeroed_box() }
    }

    pub fn clear(&mut self) {
        self.quiet.fill(0);
        self.rows.clear();
        bytemuck::write_zeroes(&mut *self.noisy);
    }

    /// Makes every quiet move look as good as a move can.
    #[cfg(test)]
    pub fn saturate(&mut self) {
        self.quiet.fill(HISTORY_LIMIT as i16);
        (0..2 * Step::LANDINGS).for_each(|row| self.rows[row].fill(HISTORY_LIMIT as i16));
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
    /// Sends for the side to move's part of the rows that change most from node to node.
    #[inline(always)]
    pub fn prefetch(&self) {
        for row in [self.continuations[0], self.continuations[1], self.by_pawns] {
            row[Step::landings_of(self.board.turn())].chunks(32).for_each(|line| prefetch(line.as_ptr()));
        }
    }

    /// How well a move has done, for pruning and reducing.
    #[inline(always)]
    pub fn merit(&self, mv: Move) -> i32 {
        let landing = Step::new(self.board, mv).landing();
        i32::from(self.quiet[Histories::quiet_slot(self.board, mv)])
            + i32::from(self.continuations[0][landing])
            + i32::from(self.continuations[1][landing])
    }

    /// The same together with weaker evidence, for ordering.
    #[inline(always)]
    pub fn promise(&self, mv: Move) -> i32 {
        let landing = Step::new(self.board, mv).landing();
        let continued = |back: usize| i32::from(self.continuations[back][landing]);
        let weighted = params::order_quiet() * i32::from(self.quiet[Histories::quiet_slot(self.board, mv)])
            + params::order_pawns() * i32::from(self.by_pawns[landing])
            + params::order_distant() * (continued(2) + continued(3));
        continued(0) + continued(1) + (weighted >> 4)
    }
}

impl Histories {
    #[inline(always)]
    pub fn quiet_rows<'b>(&'b self, stack: &Stack, board: &'b Board, ply: usize) -> QuietRows<'b> {
        let by_pawns = &self.rows[pawn_row(board)];
        let mut continuations = [by_pawns; CONTINUED_PLIES.len()];
        // `array::map` is not reliably inlined.
        for (row, back) in continuations.iter_mut().zip(CONTINUED_PLIES) {
            *row = &self.rows[continuation_row(stack.before(ply, back).step)];
        }
        QuietRows { board, quiet: &self.quiet, by_pawns, continuations }
    }

    #[inline(always)]
    pub fn merit(&self, stack: &Stack, board: &Board, ply: usize, mv: Move) -> i32 {
        if mv.is_noisy() { self.noisy(board, mv) } else { self.quiet_rows(stack, board, ply).merit(mv) }
    }

    pub fn reward(&mut self, stack: &Stack, board: &Board, ply: usize, mv: Move, bonus: i32) {
        if mv.is_noisy() {
            let (victim, defended, landing) = Self::noisy_slot(board, mv);
            return nudge(&mut self.noisy[victim][defended][landing], bonus, HISTORY_LIMIT);
        }
        let step = Step::new(board, mv);
        nudge(&mut self.rows[pawn_row(board)][step.landing()], bonus, HISTORY_LIMIT);
        nudge(&mut self.quiet[Self::quiet_slot(board, mv)], bonus, HISTORY_LIMIT);
        self.reward_continuation(stack, ply, step, bonus);
    }

    pub fn reward_continuation(&mut self, stack: &Stack, ply: usize, step: Step, bonus: i32) {
        for back in CONTINUED_PLIES {
            let earlier = stack.before(ply, back).step;
            if earlier.is_move() {
                nudge(&mut self.rows[continuation_row(earlier)][step.landing()], bonus, HISTORY_LIMIT);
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
