//! The positions of the input files, and their bad records, one at a time.

use std::fmt::Display;
use std::io::BufRead;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::ProgressBar;
use serde::Serialize;
use shakmaty::Move;

use crate::rules::pgn::{self, PieceKind, Pieces};
use crate::rules::{Game, input, lines, operations, records};

pub struct Entry {
    pub place: Place,
    /// The position with its past, or what is wrong with the record.
    pub game: Result<Game, String>,
    /// The next move of its game.
    pub played: Option<Move>,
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

/// The bytes of all the files, unless one is a stream. A missing file is named before any time is spent.
pub fn length(files: &[PathBuf]) -> Result<Option<u64>> {
    let length = |path: &PathBuf| {
        let metadata = match path == Path::new("-") {
            true => same_file::Handle::stdin().and_then(|stdin| stdin.as_file().metadata()).ok(),
            false => Some(path.metadata().with_context(|| format!("cannot read {}", path.display()))?),
        };
        Ok(metadata.filter(|metadata| metadata.is_file()).map(|metadata| metadata.len()))
    };
    Ok(files.iter().map(length).collect::<Result<Vec<_>>>()?.into_iter().sum())
}

/// Warnings and unreadable files go to stderr as they are met.
pub fn read(
    files: Vec<PathBuf>,
    bar: ProgressBar,
    faults: Arc<Faults>,
) -> impl Iterator<Item = Entry> + Send {
    let (are_several, reading) = (files.len() > 1, bar.clone());
    let finds = files.into_iter().flat_map(move |path| {
        let file = are_several.then(|| path.display().to_string());
        let finds = open(&path, &reading).unwrap_or_else(|error| one(Found::Failure(error)));
        finds.zip(iter::repeat(file))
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

fn open(path: &Path, bar: &ProgressBar) -> Result<Finds> {
    let mut input = input::open(path)?;
    let is_pgn = input.is_pgn()?;
    let (name, reader) = (input.name, bar.wrap_read(input.reader));
    let finds = if is_pgn { of_games(reader) } else { of_records(reader) };
    Ok(Box::new(finds.map(move |found| match found {
        Found::Warning(warning) => Found::Warning(format!("{name}: {warning}")),
        Found::Failure(error) => Found::Failure(error.context(name.clone())),
        entry => entry,
    })))
}

fn one(found: Found) -> Finds {
    Box::new(iter::once(found))
}

fn bad(place: Place, cause: impl Display) -> Finds {
    one(Found::Entry(Entry { place, game: Err(format!("{cause:#}")), played: None }))
}

fn warnings(line: usize, warnings: Vec<impl Display>) -> impl Iterator<Item = Found> {
    warnings.into_iter().map(move |warning| Found::Warning(format!("line {line}: {warning}")))
}

fn of_records(reader: impl BufRead + Send + 'static) -> Finds {
    Box::new(records::lines(reader).flat_map(|(line, text)| {
        match text.and_then(|text| records::Record::parse(line, &text)) {
            Err(error) if line == 0 => one(Found::Failure(error)),
            Err(error) => bad(Place { line, ..Place::default() }, error),
            Ok(record) => {
                let place = Place { line, id: id(&record.operations), ..Place::default() };
                let entry = Entry { place, game: Ok(record.game), played: None };
                Box::new(warnings(line, record.warnings).chain([Found::Entry(entry)]))
            }
        }
    }))
}

fn id(operations: &str) -> Option<String> {
    let (operations, _) = operations::split_leniently(operations);
    let (_, text) = operations.into_iter().rfind(|(opcode, _)| opcode.eq_ignore_ascii_case("id"))?;
    operations::string(text).or_else(|| Some(text.into()))
}

fn of_games(reader: impl BufRead + Send + 'static) -> Finds {
    let (mut pieces, mut games) = (Some(Pieces::new(reader)), 0);
    let next = move || {
        let failure = match pieces.as_mut()?.next() {
            Some(Ok(piece)) if piece.kind == PieceKind::Game => {
                games += 1;
                return Some(of_game(&piece, games));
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
    let record = match pgn::Record::parse(&piece.text) {
        Ok(record) => record,
        Err(error) => return bad(place(None), error),
    };
    let mut game = record.start;
    let turns = record.turns.into_iter().map(Some).chain([None]).enumerate();
    let entries = turns.map(move |(ply, turn)| {
        let played = turn.as_ref().and_then(|turn| turn.played);
        let entry = Entry { place: place(Some(ply)), game: Ok(game.clone()), played };
        if turn.is_some() {
            game.take_turn(played);
        }
        Found::Entry(entry)
    });
    Box::new(warnings(line, record.warnings).chain(entries))
}
