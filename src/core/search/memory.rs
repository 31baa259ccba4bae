//! What a thread keeps from one search to the next.

use std::sync::Arc;

use super::correction::Corrections;
use super::history::Histories;
use super::line::Lines;
use super::score::MAX_PLY;
use crate::eval::network::Network;
use crate::eval::{Evaluator, Kernel};

/// Aligned, so that the threads of one search share no cache line.
#[repr(align(128))]
pub struct Memory {
    pub evaluator: Evaluator,
    pub(super) histories: Histories,
    pub(super) corrections: Corrections,
    pub(super) lines: Lines,
    pub(super) logarithms: Logarithms,
}

impl Memory {
    pub fn new(network: Arc<Network>) -> Self {
        Self {
            evaluator: Evaluator::new(network, Kernel::fastest(), MAX_PLY),
            histories: Histories::new(),
            corrections: Corrections::new(),
            lines: Lines::new(),
            logarithms: Logarithms::new(),
        }
    }

    pub fn clear(&mut self) {
        self.histories.clear();
        self.corrections.clear();
    }
}

/// Natural logarithms of depths and move counts, in 64ths.
pub struct Logarithms([u16; 64]);

impl Logarithms {
    fn new() -> Self {
        Self(std::array::from_fn(|number| ((number.max(1) as f64).ln() * 64.0).round() as u16))
    }

    #[inline]
    pub fn of(&self, number: i32) -> i32 {
        self.0[(number as usize).min(63)].into()
    }
}
