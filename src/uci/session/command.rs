//! What a session is asked to do.

use super::output::Output;
use crate::uci::go::Go;
use crate::uci::tools::genfens;

#[derive(Debug)]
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
    /// Like the end of input, but searches get only a moment more.
    Quit,
}

#[derive(Debug)]
pub enum Task {
    /// Output that waits its turn, so that it stands among the answers where its cause did.
    Say(Output),
    NewGame,
    /// The start position or a FEN, and moves in UCI notation.
    Position {
        fen: Option<String>,
        moves: String,
    },
    RefusePosition {
        cause: String,
    },
    /// A `go` that could not be read, and is still owed its answer.
    RefuseSearch {
        cause: String,
    },
    SetOption {
        name: String,
        value: String,
    },
    Debug(bool),
    Draw,
    Evaluate,
    Compiler,
    Perft(u8),
    Bench(u32),
    Genfens(genfens::Request),
}

impl Task {
    /// Whether it came as a `go`, and so ends an open-ended search first.
    pub fn displaces(&self) -> bool {
        matches!(self, Self::Perft(_) | Self::RefuseSearch { .. })
    }
}

impl From<Task> for Command {
    fn from(task: Task) -> Self {
        Self::Queued(task)
    }
}

impl From<Output> for Command {
    fn from(output: Output) -> Self {
        Self::Queued(Task::Say(output))
    }
}
