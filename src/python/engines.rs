//! Engines as a call asks for them. They are kept between calls, since making one takes longer than a shallow search.

use std::env::split_paths;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use candor::{DEFAULT_HASH_MEGABYTES, Engine, Limits, platform};
use serde::Deserialize;

/// Only engines of the usual size without tablebases, so that little memory stays taken and no file goes stale. None has
/// a thread, and the lock is never waited for, so a forked process can use them too.
static IDLE: Mutex<Vec<Engine>> = Mutex::new(Vec::new());
/// Asking the system takes longer than a shallow search, too.
pub static CORES: LazyLock<usize> = LazyLock::new(platform::cores);

#[derive(Clone, Deserialize)]
pub struct Settings {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    seconds: Option<f64>,
    hash: Option<usize>,
    syzygy: Option<String>,
    /// Whether only one request will come.
    pub is_single: bool,
}

impl Settings {
    pub fn time(&self) -> Option<Duration> {
        self.seconds.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }

    pub fn limits(&self) -> Limits {
        Limits::new(self.depth, self.nodes, self.time())
    }

    fn is_usual(&self) -> bool {
        self.syzygy.is_none() && self.hash.is_none_or(|megabytes| megabytes == DEFAULT_HASH_MEGABYTES)
    }

    /// Fills `engines` up to `count`, as far as memory allows, and returns the warnings.
    pub fn hire(&self, engines: &mut Vec<Engine>, count: usize) -> Result<Vec<String>, String> {
        let mut warnings = Vec::new();
        while engines.len() < count && (engines.is_empty() || platform::ensure_room().is_ok()) {
            let idle = self.is_usual().then(|| IDLE.try_lock().ok()?.pop()).flatten();
            let mut engine = idle.unwrap_or_default();
            engine.options = Default::default();
            engine.options.move_overhead = Duration::ZERO;
            if let Some(megabytes) = self.hash.filter(|_| !self.is_usual()) {
                engine.set_hash(megabytes).map_err(|cause| format!("hash: {cause}"))?;
            }
            if let Some(folders) = &self.syzygy {
                let left_out = engine.load_tablebases(folders);
                if let Some(folder) =
                    left_out.iter().find(|it| split_paths(folders).any(|own| own == it.path))
                {
                    return Err(format!("syzygy: {folder}"));
                }
                warnings = left_out.iter().map(|damaged| format!("syzygy: {damaged}")).collect();
            }
            engines.push(engine);
        }
        Ok(warnings)
    }

    pub fn put_back(&self, engines: Vec<Engine>) {
        if let Some(mut idle) = IDLE.try_lock().ok().filter(|_| self.is_usual()) {
            idle.extend(engines);
            idle.truncate(*CORES);
        }
    }
}
