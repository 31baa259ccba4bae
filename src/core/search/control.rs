//! The user's signals to a search.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::platform::{Instant, Latch};

/// How long the hook may wait for news once the search has nothing left to do.
const IDLE_PATIENCE: Duration = Duration::from_millis(10);

type Hook = Box<dyn Fn(Duration) -> bool + Send + Sync>;

/// The signals to one search, which may arrive from any thread and before it starts. They are never taken
/// back, so each search needs a new one.
#[derive(Default)]
pub struct Control {
    stopped: AtomicBool,
    ponder_hit: OnceLock<Instant>,
    signalled: Latch,
    hook: Option<AssertUnwindSafe<Hook>>,
}

impl Control {
    /// No signal yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// For a host with no thread to spare: the search asks `should_stop` every few hundred nodes. Its argument is how
    /// long it should wait for news, which is zero unless the search is only waiting to be stopped.
    ///
    /// ```
    /// use candor::{Control, Engine, Game, Limits};
    ///
    /// let started = std::time::Instant::now();
    /// let control = Control::asking(move |_| started.elapsed().as_millis() > 50);
    /// let outcome = Engine::new().search(&Game::default(), &Limits::default().infinite(), &control, |_| {});
    /// assert!(outcome.best_move().is_some());
    /// ```
    pub fn asking(should_stop: impl Fn(Duration) -> bool + Send + Sync + 'static) -> Self {
        Self { hook: Some(AssertUnwindSafe(Box::new(should_stop))), ..Self::default() }
    }

    /// Ends the search, which answers with what it has finished.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.signalled.wake();
    }

    /// The move that was pondered on has been played, so the clock runs from now.
    pub fn ponder_hit(&self) {
        self.ponder_hit.get_or_init(Instant::now);
        self.signalled.wake();
    }

    /// Whether the search has been told to end.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Blocks until the search is stopped or, if `hit_releases`, the pondered move is played.
    pub fn wait(&self, hit_releases: bool) {
        let is_released = || self.is_stopped() || (hit_releases && self.ponder_hit_at().is_some());
        while self.hook.is_some() && !is_released() {
            self.ask_host(IDLE_PATIENCE);
        }
        self.signalled.wait_until(is_released);
    }

    pub(crate) fn ponder_hit_at(&self) -> Option<Instant> {
        self.ponder_hit.get().copied()
    }

    /// The browser's build suspends the search here, and finds this function by its name.
    #[inline(never)]
    pub(crate) fn ask_host(&self, patience: Duration) {
        if self.hook.as_ref().is_some_and(|should_stop| !self.is_stopped() && (should_stop.0)(patience)) {
            self.stop();
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("stopped", &self.stopped).finish_non_exhaustive()
    }
}
