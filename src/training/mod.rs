//! Generates training data, and fits the network, the win odds and the confidence.

pub mod datagen;
pub mod fit;
mod openings;
mod progress;
mod record;
pub mod train;
