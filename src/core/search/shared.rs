//! What all threads of one search see.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::clock::Cutoff;
use super::control::Control;
use super::hash::HashView;
use crate::board::{Board, Past};
use crate::platform::{Instant, OwnLine};
use crate::tablebase::Prober;

pub struct Shared<'a> {
    pub root: Board,
    /// The game before the root.
    pub past: Past,
    pub hash: HashView<'a>,
    pub tablebases: Prober<'a>,
    /// Off where the tablebases have ranked the root's moves already.
    pub probes_in_search: bool,
    /// Whether the built-in endings are looked up.
    pub knows_mates: bool,
    pub control: &'a Control,
    pub started: Instant,
    pub pondering: bool,
    /// Plain alpha-beta: no hashing, pruning, reductions or extensions.
    pub exhaustive: bool,
    /// Every move counts, since one zugzwang may be the whole mate.
    pub seeks_mate: bool,
    pub trace: bool,
    pub nodes: OwnLine<AtomicU64>,
}

impl<'a> Shared<'a> {
    /// An ordinary search that begins now, of a position without a past and without tablebases.
    pub fn new(root: Board, hash: HashView<'a>, control: &'a Control) -> Self {
        Self {
            root,
            past: Past::default(),
            hash,
            tablebases: Prober::none(),
            probes_in_search: false,
            knows_mates: true,
            control,
            started: Instant::now(),
            pondering: false,
            exhaustive: false,
            seeks_mate: false,
            trace: false,
            nodes: OwnLine::default(),
        }
    }

    /// How long our own clock has run; `None` while it is the opponent's turn.
    pub fn clock_time(&self) -> Option<Duration> {
        let since =
            if self.pondering { self.control.ponder_hit_at()?.max(self.started) } else { self.started };
        Some(since.elapsed())
    }

    pub fn has_reached(&self, cutoff: &Cutoff) -> bool {
        (cutoff.on_stop && self.control.is_stopped())
            || cutoff.nodes.is_some_and(|most| self.nodes.load(Relaxed) >= most)
            || cutoff.is_out_of_time(self.started.elapsed(), self.clock_time())
    }

    /// How much of the way to the cutoff has been gone, from 0 to 1.
    pub fn progress(&self, cutoff: &Cutoff) -> f64 {
        let by_nodes = cutoff.nodes.map_or(0.0, |most| self.nodes.load(Relaxed) as f64 / most as f64);
        let by_time =
            self.clock_time().zip(cutoff.clock_time).map(|(used, most)| used.div_duration_f64(most));
        by_nodes.max(by_time.unwrap_or(0.0))
    }
}
