//! Candor, a chess engine that gives a true score for every legal move.
//!
//! Make an [`Engine`], give it a [`Game`] and [`Limits`], and [`Engine::score`] returns the root table: a
//! [`Line`] for each move, best first. [`Engine::search`] also reports each depth as it arrives, and can be
//! stopped from another thread. Positions and moves are those of [`shakmaty`].
//!
//! ```
//! use candor::{Engine, Game, Limits};
//!
//! let table = Engine::new().score(&Game::default(), &Limits::default().depth(4))?;
//! assert_eq!(table.lines.len(), 20);
//! # Ok::<(), candor::Error>(())
//! ```
//!
//! [`explain`] says why a move is worse than the best, [`pgn`] reads games and [`review`] judges them.
//!
//! Nothing here prints, exits, panics on its input or changes its process, except `run`, which is the `candor` program.
//! Without default features, this crate is only what is named above, and builds for WebAssembly.

#![warn(missing_docs, unnameable_types)]
// These macros panic on a full or closed stream.
#![cfg_attr(not(test), warn(clippy::print_stdout, clippy::print_stderr))]

#[cfg(feature = "api")]
pub mod api;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "uci")]
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "UCI reads only books"))]
mod files;
#[cfg(all(feature = "cli", any(test, fuzzing)))]
mod fuzz;
#[cfg(feature = "training")]
mod training;
#[cfg(feature = "uci")]
pub mod uci;
#[cfg(feature = "cli")]
mod web;

pub use candor_core::*;
#[cfg(feature = "cli")]
pub use cli::{run, run_with};

/// The version, with what tells this build from others of it.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("CANDOR_BUILD"));

#[cfg(doctest)]
#[doc = include_str!("../docs/use-from-rust.md")]
struct Manual;
