//! What the histories are made of: rows of counts by a move's landing, of which only those in use are cleared.

use std::ops::{Index, IndexMut};

use bytemuck::Zeroable;

use super::stack::Step;

pub type ByLanding = [i16; Step::LANDINGS];

/// A shallow search touches few rows, and would take less time than clearing them all.
#[derive(Zeroable)]
pub struct Rows<const COUNT: usize> {
    rows: [ByLanding; COUNT],
    /// False at first, so that the first clearing also takes the page faults.
    is_clean: [bool; COUNT],
}

impl<const COUNT: usize> Rows<COUNT> {
    pub fn clear(&mut self) {
        for (row, is_clean) in self.rows.iter_mut().zip(&mut self.is_clean) {
            if !std::mem::replace(is_clean, true) {
                row.fill(0);
            }
        }
    }
}

impl<const COUNT: usize> Index<usize> for Rows<COUNT> {
    type Output = ByLanding;

    #[inline]
    fn index(&self, row: usize) -> &ByLanding {
        &self.rows[row]
    }
}

impl<const COUNT: usize> IndexMut<usize> for Rows<COUNT> {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut ByLanding {
        self.is_clean[row] = false;
        &mut self.rows[row]
    }
}

/// Moves a value towards `limit` or its negative, by less the nearer it is.
#[inline]
pub fn nudge(value: &mut i16, bonus: i32, limit: i32) {
    let (old, bonus) = (i32::from(*value), bonus.clamp(-limit, limit));
    *value = (old + bonus - old * bonus.abs() / limit) as i16;
}
