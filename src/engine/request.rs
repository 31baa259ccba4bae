//! What a search is asked to do.

use std::time::Duration;

use shakmaty::Move;

use crate::tablebase::Probing;

/// The longest budget.
pub const DAY_MILLISECONDS: u64 = 24 * 60 * 60 * 1000;

/// The limits of one search. Of several the tightest holds; with none it deepens for about a second.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The clock of the side to move.
    pub(crate) clock: Option<Clock>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// Stop on finding a mate in at most this many moves.
    pub(crate) mate: Option<u32>,
    /// Answer only when stopped.
    pub(crate) infinite: bool,
    /// Answer only when stopped or after a ponder hit, from which the clocks run.
    pub(crate) ponder: bool,
    /// The legal moves to choose among; all of them if empty.
    pub(crate) moves: Vec<Move>,
}

impl Limits {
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
        // The search multiplies its time, for which `Duration::MAX` leaves no room.
        Self { move_time: Some(time.min(Duration::from_secs(u32::MAX.into()))), ..self }
    }

    /// Answers only when stopped by its [`Control`](crate::Control).
    #[must_use]
    pub fn infinite(self) -> Self {
        Self { infinite: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub(crate) remaining: Duration,
    pub(crate) increment: Duration,
    pub(crate) moves_to_go: Option<u32>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Max,
    /// Three plies, and four if they finish within the budget.
    Hard,
    /// Two plies.
    Normal,
}

/// The settings that last from one search to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// How many of the best moves get the full depth, with or without a table. The default is 1.
    pub multi_pv: usize,
    pub(crate) move_overhead: Duration,
    pub(crate) budget: Duration,
    pub(crate) strict_budget: bool,
    /// Which depths have a table.
    pub root_scores: RootScores,
    pub(crate) level: Level,
    /// Play as a player of this rating, which is one of `RATINGS`. Every move is then scored,
    /// and the last report holds only the move picked.
    pub(crate) rating: Option<u32>,
    pub(crate) probing: Probing,
    /// Keep each tabled move's replies in `Line::replies`.
    pub(crate) trace: bool,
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
