//! The command queue: one thread runs commands in order, while the caller can steer its searches.

mod command;
mod output;
mod state;

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

pub use command::{Command, Task};
use crossbeam_channel::{Receiver, Sender};
pub use output::{Output, Style};
pub use state::State;

use super::go::Go;
use crate::engine::{Control, threads};

/// How long searches may go on after `quit`, from when the current one began.
const GRACE: Duration = Duration::from_millis(1500);

/// Dropping it is the end of input: searches with a limit finish, and the others stop.
pub struct Session {
    jobs: Sender<Job>,
    desk: Arc<Desk>,
    /// The limits that keep the newest search from ending by itself. No older one has any.
    infinite: bool,
    pondering: bool,
}

enum Job {
    Task(Task),
    Search(Box<Go>, Arc<Ticket>),
}

/// One search, from being asked for until its answer.
struct Ticket {
    control: Control,
    asked: Instant,
    began: OnceLock<Instant>,
    /// How many `IsReady` are to be answered when it begins.
    pings: AtomicUsize,
}

/// What the session and its runner both see.
struct Desk {
    outputs: Sender<Output>,
    /// The searches neither answered nor stopped, oldest first. Beginning and answering
    /// hold this lock, so whoever holds it sees what the output so far has told.
    pending: Mutex<VecDeque<Arc<Ticket>>>,
}

impl Desk {
    fn pending(&self) -> MutexGuard<'_, VecDeque<Arc<Ticket>>> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends every search asked for so far, and says whether there was any.
    fn stop(&self) -> bool {
        self.pending().drain(..).map(|ticket| ticket.control.stop()).count() > 0
    }

    fn emit(&self, output: Output) {
        // Nobody listens once the output has closed, and then the process is ending.
        let _ = self.outputs.send(output);
    }
}

impl Session {
    /// Also returns the engine's thread, which ends just after `Output::Closed`.
    pub fn start(outputs: Sender<Output>) -> io::Result<(Self, JoinHandle<()>)> {
        let (jobs, queue) = crossbeam_channel::unbounded();
        let desk = Arc::new(Desk { outputs, pending: Mutex::default() });
        let runner = Runner(desk.clone());
        let thread = threads::builder().name("engine".into()).spawn(move || runner.run(&queue))?;
        Ok((Self { jobs, desk, infinite: false, pondering: false }, thread))
    }

    pub fn submit(&mut self, command: Command) {
        match command {
            Command::Stop => _ = self.desk.stop(),
            Command::PonderHit => self.ponder_hit(),
            Command::IsReady => self.ping(),
            Command::Go(go) => self.go(go),
            Command::Queued(task) => self.enqueue(Job::Task(task)),
            Command::Displacing(task) => {
                self.stop_open_ended();
                self.enqueue(Job::Task(task));
            }
        }
    }

    /// `Command::Stop` for another thread, which learns whether there was a search to end.
    pub fn stopper(&self) -> impl Fn() -> bool + use<> {
        let desk = self.desk.clone();
        move || desk.stop()
    }

    /// Like the end of input, but searches that outlast `GRACE` are stopped. Blocks until then.
    pub fn quit(self) {
        let desk = self.desk.clone();
        drop(self);
        let Some(current) = desk.pending().front().cloned() else { return };
        thread::sleep(GRACE.saturating_sub(current.began.wait().elapsed()));
        let mut pending = desk.pending();
        if !pending.is_empty() {
            desk.emit(Output::Warning(
                "quit cut a search short; end the input instead to let it finish".into(),
            ));
            pending.drain(..).for_each(|ticket| ticket.control.stop());
        }
    }

    fn go(&mut self, go: Box<Go>) {
        self.stop_open_ended();
        (self.infinite, self.pondering) = (go.limits.infinite, go.limits.ponder);
        let ticket = Ticket {
            control: Control::new(),
            asked: Instant::now(),
            began: OnceLock::new(),
            pings: 0.into(),
        };
        let ticket = Arc::new(ticket);
        self.desk.pending().push_back(ticket.clone());
        self.enqueue(Job::Search(go, ticket));
    }

    fn ponder_hit(&mut self) {
        if std::mem::take(&mut self.pondering)
            && let Some(newest) = self.desk.pending().back()
        {
            newest.control.ponder_hit();
        }
    }

    fn ping(&self) {
        match self.desk.pending().front() {
            Some(current) if current.began.get().is_some() => self.desk.emit(Output::Ready),
            // In the queue it could be stuck behind a search that never ends.
            Some(next) => drop(next.pings.fetch_add(1, Relaxed)),
            None => self.enqueue(Job::Task(Box::new(|_, emit| emit(Output::Ready)))),
        }
    }

    fn stop_open_ended(&mut self) {
        if (self.infinite || self.pondering)
            && let Some(newest) = self.desk.pending().pop_back()
        {
            newest.control.stop();
        }
        (self.infinite, self.pondering) = (false, false);
    }

    fn enqueue(&self, job: Job) {
        // The engine's thread outlives the session unless it has panicked, which `Closed` reports.
        let _ = self.jobs.send(job);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.stop_open_ended();
    }
}

/// The engine's side of the queue.
struct Runner(Arc<Desk>);

impl Runner {
    fn run(&self, queue: &Receiver<Job>) {
        let desk = &*self.0;
        let emit = |output| desk.emit(output);
        let mut state = State::new();
        let mut last_answer = Instant::now();
        for job in queue {
            match job {
                Job::Task(task) => task(&mut state, &emit),
                Job::Search(go, ticket) => {
                    self.begin(&ticket);
                    // A clock runs while the hash table is cleared, but not during a script's earlier searches.
                    let waited = ticket.asked.max(last_answer).elapsed();
                    let outcome = state.search(&go, waited, &ticket.control, &emit);
                    let mut pending = desk.pending();
                    pending.pop_front_if(|oldest| Arc::ptr_eq(oldest, &ticket));
                    emit(Output::Finished(outcome));
                    last_answer = Instant::now();
                }
            }
        }
    }

    fn begin(&self, ticket: &Ticket) {
        let _pending = self.0.pending();
        ticket.began.get_or_init(Instant::now);
        (0..ticket.pings.load(Relaxed)).for_each(|_| self.0.emit(Output::Ready));
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.0.emit(Output::Closed);
    }
}
