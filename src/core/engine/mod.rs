//! The one door to the search, and the public library: a game and limits in, typed tables out.

pub mod confidence;
mod describe;
mod endgame;
mod error;
mod event;
#[cfg(feature = "insides")]
pub mod fuzz;
mod game;
mod grading;
mod handicap;
pub mod odds;
mod plan;
mod report;
mod reporter;
mod request;
mod run;
#[cfg(test)]
mod tablebase_tests;
mod tabling;
#[cfg(test)]
mod tests;
mod value;
mod voting;

use std::fs::File;
use std::io::{self, Read};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

use shakmaty::{ByColor, Move, Position};

pub use describe::Description;
use endgame::Verdicts;
pub use error::Error;
pub use event::*;
pub use handicap::{DEFAULT_RATING, RATINGS};
use plan::Plan;
use reporter::Reporter;
pub use request::*;
use run::Run;
pub use value::{Value, pawns};

use crate::board::{self, Board};
use crate::eval::embedded_network;
use crate::eval::file::MAX_FILE_BYTES;
use crate::eval::network::Network;
use crate::platform::{self, Pool};
use crate::rules::Game;
pub use crate::search::{Bound, Control};
use crate::search::{HashMemory, Memory, Score, Shared, Stale};
pub use crate::tablebase::LeftOut;
use crate::tablebase::{self, Prober, Tablebases};

/// The size of a new engine's hash table.
pub const DEFAULT_HASH_MEGABYTES: usize = 16;
/// The most threads that can share a search.
pub const MAX_THREADS: usize = 1024;

/// A chess engine: its settings, and what it has learned from earlier searches.
///
/// Engines share nothing that changes, so each core can have one of its own.
pub struct Engine {
    /// The settings that need no memory or file.
    pub options: Options,
    hash: HashMemory,
    network: Arc<Network>,
    tablebases: Tablebases,
    /// One for each thread; the first is the leader's.
    memories: Vec<Memory>,
    helpers: Pool,
    /// Leads the searches of a caller whose stack may be small.
    deputy: Pool,
    /// For each side, the score of its last search in this game.
    last_scores: ByColor<Option<Score>>,
    /// Picks the moves under `Options::rating`, and is never reseeded, so that games vary.
    dice: fastrand::Rng,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An engine with one thread, a hash table of 16 MB and the embedded network.
    pub fn new() -> Self {
        tablebase::page_in_endings();
        let network = embedded_network();
        Self {
            options: Options::default(),
            hash: HashMemory::new(DEFAULT_HASH_MEGABYTES).expect("memory for the default hash table"),
            memories: vec![Memory::new(network.clone())],
            helpers: Pool::default(),
            deputy: Pool::default(),
            network,
            tablebases: Tablebases::default(),
            last_scores: ByColor::default(),
            dice: platform::dice(),
        }
    }

    /// Replaces the hash table with an empty one of this size.
    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), Error> {
        if megabytes == 0 {
            return Err(Error::OutOfRange);
        }
        self.hash = HashMemory::new(megabytes).map_err(|cause| Error::HashMemory { megabytes, cause })?;
        // Touching the pages now keeps their faults off the clock.
        self.wipe(false);
        Ok(())
    }

    /// Sets how many threads share each search, the caller's included. Only on one does a search repeat exactly.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Error> {
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(Error::OutOfRange);
        }
        let before = self.memories.len();
        let grown = (before + 1..=threads).try_for_each(|count| {
            self.helpers.resize(count - 1)?;
            self.memories.push(Memory::new(self.network.clone()));
            Ok(())
        });
        self.memories.truncate(if grown.is_ok() { threads } else { before });
        let shrunk = self.helpers.resize(self.memories.len() - 1);
        // Touching the new threads' pages now keeps their faults off the clock.
        self.helpers.run(self.memories.iter_mut().skip(before), Memory::clear, || ());
        grown.and(shrunk).map_err(|cause| Error::ThreadMemory { threads, cause })
    }

    /// Forgets everything that earlier searches learned.
    pub fn clear(&mut self) {
        self.wipe(true);
        self.last_scores = ByColor::default();
    }

    /// Each thread clears a part of the hash table, and if asked its own histories.
    fn wipe(&mut self, with_histories: bool) {
        let parts = self.hash.clear_in_parts(self.memories.len()).map(Some).chain(iter::repeat_with(|| None));
        let mut shares = self.memories.iter_mut().map(|memory| with_histories.then_some(memory)).zip(parts);
        let clear = |(memory, part): (Option<&mut Memory>, Option<Stale>)| {
            memory.into_iter().for_each(Memory::clear);
            part.into_iter().for_each(Stale::clear);
        };
        let own = shares.next();
        self.helpers.run(shares, clear, || own.map(clear));
    }

    /// Switches to the network in a file, or with `None` to the embedded one.
    pub fn load_network(&mut self, path: Option<&Path>) -> Result<(), Error> {
        self.switch_to(path.map(read_network).transpose()?.map_or_else(embedded_network, Arc::new));
        Ok(())
    }

    /// Switches to the network that a file's bytes hold.
    ///
    /// ```
    /// let refusal = candor::Engine::new().load_network_bytes(b"1. e4 e5").unwrap_err();
    /// assert_eq!(refusal.to_string(), "cannot load the network: not a Candor network");
    /// ```
    pub fn load_network_bytes(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let network = network_of(bytes).map_err(|cause| Error::Network { path: PathBuf::new(), cause })?;
        self.switch_to(Arc::new(network));
        Ok(())
    }

    fn switch_to(&mut self, network: Arc<Network>) {
        self.memories.fill_with(|| Memory::new(network.clone()));
        self.network = network;
        // The histories are empty already, but their pages are untouched.
        self.wipe(true);
    }

    /// Switches to the Syzygy tablebases in `folders`, which are separated as in `PATH`. Returns what it left out.
    pub fn load_tablebases(&mut self, folders: &str) -> Vec<LeftOut> {
        let left_out;
        // The old tablebases close their files first.
        self.tablebases = Tablebases::default();
        (self.tablebases, left_out) = Tablebases::open(folders);
        self.wipe(false);
        left_out
    }

    /// Says how many tablebases are loaded.
    pub fn tablebase_summary(&self) -> String {
        self.tablebases.summary()
    }

    /// The root table of the game's position: every legal move with its score, best first.
    ///
    /// It clears the engine first, so on one thread and without a limit of time the table depends on nothing
    /// but the game, the limits and the settings. Since nothing can stop it, it ignores [`Limits::infinite`].
    pub fn score(&mut self, game: &Game, limits: &Limits) -> Result<Report, Error> {
        self.score_until(game, limits, &Control::new())
    }

    /// Like [`score`](Self::score), but `control` can end it early, with the last table that was finished.
    pub fn score_until(&mut self, game: &Game, limits: &Limits, control: &Control) -> Result<Report, Error> {
        self.clear();
        let usual = std::mem::replace(&mut self.options.root_scores, RootScores::All);
        let limits = Limits { infinite: false, ponder: false, ..limits.clone() };
        let outcome = self.on_deep_stack(game, &limits, control, None);
        self.options.root_scores = usual;
        outcome.best_move().map(|_| outcome.report).ok_or(Error::NoLegalMove)
    }

    /// Searches the game's position until a limit or `control` ends the search, and gives `watch` each event.
    ///
    /// The first depth is always finished. [`Options::root_scores`] says which depths have a table.
    ///
    /// ```
    /// use candor::{Control, Engine, Event, Game, Limits, RootScores};
    ///
    /// let (mut engine, control) = (Engine::new(), Control::new());
    /// engine.options.root_scores = RootScores::All;
    /// let outcome = std::thread::scope(|scope| {
    ///     scope.spawn(|| {
    ///         std::thread::sleep(std::time::Duration::from_millis(50));
    ///         control.stop();
    ///     });
    ///     engine.search(&Game::default(), &Limits::default().infinite(), &control, |event| {
    ///         if let Event::Depth(table) = event {
    ///             println!("depth {}: {}", table.depth, table.lines[0].value);
    ///         }
    ///     })
    /// });
    /// assert_eq!(outcome.report.lines.len(), 20);
    /// ```
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut watch: impl FnMut(Event),
    ) -> Outcome {
        self.on_deep_stack(game, limits, control, Some(&mut watch))
    }

    /// Nothing tells how much stack a caller has, so only Candor's own threads search on theirs.
    fn on_deep_stack(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        watch: Option<&mut dyn FnMut(Event)>,
    ) -> Outcome {
        let (is_watched, mut ignore) = (watch.is_some(), |_| {});
        let watch = watch.unwrap_or(&mut ignore);
        if platform::has_deep_stack() || (self.deputy.helpers() == 0 && self.deputy.resize(1).is_err()) {
            return self.lead(game, limits, control, watch);
        }
        let (mut deputy, mut outcome) = (std::mem::take(&mut self.deputy), None);
        let ((sender, events), (receipt, receipts)) = (mpsc::channel(), mpsc::channel());
        // It waits while an event is watched, so that a stop from there takes effect at once.
        let tell = move |event| {
            if is_watched && (sender.send(event).is_err() || receipts.recv().is_err()) {
                control.stop();
            }
        };
        deputy.run(
            [(&mut *self, &mut outcome, tell)],
            |(engine, outcome, mut tell)| *outcome = Some(engine.lead(game, limits, control, &mut tell)),
            move || events.into_iter().map(watch).try_for_each(|()| receipt.send(()).ok()),
        );
        self.deputy = deputy;
        outcome.expect("the deputy has searched")
    }

    #[inline(never)]
    fn lead(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        watch: &mut dyn FnMut(Event),
    ) -> Outcome {
        let blank = Shared::new(Board::new(game.position()), self.hash.next_search(), control);
        let last_score = self.last_scores.get_mut(blank.root.turn());
        let is_legal = |allowed: &Move| game.position().is_legal(*allowed);
        let allowed: Vec<_> =
            limits.moves.iter().copied().filter(is_legal).map(board::Move::from_referee).collect();
        let mut moves = blank.root.legal_moves();
        moves.retain(|mv| allowed.is_empty() || allowed.contains(mv));
        let plan =
            Plan::new(limits, &self.options, moves.len(), game.position().fullmoves().get(), *last_score);
        // Perfect endings would not suit a weakened opponent, and tablebases know no distance to mate.
        let is_weakened = self.options.level != Level::Max || self.options.rating.is_some();
        let consults_tablebases = !is_weakened && limits.mate.is_none();
        let tablebases =
            if consults_tablebases { self.tablebases.prober(self.options.probing) } else { Prober::none() };
        let verdicts = tablebases.judge(game).map(Verdicts);
        let shared = Shared {
            past: game.past(),
            tablebases,
            probes_in_search: !verdicts.as_ref().is_some_and(Verdicts::are_complete),
            knows_mates: !is_weakened,
            pondering: limits.ponder,
            exhaustive: self.options.level != Level::Max,
            seeks_mate: limits.mate.is_some(),
            trace: self.options.trace,
            ..blank
        };
        let reporter = Reporter::new(&shared, &plan, verdicts.is_some(), &mut *watch);
        let score = Run::new(&shared, &plan, &moves, verdicts.as_ref(), &reporter).deepen(
            &mut self.memories,
            &mut self.helpers,
            &mut self.dice,
        );
        // A ponder that missed, or a search of some moves, says nothing of how the game stands.
        if allowed.is_empty() && shared.clock_time().is_some() {
            *last_score = score;
        }
        let report = reporter.last().clone();
        let nodes = shared.nodes.load(Relaxed);
        self.tablebases.drop_faulty().into_iter().map(Event::TablebaseLeftOut).for_each(watch);
        if limits.infinite || limits.ponder {
            control.wait(!limits.infinite);
        }
        Outcome { report, nodes }
    }
}

pub fn read_network(path: &Path) -> Result<Network, Error> {
    let read = || {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "not a file"));
        }
        if metadata.len() > MAX_FILE_BYTES as u64 {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "larger than any network"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes)?;
        network_of(&bytes)
    };
    read().map_err(|cause| Error::Network { path: path.into(), cause })
}

fn network_of(bytes: &[u8]) -> io::Result<Network> {
    Network::from_bytes(bytes).map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))
}
