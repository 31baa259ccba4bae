//! Threads that last from one search to the next, and work on what their caller lends them.

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use super::threads;

/// Takes the number of the helper that runs it.
type Job<'a> = &'a (dyn Fn(usize) + Sync);

#[derive(Default)]
pub struct Pool {
    helpers: Vec<JoinHandle<()>>,
    desk: Arc<Desk>,
}

#[derive(Default)]
struct Desk {
    state: Mutex<State>,
    posted: Condvar,
    handed_in: Condvar,
}

#[derive(Default)]
struct State {
    job: Option<Job<'static>>,
    /// Counts the jobs, so that no helper runs one twice.
    round: u64,
    running: usize,
    /// The helpers from this number on are to end.
    wanted: usize,
    panic: Option<Box<dyn Any + Send>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pool {
    pub fn helpers(&self) -> usize {
        self.helpers.len()
    }

    /// After an error, the helpers that could be started stay.
    pub fn resize(&mut self, helpers: usize) -> io::Result<()> {
        lock(&self.desk.state).wanted = helpers;
        self.desk.posted.notify_all();
        self.helpers.drain(helpers.min(self.helpers.len())..).for_each(|helper| drop(helper.join()));
        for number in self.helpers.len()..helpers {
            let desk = self.desk.clone();
            threads::ensure_room()?;
            self.helpers.push(threads::spawn(move || desk.serve(number))?);
        }
        Ok(())
    }

    /// Gives each helper an item, and calls `own` meanwhile. The caller then works on the items that no helper has
    /// begun, so it never waits for a thread that has no core yet.
    pub fn run<T: Send, R>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) + Sync,
        own: impl FnOnce() -> R,
    ) -> R {
        let slots: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
        if slots.is_empty() {
            return own();
        }
        let take =
            |number: usize| slots.get(number).and_then(|slot| lock(slot).take()).into_iter().for_each(&work);
        let loan = Loan::new(&self.desk, &take);
        let result = own();
        (0..slots.len()).for_each(take);
        drop(loan);
        let panic = lock(&self.desk.state).panic.take();
        panic.map_or(result, |cause| resume_unwind(cause))
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let _ = self.resize(0);
    }
}

/// A job in the helpers' hands. Dropping it waits until it is out of them.
struct Loan<'a>(&'a Desk);

impl<'a> Loan<'a> {
    fn new(desk: &'a Desk, job: Job<'a>) -> Self {
        // SAFETY: a helper copies the job only under the lock, and is counted in `running` until it is done with it.
        // `Pool::run` holds the only loan and drops it, even in a panic, which takes the job back and waits for them.
        let job = unsafe { std::mem::transmute::<Job<'a>, Job<'static>>(job) };
        let mut state = lock(&desk.state);
        (state.job, state.round) = (Some(job), state.round + 1);
        drop(state);
        desk.posted.notify_all();
        Self(desk)
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.0.state);
        state.job = None;
        drop(self.0.handed_in.wait_while(state, |state| state.running > 0));
    }
}

impl Desk {
    fn serve(&self, number: usize) {
        let (mut state, mut served) = (lock(&self.state), 0);
        while number < state.wanted {
            let Some(job) = state.job.filter(|_| state.round > served) else {
                state = self.posted.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            (served, state.running) = (state.round, state.running + 1);
            drop(state);
            let panic = catch_unwind(AssertUnwindSafe(|| job(number))).err();
            state = lock(&self.state);
            state.panic = state.panic.take().or(panic);
            state.running -= 1;
            if state.running == 0 {
                self.handed_in.notify_one();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;
    use std::thread;

    use super::*;

    #[test]
    fn every_item_is_worked_on_once_with_any_number_of_helpers() {
        let mut pool = Pool::default();
        for helpers in [0, 3, 9, 1] {
            pool.resize(helpers).unwrap();
            let mut counts = [0; 5];
            (0..100).for_each(|_| pool.run(&mut counts, |count| *count += 1, || ()));
            assert_eq!(counts, [100; 5]);
        }
    }

    #[test]
    fn the_same_threads_serve_every_job_and_outlive_a_panic() {
        let (mut pool, all, seen) = (Pool::default(), Barrier::new(4), Mutex::new(HashSet::new()));
        pool.resize(3).unwrap();
        for fails in [false, true, false] {
            let work = |_| {
                lock(&seen).insert(thread::current().id());
                all.wait();
                assert!(!fails);
            };
            assert_eq!(
                catch_unwind(AssertUnwindSafe(|| pool.run(0..3, work, || all.wait()))).is_err(),
                fails
            );
        }
        assert_eq!(lock(&seen).len(), 3);
    }
}
