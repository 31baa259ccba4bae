//! Analysis at full strength, told depth by depth.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::Result;
use super::replay::Replay;
use crate::engine::{Control, Engine, Event, Level, Limits, Report, RootScores};
use crate::explain::Depth;
use crate::rules::Game;

pub const MAX_BUDGET: Duration = Duration::from_secs(600);

/// The request of `analyse`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnalyseRequest {
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    /// In milliseconds.
    budget: Option<u64>,
    /// The plies after which to stop, even with time left.
    depth: Option<u32>,
    /// The moves to search; all of them if empty.
    #[serde(default)]
    only: Vec<String>,
    #[serde(default)]
    trace: bool,
}

/// An `analyse` that can be answered.
pub struct Analysing {
    game: Game,
    limits: Limits,
    trace: bool,
    /// The longest that it takes.
    pub budget: Duration,
}

/// A line of the answer to `analyse`.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AnalysisNews {
    /// The first.
    Start {
        /// The position.
        fen: String,
        /// `white` or `black`.
        turn: &'static str,
        /// How the game has ended, if it has.
        ending: Option<String>,
    },
    /// A finished table, with its reasons.
    Depth(Depth),
    /// The last, which is always true.
    Done(bool),
}

impl AnalyseRequest {
    /// Checks it.
    pub fn accept(self) -> Result<Analysing> {
        let game = Replay::new(self.fen.as_deref(), &self.moves)?.end;
        let moves = self.only.iter().map(|text| Ok(game.parse_move(text)?)).collect::<Result<_>>()?;
        let limits = Limits::new(self.depth, None, None).moves(moves);
        let budget = Duration::from_millis(self.budget.unwrap_or(1000)).min(MAX_BUDGET);
        Ok(Analysing { game, limits, trace: self.trace, budget })
    }
}

impl Analysing {
    /// The engine keeps what it knows from earlier searches.
    pub fn answer(&self, engine: &mut Engine, control: &Control, mut tell: impl FnMut(AnalysisNews)) {
        let Self { game, limits, trace, budget } = self;
        let (turn, ending) = (game.position().turn().fold_wb("white", "black"), game.ending());
        tell(AnalysisNews::Start { fen: game.fen(), turn, ending: ending.as_ref().map(ToString::to_string) });
        let options = &mut engine.options;
        (options.level, options.rating) = (Level::Max, None);
        (options.root_scores, options.trace) = (RootScores::All, *trace);
        engine.search(game, &limits.clone().time(*budget), control, |event| {
            if let Event::Depth(table @ Report { confidence: Some(_), depth: 1.., .. }) = event {
                tell(AnalysisNews::Depth(Depth::explained(game, &table, *trace)));
            }
        });
        tell(AnalysisNews::Done(true));
    }
}
