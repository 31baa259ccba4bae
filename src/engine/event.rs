//! What a search tells its user. Every value here is for the side to move at the root.

use std::time::Duration;

use super::Value;
use crate::board::Move;
use crate::search::Bound;

#[derive(Clone, Debug)]
pub enum Event {
    /// A finished depth, a late change of best move in an unfinished one, or the pick under a rating.
    Depth(Report),
    /// Tables stop after this depth, and deepening goes on without them.
    TablesEnded {
        depth: u32,
    },
    Warning(String),
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub depth: u32,
    pub nodes: u64,
    pub tablebase_hits: u64,
    pub elapsed: Duration,
    /// How full the hash table is, in thousandths.
    pub hash_full: u16,
    /// Best first and never empty: every root move in a table, and otherwise the `MultiPV` lines.
    /// With no legal move there is one line without moves, at depth 0.
    pub lines: Vec<Line>,
    /// How likely the leading move is to hold. Present exactly when `lines` is a table.
    pub confidence: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub moves: Vec<Move>,
    pub value: Value,
    /// Always exact in a table.
    pub bound: Bound,
    pub odds: Odds,
    pub selective_depth: u32,
    /// Under `Options::trace`, the replies that were searched, best for the opponent first.
    /// A legal reply that is missing was never searched.
    pub replies: Vec<Reply>,
}

#[derive(Clone, Debug)]
pub struct Reply {
    /// The reply, followed by its line if its value is exact.
    pub moves: Vec<Move>,
    /// The best reply's value is its root move's, unless quiescence preferred to stand pat.
    pub value: Value,
    /// `Lower` for a reply that was only shown to be no better for the opponent than another.
    pub bound: Bound,
}

/// The chances of each result, in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Odds {
    pub win: u16,
    pub draw: u16,
    pub loss: u16,
}

impl Odds {
    pub const DRAW: Self = Self { win: 0, draw: 1000, loss: 0 };
}

/// How a search ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The last report, whose first line holds the move to play and the expected reply.
    pub report: Report,
    /// All nodes searched, those of an unfinished depth included.
    pub nodes: u64,
}

impl Outcome {
    pub fn best_line(&self) -> &Line {
        &self.report.lines[0]
    }

    pub fn best_move(&self) -> Option<Move> {
        self.best_line().moves.first().copied()
    }
}
