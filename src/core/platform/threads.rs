//! Threads whose stacks hold the deepest search, and waiting for one.

use std::cell::Cell;
use std::io;
use std::panic::resume_unwind;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use super::HugeSlice;

/// Ample for the deepest search, whatever the system's default. Windows gives a main thread 1 MB.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// A WebAssembly module's one stack is set when it is linked.
    static IS_DEEP: Cell<bool> = const { Cell::new(cfg!(target_family = "wasm")) };
}

pub fn has_deep_stack() -> bool {
    IS_DEEP.get()
}

/// Does `work` on a stack that holds it: the caller's if that is known to, or if no thread can be had.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let (mut work, mut result) = (Some(work), None);
    if !has_deep_stack() {
        thread::scope(|scope| {
            let started = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                IS_DEEP.set(true);
                work.take().map(|work| work())
            });
            result = started.ok().and_then(|it| it.join().unwrap_or_else(|cause| resume_unwind(cause)));
        });
    }
    match work {
        Some(work) => work(),
        None => result.expect("the thread has done the work"),
    }
}

/// How many threads this process can run at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Fails unless another engine or thread would fit with room to spare, since a failed allocation ends the process.
pub fn ensure_room() -> io::Result<()> {
    HugeSlice::<u8>::try_zeroed(8 * STACK_BYTES).map(|room| drop(std::hint::black_box(room)))
}

/// Starts a thread that searches on its own stack. Any other hands each search to a thread of the engine's, which
/// takes some microseconds.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> io::Result<JoinHandle<T>> {
    let started = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
        IS_DEEP.set(true);
        work()
    });
    started.map_err(|cause| io::Error::new(cause.kind(), format!("cannot start a thread: {cause}")))
}

/// Lets a thread sleep until another has changed what it waits for.
#[derive(Debug, Default)]
pub struct Latch {
    lock: Mutex<()>,
    changed: Condvar,
}

impl Latch {
    pub fn wait_until(&self, is_open: impl Fn() -> bool) {
        let guard = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
        // With one thread, nothing could ever open it.
        drop(self.changed.wait_while(guard, |()| !is_open() && !cfg!(target_family = "wasm")));
    }

    pub fn wake(&self) {
        // Passing through the lock keeps the change from falling between a waiter's check and its sleep.
        drop(self.lock.lock());
        self.changed.notify_all();
    }
}
