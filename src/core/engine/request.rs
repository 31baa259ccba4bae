//! What a search is asked to do.

use std::time::Duration;

use shakmaty::Move;

use crate::search::Depth;
use crate::tablebase::Probing;

/// The most plies to which a search goes.
pub const MAX_DEPTH: u32 = Depth::MAX.0 as u32;

/// The limits of one search. Of several the tightest holds; with none it deepens for [`Options::budget`].
///
/// ```
/// use std::time::Duration;
/// use candor::{Clock, Control, Engine, Game, Limits};
///
/// let game = Game::default();
/// let among = vec![game.parse_move("e4")?, game.parse_move("d4")?];
/// let clock = Clock { remaining: Duration::from_secs(1), ..Clock::default() };
/// let limits = Limits::default().clock(clock).moves(among.clone());
/// let outcome = Engine::new().search(&game, &limits, &Control::new(), |_| {});
/// assert!(among.contains(&outcome.best_move().unwrap()));
/// # Ok::<(), candor::MoveError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The clock of the side to move.
    pub clock: Option<Clock>,
    /// The time for this search.
    pub move_time: Option<Duration>,
    /// In plies, read as at least 1 and at most [`MAX_DEPTH`].
    pub depth: Option<u32>,
    /// The positions to visit.
    pub nodes: Option<u64>,
    /// Stop on finding a mate in at most this many moves.
    pub mate: Option<u32>,
    /// Answer only when stopped.
    pub infinite: bool,
    /// Answer only when stopped or after a ponder hit, from which the clocks run.
    pub ponder: bool,
    /// The moves to choose among, as in `searchmoves`; all of them if none of these is legal.
    pub moves: Vec<Move>,
}

impl Limits {
    /// Those of the three usual limits that are given.
    pub fn new(depth: Option<u32>, nodes: Option<u64>, move_time: Option<Duration>) -> Self {
        Self { depth, nodes, move_time, ..Self::default() }
    }

    /// Searches to so many plies, which is read as at least 1 and at most 127.
    #[must_use]
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Stops after visiting so many positions.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Stops after this time.
    #[must_use]
    pub fn time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Takes what the position deserves of a game clock.
    #[must_use]
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Chooses among these moves alone.
    #[must_use]
    pub fn moves(self, moves: Vec<Move>) -> Self {
        Self { moves, ..self }
    }

    /// Answers only when stopped by its [`Control`](crate::Control).
    #[must_use]
    pub fn infinite(self) -> Self {
        Self { infinite: true, ..self }
    }
}

/// One side's game clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// What is on it.
    pub remaining: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// The moves until more time is added, unless this is all.
    pub moves_to_go: Option<u32>,
}

/// Which depths score every root move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RootScores {
    /// The default: every depth, with most of a long search spent on the best lines. Under a limit of nodes, only
    /// the first few.
    Auto,
    /// Every depth, and under a limit of depth alone, exactly that depth for every move.
    All,
    /// None, which finds the best move soonest.
    Off,
}

/// How far the engine looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// As far as its limits allow.
    Max,
    /// Three plies, and four if they finish within the budget.
    Hard,
    /// Two plies.
    Normal,
}

/// The settings that last from one search to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// How many of the best moves get the full depth, with or without a table. The default is 1.
    pub multi_pv: usize,
    /// What is kept in hand for the answer to reach a clock.
    pub move_overhead: Duration,
    /// The time of a search without limits.
    pub budget: Duration,
    /// Whether no move under a clock may take longer than `budget`.
    pub strict_budget: bool,
    /// Which depths have a table.
    pub root_scores: RootScores,
    /// How far it looks.
    pub level: Level,
    /// Play as a player of this rating, which is one of `RATINGS`. Every move is then scored,
    /// and the last report holds only the move picked.
    pub rating: Option<u32>,
    /// How the tablebases are asked.
    pub probing: Probing,
    /// Record each tabled move's replies, for [`Analysis`](crate::explain::Analysis).
    pub trace: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            multi_pv: 1,
            move_overhead: Duration::from_millis(20),
            budget: Duration::from_secs(1),
            strict_budget: false,
            root_scores: RootScores::Auto,
            level: Level::Max,
            rating: None,
            probing: Probing::default(),
            trace: false,
        }
    }
}
