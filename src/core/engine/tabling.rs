//! Searches of single root moves, shared out among the threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::endgame::Verdicts;
use crate::platform::Pool;
use crate::search::{Cutoff, Listener, Memory, RootMove, Shared, Worker};

/// Until a search has taken this many nodes, waking a thread costs more than it saves.
pub const NODES_WORTH_SHARING: u64 = 2000;

/// The threads of one search.
pub struct Crew<'a> {
    pub shared: &'a Shared<'a>,
    /// One for each thread; the first is the calling thread's.
    pub memories: &'a mut [Memory],
    pub pool: &'a mut Pool,
    /// Present if the root is in the tablebases.
    pub verdicts: Option<&'a Verdicts>,
    pub listener: &'a dyn Listener,
}

impl Crew<'_> {
    /// Replaces the moves at `ranks` with what `search` makes of them, and sorts the table. Returns `None` unless all
    /// were finished before the cutoff.
    pub fn revise(
        &mut self,
        table: &mut [RootMove],
        ranks: &[usize],
        cutoff: Cutoff,
        search: impl Fn(Worker, &RootMove) -> Option<RootMove> + Sync,
    ) -> Option<()> {
        let results = self.share_out(ranks.len(), cutoff, |mut worker, task| {
            worker.moves_before = ranks[task];
            search(worker, &table[ranks[task]])
        });
        let is_whole = results.iter().all(Option::is_some);
        for (&rank, mut scored) in ranks.iter().zip(results).filter_map(|(rank, it)| Some((rank, it?))) {
            if scored.depth > table[rank].depth {
                self.verdicts.inspect(|verdicts| verdicts.overrule(&mut scored));
                table[rank] = scored;
            }
        }
        table.sort_by_key(RootMove::rank);
        is_whole.then_some(())
    }

    /// Runs `search` for each number below `count`, in order. A result is `None` if the cutoff came first.
    fn share_out(
        &mut self,
        count: usize,
        cutoff: Cutoff,
        search: impl Fn(Worker, usize) -> Option<RootMove> + Sync,
    ) -> Vec<Option<RootMove>> {
        let tasks: Vec<(AtomicBool, OnceLock<RootMove>)> = (0..count).map(|_| Default::default()).collect();
        let (shared, tickets) = (self.shared, AtomicUsize::new(0));
        let work = |memory: &mut Memory, listener: Option<&dyn Listener>| {
            // Once every task is handed out, a free thread joins an unfinished one and the first result counts.
            while tasks.iter().any(|(is_done, _)| !is_done.load(Relaxed)) && !shared.has_reached(&cutoff) {
                let index = tickets.fetch_add(1, Relaxed) % count;
                let (is_done, result) = &tasks[index];
                if !is_done.load(Relaxed)
                    && let Some(found) =
                        search(Worker::new(shared, memory, cutoff, is_done).heard_by(listener), index)
                {
                    result.get_or_init(|| found);
                    is_done.store(true, Relaxed);
                }
            }
        };

        let threads = if shared.nodes.load(Relaxed) < NODES_WORTH_SHARING { 1 } else { self.memories.len() };
        if let Some((own, others)) = self.memories[..threads].split_first_mut() {
            let listener = self.listener;
            self.pool.run(others, |memory| work(memory, None), || work(own, Some(listener)));
        }
        tasks.into_iter().map(|(_, result)| result.into_inner()).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::board::tests::{KIWIPETE, board};
    use crate::engine::reporter::Aside;
    use crate::eval::embedded_network;
    use crate::search::{Control, Depth, HashMemory};

    #[test]
    fn none_of_64_threads_is_idle_however_few_moves_a_step_has() {
        const THREADS: usize = 64;
        let (mut hash, control, mut pool) = (HashMemory::new(1).unwrap(), Control::new(), Pool::default());
        let mut memories = Vec::from_iter((0..THREADS).map(|_| Memory::new(embedded_network())));
        pool.resize(THREADS - 1).unwrap();
        let shared = &Shared::new(board(KIWIPETE), hash.next_search(), &control);
        shared.nodes.store(NODES_WORTH_SHARING, Relaxed);
        let mut crew =
            Crew { shared, memories: &mut memories, pool: &mut pool, verdicts: None, listener: &Aside };
        let mut table = Vec::from_iter(shared.root.legal_moves().into_iter().map(RootMove::new));
        for (depth, moves) in [(1, 48), (2, 5), (3, 1)] {
            // No search ends before every thread has one.
            let (all, busy) = (Barrier::new(THREADS), AtomicUsize::new(0));
            let search = |mut worker: Worker, last: &RootMove| {
                (busy.fetch_add(1, Relaxed) < THREADS).then(|| all.wait());
                worker.score_alone(last, Depth(depth))
            };
            crew.revise(&mut table, &Vec::from_iter(0..moves), Cutoff::default(), search).unwrap();
            assert_eq!(table.iter().filter(|root_move| root_move.depth == depth).count(), moves);
        }
    }
}
