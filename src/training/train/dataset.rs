//! Loads shards into memory and splits off the validation set.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bulletformat::ChessBoard;
use serde::{Deserialize, Serialize};

use crate::training::record::{self, game_number};

/// One position in this many is held out, unless validation shards are given.
const HELD_OUT_ONE_IN: usize = 100;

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

#[derive(Default)]
pub struct Dataset {
    pub training: Vec<ChessBoard>,
    pub validation: Vec<ChessBoard>,
}

impl Dataset {
    /// Without `validation` sources, holds out the last games of every training source.
    pub fn load(training: &[Source], validation: &[Source]) -> Result<Self> {
        let mut data = Self::default();
        for (sources, list) in [(training, &mut data.training), (validation, &mut data.validation)] {
            let records = sources.iter().map(|source| source.records).sum::<u64>();
            let reserved = list.try_reserve_exact(records.try_into()?);
            reserved.with_context(|| format!("{records} positions do not fit in memory"))?;
        }
        for source in validation {
            append(source, &mut data.validation)?;
        }
        for source in training.iter().filter(|source| validation.iter().all(|held| held.path != source.path))
        {
            let start = data.training.len();
            append(source, &mut data.training)?;
            if validation.is_empty() {
                let cut = start + held_out_from(&data.training[start..]);
                data.validation.extend(data.training.drain(cut..));
            }
        }
        ensure!(
            !data.training.is_empty() && !data.validation.is_empty(),
            "too little data: {} positions to train on and {} to validate with",
            data.training.len(),
            data.validation.len()
        );
        Ok(data)
    }
}

fn append(source: &Source, records: &mut Vec<ChessBoard>) -> Result<()> {
    for (index, record) in record::read(&source.path, source.records)?.enumerate() {
        let record = record?;
        let path = source.path.display();
        ensure!(record::is_sound(&record), "record {} of {path} is not a bulletformat position", index + 1);
        records.push(record);
    }
    Ok(())
}

/// Where a shard's held-out tail starts: with a game, if the shard tells its games apart.
fn held_out_from(shard: &[ChessBoard]) -> usize {
    let cut = shard.len() - shard.len() / HELD_OUT_ONE_IN;
    let Some(first_held) = shard.get(cut) else { return cut };
    let earlier_game = shard[..cut].iter().rposition(|record| game_number(record) != game_number(first_held));
    earlier_game.map_or(cut, |last| last + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(count: u8, length: usize) -> Vec<ChessBoard> {
        (0..count)
            .flat_map(|game| vec![ChessBoard { extra: [game, 0, 0], ..Default::default() }; length])
            .collect()
    }

    #[test]
    fn no_game_is_split_between_training_and_validation() {
        assert_eq!(held_out_from(&games(200, 7)), 198 * 7);
        assert_eq!(held_out_from(&games(10, 70)), 9 * 70);
    }

    #[test]
    fn a_shard_without_game_numbers_gives_its_last_hundredth() {
        assert_eq!(held_out_from(&games(1, 1000)), 990);
        assert_eq!(held_out_from(&[]), 0);
    }
}
