//! What a session is asked to do.

use super::output::Output;
use super::state::State;
use crate::uci::go::Go;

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

/// Work on the session's state, with somewhere to send its output.
pub type Task = Box<dyn FnOnce(&mut State, &dyn Fn(Output)) + Send>;

impl Command {
    pub fn queued(task: impl FnOnce(&mut State, &dyn Fn(Output)) + Send + 'static) -> Self {
        Self::Queued(Box::new(task))
    }

    /// Output that waits its turn, so that it stands among the answers where its cause did.
    pub fn say(output: Output) -> Self {
        Self::queued(|_, emit| emit(output))
    }
}
