//! Judges the moves of games, and writes the judgements into their notes.

mod accuracy;
mod annotate;
mod findings;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod game;
mod judgement;
mod near;
mod notes;
mod phase;
mod reviewer;
mod summary;

pub use accuracy::{chances, tenths};
pub use game::{GameReview, VERSION};
pub use reviewer::{Detail, Effort, Reviewer};
pub use summary::Summary;
