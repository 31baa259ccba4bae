//! Makes and labels positions, and fits the network, the win odds and the confidence.

pub mod fit;
mod openings;
mod progress;
mod record;
mod stream;
pub mod teacher;
pub mod train;
