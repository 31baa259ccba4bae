//! What makes one portable binary fast: newer instructions chosen at run time, prefetches and huge pages.

mod instructions;
mod memory;

#[cfg(target_arch = "x86_64")]
pub use instructions::is_modern;
pub(crate) use instructions::{dispatch, instructions, specialised};
pub use memory::{HugeSlice, map_huge, prefetch};
