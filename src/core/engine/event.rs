//! What a search tells its user. Every value here is for the side to move at the root.

use std::time::Duration;

use shakmaty::Move;

use super::Value;
use crate::search::Bound;
use crate::tablebase::LeftOut;

/// News from a running search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A finished depth, a late change of best move in an unfinished one or by the threads' vote, or the pick under a rating.
    Depth(Report),
    /// Tables stop after this depth, and deepening goes on without them.
    #[non_exhaustive]
    TablesEnded {
        /// The depth of the last table.
        depth: u32,
    },
    /// After three seconds, a new best move as soon as it has its score; or the last depth again, if that move did not hold.
    NewBest(Report),
    /// After three seconds, about once a second; and at the end of a search that went on past its last report.
    Progress(Progress),
    /// A tablebase file proved to be damaged, and is used no more.
    TablebaseLeftOut(LeftOut),
}

/// How far a search has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The root move being searched and its place from 1, unless the search is over.
    pub searching: Option<(Move, usize)>,
    /// The positions visited so far.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// The answers that tablebases have given.
    pub tablebase_hits: u64,
    /// How full the hash table is, in thousandths.
    pub hash_full: u16,
}

/// What a search knows at one depth: a root table, or only its best lines.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// In plies. The `multi_pv` best lines have reached it, and under [`RootScores::All`](crate::RootScores) all have.
    pub depth: u32,
    /// The positions visited so far.
    pub nodes: u64,
    /// The answers that tablebases have given.
    pub tablebase_hits: u64,
    /// The time since the search began.
    pub elapsed: Duration,
    /// How full the hash table is, in thousandths.
    pub hash_full: u16,
    /// Best first and never empty: every root move in a table, and otherwise the `multi_pv` best.
    /// With no legal move there is one line without moves, at depth 0.
    pub lines: Vec<Line>,
    /// How likely the leading move is to hold, from 0 to 1. Present exactly when `lines` is a table.
    pub confidence: Option<f64>,
}

impl Report {
    /// The depth that every line has reached.
    pub fn least_depth(&self) -> u32 {
        self.lines.iter().map(|line| line.depth).min().unwrap_or(self.depth)
    }

    /// Its totals.
    pub fn progress(&self) -> Progress {
        let Self { nodes, elapsed, tablebase_hits, hash_full, .. } = *self;
        Progress { searching: None, nodes, elapsed, tablebase_hits, hash_full }
    }
}

/// One root move, and what the search makes of it.
#[derive(Clone, Debug)]
pub struct Line {
    /// The move, and the best play after it: its principal variation (PV).
    pub moves: Vec<Move>,
    /// Its score.
    pub value: Value,
    /// Always exact in a table.
    pub bound: Bound,
    /// The chances that go with the score.
    pub odds: Odds,
    /// The plies to which this move was searched. In a graded table, the better moves go further. Unless a depth
    /// was asked for, a mate has the depth that proved it, or the table's if that is more.
    pub depth: u32,
    /// The ply of the furthest position that was visited.
    pub selective_depth: u32,
    /// Under `Options::trace`, the replies that were searched, best for the opponent first.
    /// A legal reply that is missing was never searched.
    pub(crate) replies: Vec<Reply>,
}

#[derive(Clone, Debug)]
pub(crate) struct Reply {
    /// The reply, followed by its line if its value is exact.
    pub moves: Vec<Move>,
    /// The best reply's value is its root move's, unless quiescence preferred to stand pat.
    pub value: Value,
    /// `Lower` for a reply that was only shown to be no better for the opponent than another.
    pub bound: Bound,
}

/// The chances of each result (WDL), in thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Odds {
    /// That the side to move wins.
    pub win: u16,
    /// That the game is drawn.
    pub draw: u16,
    /// That the side to move loses.
    pub loss: u16,
}

impl Odds {
    pub(crate) const DRAW: Self = Self { win: 0, draw: 1000, loss: 0 };
}

/// How a search ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The last report, whose first line holds the move to play and the expected reply.
    pub report: Report,
    /// All nodes searched, those of an unfinished depth included.
    pub nodes: u64,
}

impl Outcome {
    /// The move to play with its line, which is empty if there is no legal move.
    pub fn best_line(&self) -> &Line {
        &self.report.lines[0]
    }

    /// `None` if there is no legal move.
    pub fn best_move(&self) -> Option<Move> {
        self.best_line().moves.first().copied()
    }
}
