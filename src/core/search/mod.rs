//! One thread's search. Start at `alpha_beta.rs`, which names the steps that the other files hold.

mod alpha_beta;
mod clock;
mod control;
mod correction;
mod deepening;
mod extensions;
mod hash;
mod history;
mod line;
mod memory;
mod node;
mod observer;
mod ordering;
pub mod params;
mod pruning;
mod quiescence;
#[cfg(feature = "insides")]
mod ramble;
mod record;
mod reductions;
mod root;
mod rows;
mod score;
mod shared;
mod solved;
mod stack;
mod tablebase;
#[cfg(test)]
mod tests;
mod worker;

pub use clock::{Allowance, Cutoff, Trend};
pub use control::Control;
pub use hash::{HashMemory, Stale};
pub use memory::Memory;
#[cfg(feature = "insides")]
pub use ramble::Ramble;
pub use root::{Listener, RootMove};
pub use score::{Bound, Depth, Score};
pub use shared::Shared;
pub use worker::Worker;
