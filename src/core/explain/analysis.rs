//! A search's root tables in the shape that `--json` prints and the pages draw.

use serde::{Deserialize, Serialize};
use shakmaty::Position;

use super::reason::Reason;
use super::wording::{Step, uci_line};
use crate::engine::{self, Bound, Control, Engine, Event, Limits, Outcome, Report, RootScores, Value};
use crate::platform::with_deep_stack;
use crate::rules::{Game, legal_moves};

/// Raised when a field is removed or changes its meaning, but not when one is added.
const VERSION: u32 = 1;

/// The tables of one search. Every score in it is for the side to move in `fen`.
#[derive(Clone, Debug, Serialize)]
pub struct Analysis {
    version: u32,
    /// The position.
    pub fen: String,
    turn: &'static str,
    /// How the game has ended, if it has.
    pub ending: Option<String>,
    /// From the shallowest.
    pub depths: Vec<Depth>,
}

/// One depth's table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Depth {
    /// The plies that every move has reached.
    pub depth: u32,
    /// The positions visited so far.
    pub nodes: u64,
    /// The time so far.
    pub time_ms: u128,
    /// How likely the leading move is to hold, from 0 to 1.
    pub confidence: f64,
    /// Every legal move, best first.
    pub moves: Vec<Candidate>,
    /// Where a saved page leaves moves out: the places from 0 of those that it keeps, and then the number of all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ranks: Vec<usize>,
}

/// A move of a table.
#[derive(Clone, Debug, Serialize)]
pub struct Candidate {
    /// Its names.
    #[serde(flatten)]
    pub step: Step,
    bound: Certainty,
    /// Its true score.
    pub score: Value,
    /// The plies to which this move was searched: at least its table's depth.
    pub depth: u32,
    /// Centipawns lost against the best move, unless either score is a mate.
    pub behind: Option<i32>,
    /// The chances that go with the score.
    pub odds: engine::Odds,
    /// The move and the best play after it, in SAN.
    pub line: Vec<String>,
    /// The same in UCI.
    pub pv: Vec<String>,
    /// How the move ends the game, if it does.
    pub ending: Option<String>,
    /// What speaks against it or for it, in the last table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    legal_replies: usize,
    /// Every legal reply, if the search was traced.
    pub replies: Vec<Reply>,
}

/// What the search learned of an answer to a move.
#[derive(Clone, Debug, Serialize)]
pub struct Reply {
    /// Its names.
    #[serde(flatten)]
    pub step: Step,
    /// What `score` is worth.
    pub bound: Certainty,
    /// For the side to move at the root, unless the reply was never searched.
    pub score: Option<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    line: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pv: Vec<String>,
}

/// How much is known of a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// It is true.
    Exact,
    /// The true one is at least this.
    Lower,
    /// The true one is at most this.
    Upper,
    /// There is none.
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
    pub(crate) fn tables(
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
    fn new(game: &Game, tables: &[Report], traced: bool) -> Self {
        let mut analysis = Self::unexplained(game, &tables[..tables.len().saturating_sub(1)], traced);
        analysis.depths.extend(tables.last().map(|table| Depth::explained(game, table, traced)));
        analysis
    }

    pub(crate) fn unexplained(game: &Game, tables: &[Report], traced: bool) -> Self {
        Self {
            version: VERSION,
            fen: game.fen(),
            turn: game.position().turn().fold_wb("white", "black"),
            ending: game.ending().as_ref().map(ToString::to_string),
            depths: tables.iter().map(|table| Depth::new(game, table, traced)).collect(),
        }
    }
}

impl Depth {
    /// With a reason for every move.
    pub fn explained(game: &Game, table: &Report, traced: bool) -> Self {
        let mut depth = Self::new(game, table, traced);
        with_deep_stack(|| {
            for (candidate, line) in depth.moves.iter_mut().zip(&table.lines) {
                candidate.reason = Some(Reason::new(game, &table.lines[0], line));
            }
        });
        depth
    }

    /// Without reasons. Replies are listed if the search was `traced`.
    pub fn new(game: &Game, table: &Report, traced: bool) -> Self {
        let best = table.lines[0].value;
        Self {
            depth: table.depth,
            nodes: table.nodes,
            time_ms: table.elapsed.as_millis(),
            confidence: rounded_confidence(table),
            moves: table.lines.iter().filter_map(|line| Candidate::new(game, line, best, traced)).collect(),
            ranks: Vec::new(),
        }
    }

    pub(crate) fn keep(&mut self, is_kept: impl Fn(usize, &Candidate) -> bool) {
        let (count, ranked) = (self.moves.len(), std::mem::take(&mut self.moves).into_iter().enumerate());
        (self.ranks, self.moves) = ranked.filter(|(rank, candidate)| is_kept(*rank, candidate)).unzip();
        self.ranks.push(count);
    }

    /// The leading move.
    pub fn best(&self) -> &Candidate {
        &self.moves[0]
    }

    /// The move of that name in UCI.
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
            ending: ending.as_ref().map(ToString::to_string),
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
    pub(crate) fn list_replies(&mut self, game: &Game, line: &engine::Line) {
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

    pub(crate) fn shorten(&mut self, plies: usize) {
        self.line.truncate(plies);
        self.pv.truncate(plies);
        for Reply { line, pv, .. } in &mut self.replies {
            line.truncate(plies - 1);
            pv.truncate(plies - 1);
        }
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

/// A table's confidence in hundredths. It is rounded through text, so that a tie falls the way it does in the UCI table.
pub fn rounded_confidence(table: &Report) -> f64 {
    format!("{:.2}", table.confidence.unwrap_or_default()).parse().unwrap_or_default()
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
