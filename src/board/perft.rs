//! Perft: counting move paths.

use super::Board;

impl Board {
    /// The number of move paths of `depth` plies. The last ply is counted, not played.
    pub fn perft(&self, depth: u32) -> u64 {
        match depth {
            0 => 1,
            1 => self.count_moves() as u64,
            2 => self.legal_moves().iter().map(|&mv| self.after(mv).count_moves() as u64).sum(),
            _ => self.legal_moves().iter().map(|&mv| self.after(mv).perft(depth - 1)).sum(),
        }
    }
}
