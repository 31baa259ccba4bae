//! Joins the tables that the page holds of one position.

use serde::{Deserialize, Serialize};

use super::replay::Replay;
use super::{Result, require};
use crate::engine::{Bound, Line, Odds, Value};
use crate::explain::merge::{self, Table};
use crate::explain::reason::Reason;
use crate::explain::{Certainty, Step, uci_line};
use crate::platform::with_deep_stack;
use crate::rules::Game;

const MAX_CENTIPAWNS: u32 = 20_000;
const MAX_MATE: u32 = 1000;

/// The request of `merge`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MergeRequest {
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    tables: Vec<Rows<Known>>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Rows<R> {
    depth: u32,
    rows: Vec<R>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Known {
    pv: Vec<String>,
    score: Score,
    depth: u32,
    bound: Option<Certainty>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Score {
    Cp(i32),
    Mate(i32),
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    step: Step,
    score: Value,
    bound: Certainty,
    depth: u32,
    line: Vec<String>,
    pv: Vec<String>,
    reason: Reason,
}

/// A table with each move's deepest line, and its reason.
#[derive(Serialize)]
pub struct Merged(Rows<Row>);

/// Joins several tables of one position.
pub fn merge(request: &MergeRequest) -> Result<Merged> {
    let game = Replay::new(request.fen.as_deref(), &request.moves)?.end;
    let read = |table: &Rows<Known>| {
        let lines = table.rows.iter().map(|known| known.line(&game)).collect::<Result<_>>()?;
        Ok(Table { depth: table.depth, lines })
    };
    let table = merge::merge(&request.tables.iter().map(read).collect::<Result<Vec<_>>>()?);
    let row = |line: &Line| Row {
        step: Step::new(&game, line.moves[0]),
        score: line.value,
        bound: line.bound.into(),
        depth: line.depth,
        line: game.san_line(&line.moves),
        pv: uci_line(&game, &line.moves),
        reason: table.reason(&game, line),
    };
    Ok(Merged(Rows { depth: table.depth, rows: with_deep_stack(|| table.lines.iter().map(row).collect()) }))
}

impl Known {
    fn line(&self, game: &Game) -> Result<Line> {
        let mut game = game.clone();
        let play = |text: &String| game.parse_move(text).inspect(|&played| game.play(played));
        let moves: Vec<_> = self.pv.iter().map(play).collect::<std::result::Result<_, _>>()?;
        require(!moves.is_empty(), "a row's pv has no move")?;
        let (value, is_possible) = match self.score {
            Score::Cp(centipawns) => {
                (Value::Centipawns(centipawns), centipawns.unsigned_abs() <= MAX_CENTIPAWNS)
            }
            Score::Mate(moves) => (Value::Mate(moves), (1..=MAX_MATE).contains(&moves.unsigned_abs())),
        };
        require(is_possible, format_args!("no move scores {value}"))?;
        require(
            matches!(self.bound, None | Some(Certainty::Exact | Certainty::Upper)),
            "a row's bound is exact or upper",
        )?;
        let bound = if self.bound == Some(Certainty::Upper) { Bound::Upper } else { Bound::Exact };
        let depth = self.depth;
        Ok(Line { moves, value, bound, odds: Odds::DRAW, depth, selective_depth: depth, replies: Vec::new() })
    }
}
