//! What a search is asked to do.

use std::time::Duration;

use crate::board::Move;
use crate::tablebase;

/// The longest budget.
pub const DAY_MILLISECONDS: u64 = 24 * 60 * 60 * 1000;

/// The limits of one search. Of several the tightest holds; with none it deepens for `Options::budget`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// The clock of the side to move.
    pub clock: Option<Clock>,
    pub move_time: Option<Duration>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Stop on finding a mate in at most this many moves.
    pub mate: Option<u32>,
    /// Answer only when stopped.
    pub infinite: bool,
    /// Answer only when stopped or after a ponder hit, from which the clocks run.
    pub ponder: bool,
    /// The legal moves to choose among; all of them if empty.
    pub moves: Vec<Move>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

/// Which depths score every root move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RootScores {
    Auto,
    All,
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
    pub multi_pv: usize,
    pub move_overhead: Duration,
    pub budget: Duration,
    pub strict_budget: bool,
    pub root_scores: RootScores,
    pub level: Level,
    /// Play as a player of this rating, which is one of `RATINGS`. Every move is then scored,
    /// and the last report holds only the move picked.
    pub rating: Option<u32>,
    /// Print the odds of each result beside each score.
    pub show_odds: bool,
    /// The most pieces, kings included, for which tablebases are asked.
    pub probe_limit: usize,
    /// Keep each tabled move's replies in `Line::replies`.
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
            show_odds: false,
            probe_limit: tablebase::MAX_PIECES,
            trace: false,
        }
    }
}
