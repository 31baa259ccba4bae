//! What the pages ask, as plain functions from a request to its reply. The server and the browser's build both
//! answer with these, and the manual's page on the API describes their JSON.
//!
//! A request that takes long is checked first, by its `accept`, and then answered.
//!
//! ```
//! use candor::requests::{self, Played};
//!
//! let played: Played = serde_json::from_str(r#"{"moves": ["f3", "e5", "g4", "Qh4"]}"#)?;
//! assert_eq!(serde_json::to_value(requests::game(&played)?)?["ending"], "Black wins by checkmate");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyse;
mod games;
mod merge;
mod notes;
mod replay;
mod review;
mod search;
mod state;

use std::fmt;

pub use analyse::{AnalyseRequest, Analysing, AnalysisNews};
pub use games::{Tree, games};
pub use merge::{MergeRequest, Merged, merge};
pub use review::{ReviewRequest, Reviewing};
pub use search::{Answer, SearchRequest, Searching};
pub use state::{Import, Played, State, game, import, opening};

use crate::rules::MoveError;

/// What is wrong with a request, in words for its user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

type Result<T> = std::result::Result<T, Refusal>;

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Refusal {}

impl From<MoveError> for Refusal {
    fn from(error: MoveError) -> Self {
        Self(error.to_string())
    }
}

fn require(holds: bool, fault: impl fmt::Display) -> Result<()> {
    if holds { Ok(()) } else { Err(Refusal(fault.to_string())) }
}

fn bad_pgn(cause: impl fmt::Display) -> Refusal {
    Refusal(format!("bad PGN: {cause}"))
}
