//! One thread's state, and the bookkeeping of making a move.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::clock::{Control, Cutoff};
use super::correction::Corrections;
use super::history::{Histories, Step};
use super::line::Lines;
use super::observer::Observer;
use super::reductions::Logarithms;
use super::score::{Depth, MAX_PLY, Score};
use super::table::Table;
use crate::board::{Board, Move};
use crate::eval::network::Network;
use crate::eval::{Evaluator, Kernel};
use crate::tablebase::Prober;

/// Nodes between looks at the clock: a fraction of a millisecond.
const POLL_INTERVAL: u64 = 512;
/// Frames before the root, so that looking back needs no check.
const LOOK_BACK: usize = 6;

/// What a thread keeps from one search to the next.
pub struct Memory {
    pub(super) evaluator: Evaluator,
    pub(super) histories: Box<Histories>,
    pub(super) corrections: Box<Corrections>,
    pub(super) lines: Lines,
    pub(super) logarithms: Logarithms,
}

impl Memory {
    pub fn new(network: Arc<Network>) -> Self {
        Self {
            evaluator: Evaluator::new(network, Kernel::fastest(), MAX_PLY),
            histories: bytemuck::zeroed_box(),
            corrections: bytemuck::zeroed_box(),
            lines: Lines::new(),
            logarithms: Logarithms::new(),
        }
    }

    pub fn clear(&mut self) {
        bytemuck::write_zeroes(&mut *self.histories);
        bytemuck::write_zeroes(&mut *self.corrections);
    }
}

/// What all threads of one search see.
pub struct Shared<'a> {
    pub root: Board,
    /// The keys of the game's positions before the root, oldest first.
    pub earlier_keys: Vec<u64>,
    pub table: Table<'a>,
    pub tablebases: Prober<'a>,
    /// Off where the tables have ranked the root's moves already.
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
    pub nodes: AtomicU64,
}

impl<'a> Shared<'a> {
    /// An ordinary search that begins now, of a position without a past and without tablebases.
    pub fn new(root: Board, table: Table<'a>, control: &'a Control) -> Self {
        Self {
            root,
            earlier_keys: Vec::new(),
            table,
            tablebases: Prober::default(),
            probes_in_search: false,
            knows_mates: true,
            control,
            started: Instant::now(),
            pondering: false,
            exhaustive: false,
            seeks_mate: false,
            trace: false,
            nodes: AtomicU64::new(0),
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

/// What is known at one ply of the current line.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// The corrected evaluation; none in check.
    pub evaluation: Option<Score>,
    /// The move being searched from here; none for a null move.
    pub played: Option<Move>,
    pub step: Step,
    /// Where the quiet history keeps `played`.
    pub history_slot: usize,
    /// By how many plies `played` is being reduced.
    pub reduction: i32,
    pub moves_tried: i32,
    /// Beta cutoffs at this ply since the grandparent was entered.
    pub cutoffs: i32,
}

pub struct Worker<'a> {
    pub(super) shared: &'a Shared<'a>,
    pub(super) memory: &'a mut Memory,
    pub(super) table: Table<'a>,
    pub(super) selective: bool,
    pub(super) observer: Observer,
    frames: [Frame; LOOK_BACK + MAX_PLY + 3],
    /// The keys of the game and the current line, up to the current position's parent.
    pub(super) keys: Vec<u64>,
    /// Repetitions are not looked for before this index in `keys`, where a null move stands.
    pub(super) null_barrier: usize,
    /// No null move is tried before this ply, while one is being verified.
    pub(super) null_free_until: usize,
    /// The ply of the node whose tablebase result is known, while it is searched for a mate.
    pub(super) looked_up_ply: Option<usize>,
    pub(super) root_depth: Depth,
    pub(super) deepest_ply: usize,
    pub(super) nodes: u64,
    nodes_shared: u64,
    next_poll: u64,
    cutoff: Cutoff,
    /// Set by another thread when this one's work is no longer wanted.
    superseded: &'a AtomicBool,
    /// Once set, every score on the way back to the root is meaningless.
    pub(super) aborted: bool,
}

impl<'a> Worker<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        memory: &'a mut Memory,
        cutoff: Cutoff,
        superseded: &'a AtomicBool,
    ) -> Self {
        memory.evaluator.reset(&shared.root);
        let mut keys = Vec::with_capacity(shared.earlier_keys.len() + MAX_PLY + 1);
        keys.extend(&shared.earlier_keys);
        Self {
            shared,
            memory,
            table: shared.table,
            selective: !shared.exhaustive,
            observer: Observer { is_recording: shared.trace, ..Observer::default() },
            frames: [Frame::default(); _],
            keys,
            null_barrier: 0,
            null_free_until: 0,
            looked_up_ply: None,
            root_depth: Depth(1),
            deepest_ply: 0,
            nodes: 0,
            nodes_shared: 0,
            next_poll: 0,
            cutoff,
            superseded,
            aborted: false,
        }
    }

    /// For a move that is scored though it is not expected to be best; see `Table::sparing`.
    pub fn sparing(mut self) -> Self {
        self.table = self.table.sparing();
        self
    }

    #[inline]
    pub(super) fn frame(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[LOOK_BACK + ply]
    }

    /// The frame `plies` before `ply`, which is blank before the root.
    #[inline]
    pub(super) fn frame_before(&self, ply: usize, plies: usize) -> &Frame {
        &self.frames[LOOK_BACK + ply - plies]
    }

    /// Plays `mv`, scores the new position with `search`, and returns that score for the mover.
    #[inline(always)]
    pub(super) fn descend(
        &mut self,
        board: &Board,
        ply: usize,
        mv: Move,
        search: impl FnOnce(&mut Self, &Board) -> Score,
    ) -> Score {
        self.table.prefetch(board.likely_key_after(mv));
        let frame = self.frame(ply);
        frame.played = Some(mv);
        frame.step = Step::new(board, mv);
        frame.history_slot = Histories::quiet_slot(board, mv);
        let mut child = *board;
        self.memory.evaluator.push(child.play(mv));
        self.keys.push(board.key());
        self.nodes += u64::from(!self.aborted);
        let score = -search(self, &child);
        self.keys.pop();
        self.memory.evaluator.pop();
        score
    }

    #[inline]
    pub(super) fn must_abort(&mut self) -> bool {
        if self.nodes >= self.next_poll {
            self.poll();
        }
        self.aborted
    }

    #[cold]
    fn poll(&mut self) {
        let total = self.share_nodes();
        let until_limit = self.cutoff.nodes.map_or(POLL_INTERVAL, |most| most.saturating_sub(total));
        self.next_poll = self.nodes + until_limit.min(POLL_INTERVAL);
        self.aborted |= self.superseded.load(Relaxed) || self.shared.has_reached(&self.cutoff);
    }

    /// Adds this thread's new nodes to the search's count, and returns that.
    fn share_nodes(&mut self) -> u64 {
        let fresh = self.nodes - std::mem::replace(&mut self.nodes_shared, self.nodes);
        self.shared.nodes.fetch_add(fresh, Relaxed) + fresh
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.share_nodes();
    }
}
