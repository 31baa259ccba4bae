//! One depth of the root table, with the moves shared out among the threads.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use super::threads::spawn_helper;
use crate::search::{Cutoff, Depth, Memory, RootMove, Shared, Worker};

/// Until a search has taken this many nodes, starting a thread costs more than it saves.
const NODES_WORTH_SHARING: u64 = 2000;

struct Task<'a> {
    last: &'a RootMove,
    is_done: AtomicBool,
    scored: OnceLock<RootMove>,
}

/// Scores every move at `depth`, best first. Returns `None` unless all were finished before the cutoff.
pub fn score_all(
    shared: &Shared,
    memories: &mut [Memory],
    moves: &[RootMove],
    depth: Depth,
    cutoff: Cutoff,
) -> Option<Vec<RootMove>> {
    let tasks: Vec<Task> = moves
        .iter()
        .map(|last| Task { last, is_done: AtomicBool::new(false), scored: OnceLock::new() })
        .collect();
    let tickets = AtomicUsize::new(0);
    let work = |memory: &mut Memory| {
        // Once every move is handed out, a free thread joins an unfinished one and the first result counts.
        while tasks.iter().any(|task| !task.is_done.load(Relaxed)) && !shared.has_reached(&cutoff) {
            let task = &tasks[tickets.fetch_add(1, Relaxed) % tasks.len()];
            if !task.is_done.load(Relaxed)
                && let Some(scored) =
                    Worker::new(shared, memory, cutoff, &task.is_done).score_alone(task.last, depth)
            {
                task.scored.get_or_init(|| scored);
                task.is_done.store(true, Relaxed);
            }
        }
    };

    let threads = if shared.nodes.load(Relaxed) < NODES_WORTH_SHARING { 1 } else { memories.len() };
    let (own, others) = memories[..threads].split_first_mut()?;
    thread::scope(|scope| {
        others.iter_mut().for_each(|memory| spawn_helper(scope, || work(memory)));
        work(own);
    });
    let mut table = tasks.into_iter().map(|task| task.scored.into_inner()).collect::<Option<Vec<_>>>()?;
    table.sort_by_key(|root_move| Reverse(root_move.score));
    Some(table)
}
