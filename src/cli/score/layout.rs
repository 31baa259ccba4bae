//! A position's table as a line of JSON, or as rows of CSV.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use serde::{Serialize, Serializer};

use super::entries::{Entry, Given, Place, Survey};
use crate::explain::{Step, rounded_confidence, uci_line};
use crate::review::{chances, tenths};
use crate::{Game, Line, Odds, Report, Value};

/// Raised when a field is removed or changes its meaning, but not when one is added.
const VERSION: u32 = 1;
/// The tags that have a column of their own.
const TAGS: [&str; 11] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "WhiteElo",
    "BlackElo",
    "ECO",
    "TimeControl",
];
pub const SETTINGS: &str = "settings";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// A line of JSON for each position
    Jsonl,
    /// A row for each move
    Csv,
    /// The same, with tabs
    Tsv,
}

#[derive(Clone, Copy, clap::Args)]
pub struct LayoutFlags {
    /// The form of the output [default: what the name of --resume ends in, or else jsonl]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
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

pub struct Layout {
    pub format: Format,
    flags: LayoutFlags,
    survey: Survey,
    /// What shaped the scores, such as `depth=8 odds`. A resumed file that lacks it also goes on without the played
    /// move's figures and the user's text, which came with it.
    pub settings: Option<String>,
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

/// How the move of the game fares in the table.
#[derive(Serialize)]
struct Played {
    played_rank: usize,
    /// In centipawns, of which a mate has none.
    played_loss: Option<i32>,
    played_chances_lost: f64,
}

/// The user's own text, and the settings.
#[derive(Serialize)]
struct Tail<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<Pairs<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<Pairs<'a>>,
    settings: &'a str,
}

/// An object whose fields keep their order.
struct Pairs<'a>(&'a [(String, String)]);

impl Serialize for Pairs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    #[serde(flatten)]
    table: Option<Table>,
    #[serde(flatten)]
    played: Option<Played>,
}

impl Format {
    pub fn delimiter(self) -> Option<char> {
        match self {
            Self::Jsonl => None,
            Self::Csv => Some(','),
            Self::Tsv => Some('\t'),
        }
    }
}

impl Layout {
    /// `settings` are those of the search. `survey` is asked only for CSV, since it may have to wait for a stream.
    pub fn new(
        flags: LayoutFlags,
        file: Option<&Path>,
        mut settings: Vec<String>,
        survey: impl FnOnce() -> Survey,
    ) -> Self {
        let named = || Format::from_str(file?.extension()?.to_str()?, true).ok();
        let format = flags.format.or_else(named).unwrap_or(Format::Jsonl);
        let mut survey = if format == Format::Jsonl { Survey::default() } else { survey() };
        let mut seen = HashSet::new();
        survey.columns.retain(|name| seen.insert(name.clone()));
        let fields = [(flags.lines, "lines"), (flags.odds, "odds")];
        settings.extend(fields.into_iter().filter(|field| field.0).map(|field| field.1.into()));
        Self { format, flags, survey, settings: Some(settings.join(" ")) }
    }

    pub fn header(&self) -> Result<Vec<u8>> {
        if self.format == Format::Jsonl || self.flags.no_header {
            return Ok(Vec::new());
        }
        let (games, is_full) = (self.survey.has_games, self.settings.is_some());
        let own = [
            (true, "file line game ply id fen played ending error depth confidence uci san cp mate plies"),
            (self.flags.odds, "win draw loss"),
            (self.flags.lines, "pv"),
            (
                is_full && games,
                &format!("played_rank played_loss played_chances_lost {} other_tags", TAGS.join(" ")),
            ),
            (is_full && self.survey.has_positions, "input"),
        ];
        let mut names: Vec<_> =
            own.iter().filter(|part| part.0).flat_map(|part| part.1.split(' ')).map(String::from).collect();
        // Some readers take no notice of case.
        let mut taken: HashSet<_> =
            names.iter().map(|name| name.to_lowercase()).chain([SETTINGS.into()]).collect();
        for mut name in self.survey.columns.iter().filter(|_| is_full).cloned() {
            while !taken.insert(name.to_lowercase()) {
                name.insert_str(0, "input_");
            }
            names.push(inert(&name));
        }
        names.extend(is_full.then(|| SETTINGS.into()));
        self.cells(names)
    }

    /// `report` is missing for a bad record, and for a position without a legal move.
    pub fn text(&self, entry: &Entry, report: Option<&Report>) -> Result<Vec<u8>> {
        let table = entry.game.as_ref().ok().map(|game| match report {
            None => Table { depth: 0, confidence: 1.0, moves: Vec::new() },
            Some(report) => Table {
                depth: report.depth,
                confidence: rounded_confidence(report),
                moves: report.lines.iter().map(|line| self.row(game, line)).collect(),
            },
        });
        let played = report.filter(|_| self.settings.is_some()).and_then(|report| Played::new(entry, report));
        if let Some(delimiter) = self.format.delimiter() {
            return self.rows(delimiter, entry, table.as_ref(), played);
        }
        let mut text = serde_json::to_vec(&Json { head: Head::new(entry), table, played })?;
        text.pop();
        text.extend(self.tail(entry)?);
        Ok(text)
    }

    /// What each of an entry's rows starts with.
    pub fn lead(&self, entry: &Entry) -> Result<Vec<u8>> {
        let head = Head::new(entry);
        let mut text = match self.format {
            Format::Jsonl => serde_json::to_vec(&head)?,
            Format::Csv | Format::Tsv => {
                let Head { place: Place { file, line, game, ply, id }, fen, played, ending, error, .. } =
                    head;
                let [file, id, error] = [file.as_deref(), id.as_deref(), error].map(|text| text.map(inert));
                self.cells((file, line, game, ply, id, fen, played, ending, error))?
            }
        };
        // The closing brace, or the line end.
        text.pop();
        Ok(text)
    }

    /// What each of an entry's rows ends with.
    pub fn tail(&self, entry: &Entry) -> Result<Vec<u8>> {
        let Given { input, columns, tags } = &entry.given;
        let Some(settings) = &self.settings else {
            return Ok(if self.format == Format::Jsonl { "}\n" } else { "\n" }.into());
        };
        if self.format == Format::Jsonl {
            let columns = (!columns.is_empty()).then_some(Pairs(columns));
            let tail = Tail { input: input.as_deref(), columns, tags: tags.as_deref().map(Pairs), settings };
            return Ok([b",", &serde_json::to_vec(&tail)?[1..], b"\n"].concat());
        }
        let mut cells = vec![String::new()];
        if self.survey.has_games {
            let mut others = tags.as_deref().unwrap_or_default().to_vec();
            for name in TAGS {
                let own = others.iter().position(|tag| tag.0.eq_ignore_ascii_case(name));
                cells.push(own.map(|at| inert(&others.remove(at).1)).unwrap_or_default());
            }
            cells.push(if others.is_empty() {
                String::new()
            } else {
                serde_json::to_string(&Pairs(&others))?
            });
        }
        cells.extend(self.survey.has_positions.then(|| inert(input.as_deref().unwrap_or_default())));
        let own: HashMap<_, _> = columns.iter().map(|(name, cell)| (name, cell)).collect();
        cells.extend(
            self.survey.columns.iter().map(|name| own.get(name).map_or(String::new(), |cell| inert(cell))),
        );
        cells.push(settings.clone());
        self.cells(cells)
    }

    fn cells(&self, cells: impl Serialize) -> Result<Vec<u8>> {
        let delimiter = self.format.delimiter().unwrap_or_default() as u8;
        let mut writer =
            csv::WriterBuilder::new().delimiter(delimiter).buffer_capacity(256).from_writer(Vec::new());
        writer.serialize(cells)?;
        Ok(writer.into_inner()?)
    }

    pub fn row_count(&self, entry: &Entry) -> usize {
        match (self.format.delimiter(), &entry.game) {
            (Some(_), Ok(game)) => game.legal_moves().len().max(1),
            _ => 1,
        }
    }

    fn row(&self, game: &Game, line: &Line) -> Row {
        let Step { san, uci } = Step::new(game, line.moves[0]);
        Row {
            uci,
            san,
            score: line.value,
            plies: line.depth,
            odds: self.flags.odds.then_some(line.odds),
            line: self.flags.lines.then(|| game.san_line(&line.moves)),
            pv: self.flags.lines.then(|| uci_line(game, &line.moves)),
        }
    }

    /// Only the lead and the tail can hold a delimiter or a quote, so the rest is written with `|` for the delimiter.
    fn rows(
        &self,
        delimiter: char,
        entry: &Entry,
        table: Option<&Table>,
        played: Option<Played>,
    ) -> Result<Vec<u8>> {
        let figures = table.map_or("|".into(), |table| format!("{}|{}", table.depth, table.confidence));
        let played = match played {
            Some(Played { played_rank: rank, played_loss: loss, played_chances_lost: chances }) => {
                format!("|{rank}|{}|{chances}", loss.map(|loss| loss.to_string()).unwrap_or_default())
            }
            None if self.survey.has_games && self.settings.is_some() => "|||".into(),
            None => String::new(),
        };
        let (lead, tail, mut text) = (self.lead(entry)?, self.tail(entry)?, Vec::new());
        let moves = table.map_or(&[][..], |table| &table.moves);
        for row in moves.iter().map(Some).chain(moves.is_empty().then_some(None)) {
            let mut cells = format!("|{figures}").into_bytes();
            match row {
                Some(row) => row.write(&mut cells)?,
                None => cells.resize(
                    cells.len() + 5 + 3 * usize::from(self.flags.odds) + usize::from(self.flags.lines),
                    b'|',
                ),
            }
            text.extend(&lead);
            let cells = cells.into_iter().chain(played.bytes());
            text.extend(cells.map(|byte| if byte == b'|' { delimiter as u8 } else { byte }));
            text.extend(&tail);
        }
        Ok(text)
    }
}

impl Row {
    fn write(&self, cells: &mut Vec<u8>) -> std::io::Result<()> {
        let Self { uci, san, score, plies, odds, pv, .. } = self;
        match score {
            Value::Centipawns(centipawns) => write!(cells, "|{uci}|{san}|{centipawns}||{plies}")?,
            Value::Mate(moves) => write!(cells, "|{uci}|{san}||{moves}|{plies}")?,
        }
        odds.map_or(Ok(()), |Odds { win, draw, loss }| write!(cells, "|{win}|{draw}|{loss}"))?;
        pv.iter().try_for_each(|pv| write!(cells, "|{}", pv.join(" ")))
    }
}

impl Played {
    fn new(entry: &Entry, report: &Report) -> Option<Self> {
        let index = report.lines.iter().position(|line| Some(line.moves[0]) == entry.played)?;
        let (best, own) = (report.lines[0].value, report.lines[index].value);
        let played_loss = match (best, own) {
            (Value::Centipawns(best), Value::Centipawns(own)) => Some(best - own),
            _ => (best == own).then_some(0),
        };
        Some(Self {
            played_rank: index + 1,
            played_loss,
            played_chances_lost: tenths(chances(best) - chances(own)),
        })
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
            ending: game.and_then(Game::ending).as_ref().map(ToString::to_string),
            error: entry.game.as_ref().err().map(String::as_str),
        }
    }
}

/// A user's text as a cell that no spreadsheet takes for a formula, and no terminal for a command.
fn inert(text: &str) -> String {
    let text = text.replace(|sign: char| sign.is_control() && !matches!(sign, '\t' | '\n'), " ");
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && text.contains(char::is_alphanumeric)
        && text.trim().replacen(',', ".", 1).parse::<f64>().is_err();
    if is_formula { format!("'{text}") } else { text }
}
