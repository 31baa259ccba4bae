//! Perft: counting move paths.

use super::{Board, MoveList, Stage};
use crate::platform::specialised;

impl Board {
    /// The number of move paths of `depth` plies. The last ply is counted, not played.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.count_moves() as u64,
            _ => specialised!(self.sum_over_moves(depth)),
        }
    }

    #[inline(always)]
    fn sum_over_moves(&self, depth: u32) -> u64 {
        let (mut moves, mut paths) = (MoveList::new(), 0);
        self.generate(Stage::All, &mut moves);
        for &mv in &moves {
            paths += match depth {
                2 => self.after(mv).count_in_place() as u64,
                _ => self.after(mv).perft(depth - 1),
            };
        }
        paths
    }
}
