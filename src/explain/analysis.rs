//! A search's root tables in the shape that `--json` prints and the pages draw.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};
use shakmaty::san::SanPlus;
use shakmaty::{Move, Position};

use super::reason::Reason;
use super::wording::ending_text;
use crate::engine::{self, Bound, Control, Engine, Event, Limits, Outcome, Report, RootScores, Value};
use crate::rules::{Game, legal_moves};

/// Raised when a field is removed or changes its meaning, but not when one is added.
const VERSION: u32 = 1;

/// Every score in it is for the side to move in `fen`.
#[derive(Serialize)]
pub struct Analysis {
    version: u32,
    pub fen: String,
    turn: &'static str,
    pub ending: Option<String>,
    pub depths: Vec<Depth>,
}

#[derive(Serialize)]
pub struct Depth {
    pub depth: u32,
    pub nodes: u64,
    pub time_ms: u128,
    pub confidence: f64,
    /// Every legal move, best first.
    pub moves: Vec<Candidate>,
}

#[derive(Serialize)]
pub struct Candidate {
    #[serde(flatten)]
    pub step: Step,
    bound: Certainty,
    pub score: Value,
    /// The plies to which this move was searched: at least its table's depth.
    pub depth: u32,
    /// Centipawns lost against the best move, unless either score is a mate.
    pub behind: Option<i32>,
    pub odds: engine::Odds,
    pub line: Vec<String>,
    pv: Vec<String>,
    /// How the move ends the game, if it does.
    pub ending: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    legal_replies: usize,
    pub replies: Vec<Reply>,
}

#[derive(Serialize)]
pub struct Reply {
    #[serde(flatten)]
    pub step: Step,
    pub bound: Certainty,
    pub score: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    line: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pv: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub san: String,
    pub uci: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    Exact,
    Lower,
    Upper,
    Unsearched,
}

impl Analysis {
    /// Searches afresh with a table at every depth. Replies are listed only under `Options::trace`.
    pub fn search(engine: &mut Engine, game: &Game, limits: &Limits, control: &Control) -> (Self, Outcome) {
        engine.clear();
        let (tables, outcome) = Self::tables(engine, game, limits, control);
        (Self::new(game, &tables, engine.options.trace), outcome)
    }

    /// The table of every depth, by an engine that keeps what it knows.
    pub fn tables(
        engine: &mut Engine,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> (Vec<Report>, Outcome) {
        engine.options.root_scores = RootScores::All;
        let mut tables = Vec::new();
        let outcome = engine.search(game, limits, control, |event| {
            if let Event::Depth(table @ Report { confidence: Some(_), depth: 1.., .. }) = event {
                tables.push(table);
            }
        });
        (tables, outcome)
    }

    /// Only the last table's moves get their reasons.
    pub fn new(game: &Game, tables: &[Report], traced: bool) -> Self {
        let mut analysis = Self::unexplained(game, &tables[..tables.len().saturating_sub(1)], traced);
        analysis.depths.extend(tables.last().map(|table| Depth::explained(game, table, traced)));
        analysis
    }

    pub fn unexplained(game: &Game, tables: &[Report], traced: bool) -> Self {
        Self {
            version: VERSION,
            fen: game.fen(),
            turn: game.position().turn().fold_wb("white", "black"),
            ending: game.ending().map(ending_text),
            depths: tables.iter().map(|table| Depth::new(game, table, traced)).collect(),
        }
    }

    pub fn packed(&self) -> String {
        packed(self)
    }
}

/// As deflated JSON in base64, which a page unpacks only when it is looked at.
pub fn packed(data: &impl Serialize) -> String {
    let json = serde_json::to_vec(data).expect("plain data");
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&json, 6))
}

impl Depth {
    /// With a reason for every move.
    pub fn explained(game: &Game, table: &Report, traced: bool) -> Self {
        let mut depth = Self::new(game, table, traced);
        for (candidate, line) in depth.moves.iter_mut().zip(&table.lines) {
            candidate.reason = Some(Reason::new(game, &table.lines[0], line));
        }
        depth
    }

    pub fn new(game: &Game, table: &Report, traced: bool) -> Self {
        let best = table.lines[0].value;
        Self {
            depth: table.depth,
            nodes: table.nodes,
            time_ms: table.elapsed.as_millis(),
            confidence: rounded_confidence(table),
            moves: table.lines.iter().filter_map(|line| Candidate::new(game, line, best, traced)).collect(),
        }
    }

    pub fn best(&self) -> &Candidate {
        &self.moves[0]
    }

    pub fn find(&self, uci: &str) -> Option<&Candidate> {
        self.moves.iter().find(|candidate| candidate.step.uci == uci)
    }
}

impl Candidate {
    fn new(game: &Game, line: &engine::Line, best: Value, traced: bool) -> Option<Self> {
        let played = *line.moves.first()?;
        let mut after = game.clone();
        after.play(played);
        let ending = after.ending();
        let mut candidate = Self {
            step: Step::new(game, played),
            bound: line.bound.into(),
            score: line.value,
            depth: line.depth,
            behind: match (best, line.value) {
                (Value::Centipawns(best), Value::Centipawns(own)) => Some(best - own),
                _ => None,
            },
            odds: line.odds,
            line: game.san_line(&line.moves),
            pv: uci_line(game, &line.moves),
            ending: ending.map(ending_text),
            reason: None,
            legal_replies: legal_moves(after.position()).len(),
            replies: Vec::new(),
        };
        if traced {
            candidate.list_replies(game, line);
        }
        Some(candidate)
    }

    /// `line` is this move's, from a traced search.
    pub fn list_replies(&mut self, game: &Game, line: &engine::Line) {
        let mut after = game.clone();
        after.play(line.moves[0]);
        self.replies.extend(line.replies.iter().filter_map(|reply| Reply::searched(&after, reply)));
        let searched = |reply| line.replies.iter().any(|known| known.moves[0] == reply);
        let unsearched = legal_moves(after.position()).into_iter().filter(|&reply| !searched(reply));
        self.replies.extend(unsearched.map(|reply| Reply {
            step: Step::new(&after, reply),
            bound: Certainty::Unsearched,
            score: None,
            line: Vec::new(),
            pv: Vec::new(),
        }));
    }

    pub fn shorten(&mut self, plies: usize) {
        self.line.truncate(plies);
        self.pv.truncate(plies);
    }
}

impl Reply {
    fn searched(game: &Game, reply: &engine::Reply) -> Option<Self> {
        let line = if reply.bound == Bound::Exact { &reply.moves[..] } else { &[] };
        Some(Self {
            step: Step::new(game, *reply.moves.first()?),
            bound: reply.bound.into(),
            score: Some(reply.value),
            line: game.san_line(line),
            pv: uci_line(game, line),
        })
    }
}

impl Step {
    pub fn new(game: &Game, played: Move) -> Self {
        Self {
            san: SanPlus::from_move(game.position().clone(), played).to_string(),
            uci: played.to_uci(game.castling_mode()).to_string(),
        }
    }
}

/// Rounded through text, so that a tie falls the way it does in the UCI table.
pub fn rounded_confidence(table: &Report) -> f64 {
    format!("{:.2}", table.confidence.unwrap_or_default()).parse().unwrap_or_default()
}

pub fn uci_line(game: &Game, line: &[Move]) -> Vec<String> {
    line.iter().map(|step| step.to_uci(game.castling_mode()).to_string()).collect()
}

impl From<Bound> for Certainty {
    fn from(bound: Bound) -> Self {
        match bound {
            Bound::Exact => Self::Exact,
            Bound::Lower => Self::Lower,
            Bound::Upper => Self::Upper,
        }
    }
}
