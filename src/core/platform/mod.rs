//! All that the engine asks of its machine: the clock, large memory, threads and the processor's instructions.
//!
//! In WebAssembly there is one thread, and the host supplies the clock as the import `milliseconds` of the module
//! `candor`.

pub(crate) mod dispatch;
pub(crate) mod memory;
mod pool;
mod table_files;
mod threads;
#[cfg(target_family = "wasm")]
mod wasm_clock;

#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

pub use dispatch::instructions;
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch::is_modern;
pub(crate) use dispatch::{apart, dispatch, specialised};
pub(crate) use memory::{HugeSlice, OwnLine, prefetch};
pub(crate) use pool::Pool;
pub(crate) use table_files::{is_shortage, tablebase_reader};
pub(crate) use threads::{Latch, has_deep_stack, with_deep_stack};
pub use threads::{cores, ensure_room, spawn};
#[cfg(target_family = "wasm")]
pub use wasm_clock::Instant;

/// Dice that fall differently in every process. In WebAssembly only the clock can make them so.
pub(crate) fn dice() -> fastrand::Rng {
    use std::hash::{BuildHasher, RandomState};
    fastrand::Rng::with_seed(RandomState::new().hash_one(Instant::now()))
}
