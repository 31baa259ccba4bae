//! Starts the threads that search. Those of one search help each other through the hash table (Lazy SMP).

use std::io;
use std::thread::{self, Builder, Scope};

use memmap2::MmapMut;

/// Ample for the deepest search, whatever the system's default. Windows gives a main thread 1 MB.
pub const STACK_BYTES: usize = 8 << 20;

pub const NO_THREAD: &str = "cannot start a thread";

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Fails unless another thread's memory would fit with room to spare, since a failed allocation ends the process.
pub fn ensure_room() -> io::Result<()> {
    MmapMut::map_anon(8 * STACK_BYTES).map(drop)
}

pub fn builder() -> Builder {
    Builder::new().stack_size(STACK_BYTES)
}

/// Starts up to `count` threads on what `new_work` makes. All but the first only add speed, so they may be refused.
pub fn start_workers<W: FnOnce() + Send + 'static>(
    count: usize,
    mut new_work: impl FnMut() -> W,
) -> io::Result<()> {
    let mut start = || builder().spawn(new_work()).map(drop);
    start().map_err(|cause| io::Error::new(cause.kind(), format!("{NO_THREAD}: {cause}")))?;
    let _ = (1..count).try_for_each(|_| ensure_room().and_then(|()| start()));
    Ok(())
}

/// No work depends on a helper, so it goes on if the system refuses one.
pub fn spawn_helper<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) {
    if let Err(error) = ensure_room().and_then(|()| builder().spawn_scoped(scope, work)) {
        log::warn!("cannot start a search thread: {error}");
    }
}
