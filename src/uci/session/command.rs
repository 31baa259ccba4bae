//! What goes into a session and what comes out of it.

use shakmaty::{ByColor, CastlingMode};
use std::time::Duration;

use super::State;
use crate::engine::{Event, Limits, Options, Outcome};

pub enum Command {
    /// Ends every search asked for so far.
    Stop,
    PonderHit,
    /// Answered at once during a search, and otherwise after all earlier commands.
    IsReady,
    /// Ends an open-ended search, then waits its turn.
    Go(Box<Go>),
    /// Waits its turn.
    Queued(Task),
    /// A task that, like `Go`, ends an open-ended search first.
    Displacing(Task),
}

/// Work on the session's state, with somewhere to send its replies.
pub type Task = Box<dyn FnOnce(&mut State, &dyn Fn(Reply)) + Send>;

impl Command {
    pub fn queued(task: impl FnOnce(&mut State, &dyn Fn(Reply)) + Send + 'static) -> Self {
        Self::Queued(Box::new(task))
    }

    /// A reply that waits its turn, so that it stands among the answers where its cause did.
    pub fn reply(reply: Reply) -> Self {
        Self::queued(|_, emit| emit(reply))
    }
}

/// A search as asked for, before its position is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    /// Everything but `clock` and `moves`, which the other fields decide.
    pub limits: Limits,
    pub remaining: ByColor<Option<Duration>>,
    pub increment: ByColor<Duration>,
    pub moves_to_go: Option<u32>,
    pub search_moves: Vec<String>,
}

#[derive(Debug)]
pub enum Reply {
    Ready,
    /// A search begins, whose moves and lines are to be written this way.
    Began {
        castling_mode: CastlingMode,
        options: Options,
    },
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
    /// The last reply.
    Closed,
}
