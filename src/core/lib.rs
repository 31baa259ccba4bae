//! The chess of Candor, which the crate `candor` exports. It builds for WebAssembly too.
//!
//! What is public here is the door through which UCI, the command line, the server and the bindings all pass.

#![cfg_attr(not(feature = "insides"), warn(missing_docs, unnameable_types))]
#![cfg_attr(
    feature = "insides",
    allow(
        clippy::new_without_default,
        clippy::should_implement_trait,
        clippy::len_without_is_empty,
        reason = "these are for what users see"
    )
)]
// These macros panic on a full or closed stream.
#![cfg_attr(not(test), warn(clippy::print_stdout, clippy::print_stderr))]

mod board;
mod engine;
mod eval;
pub mod explain;
pub mod measure;
pub mod platform;
pub mod requests;
pub mod review;
mod rules;
mod search;
mod tablebase;

pub use engine::{
    Bound, Clock, Control, DEFAULT_HASH_MEGABYTES, DEFAULT_RATING, Description, Engine, Error, Event,
    LeftOut, Level, Limits, Line, MAX_DEPTH, MAX_THREADS, Odds, Options, Outcome, Progress, RATINGS, Report,
    RootScores, Value,
};
pub use rules::{Ending, FenError, FenWarning, Game, MoveError, pgn, text};
#[cfg(feature = "tune")]
pub use search::params::{ALL as PARAMETERS, Param};
pub use shakmaty;
pub use tablebase::Probing;

/// What lies behind the door. Nothing here is promised to anyone.
#[cfg(feature = "insides")]
#[doc(hidden)]
pub mod insides {
    macro_rules! open {
        ($($name:ident)*) => { $(pub mod $name { pub use crate::$name::*; })* };
    }
    open!(board engine eval search);
    pub use crate::platform::{dispatch::dispatch, memory::*};
}
