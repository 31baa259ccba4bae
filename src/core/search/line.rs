//! The principal variation (PV): the best line from each ply.

use super::score::MAX_PLY;
use crate::board::Move;
use arrayvec::ArrayVec;

/// Lines are kept last move first, so that extending one towards the root is a push.
pub struct Lines(Box<[ArrayVec<Move, MAX_PLY>]>);

impl Lines {
    pub fn new() -> Self {
        Self(vec![ArrayVec::new(); MAX_PLY + 2].into())
    }

    #[inline]
    pub fn clear(&mut self, ply: usize) {
        self.0[ply].clear();
    }

    /// Makes `mv`, followed by the line just found after it, the best line from `ply`.
    pub fn adopt(&mut self, ply: usize, mv: Move) {
        let (ours, later) = self.0[ply..].split_at_mut(1);
        ours[0].clone_from(&later[0]);
        ours[0].push(mv);
    }

    pub fn set(&mut self, ply: usize, line: &[Move]) {
        self.0[ply] = line.iter().rev().copied().collect();
    }

    /// `mv` at `ply`, followed by the line just found after it.
    pub fn through(&self, ply: usize, mv: Move) -> Vec<Move> {
        std::iter::once(mv).chain(self.0[ply + 1].iter().rev().copied()).collect()
    }
}
