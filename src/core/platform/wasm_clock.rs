//! The clock where the standard library has none.

use std::time::Duration;

#[link(wasm_import_module = "candor")]
unsafe extern "C" {
    safe fn milliseconds() -> f64;
}

/// A moment on the host's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant(Duration);

impl Instant {
    /// This moment.
    pub fn now() -> Self {
        Self(Duration::try_from_secs_f64(milliseconds() / 1000.0).unwrap_or_default())
    }

    /// The time since.
    pub fn elapsed(&self) -> Duration {
        Self::now().0.saturating_sub(self.0)
    }
}
