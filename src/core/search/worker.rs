//! One thread's state, and the bookkeeping of making a move.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::clock::Cutoff;
use super::hash::HashView;
use super::history::Histories;
use super::memory::Memory;
use super::observer::Observer;
use super::root::Listener;
use super::score::{Depth, MAX_PLY, Score};
use super::shared::Shared;
use super::stack::{Stack, Step};
use crate::board::{Board, Move, Past};
use crate::platform::apart;

/// Nodes between looks at the clock: a fraction of a millisecond.
const POLL_INTERVAL: u64 = 512;

pub struct Worker<'a> {
    pub(super) shared: &'a Shared<'a>,
    pub(super) memory: &'a mut Memory,
    pub(super) hash: HashView<'a>,
    pub(super) selective: bool,
    pub(super) observer: Observer,
    pub(super) stack: Stack,
    pub(super) past: Past,
    /// No null move is tried before this ply, while one is being verified.
    pub(super) null_free_until: usize,
    /// The ply of the node whose tablebase result is known, while it is searched for a mate.
    pub(super) looked_up_ply: Option<usize>,
    pub(super) root_depth: Depth,
    pub(super) deepest_ply: usize,
    pub(super) nodes: u64,
    /// How often a root move has taken the lead from another.
    pub takeovers: u32,
    /// Only the thread that leads the search has one.
    pub(super) listener: Option<&'a dyn Listener>,
    /// The root moves that rank above those being searched.
    pub moves_before: usize,
    /// The root move being searched, and its place from 1.
    pub(super) root_move: Option<(Move, usize)>,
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
        Self {
            shared,
            memory,
            hash: shared.hash,
            selective: !shared.exhaustive,
            observer: Observer { is_recording: shared.trace, ..Observer::default() },
            stack: Stack::new(),
            past: shared.past.with_room(MAX_PLY + 1),
            null_free_until: 0,
            looked_up_ply: None,
            root_depth: Depth(1),
            deepest_ply: 0,
            nodes: 0,
            takeovers: 0,
            listener: None,
            moves_before: 0,
            root_move: None,
            nodes_shared: 0,
            next_poll: 0,
            cutoff,
            superseded,
            aborted: false,
        }
    }

    /// For a move that is scored though it is not expected to be best; see `HashView::sparing`.
    pub fn sparing(mut self) -> Self {
        self.hash = self.hash.sparing();
        self
    }

    pub fn heard_by(mut self, listener: Option<&'a dyn Listener>) -> Self {
        self.listener = listener;
        self
    }

    /// Called as early as can be, since its entry takes longer to arrive than the move to make.
    #[inline(always)]
    pub(super) fn anticipate(&self, board: &Board, mv: Move) {
        self.hash.prefetch(board.likely_key_after(mv));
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
        let frame = self.stack.at(ply);
        frame.played = Some(mv);
        frame.step = Step::new(board, mv);
        frame.history_slot = Histories::quiet_slot(board, mv);
        let mut child = *board;
        let change = apart!(child.play(mv));
        self.memory.corrections.prefetch(&self.stack, &child, ply + 1);
        self.memory.evaluator.push(&child, &change);
        self.past.push(board);
        self.nodes += u64::from(!self.aborted);
        let score = -search(self, &child);
        self.past.pop();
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
        if self.listener.is_some() {
            self.shared.control.ask_host(Duration::ZERO);
        }
        self.aborted |= self.superseded.load(Relaxed) || self.shared.has_reached(&self.cutoff);
        if let Some((listener, (mv, number))) = self.listener.zip(self.root_move) {
            listener.searching(mv, number);
        }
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
