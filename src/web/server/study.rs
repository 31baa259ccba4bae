//! Analysis and review for the page: always at full strength, and told as they go.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use hyper::body::Bytes;
use serde::Deserialize;
use serde_json::json;
use shakmaty::Position;
use tokio::sync::Semaphore;

use super::games::{self, Tree};
use super::state::Replay;
use super::stream::Stream;
use crate::engine::{Event, Limits, Report, RootScores, threads};
use crate::explain::analysis::Depth;
use crate::explain::wording::ending_text;
use crate::flags::ThreadedFlags;
use crate::review::{Detail, Effort, Reviewer};
use crate::rules::pgn::Record;

/// Each has an engine of its own, so that none holds up a game. A review has one for each core.
const MAX_ANALYSES: usize = 4;
const MAX_REVIEWS: usize = 1;
const MAX_READINGS: usize = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnalysisRequest {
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

pub struct Study {
    flags: ThreadedFlags,
    analyses: Arc<Semaphore>,
    reviews: Arc<Semaphore>,
    readings: Arc<Semaphore>,
    max_budget: Duration,
}

impl Study {
    pub fn new(flags: ThreadedFlags, max_budget: Duration) -> Self {
        let places = |count| Arc::new(Semaphore::new(count));
        Self {
            flags,
            analyses: places(MAX_ANALYSES),
            reviews: places(MAX_REVIEWS),
            readings: places(MAX_READINGS),
            max_budget,
        }
    }

    fn budget(&self, asked_ms: Option<u64>, usual_ms: u64) -> Duration {
        Duration::from_millis(asked_ms.unwrap_or(usual_ms)).min(self.max_budget)
    }

    pub fn games(&self, pgn: Bytes) -> Stream {
        Stream::start(self.readings.clone(), move |speaker, control| {
            games::read(&pgn, control, |part| speaker.send(part));
        })
    }

    pub fn analyse(&self, request: AnalysisRequest) -> Result<Stream> {
        let game = Replay::new(request.fen.as_deref(), &request.moves)?.end;
        let flags = self.flags.clone();
        let moves = request.only.iter().map(|text| game.parse_move(text)).collect::<Result<_, _>>()?;
        let limits = Limits { moves, depth: request.depth, ..Limits::default() }
            .time(self.budget(request.budget, 1000));
        Ok(Stream::start(self.analyses.clone(), move |speaker, control| {
            let turn = game.position().turn().fold_wb("white", "black");
            let ending = game.ending().map(ending_text);
            speaker.say(&json!({ "start": { "fen": game.fen(), "turn": turn, "ending": ending } }));
            let mut engine = match flags.engine() {
                Ok(engine) => engine,
                Err(error) => {
                    return speaker.say(&json!({ "error": format!("the analysis failed: {error:#}") }));
                }
            };
            engine.options.root_scores = RootScores::All;
            engine.options.trace = request.trace;
            engine.search(&game, &limits, control, |event| {
                if let Event::Depth(table @ Report { confidence: Some(_), depth: 1.., .. }) = event {
                    speaker.say(&json!({ "depth": Depth::explained(&game, &table, request.trace) }));
                }
            });
            speaker.say(&json!({ "done": true }));
        }))
    }

    pub fn review(&self, request: ReviewRequest) -> Result<Stream> {
        let mut record = Replay::new(request.fen.as_deref(), &request.moves)?.record(&[]);
        if let Some(pgn) = &request.pgn {
            let noted = Record::parse(pgn.as_bytes()).context("bad PGN")?;
            let moves = |record: &Record| record.turns.iter().map(|turn| turn.played).collect::<Vec<_>>();
            let is_same = moves(&noted) == moves(&record)
                && noted.start.position().board() == record.start.position().board();
            ensure!(is_same, "the PGN holds another game");
            record.turns = noted.turns;
        }
        let effort = Effort::time(self.budget(request.budget, 300));
        let flags = self.flags.engine.clone();
        Ok(Stream::start(self.reviews.clone(), move |speaker, control| {
            let told = Mutex::new(0);
            let progress = |done: f64| {
                let percent = (100.0 * done) as u32;
                let mut told = told.lock().expect("telling does not panic");
                if percent > *told {
                    *told = percent;
                    speaker.say(&json!({ "progress": f64::from(percent) / 100.0 }));
                }
            };
            let review = Reviewer::new(&flags, threads::cores(), effort, Detail::Tables)
                .and_then(|mut reviewer| Ok(reviewer.review(1, &mut record, control, &progress)?));
            match review.and_then(|review| Ok((review, Tree::new(record)?))) {
                Ok((mut review, game)) => {
                    review.pack();
                    speaker.say(&json!({ "review": review, "game": game, "done": true }));
                }
                Err(error) => speaker.say(&json!({ "error": format!("the review failed: {error}") })),
            }
        }))
    }
}
