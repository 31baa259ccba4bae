//! Judges the moves of games, and writes the judgements into their notes.

mod accuracy;
mod annotate;
mod coaching;
mod findings;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game;
mod judgement;
mod near;
mod notes;
mod phase;
mod puzzle;
mod reviewer;
mod summary;
mod tree;

pub use accuracy::{chances, tenths};
pub use game::{GameReview, VERSION, side_of};
pub use reviewer::{Detail, Effort, Reviewer};
pub use summary::Summary;
