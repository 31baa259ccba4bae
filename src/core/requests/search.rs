//! The engine's move in a game that is being played.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::replay::Replay;
use super::{Result, notes, require};
use crate::engine::{Control, Engine, Level, Limits, RATINGS};
use crate::explain::{Analysis, Step};
use crate::rules::Game;

const MAX_BUDGET: Duration = Duration::from_secs(10);

/// The request of `search`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchRequest {
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    level: Option<Level>,
    /// Play as a player of this rating.
    rating: Option<u32>,
    /// In milliseconds.
    budget: Option<u64>,
    #[serde(default)]
    trace: bool,
}

/// A `search` that can be answered.
pub struct Searching {
    game: Game,
    request: SearchRequest,
    /// How long it takes, unless its first three plies take longer.
    pub budget: Duration,
}

/// The move, with remarks on the search that chose it.
#[derive(Serialize)]
pub struct Answer {
    #[serde(rename = "move")]
    chosen: Option<String>,
    notes: Vec<String>,
    analysis: Option<Analysis>,
}

impl SearchRequest {
    /// Checks it.
    pub fn accept(self) -> Result<Searching> {
        let game = Replay::new(self.fen.as_deref(), &self.moves)?.end;
        let is_rated = self.rating.is_none_or(|rating| RATINGS.contains(&rating));
        require(is_rated, format_args!("the rating is not in {RATINGS:?}"))?;
        let budget = Duration::from_millis(self.budget.unwrap_or(1000)).min(MAX_BUDGET);
        Ok(Searching { game, budget, request: self })
    }
}

impl Searching {
    /// Sets the engine's strength, and searches afresh.
    pub fn answer(&self, engine: &mut Engine, control: &Control) -> Answer {
        let (game, SearchRequest { level, rating, trace, .. }) = (&self.game, &self.request);
        let options = &mut engine.options;
        (options.budget, options.level) = (self.budget, level.unwrap_or(Level::Max));
        (options.rating, options.trace) = (*rating, *trace);
        // A rating limits the nodes, which takes the place of `Options::budget`.
        let limits = Limits::new(None, None, rating.map(|_| self.budget));
        let (analysis, outcome) = Analysis::search(engine, game, &limits, control);
        let chosen = outcome.best_move().map(|chosen| Step::new(game, chosen));
        Answer {
            notes: chosen.as_ref().map(|chosen| notes::about(game, &analysis, chosen)).unwrap_or_default(),
            chosen: chosen.map(|chosen| chosen.uci),
            analysis: trace.then_some(analysis),
        }
    }
}
