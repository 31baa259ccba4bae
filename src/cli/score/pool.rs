//! Works on a stream on several threads, and delivers the results in the stream's order.
//!
//! Each thread reads, works and delivers by turns, since handing over to another would cost as much as a shallow search.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use anyhow::{Result, anyhow};

use crate::cli::workers::start_workers;

/// How far each thread may run ahead of a slow item, which bounds the results held.
const LEAD_PER_THREAD: usize = 64;

struct Pool<I, R, D> {
    items: Mutex<I>,
    outbox: Mutex<Outbox<R, D>>,
    delivered: Condvar,
    lead: usize,
}

struct Outbox<R, D> {
    next: usize,
    early: BTreeMap<usize, R>,
    deliver: D,
}

/// The first error ends it at once: threads that are searching, or waiting for input, are left behind.
pub fn in_order<T, R: Send + 'static, W: FnMut(T) -> Result<R> + Send + 'static>(
    items: impl Iterator<Item = T> + Send + 'static,
    threads: usize,
    new_worker: impl Fn() -> Result<W>,
    deliver: impl FnMut(R) -> Result<()> + Send + 'static,
) -> Result<()> {
    let pool = Arc::new(Pool {
        items: Mutex::new(items.fuse().enumerate()),
        outbox: Mutex::new(Outbox { next: 0, early: BTreeMap::new(), deliver }),
        delivered: Condvar::new(),
        lead: LEAD_PER_THREAD * threads,
    });
    let (sender, ends) = crossbeam_channel::unbounded();
    start_workers(threads, || {
        let (pool, sender, work) = (pool.clone(), sender.clone(), new_worker());
        move || {
            let end = catch_unwind(AssertUnwindSafe(|| pool.serve(work?)));
            let _ = sender.send(end.unwrap_or_else(|_| Err(anyhow!("internal failure"))));
        }
    })?;
    drop(sender);
    ends.into_iter().collect()
}

impl<T, R, I: Iterator<Item = (usize, T)>, D: FnMut(R) -> Result<()>> Pool<I, R, D> {
    fn serve(&self, mut work: impl FnMut(T) -> Result<R>) -> Result<()> {
        let take = || self.items.lock().unwrap_or_else(PoisonError::into_inner).next();
        while let Some((number, item)) = take() {
            let result = work(item)?;
            let mut guard = self.outbox.lock().unwrap_or_else(PoisonError::into_inner);
            let Outbox { next, early, deliver } = &mut *guard;
            early.insert(number, result);
            while let Some(result) = early.remove(next) {
                deliver(result)?;
                *next += 1;
            }
            self.delivered.notify_all();
            drop(self.delivered.wait_while(guard, |outbox| number >= outbox.next + self.lead));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use super::*;

    #[test]
    fn results_keep_their_order_and_few_are_held_behind_a_slow_item() {
        static TAKEN: AtomicUsize = AtomicUsize::new(0);
        let (sender, delivered) = crossbeam_channel::unbounded();
        let work = |number| {
            if number % 1000 == 0 {
                std::thread::sleep(Duration::from_millis(20));
            }
            assert!(TAKEN.load(SeqCst) <= number + 4 * (LEAD_PER_THREAD + 2));
            Ok(number)
        };
        let items = (0..3000).inspect(|_| _ = TAKEN.fetch_add(1, SeqCst));
        in_order(items, 4, || Ok(work), move |number| Ok(sender.send(number)?)).unwrap();
        assert!(delivered.try_iter().eq(0..3000));
    }
}
