//! What the histories are made of: rows of counts by a move's landing, of which only those in use are cleared.

use std::ops::{Index, IndexMut};

use super::stack::Step;
use crate::platform::HugeSlice;

pub type ByLanding = [i16; Step::LANDINGS];

/// A shallow search touches few rows, and would take less time than clearing them all.
pub struct Rows<const COUNT: usize> {
    rows: HugeSlice<[ByLanding; COUNT]>,
    /// False at first, so that the first clearing also takes the page faults.
    is_clean: [bool; COUNT],
}

impl<const COUNT: usize> Rows<COUNT> {
    pub fn new() -> Self {
        Self { rows: HugeSlice::zeroed(1), is_clean: [false; COUNT] }
    }

    pub fn clear(&mut self) {
        for (row, is_clean) in self.rows[0].iter_mut().zip(&mut self.is_clean) {
            if !std::mem::replace(is_clean, true) {
                row.fill(0);
            }
        }
    }
}

impl<const COUNT: usize> Index<usize> for Rows<COUNT> {
    type Output = ByLanding;

    #[inline(always)]
    fn index(&self, row: usize) -> &ByLanding {
        &self.rows[0][row]
    }
}

impl<const COUNT: usize> IndexMut<usize> for Rows<COUNT> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut ByLanding {
        self.is_clean[row] = false;
        &mut self.rows[0][row]
    }
}

/// Moves a value towards `limit` or its negative, by less the nearer it is.
#[inline]
pub fn nudge(value: &mut i16, bonus: i32, limit: i32) {
    let (old, bonus) = (i32::from(*value), bonus.clamp(-limit, limit));
    *value = (old + bonus - old * bonus.abs() / limit) as i16;
}
