//! The UCI protocol: text to commands, and events to text. The feature `uci` gives it to a host of any kind.
//!
//! ```
//! use candor::{Control, uci::Dialogue};
//!
//! let dialogue = Dialogue::new(|text| println!("{text}"), Control::new);
//! dialogue.hear("position startpos moves e2e4");
//! dialogue.hear("go depth 3");
//! dialogue.work();
//! ```

mod adapter;
mod cures;
mod dialogue;
mod extensions;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
pub(crate) mod fuzz;
mod go;
pub(crate) mod options;
mod parse;
mod session;
mod state;
#[cfg(feature = "cli")]
pub(crate) mod stdio;
#[cfg(feature = "cli")]
mod terminal;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
mod transcript;
mod write;

pub use dialogue::Dialogue;
