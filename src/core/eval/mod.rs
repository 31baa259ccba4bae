//! Scores a position: the network (NNUE), its accumulators and kernels, and the endgame terms beside it.

mod accumulator;
mod endgame;
pub mod file;
mod fortress;
pub mod head;
pub mod kernels;
pub mod network;
mod relation_sums;
#[cfg(any(test, feature = "insides"))]
pub mod samples;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

pub use accumulator::Evaluator;
pub use endgame::{MAX_EVALUATION, corrected, fade};
pub use fortress::cannot_win;
pub use kernels::Kernel;
use network::Network;

/// The network built into the binary.
pub fn embedded_network() -> Arc<Network> {
    static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
        let network = Network::from_bytes(include_bytes!(env!("CANDOR_NETWORK")));
        Arc::new(network.expect("the embedded network is valid"))
    });
    NETWORK.clone()
}
