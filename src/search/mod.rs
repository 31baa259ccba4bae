//! One thread's search. Start at `node.rs`, which names the steps that the other files hold.

mod clock;
mod correction;
mod deepening;
mod draws;
mod extensions;
mod history;
mod line;
mod node;
mod observer;
mod ordering;
pub mod params;
mod pruning;
mod quiescence;
mod record;
mod reductions;
mod root;
mod score;
mod solved;
mod table;
mod tablebase;
#[cfg(test)]
mod tests;
mod worker;

pub use clock::{Allowance, Control, Cutoff, Trend};
pub use root::RootMove;
pub use score::{Bound, Depth, Score};
pub use table::TableMemory;
pub use worker::{Memory, Shared, Worker};
