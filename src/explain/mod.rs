//! Says what a search found, in words and in JSON.

pub mod analysis;
pub mod reason;
pub mod terminal;
pub mod wording;
