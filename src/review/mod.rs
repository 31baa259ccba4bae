//! Judges the moves of games, and writes the judgements into their notes.

pub mod annotate;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
pub mod judgement;
pub mod workers;
