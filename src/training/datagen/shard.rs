//! One seed's file of games, and the sidecar that says how to make it again.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bulletformat::{BulletFormat, ChessBoard};
use serde::{Deserialize, Serialize};

use super::teacher::Task;
use crate::training::record::{self, MAX_GAMES, RECORD_BYTES};

pub const SETTINGS_VERSION: u32 = 1;
/// A kill can cut a write short, but only between pages.
const PAGE_BYTES: u64 = 4096;

/// Everything that decides a shard's games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub version: u32,
    pub seed: u64,
    /// The name that the teacher gives itself.
    pub teacher: String,
    #[serde(flatten)]
    pub task: Task,
    pub stride: u8,
    /// The teacher evaluates without searching.
    #[serde(default)]
    pub eval: bool,
    pub random_moves: f64,
    /// The CRC-32 of the book's positions, if there is a book.
    pub book_checksum: Option<u32>,
}

pub struct Shard {
    path: PathBuf,
    file: File,
    _lock: File,
    positions: u64,
    earlier_games: HashSet<u32>,
    next_game: u32,
    /// The last game stored, if it may have been cut short. It is played again, and only its rest is added.
    cut_game: Vec<ChessBoard>,
    replay: Option<u32>,
}

impl Shard {
    /// Opens the shard of `settings.seed`, which must be new or made with the same settings.
    pub fn open(folder: &Path, settings: &Settings) -> Result<Self> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create the folder {}", folder.display()))?;
        let path = folder.join(format!("seed-{}.bin", settings.seed));
        let file = File::options().create(true).write(true).truncate(false).open(&path);
        let mut file = file.with_context(|| format!("cannot write {}", path.display()))?;
        // On Windows, a lock on the shard itself would keep its readers out too.
        let lock = File::create(path.with_extension("lock"));
        let lock = lock.with_context(|| format!("cannot write in {}", folder.display()))?;
        lock.try_lock().with_context(|| format!("{} is in use; choose another --seed", path.display()))?;
        check_or_write_sidecar(&path, settings)?;

        let positions = record::count_whole(&path)?;
        let (mut earlier_games, mut cut_game) = (HashSet::new(), Vec::new());
        for record in record::read(&path, 0..positions)? {
            let record = record?;
            ensure!(record::is_sound(&record), "{} is corrupt; choose another --seed", path.display());
            if earlier_games.insert(record::game_number(&record)) {
                cut_game.clear();
            }
            cut_game.push(record);
        }
        if !(positions * RECORD_BYTES).is_multiple_of(PAGE_BYTES) {
            cut_game.clear();
        }
        let replay = cut_game.first().map(record::game_number);
        file.seek(SeekFrom::Start(positions * RECORD_BYTES))?;
        file.set_len(positions * RECORD_BYTES)?;
        Ok(Self { path, file, _lock: lock, positions, earlier_games, next_game: 0, cut_game, replay })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The lowest game number that is neither stored nor being played.
    pub fn claim_game(&mut self) -> Result<u32> {
        if let Some(game) = self.replay.take() {
            return Ok(game);
        }
        let game = (self.next_game..MAX_GAMES).find(|game| !self.earlier_games.contains(game));
        let game =
            game.with_context(|| format!("a shard holds {MAX_GAMES} games; go on with another --seed"))?;
        self.next_game = game + 1;
        Ok(game)
    }

    /// Appends a game in one unbuffered write, so that a killed process loses no finished game.
    pub fn append(&mut self, mut game: &[ChessBoard]) -> Result<()> {
        if game.first().map(record::game_number) == self.cut_game.first().map(record::game_number) {
            game = game.strip_prefix(&*self.cut_game).unwrap_or_default();
        }
        let written = self.file.write_all(ChessBoard::as_bytes_slice(game));
        written.with_context(|| format!("cannot write {}", self.path.display()))?;
        self.positions += game.len() as u64;
        Ok(())
    }
}

fn check_or_write_sidecar(shard: &Path, settings: &Settings) -> Result<()> {
    let sidecar = shard.with_extension("json");
    if shard.metadata()?.len() == 0 {
        let text = serde_json::to_string_pretty(settings)? + "\n";
        return fs::write(&sidecar, text).with_context(|| format!("cannot write {}", sidecar.display()));
    }
    let unreadable =
        || format!("cannot resume {} without its settings in {}", shard.display(), sidecar.display());
    let text = fs::read_to_string(&sidecar).with_context(unreadable)?;
    let earlier: Settings =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(unreadable)?;
    ensure!(
        earlier.version == SETTINGS_VERSION,
        "{} has unknown version {}",
        sidecar.display(),
        earlier.version
    );
    if earlier != *settings {
        bail!(
            "{} was made with other settings; choose another --seed\n  its settings: {}\n  this run's:   {}",
            shard.display(),
            serde_json::to_string(&earlier)?,
            serde_json::to_string(settings)?
        );
    }
    Ok(())
}
