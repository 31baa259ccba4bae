//! Tablebases (TB): finding and checking Syzygy files and asking them for results, and the built-in endings.

pub mod bare_king;
mod checksum;
mod files;
mod line;
pub mod lone_pawn;
mod verdict;

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

pub use files::LeftOut;
#[cfg(test)]
pub use files::MAX_CHECKED_BYTES;
use shakmaty::Chess;
use shakmaty_syzygy::{Metric, ProbeError, SyzygyError, Tablebase, Wdl};
pub use verdict::Verdict;

use crate::board::Board;
use crate::platform::{self, OwnLine};

/// No Syzygy table holds more pieces, kings included.
const MAX_PIECES: usize = 7;
const PAGE_BYTES: usize = 4096;

/// The system reads a program from disk as it is used, and the built-in endings are first needed when the clock is low.
pub fn page_in_endings() {
    for table in [bare_king::MOVES_TO_MATE, lone_pawn::MOVES_TO_PROMOTE] {
        black_box(black_box(table).iter().step_by(PAGE_BYTES).max().copied());
    }
}

pub struct Tablebases {
    syzygy: Tablebase<Chess>,
    /// By file name, such as `KQvK.rtbw`.
    files: BTreeMap<String, PathBuf>,
    /// Why each file that failed a probe did so, by file name.
    faults: Mutex<BTreeMap<String, ProbeError>>,
}

impl Default for Tablebases {
    fn default() -> Self {
        Self::of_files(BTreeMap::new(), &mut Vec::new())
    }
}

impl Tablebases {
    /// Opens the files in a list of folders. Each warning names a folder or a file that is left out.
    pub fn open(folders: &str) -> (Self, Vec<LeftOut>) {
        let (files, mut warnings) = files::find(folders);
        (Self::of_files(files, &mut warnings), warnings)
    }

    fn of_files(mut files: BTreeMap<String, PathBuf>, warnings: &mut Vec<LeftOut>) -> Self {
        let mut syzygy = platform::tablebase_reader();
        files.retain(|_, path| {
            syzygy.add_file(&path).map_err(|cause| warnings.push(files::left_out(path, cause))).is_ok()
        });
        Self { syzygy, files, faults: Mutex::default() }
    }

    pub fn summary(&self) -> String {
        let results = self.files.keys().filter(|name| name.ends_with(files::WDL)).count();
        let (distances, pieces) = (self.files.len() - results, self.syzygy.max_pieces());
        match pieces {
            0 => "found no tables".into(),
            _ => format!("found {results} WDL and {distances} DTZ tables of up to {pieces} pieces"),
        }
    }

    /// Lends the tablebases to one search.
    pub fn prober(&self, probing: Probing) -> Prober<'_> {
        let probing = Probing { pieces: probing.pieces.min(self.syzygy.max_pieces()), ..probing };
        Prober { source: Some(self), probing, hits: OwnLine::default() }
    }

    /// Warns of each file that has failed a probe, and leaves it out unless the system was at fault.
    pub fn drop_faulty(&mut self) -> Vec<LeftOut> {
        let (count, mut warnings) = (self.files.len(), Vec::new());
        for (name, fault) in std::mem::take(self.faults.get_mut().unwrap_or_else(PoisonError::into_inner)) {
            let Some(path) = self.files.get(&name) else { continue };
            let (cause, is_sound) = match fault {
                ProbeError::Read { error } if platform::is_shortage(&error) => {
                    (format!("{error}; it will be tried again"), true)
                }
                ProbeError::Read { error } => (error.to_string(), false),
                ProbeError::Magic { .. } | ProbeError::CorruptedTable { .. } => {
                    (files::CORRUPT.into(), false)
                }
            };
            warnings.push(files::left_out(path, cause));
            if !is_sound {
                self.files.remove(&name);
            }
        }
        if self.files.len() < count {
            *self = Self::of_files(std::mem::take(&mut self.files), &mut warnings);
        }
        warnings
    }

    /// A missing file is no fault: few people keep them all.
    fn note(&self, error: SyzygyError) {
        let SyzygyError::ProbeFailed { metric, material, error } = error else { return };
        let extension = if metric == Metric::Wdl { files::WDL } else { files::DTZ };
        let mut faults = self.faults.lock().unwrap_or_else(PoisonError::into_inner);
        faults.insert(format!("{material}.{extension}"), *error);
    }
}

/// How the tablebases are asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probing {
    /// The most pieces, kings included.
    pub pieces: usize,
    /// The least depth at which the search asks about so many.
    pub depth: i32,
    /// Whether a win that takes too long is a draw.
    pub fifty_move_rule: bool,
}

impl Default for Probing {
    fn default() -> Self {
        Self { pieces: MAX_PIECES, depth: 1, fifty_move_rule: true }
    }
}

/// One search's access to the tablebases.
pub struct Prober<'a> {
    source: Option<&'a Tablebases>,
    probing: Probing,
    hits: OwnLine<AtomicU64>,
}

impl Prober<'_> {
    pub fn none() -> Self {
        Self { source: None, probing: Probing { pieces: 0, ..Probing::default() }, hits: OwnLine::default() }
    }

    #[inline]
    pub fn covers(&self, board: &Board) -> bool {
        board.piece_count() <= self.probing.pieces && !board.can_castle()
    }

    /// The largest tables are the slowest to read, so they can be kept for nodes with much left to search.
    pub fn is_due(&self, board: &Board, depth: i32) -> bool {
        board.piece_count() < self.probing.pieces || depth >= self.probing.depth
    }

    pub fn hits(&self) -> u64 {
        self.hits.load(Relaxed)
    }

    /// The result for the side to move, if the last move was a capture or a pawn's.
    pub fn result_after_zeroing(&self, board: &Board) -> Option<Wdl> {
        let position = board.to_referee()?;
        self.ask(|syzygy| syzygy.probe_wdl_after_zeroing(&position)).map(|result| self.by_the_rules(result))
    }

    fn by_the_rules(&self, result: Wdl) -> Wdl {
        match (result, self.probing.fifty_move_rule) {
            (Wdl::CursedWin, false) => Wdl::Win,
            (Wdl::BlessedLoss, false) => Wdl::Loss,
            _ => result,
        }
    }

    fn ask<T>(&self, probe: impl FnOnce(&Tablebase<Chess>) -> Result<T, SyzygyError>) -> Option<T> {
        let source = self.source?;
        let answer = probe(&source.syzygy).map_err(|error| source.note(error)).ok()?;
        self.hits.fetch_add(1, Relaxed);
        Some(answer)
    }
}
