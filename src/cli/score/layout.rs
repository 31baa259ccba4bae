//! A position's table as a line of JSON, or as rows of CSV.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::entries::{Entry, Place};
use crate::engine::{Line, Odds, Report, Value};
use crate::explain::analysis::{Step, rounded_confidence, uci_line};
use crate::explain::wording::ending_text;
use crate::rules::{Game, legal_moves};

/// Raised when a field is removed or changes its meaning, but not when one is added.
const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A line of JSON for each position
    Jsonl,
    /// A row for each move
    Csv,
}

#[derive(Clone, Copy, clap::Args)]
pub struct Layout {
    /// The form of the output
    #[arg(long, value_enum, ignore_case = true, default_value_t = Format::Jsonl)]
    format: Format,
    /// Add each move's line of best play
    #[arg(long)]
    lines: bool,
    /// Add each move's odds of a win, draw and loss
    #[arg(long)]
    odds: bool,
    /// Leave out the first row of CSV, which names the columns
    #[arg(long)]
    no_header: bool,
}

/// What is known of an entry before it is searched.
#[derive(Serialize)]
struct Head<'a> {
    version: u32,
    #[serde(flatten)]
    place: &'a Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    fen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    played: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

#[derive(Serialize)]
struct Table {
    depth: u32,
    confidence: f64,
    moves: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    uci: String,
    san: String,
    score: Value,
    plies: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    odds: Option<Odds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pv: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    #[serde(flatten)]
    table: Option<Table>,
}

impl Layout {
    pub fn header(self) -> Vec<u8> {
        if self.format == Format::Jsonl || self.no_header {
            return Vec::new();
        }
        let odds = if self.odds { ",win,draw,loss" } else { "" };
        let lines = if self.lines { ",pv" } else { "" };
        let head = "file,line,game,ply,id,fen,played,ending,error";
        format!("{head},depth,confidence,uci,san,cp,mate,plies{odds}{lines}\n").into()
    }

    /// `report` is missing for a bad record, and for a position without a legal move.
    pub fn text(self, entry: &Entry, report: Option<&Report>) -> Result<Vec<u8>> {
        let table = entry.game.as_ref().ok().map(|game| match report {
            None => Table { depth: 0, confidence: 1.0, moves: Vec::new() },
            Some(report) => Table {
                depth: report.depth,
                confidence: rounded_confidence(report),
                moves: report.lines.iter().map(|line| self.row(game, line)).collect(),
            },
        });
        if self.format == Format::Csv {
            return self.csv(&self.lead(entry)?, table.as_ref());
        }
        let mut text = serde_json::to_vec(&Json { head: Head::new(entry), table })?;
        text.push(b'\n');
        Ok(text)
    }

    /// What each of an entry's lines starts with.
    pub fn lead(self, entry: &Entry) -> Result<Vec<u8>> {
        let head = Head::new(entry);
        let mut text = match self.format {
            Format::Jsonl => serde_json::to_vec(&head)?,
            Format::Csv => {
                let Head { place: Place { file, line, game, ply, id }, fen, played, ending, error, .. } =
                    head;
                let [file, id, error] = [file.as_deref(), id.as_deref(), error].map(|text| text.map(inert));
                let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
                writer.serialize((file, line, game, ply, id, fen, played, ending, error))?;
                writer.into_inner()?
            }
        };
        // The closing brace, or the line end.
        text.pop();
        Ok(text)
    }

    /// Whether the rest of a line, after its lead, has just the fields that are asked for.
    pub fn has_its_fields(self, rest: &[u8]) -> bool {
        let rest = String::from_utf8_lossy(rest);
        let has = |field: &str| rest.contains(&format!("\"{field}\":"));
        match self.format {
            Format::Jsonl => !has("uci") || (has("odds"), has("pv")) == (self.odds, self.lines),
            Format::Csv => rest.matches(',').count() == 2 + self.move_columns(),
        }
    }

    fn move_columns(self) -> usize {
        5 + 3 * usize::from(self.odds) + usize::from(self.lines)
    }

    pub fn line_count(self, entry: &Entry) -> usize {
        match (self.format, &entry.game) {
            (Format::Csv, Ok(game)) => legal_moves(game.position()).len().max(1),
            _ => 1,
        }
    }

    fn row(self, game: &Game, line: &Line) -> Row {
        let Step { san, uci } = Step::new(game, line.moves[0]);
        Row {
            uci,
            san,
            score: line.value,
            plies: line.depth,
            odds: self.odds.then_some(line.odds),
            line: self.lines.then(|| game.san_line(&line.moves)),
            pv: self.lines.then(|| uci_line(game, &line.moves)),
        }
    }

    /// Only the lead can hold a comma or a quote.
    fn csv(self, lead: &[u8], table: Option<&Table>) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        let figures = table.map_or(",".into(), |table| format!("{},{}", table.depth, table.confidence));
        for Row { uci, san, score, plies, odds, pv, .. } in table.iter().flat_map(|table| &table.moves) {
            text.extend(lead);
            match score {
                Value::Centipawns(centipawns) => {
                    write!(text, ",{figures},{uci},{san},{centipawns},,{plies}")?
                }
                Value::Mate(moves) => write!(text, ",{figures},{uci},{san},,{moves},{plies}")?,
            }
            odds.map_or(Ok(()), |Odds { win, draw, loss }| write!(text, ",{win},{draw},{loss}"))?;
            pv.iter().try_for_each(|pv| write!(text, ",{}", pv.join(" ")))?;
            text.push(b'\n');
        }
        if text.is_empty() {
            text.extend(lead);
            writeln!(text, ",{figures}{}", ",".repeat(self.move_columns()))?;
        }
        Ok(text)
    }
}

impl<'a> Head<'a> {
    fn new(entry: &'a Entry) -> Self {
        let game = entry.game.as_ref().ok();
        Self {
            version: VERSION,
            place: &entry.place,
            fen: game.map(Game::fen),
            played: game
                .zip(entry.played)
                .map(|(game, played)| played.to_uci(game.castling_mode()).to_string()),
            ending: game.and_then(Game::ending).map(ending_text),
            error: entry.game.as_ref().err().map(String::as_str),
        }
    }
}

/// A user's text as a cell of one line, which no spreadsheet takes for a formula.
fn inert(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{text}") } else { text }
}
