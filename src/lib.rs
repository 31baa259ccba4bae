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
//! Nothing here prints, exits or panics on its input, except [`run`], which is the `candor` program. Its web server
//! is the default feature `serve`, which a library user can leave out.

#![warn(missing_docs, unnameable_types)]
// These macros panic on a full or closed stream.
#![cfg_attr(not(test), warn(clippy::print_stdout, clippy::print_stderr))]

mod board;
mod cli;
mod engine;
mod eval;
mod explain;
mod flags;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod hardware;
mod interrupt;
mod measure;
mod review;
#[cfg_attr(
    not(feature = "serve"),
    allow(dead_code, unused_imports, reason = "only the server makes new PGN")
)]
mod rules;
mod search;
mod tablebase;
#[cfg(feature = "training")]
mod training;
mod uci;
mod web;

pub use cli::run;
pub use engine::{
    Bound, Control, Engine, Error, Event, LeftOut, Limits, Line, Odds, Options, Outcome, Progress, Report,
    RootScores, Value,
};
pub use rules::Game;
pub use shakmaty;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
