//! Threads for commands that search many positions, and leave them behind when they end early.

use std::io;

use crate::platform::{ensure_room, spawn};

/// Starts up to `count` threads on what `new_work` makes. All but the first only add speed, so they may be refused.
pub fn start_workers<W: FnOnce() + Send + 'static>(
    count: usize,
    mut new_work: impl FnMut() -> W,
) -> io::Result<()> {
    let mut start = || spawn(new_work()).map(drop);
    start()?;
    let _ = (1..count).try_for_each(|_| ensure_room().and_then(|()| start()));
    Ok(())
}
