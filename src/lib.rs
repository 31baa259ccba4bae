//! Candor, a UCI chess engine that shows a true score for every legal move.
//!
//! The product is the `candor` binary; this library exposes only its entry point.

mod board;
mod cli;
mod engine;
mod eval;
mod explain;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod measure;
mod review;
mod rules;
mod search;
mod tablebase;
#[cfg(feature = "training")]
mod training;
mod uci;
mod web;

pub use cli::run;
