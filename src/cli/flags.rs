//! The flags that several commands share.

use std::env::split_paths;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{ValueHint, value_parser};
use encoding_rs::Encoding;

use crate::files::input::{self, Input};
use crate::files::lines::warn;
use crate::{DEFAULT_HASH_MEGABYTES, Engine, MAX_THREADS, platform};

/// What each engine of a command is given.
#[derive(Clone, Default, clap::Args)]
pub struct EngineFlags {
    /// Folders of Syzygy tablebases, separated as in PATH
    #[arg(long, value_name = "FOLDERS", value_hint = ValueHint::DirPath)]
    syzygy: Option<String>,
    /// Megabytes of hash table for each search that runs at once [default: 16]
    #[arg(long, value_name = "MB", value_parser = value_parser!(u32).range(1..))]
    hash: Option<u32>,
}

/// The same, where one position is searched at a time.
#[derive(Clone, Default, clap::Args)]
pub struct ThreadedFlags {
    #[command(flatten)]
    pub engine: EngineFlags,
    /// Threads that share a search; only on one does it repeat exactly [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS as i64))]
    threads: Option<u16>,
}

#[derive(Clone, Copy, clap::Args)]
pub struct JobsFlag {
    /// Positions to search at once, each on one thread [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS as i64))]
    jobs: Option<u16>,
}

#[derive(Clone, Copy, clap::Args)]
pub struct EncodingFlag {
    /// The input's code page, such as windows-1250 or koi8-r [default: Unicode, or else windows-1252]
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
}

impl EngineFlags {
    /// Tries the flags before any time is spent, and names the damaged tablebases, which every engine does without.
    pub fn check(&self) -> Result<()> {
        let Some(folders) = &self.syzygy else {
            return self.hash.map_or(Ok(()), |_| self.engine().map(drop));
        };
        for folder in split_paths(folders).filter(|folder| folders.is_empty() || folder != Path::new("")) {
            folder.read_dir().with_context(|| format!("--syzygy: cannot read \"{}\"", folder.display()))?;
        }
        for left_out in self.without_tablebases()?.load_tablebases(folders) {
            if split_paths(folders).any(|folder| folder == left_out.path) {
                bail!("--syzygy: {} holds no .rtbw or .rtbz file", left_out.path.display());
            }
            warn(format!("--syzygy: {left_out}"));
        }
        Ok(())
    }

    /// A new engine, which has no clock to keep time in hand for.
    pub fn engine(&self) -> Result<Engine> {
        let mut engine = self.without_tablebases()?;
        self.syzygy.iter().for_each(|folders| drop(engine.load_tablebases(folders)));
        Ok(engine)
    }

    /// One for each of `jobs`, as far as memory allows.
    pub fn engines(&self, jobs: usize) -> Result<Vec<Engine>> {
        (0..jobs)
            .take_while(|&made| made == 0 || platform::ensure_room().is_ok())
            .map(|_| self.engine())
            .collect()
    }

    fn without_tablebases(&self) -> Result<Engine> {
        let mut engine = Engine::new();
        engine.options.move_overhead = Duration::ZERO;
        self.hash.map(|megabytes| engine.set_hash(megabytes as usize)).transpose().context("--hash")?;
        Ok(engine)
    }

    /// What differs from the defaults, in words that do not depend on where a machine keeps its tablebases.
    pub fn settings(&self) -> impl Iterator<Item = String> {
        let hash = self.hash.filter(|&megabytes| megabytes as usize != DEFAULT_HASH_MEGABYTES);
        let tables = self.syzygy.as_ref().map(|folders| {
            let files = split_paths(folders).flat_map(|folder| folder.read_dir()).flatten().flatten();
            files
                .filter(|file| file.path().extension().is_some_and(|end| end == "rtbw" || end == "rtbz"))
                .count()
        });
        let tables = tables.map(|count| format!("syzygy={count}-files"));
        hash.map(|megabytes| format!("hash={megabytes}")).into_iter().chain(tables)
    }
}

impl ThreadedFlags {
    pub fn engine(&self) -> Result<Engine> {
        let mut engine = self.engine.engine()?;
        engine.set_threads(self.threads.map_or(1, usize::from)).context("--threads")?;
        Ok(engine)
    }
}

impl JobsFlag {
    pub fn count(self) -> usize {
        self.jobs.map_or_else(platform::cores, usize::from)
    }
}

impl EncodingFlag {
    /// Opens a file whose names and comments will be shown.
    pub fn open(self, path: &Path) -> Result<Input> {
        input::open_in(path, self.encoding).map(Input::watched)
    }
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let named = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
    named(name)
        .or_else(|| named(&name.replace('-', "")))
        .ok_or("expected a code page such as windows-1250, iso-8859-2, koi8-r, shift_jis or utf-16le")
}
