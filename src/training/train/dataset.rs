//! Finds the shards, splits off the validation set, and reads any part of either on demand.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bulletformat::ChessBoard;
use serde::{Deserialize, Serialize};

use crate::training::record::{self, game_number};

/// One position in this many is held out, unless validation shards are given.
const HELD_OUT_ONE_IN: u64 = 100;
/// Records that share a game's number for longer than this have no numbers.
const LONGEST_GAME: u64 = 1 << 17;

/// A shard's first records. A generator may still be adding to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub path: PathBuf,
    records: u64,
}

/// The given files, and the `.bin` files in the given folders, each once.
pub fn find_sources(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut files = Vec::new();
    for path in paths {
        let unreadable = || format!("cannot read {}", path.display());
        if !path.is_dir() {
            files.push(path.canonicalize().with_context(unreadable)?);
            continue;
        }
        let known = files.len();
        for entry in fs::read_dir(path).with_context(unreadable)? {
            let file = entry.with_context(unreadable)?.path();
            if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin")) {
                files.push(file.canonicalize().with_context(|| format!("cannot read {}", file.display()))?);
            }
        }
        ensure!(files.len() > known, "{} holds no .bin file", path.display());
    }
    files.sort();
    files.dedup();
    files.into_iter().map(|path| Ok(Source { records: record::count_whole(&path)?, path })).collect()
}

/// Parts of files, numbered as one list of records.
#[derive(Default)]
pub struct Records {
    parts: Vec<(PathBuf, Range<u64>)>,
}

impl Records {
    pub fn count(&self) -> usize {
        self.parts.iter().map(|(_, part)| (part.end - part.start) as usize).sum()
    }

    pub fn append_to(&self, records: &mut Vec<ChessBoard>, numbers: Range<usize>) -> Result<()> {
        let (mut skipped, mut wanted) = (numbers.start as u64, numbers.len() as u64);
        for (path, part) in &self.parts {
            let start = part.end.min(part.start + skipped);
            let end = part.end.min(start + wanted);
            (skipped, wanted) = (skipped - (start - part.start), wanted - (end - start));
            if start < end {
                append_checked(records, path, start..end)?;
            }
        }
        Ok(())
    }
}

fn append_checked(records: &mut Vec<ChessBoard>, path: &Path, part: Range<u64>) -> Result<()> {
    for (number, record) in (part.start + 1..).zip(record::read(path, part)?) {
        let (record, path) = (record?, path.display());
        ensure!(record::is_sound(&record), "record {number} of {path} is not a bulletformat position");
        records.push(record);
    }
    Ok(())
}

#[derive(Default)]
pub struct Dataset {
    pub training: Records,
    pub validation: Records,
}

impl Dataset {
    /// Without `validation` sources, holds out the last games of every training source.
    pub fn new(training: &[Source], validation: &[Source]) -> Result<Self> {
        let mut data = Self::default();
        data.validation.parts.extend(validation.iter().map(|held| (held.path.clone(), 0..held.records)));
        for source in training.iter().filter(|source| validation.iter().all(|held| held.path != source.path))
        {
            let cut = if validation.is_empty() { held_out_from(source)? } else { source.records };
            data.training.parts.push((source.path.clone(), 0..cut));
            data.validation.parts.push((source.path.clone(), cut..source.records));
        }
        // A file of another kind is named now, not hours into the run.
        for (path, part) in data.training.parts.iter().chain(&data.validation.parts) {
            append_checked(&mut Vec::new(), path, part.start..part.end.min(part.start + 1000))?;
        }
        let (training, validation) = (data.training.count(), data.validation.count());
        ensure!(
            training > 0 && validation > 0,
            "too little data: {training} positions to train on and {validation} to validate with"
        );
        Ok(data)
    }
}

/// Where a shard's held-out tail starts: with a game, if the shard tells its games apart.
fn held_out_from(source: &Source) -> Result<u64> {
    let cut = source.records - source.records / HELD_OUT_ONE_IN;
    if cut == source.records {
        return Ok(cut);
    }
    let start = cut.saturating_sub(LONGEST_GAME);
    let games = record::read(&source.path, start..cut + 1)?.map(|record| Ok(game_number(&record?)));
    let games = games.collect::<Result<Vec<u32>>>()?;
    let earlier_game = games.iter().rposition(|game| Some(game) != games.last());
    Ok(earlier_game.map_or(cut, |last| start + last as u64 + 1))
}

#[cfg(test)]
pub mod tests {
    use bulletformat::BulletFormat;
    use tempfile::TempDir;

    use super::*;

    /// A file for each `(games, their length)`. The records' scores count up through all files.
    pub fn shards(sizes: &[(u32, u32)]) -> (TempDir, Vec<Source>) {
        let (folder, mut scores) = (TempDir::new().unwrap(), 0..);
        for (name, &(games, length)) in sizes.iter().enumerate() {
            let pack = |(index, score)| ChessBoard {
                extra: [(index / length) as u8, (index / length / 256) as u8, 0],
                ..record::pack(&crate::insides::board::Board::new(&Default::default()), score)
            };
            let records: Vec<_> = (0..games * length).zip(&mut scores).map(pack).collect();
            fs::write(folder.path().join(format!("{name}.bin")), ChessBoard::as_bytes_slice(&records))
                .unwrap();
        }
        let sources = find_sources(&[folder.path().into()]).unwrap();
        (folder, sources)
    }

    #[test]
    fn no_game_is_split_between_training_and_validation() {
        let (_folder, sources) = shards(&[(200, 7), (10, 70)]);
        assert_eq!(held_out_from(&sources[0]).unwrap(), 198 * 7);
        assert_eq!(held_out_from(&sources[1]).unwrap(), 9 * 70);
    }

    #[test]
    fn a_shard_without_game_numbers_gives_its_last_hundredth() {
        let (_folder, sources) = shards(&[(1, 1000), (0, 0)]);
        assert_eq!(held_out_from(&sources[0]).unwrap(), 990);
        assert_eq!(held_out_from(&sources[1]).unwrap(), 0);
    }

    #[test]
    fn a_range_of_records_runs_on_into_the_next_file() {
        let (_folder, sources) = shards(&[(100, 1), (0, 0), (200, 1)]);
        let data = Dataset::new(&sources, &[]).unwrap();
        let scores = |set: &Records, numbers| {
            let mut records = Vec::new();
            set.append_to(&mut records, numbers).unwrap();
            records.iter().map(|record| record.score).collect::<Vec<_>>()
        };
        assert_eq!(scores(&data.training, 97..101), [97, 98, 100, 101]);
        assert_eq!(scores(&data.training, 150..152), [151, 152]);
        assert_eq!(scores(&data.validation, 0..3), [99, 298, 299]);
    }
}
