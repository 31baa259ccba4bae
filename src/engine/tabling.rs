//! Searches of single root moves, shared out among the threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::threads::spawn_helper;
use crate::search::{Cutoff, Depth, Memory, RootMove, Shared, Worker};

/// Until a search has taken this many nodes, starting a thread costs more than it saves.
const NODES_WORTH_SHARING: u64 = 2000;

#[derive(Default)]
struct Task {
    is_done: AtomicBool,
    result: OnceLock<RootMove>,
}

/// Scores every move at `depth`, best first. Returns `None` unless all were finished before the cutoff.
pub fn score_all(
    shared: &Shared,
    memories: &mut [Memory],
    moves: &[RootMove],
    depth: Depth,
    cutoff: Cutoff,
) -> Option<Vec<RootMove>> {
    let score = |worker: Worker, index| worker.sparing().score_alone(&moves[index], depth);
    let results = share_out(shared, memories, moves.len(), cutoff, score);
    let mut table = results.into_iter().collect::<Option<Vec<_>>>()?;
    table.sort_by_key(RootMove::rank);
    Some(table)
}

/// Runs `search` for each number below `count`, in order. A result is `None` if the cutoff came first.
pub fn share_out(
    shared: &Shared,
    memories: &mut [Memory],
    count: usize,
    cutoff: Cutoff,
    search: impl Fn(Worker, usize) -> Option<RootMove> + Sync,
) -> Vec<Option<RootMove>> {
    let tasks: Vec<Task> = (0..count).map(|_| Task::default()).collect();
    let tickets = AtomicUsize::new(0);
    let work = |memory: &mut Memory| {
        // Once every move is handed out, a free thread joins an unfinished one and the first result counts.
        while tasks.iter().any(|task| !task.is_done.load(Relaxed)) && !shared.has_reached(&cutoff) {
            let index = tickets.fetch_add(1, Relaxed) % count;
            let task = &tasks[index];
            if !task.is_done.load(Relaxed)
                && let Some(result) = search(Worker::new(shared, memory, cutoff, &task.is_done), index)
            {
                task.result.get_or_init(|| result);
                task.is_done.store(true, Relaxed);
            }
        }
    };

    let threads = if shared.nodes.load(Relaxed) < NODES_WORTH_SHARING { 1 } else { memories.len() };
    if let Some((own, others)) = memories[..threads].split_first_mut() {
        thread::scope(|scope| {
            others.iter_mut().for_each(|memory| spawn_helper(scope, || work(memory)));
            work(own);
        });
    }
    tasks.into_iter().map(|task| task.result.into_inner()).collect()
}
