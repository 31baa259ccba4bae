//! The search stack: what is known at each ply of the line being searched.

use std::ops::Range;

use shakmaty::Color;

use super::score::{MAX_PLY, Score};
use crate::board::{Board, Move, piece_index};

/// Frames before the root, so that looking back needs no check.
const LOOK_BACK: usize = 6;

/// A piece and the square it goes to. The default stands for no move.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Step {
    landing: u16,
    pub captures: bool,
}

impl Step {
    pub const LANDINGS: usize = 13 * 64;

    #[inline]
    pub fn new(board: &Board, mv: Move) -> Self {
        Self {
            landing: ((piece_index(board.mover(mv)) + 1) * 64 + mv.to() as usize) as u16,
            captures: mv.is_capture(),
        }
    }

    #[inline]
    pub fn landing(self) -> usize {
        self.landing.into()
    }

    #[inline]
    pub fn landings_of(side: Color) -> Range<usize> {
        let first = (piece_index(side.pawn()) + 1) * 64;
        first..first + 6 * 64
    }

    #[inline]
    pub fn is_move(self) -> bool {
        self.landing != 0
    }
}

#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The corrected evaluation; none in check.
    pub evaluation: Option<Score>,
    /// The move being searched from here; none for a null move.
    pub played: Option<Move>,
    pub step: Step,
    /// Where the quiet history keeps `played`.
    pub history_slot: usize,
    /// By how many plies `played` is being reduced.
    pub reduction: i32,
    pub moves_tried: i32,
    /// Beta cutoffs at this ply since the grandparent was entered.
    pub cutoffs: i32,
}

pub struct Stack([Frame; LOOK_BACK + MAX_PLY + 3]);

impl Stack {
    pub fn new() -> Self {
        Self([Frame::default(); _])
    }

    #[inline]
    pub fn at(&mut self, ply: usize) -> &mut Frame {
        &mut self.0[LOOK_BACK + ply]
    }

    /// The frame `plies` before `ply`, which is blank before the root.
    #[inline]
    pub fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self.0[LOOK_BACK + ply - plies]
    }
}
