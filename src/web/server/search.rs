//! Searches for the page, one at a time and off the thread that answers requests.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::notes;
use super::state::Replay;
use crate::engine::{Control, Engine, Level, Limits, RATINGS};
use crate::explain::analysis::{Analysis, Step};
use crate::rules::Game;

/// A search finishes three plies whatever its budget, but is stopped this long after it.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    level: Option<LevelName>,
    /// Play as a player of this rating.
    rating: Option<u32>,
    /// In milliseconds.
    budget: Option<u64>,
    #[serde(default)]
    trace: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum LevelName {
    Max,
    Hard,
    Normal,
}

#[derive(Serialize)]
pub struct Answer {
    #[serde(rename = "move")]
    chosen: Option<String>,
    notes: Vec<String>,
    analysis: Option<Analysis>,
}

pub struct Searcher {
    engine: Arc<Mutex<Engine>>,
    max_budget: Duration,
}

/// Ends a search whose request has been dropped, as when the page takes a move back or reloads.
pub struct StopOnDrop(pub Arc<Control>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Searcher {
    pub fn new(engine: Engine, max_budget: Duration) -> Self {
        Self { engine: Arc::new(Mutex::new(engine)), max_budget }
    }

    pub async fn search(&self, request: Request) -> Result<Answer> {
        let game = Replay::new(request.fen.as_deref(), &request.moves)?.end;
        let rating = request.rating;
        ensure!(rating.is_none_or(|rating| RATINGS.contains(&rating)), "the rating is not in {RATINGS:?}");
        let budget = Duration::from_millis(request.budget.unwrap_or(1000)).min(self.max_budget);
        let mut engine = self.engine.clone().lock_owned().await;
        engine.options.budget = budget;
        engine.options.level = match request.level {
            Some(LevelName::Normal) => Level::Normal,
            Some(LevelName::Hard) => Level::Hard,
            Some(LevelName::Max) | None => Level::Max,
        };
        engine.options.rating = rating;
        engine.options.trace = request.trace;
        // A rating limits the nodes, which takes the place of `Options::budget`.
        let limits = Limits { move_time: rating.map(|_| budget), ..Limits::default() };

        let control = Arc::new(Control::new());
        let stopper = StopOnDrop(control.clone());
        let mut search = spawn_blocking(move || answer(&mut engine, &game, &limits, &control));
        if let Ok(answer) = timeout(budget + GRACE, &mut search).await {
            return Ok(answer?);
        }
        drop(stopper);
        Ok(search.await?)
    }
}

fn answer(engine: &mut Engine, game: &Game, limits: &Limits, control: &Control) -> Answer {
    let (analysis, outcome) = Analysis::search(engine, game, limits, control);
    let chosen = outcome.best_move().map(|chosen| Step::new(game, chosen));
    Answer {
        notes: chosen.as_ref().map(|chosen| notes::about(game, &analysis, chosen)).unwrap_or_default(),
        chosen: chosen.map(|chosen| chosen.uci),
        analysis: engine.options.trace.then_some(analysis),
    }
}
