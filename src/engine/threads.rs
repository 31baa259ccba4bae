//! Starts the threads that search.

use std::thread::{Builder, Scope};

/// Ample for the deepest search, whatever the system's default. Windows gives a main thread 1 MB.
pub const STACK_BYTES: usize = 8 << 20;

pub fn builder() -> Builder {
    Builder::new().stack_size(STACK_BYTES)
}

/// Helpers only add speed, so the work goes on if the system refuses one.
pub fn spawn_helper<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) {
    if let Err(error) = builder().spawn_scoped(scope, work) {
        log::warn!("cannot start a search thread: {error}");
    }
}
