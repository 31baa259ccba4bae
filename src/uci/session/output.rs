//! What a session has to say, before it is text.

use std::sync::Arc;

use shakmaty::CastlingMode;

use crate::uci::transcript::Transcript;
use crate::{Event, Outcome};

#[derive(Debug)]
pub enum Output {
    Ready,
    /// A search begins.
    Began(Style),
    Search(Event),
    /// The one answer to each `Go`: `None` if there was no position to search.
    Finished(Option<Outcome>),
    /// Finished lines of text.
    Text(String),
    /// News that needs no action.
    Note(String),
    Debug(String),
    Warning(String),
    Error(String),
    /// From here on, output is also written to this transcript.
    Log(Option<Arc<Transcript>>),
}

/// How one search's moves and lines are to be written.
#[derive(Debug)]
pub struct Style {
    pub castling_mode: CastlingMode,
    pub lines: usize,
    pub show_odds: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { castling_mode: CastlingMode::Standard, lines: 1, show_odds: false }
    }
}
