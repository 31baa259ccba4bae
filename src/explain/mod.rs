//! Says what a search found, in words and in JSON.

pub mod analysis;
#[cfg(feature = "serve")]
pub mod merge;
pub mod openings;
pub mod reason;
pub mod terminal;
pub mod wording;
