//! What makes one portable binary fast: newer instructions chosen at run time, prefetches and huge pages.

mod instructions;
mod memory;

pub(crate) use instructions::{dispatch, specialised};
pub use memory::{HugeSlice, map_huge, prefetch};
