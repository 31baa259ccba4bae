//! The review of one game, with a table for each move.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use serde::Deserialize;
use shakmaty::Position;

use super::analyse::MAX_BUDGET;
use super::games::Tree;
use super::replay::Replay;
use super::{Result, bad_pgn, require};
use crate::engine::{Control, Engine};
use crate::review::{Detail, Effort, GameReview, Reviewer};
use crate::rules::pgn::Record;

/// The request of `review`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReviewRequest {
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    /// In milliseconds, for each move.
    budget: Option<u64>,
    /// The same game with its notes, among which the review writes its own.
    pgn: Option<String>,
}

/// A `review` that can be answered.
pub struct Reviewing {
    record: Record,
    /// For a move, on average.
    pub budget: Duration,
}

impl ReviewRequest {
    /// Checks it.
    pub fn accept(self) -> Result<Reviewing> {
        let mut record = Replay::new(self.fen.as_deref(), &self.moves)?.record(&[]);
        if let Some(pgn) = &self.pgn {
            let noted = Record::parse(pgn.as_bytes()).map_err(bad_pgn)?;
            let moves = |record: &Record| record.turns.iter().map(|turn| turn.played).collect::<Vec<_>>();
            let is_same = moves(&noted) == moves(&record)
                && noted.start.position().board() == record.start.position().board();
            require(is_same, "the PGN holds another game")?;
            (record.header, record.tags, record.turns) = (noted.header, noted.tags, noted.turns);
        }
        Ok(Reviewing { record, budget: Duration::from_millis(self.budget.unwrap_or(300)).min(MAX_BUDGET) })
    }
}

impl Reviewing {
    /// The review, and the game with its notes. `progress` is told each further hundredth, from 0 to 1.
    pub fn answer(
        mut self,
        engines: &mut [Engine],
        control: &Control,
        progress: impl Fn(f64) + Sync,
    ) -> Result<(GameReview, Tree)> {
        let told = AtomicU32::new(0);
        let in_steps = |done: f64| {
            let percent = (100.0 * done) as u32;
            if percent > told.fetch_max(percent, Relaxed) {
                progress(f64::from(percent) / 100.0);
            }
        };
        let effort = Effort { time: Some(self.budget), ..Effort::default() };
        let review =
            Reviewer::new(engines, effort, Detail::Tables).review(1, &mut self.record, control, &in_steps);
        Ok((review, Tree::new(self.record)?))
    }
}
