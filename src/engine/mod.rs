//! Threads and limits: takes typed commands and emits typed events.

pub mod confidence;
mod describe;
mod endgame;
mod event;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod handicap;
pub mod odds;
mod plan;
mod report;
mod request;
mod run;
#[cfg(test)]
mod tablebase_tests;
mod tabling;
#[cfg(test)]
mod tests;
pub mod threads;
mod value;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use endgame::Verdicts;
pub use event::*;
pub use handicap::{DEFAULT_RATING, RATINGS};
use plan::Plan;
pub use request::*;
use run::Run;
pub use value::{Value, pawns};

use crate::board::Board;
use crate::eval::embedded_network;
use crate::eval::network::{MAX_FILE_BYTES, Network};
use crate::rules::Game;
pub use crate::search::{Bound, Control};
use crate::search::{Memory, Shared, TableMemory};
use crate::tablebase::Tablebases;

pub const DEFAULT_HASH_MEGABYTES: usize = 16;

pub struct Engine {
    pub options: Options,
    table: TableMemory,
    network: Arc<Network>,
    tablebases: Tablebases,
    /// One for each thread; the first is the calling thread's.
    memories: Vec<Memory>,
    /// Picks the moves under `Options::rating`, and is never reseeded, so that games vary.
    dice: fastrand::Rng,
}

impl Engine {
    pub fn new() -> Self {
        let network = embedded_network();
        Self {
            options: Options::default(),
            table: TableMemory::new(DEFAULT_HASH_MEGABYTES).expect("memory for the default hash table"),
            memories: vec![Memory::new(network.clone())],
            network,
            tablebases: Tablebases::default(),
            dice: fastrand::Rng::new(),
        }
    }

    pub fn set_hash(&mut self, megabytes: usize) -> Result<()> {
        self.table =
            TableMemory::new(megabytes).with_context(|| format!("cannot allocate {megabytes} MB"))?;
        // Touching the pages now keeps their faults off the clock.
        self.table.clear();
        Ok(())
    }

    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        ensure!(threads > 0, "a search needs a thread");
        let added = (self.memories.len()..threads)
            .map(|_| threads::ensure_room().map(|()| Memory::new(self.network.clone())))
            .collect::<Result<Vec<_>, _>>()
            .with_context(|| format!("cannot allocate {threads} threads"))?;
        self.memories.extend(added);
        self.memories.truncate(threads);
        Ok(())
    }

    /// Forgets everything that earlier searches learned.
    pub fn clear(&mut self) {
        self.table.clear();
        self.memories.iter_mut().for_each(Memory::clear);
    }

    /// Switches to the network in a file, or with `None` to the embedded one.
    pub fn load_network(&mut self, path: Option<&Path>) -> Result<()> {
        self.network = match path {
            Some(path) => Arc::new(read_network(path)?),
            None => embedded_network(),
        };
        self.memories.fill_with(|| Memory::new(self.network.clone()));
        self.table.clear();
        Ok(())
    }

    /// Switches to the Syzygy tables in a list of folders. Returns what it found, and what it left out.
    pub fn load_tablebases(&mut self, folders: &str) -> (String, Vec<String>) {
        let warnings;
        (self.tablebases, warnings) = Tablebases::open(folders);
        self.table.clear();
        (self.tablebases.summary(), warnings)
    }

    /// Searches the game's position, and returns when a limit or `control` ends the search.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        emit: &mut dyn FnMut(Event),
    ) -> Outcome {
        let started = Instant::now();
        let plan = Plan::new(limits, &self.options);
        // Perfect endings would not suit a weakened opponent, and the tables know no distance to mate.
        let is_weakened = self.options.level != Level::Max || self.options.rating.is_some();
        let consults_tables = !is_weakened && limits.mate.is_none();
        let tablebases = self.tablebases.prober(if consults_tables { self.options.probe_limit } else { 0 });
        let verdicts = tablebases.judge(game).map(Verdicts);
        let shared = Shared {
            root: Board::new(game.position()),
            earlier_keys: game
                .earlier_positions()
                .iter()
                .map(|position| Board::new(position).key())
                .collect(),
            table: self.table.next_search(),
            tablebases,
            probes_in_search: !verdicts.as_ref().is_some_and(Verdicts::are_complete),
            knows_mates: !is_weakened,
            control,
            started,
            pondering: limits.ponder,
            exhaustive: self.options.level != Level::Max,
            seeks_mate: limits.mate.is_some(),
            trace: self.options.trace,
            nodes: AtomicU64::new(0),
        };
        let report = Run::new(&shared, &plan, &limits.moves, verdicts, emit)
            .deepen(&mut self.memories, &mut self.dice);
        let nodes = shared.nodes.into_inner();
        self.tablebases.drop_faulty().into_iter().for_each(|warning| emit(Event::Warning(warning)));
        if limits.infinite || limits.ponder {
            control.wait(!limits.infinite);
        }
        Outcome { report, nodes }
    }
}

/// The error names the file and the cause.
pub fn read_network(path: &Path) -> Result<Network> {
    let read = || -> Result<Network> {
        ensure!(path.metadata()?.is_file(), "not a file");
        let file = File::open(path)?;
        ensure!(file.metadata()?.len() <= MAX_FILE_BYTES as u64, "larger than any network");
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Network::from_bytes(&bytes)?)
    };
    read().map_err(|cause| anyhow::anyhow!("cannot load the network {}: {cause}", path.display()))
}
