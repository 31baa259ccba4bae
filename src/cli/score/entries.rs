//! The positions of the input files, and their bad records, one at a time.

use std::fmt::Display;
use std::io::BufRead;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::ProgressBar;
use same_file::Handle;
use serde::Serialize;
use shakmaty::Move;

use super::shard::Shard;
use crate::Game;
use crate::cli::flags::EncodingFlag;
use crate::files::input::{self, Contents, Input};
use crate::files::records::{self, Record};
use crate::files::sheet::Sheet;
use crate::files::{lines, operations};
use crate::pgn::{self, PieceKind, Pieces};

pub struct Entry {
    pub place: Place,
    /// The position with its past, or what is wrong with the record.
    pub game: Result<Game, String>,
    /// The next move of its game.
    pub played: Option<Move>,
    pub given: Given,
}

/// The user's own text about a position, which goes into the output unchanged.
#[derive(Default)]
pub struct Given {
    /// The line, or the position's cell.
    pub input: Option<String>,
    pub columns: Vec<(String, String)>,
    pub tags: Option<Arc<[(String, String)]>>,
}

/// What the inputs hold, which CSV must know before its first row.
#[derive(Default)]
pub struct Survey {
    pub has_games: bool,
    pub has_positions: bool,
    /// The names of their other columns.
    pub columns: Vec<String>,
}

pub struct Inputs {
    /// A stream that has been surveyed stays open, since it cannot be read again.
    files: Vec<(PathBuf, Option<Result<Finds>>)>,
    encoding: EncodingFlag,
    shard: Shard,
    bar: ProgressBar,
}

#[derive(Default, Serialize)]
pub struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ply: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

/// What the readers find.
#[expect(clippy::large_enum_variant, reason = "nearly all are entries")]
enum Found {
    Entry(Entry),
    Warning(String),
    /// The file, or the rest of it, cannot be read.
    Failure(anyhow::Error),
}

type Finds = Box<dyn Iterator<Item = Found> + Send>;

/// What has gone wrong so far.
#[derive(Default)]
pub struct Faults {
    records: AtomicUsize,
    first_record: OnceLock<String>,
    files: AtomicUsize,
}

impl Faults {
    pub fn verdict(&self) -> Result<()> {
        let (records, files) = (self.records.load(Relaxed), self.files.load(Relaxed));
        ensure!(files == 0, "inputs not scored in full: {files}");
        match self.first_record.get() {
            Some(first) => {
                bail!("bad records: {records}, each marked in the output; the first is on {first}")
            }
            None => Ok(()),
        }
    }
}

/// The bytes of all the files, unless one is a stream. A file that is missing, or is also the output, is named before
/// anything is written.
pub fn length(files: &[PathBuf], output: Option<&Path>) -> Result<Option<u64>> {
    let output = output.and_then(input::regular_at);
    let length = |path: &PathBuf| {
        let name = path.display().to_string();
        if !is_stdin(path) {
            path.metadata().with_context(|| format!("cannot read {name}"))?;
        }
        let file = if is_stdin(path) { input::regular(Handle::stdin()) } else { input::regular_at(path) };
        input::ensure_not_stdout(&file, &name)?;
        ensure!(file.is_none() || file != output, "--resume names the input file {name}");
        Ok(file.and_then(|file| Some(file.as_file().metadata().ok()?.len())))
    };
    Ok(files.iter().map(length).collect::<Result<Vec<_>>>()?.into_iter().sum())
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

impl Inputs {
    pub fn new(files: Vec<PathBuf>, encoding: EncodingFlag, shard: Shard, bar: ProgressBar) -> Self {
        Self { files: files.into_iter().map(|path| (path, None)).collect(), encoding, shard, bar }
    }

    /// Looks at the start of each input. Its faults are named when its turn comes.
    pub fn survey(&mut self) -> Survey {
        let mut survey = Survey::default();
        for (path, opened) in &mut self.files {
            if path.is_file() && !is_stdin(path) {
                let input = input::open_in(path, self.encoding.encoding);
                drop(input.and_then(|input| open(input, &self.shard, &ProgressBar::hidden(), &mut survey)));
            } else {
                let input = self.encoding.open(path);
                *opened = Some(input.and_then(|input| open(input, &self.shard, &self.bar, &mut survey)));
            }
        }
        survey
    }
}

/// Warnings and unreadable files go to stderr as they are met.
pub fn read(inputs: Inputs, faults: Arc<Faults>) -> impl Iterator<Item = Entry> + Send {
    let Inputs { files, encoding, shard, bar } = inputs;
    let (are_several, reading) = (files.len() > 1, bar.clone());
    let finds = files.into_iter().flat_map(move |(path, opened)| {
        let file = are_several.then(|| path.display().to_string());
        let finds =
            opened.unwrap_or_else(|| open(encoding.open(&path)?, &shard, &reading, &mut Survey::default()));
        finds.unwrap_or_else(|error| one(Found::Failure(error))).zip(iter::repeat(file))
    });
    let mut count = 0;
    finds.filter_map(move |(found, file)| {
        let message = match found {
            Found::Entry(mut entry) => {
                entry.place.file = file;
                if let Err(cause) = &entry.game {
                    faults.records.fetch_add(1, Relaxed);
                    let file =
                        entry.place.file.as_ref().map(|file| format!(" of {file}")).unwrap_or_default();
                    faults.first_record.get_or_init(|| format!("line {}{file}: {cause}", entry.place.line));
                }
                count += 1;
                bar.set_message(format!("position {count}"));
                return Some(entry);
            }
            Found::Warning(warning) => format!("warning: {warning}"),
            Found::Failure(error) => {
                faults.files.fetch_add(1, Relaxed);
                format!("error: {error:#}")
            }
        };
        bar.suspend(|| lines::tell(message));
        None
    })
}

fn open(mut input: Input, shard: &Shard, bar: &ProgressBar, survey: &mut Survey) -> Result<Finds> {
    let contents = input.contents()?;
    survey.has_games |= contents == Contents::Games;
    survey.has_positions |= contents != Contents::Games;
    let (name, reader, shard) = (input.name, bar.wrap_read(input.reader), shard.clone());
    let finds = match contents {
        Contents::Games => of_games(reader, shard),
        Contents::Lines => of_lines(reader, shard),
        Contents::Sheet(delimiter) => {
            let sheet = Sheet::open(reader, delimiter).context(name.clone())?;
            survey.columns.extend_from_slice(&sheet.names);
            of_sheet(sheet, shard)
        }
    };
    Ok(Box::new(finds.map(move |found| match found {
        Found::Warning(warning) => Found::Warning(format!("{name}: {warning}")),
        Found::Failure(error) => Found::Failure(error.context(name.clone())),
        entry => entry,
    })))
}

fn one(found: Found) -> Finds {
    Box::new(iter::once(found))
}

fn bad(place: Place, given: Given, cause: impl Display) -> Finds {
    one(Found::Entry(Entry { place, game: Err(format!("{cause:#}")), played: None, given }))
}

fn warnings(line: usize, warnings: Vec<impl Display>) -> impl Iterator<Item = Found> {
    warnings.into_iter().map(move |warning| Found::Warning(format!("line {line}: {warning}")))
}

fn of_lines(reader: impl BufRead + Send + 'static, shard: Shard) -> Finds {
    let own = records::lines(reader).filter(move |&(line, _)| line == 0 || shard.takes_next());
    Box::new(own.flat_map(|(line, text)| {
        let place = Place { line, ..Place::default() };
        match text {
            Err(error) if line == 0 => one(Found::Failure(error)),
            Err(error) => bad(place, Given::default(), error),
            Ok(text) => {
                of_record(Record::parse(line, &text), place, Given { input: Some(text), ..Given::default() })
            }
        }
    }))
}

fn of_sheet(mut sheet: Sheet<impl BufRead + Send + 'static>, shard: Shard) -> Finds {
    let warnings = std::mem::take(&mut sheet.warnings).into_iter().map(Found::Warning);
    let mut sheet = Some(sheet);
    let next = move || match sheet.as_mut()?.read().transpose()? {
        Ok(_) if !shard.takes_next() => Some(Box::new(iter::empty()) as Finds),
        Ok(row) => {
            let place = Place { line: row.line, id: row.cell("id").map(Into::into), ..Place::default() };
            let record = row.record();
            Some(of_record(
                record,
                place,
                Given { input: Some(row.position), columns: row.columns, tags: None },
            ))
        }
        Err(error) => {
            sheet = None;
            Some(one(Found::Failure(error)))
        }
    };
    Box::new(warnings.chain(iter::from_fn(next).flatten()))
}

fn of_record(record: Result<Record>, mut place: Place, given: Given) -> Finds {
    match record {
        Err(error) => bad(place, given, error),
        Ok(record) => {
            place.id = place.id.or_else(|| id(&record.operations));
            let entry = Entry { place, game: Ok(record.game), played: None, given };
            Box::new(warnings(record.line, record.warnings).chain([Found::Entry(entry)]))
        }
    }
}

fn id(operations: &str) -> Option<String> {
    let (operations, _) = operations::split_leniently(operations);
    let (_, text) = operations.into_iter().rfind(|(opcode, _)| opcode.eq_ignore_ascii_case("id"))?;
    operations::string(text).or_else(|| Some(text.into()))
}

fn of_games(reader: impl BufRead + Send + 'static, shard: Shard) -> Finds {
    let (mut pieces, mut games) = (Some(Pieces::new(reader)), 0);
    let next = move || {
        let failure = match pieces.as_mut()?.next() {
            Some(Ok(piece)) if piece.kind == PieceKind::Game => {
                games += 1;
                return Some(if shard.takes_next() {
                    of_game(&piece, games)
                } else {
                    Box::new(iter::empty())
                });
            }
            Some(Ok(text)) => return Some(Box::new(text.unread_moves().map(Found::Warning).into_iter())),
            Some(Err(error)) => error.into(),
            None if games == 0 => anyhow!("no game found"),
            None => return None,
        };
        pieces = None;
        Some(one(Found::Failure(failure)))
    };
    Box::new(iter::from_fn(next).flatten())
}

fn of_game(piece: &pgn::Piece, number: usize) -> Finds {
    let line = piece.line;
    let place = move |ply| Place { line, game: Some(number), ply, ..Place::default() };
    let given = |tags| Given { tags: Some(tags), ..Given::default() };
    let record = match pgn::Record::parse(&piece.text) {
        Ok(record) => record,
        Err(error) => return bad(place(None), given(pgn::Record::tags_in(&piece.text).into()), error),
    };
    let (mut game, tags) = (record.start, Arc::from(record.tags));
    let turns = record.turns.into_iter().map(Some).chain([None]).enumerate();
    let entries = turns.map(move |(ply, turn)| {
        let played = turn.as_ref().and_then(|turn| turn.played);
        let entry = Entry {
            place: place(Some(ply)),
            game: Ok(game.clone()),
            played,
            given: given(Arc::clone(&tags)),
        };
        if turn.is_some() {
            game.take_turn(played);
        }
        Found::Entry(entry)
    });
    Box::new(warnings(line, record.warnings).chain(entries))
}
