//! The command queue, as a state machine: `submit` acts at once and never waits, and `next_job` gives what is to be
//! done in turn. It starts no thread. Commands reach a running search from another thread, or from its control's hook.

mod command;
mod output;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use command::{Command, Task};
pub use output::{Output, Style};

use super::go::Go;
use crate::platform::Instant;
use crate::{Control, Outcome};

/// How long searches may go on after `quit`, from when the current one began.
const GRACE: Duration = Duration::from_millis(1500);

pub type Emit<'a> = &'a dyn Fn(Output);

pub struct Session {
    new_control: fn() -> Control,
    jobs: VecDeque<Job>,
    /// The searches neither answered nor stopped, oldest first.
    pending: VecDeque<Arc<Ticket>>,
    /// The limits that keep the newest search from ending by itself. No older one has any.
    infinite: bool,
    pondering: bool,
    has_quit: bool,
    /// The search whose beginning starts the grace after `quit`.
    last_chance: Option<Arc<Ticket>>,
}

pub enum Job {
    Task(Task),
    Search(Box<Go>, Arc<Ticket>),
}

/// One search, from being asked for until its answer.
pub struct Ticket {
    pub control: Control,
    pub asked: Instant,
    began: OnceLock<Instant>,
    /// How many `IsReady` are to be answered when it begins.
    pings: AtomicUsize,
}

impl Session {
    pub fn new(new_control: fn() -> Control) -> Self {
        Self {
            new_control,
            jobs: VecDeque::new(),
            pending: VecDeque::new(),
            infinite: false,
            pondering: false,
            has_quit: false,
            last_chance: None,
        }
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn submit(&mut self, command: Command, emit: Emit) {
        match command {
            Command::Stop => _ = self.stop(),
            Command::PonderHit => self.ponder_hit(),
            Command::IsReady => self.ping(emit),
            Command::Go(go) => self.go(go),
            Command::Queued(task) => {
                if task.displaces() {
                    self.stop_open_ended();
                }
                self.jobs.push_back(Job::Task(task));
            }
            Command::Quit => {
                self.stop_open_ended();
                (self.has_quit, self.last_chance) = (true, self.pending.front().cloned());
            }
        }
    }

    /// A search counts as begun from here, until `answer`.
    pub fn next_job(&mut self, emit: Emit) -> Option<Job> {
        let job = self.jobs.pop_front()?;
        if let Job::Search(_, ticket) = &job {
            ticket.began.get_or_init(Instant::now);
            (0..ticket.pings.load(Relaxed)).for_each(|_| emit(Output::Ready));
        }
        Some(job)
    }

    pub fn answer(&mut self, ticket: &Arc<Ticket>, outcome: Option<Outcome>, emit: Emit) {
        self.pending.pop_front_if(|oldest| Arc::ptr_eq(oldest, ticket));
        emit(Output::Finished(outcome));
    }

    /// Ends every search asked for so far, and says whether there was any.
    pub fn stop(&mut self) -> bool {
        self.pending.drain(..).map(|ticket| ticket.control.stop()).count() > 0
    }

    /// After `quit`, ends the searches that have outlasted their grace. Says whether any may still do so.
    pub fn enforce_grace(&mut self, emit: Emit) -> bool {
        let began = self.last_chance.as_ref().and_then(|ticket| ticket.began.get());
        if began.is_some_and(|began| began.elapsed() >= GRACE) && !self.pending.is_empty() {
            emit(Output::Warning("quit cut a search short; end the input instead to let it finish".into()));
            self.stop();
        }
        self.has_quit && !self.pending.is_empty()
    }

    /// As at the end of input, after which searches with a limit still finish.
    pub fn stop_open_ended(&mut self) {
        if (self.infinite || self.pondering)
            && let Some(newest) = self.pending.pop_back()
        {
            newest.control.stop();
        }
        (self.infinite, self.pondering) = (false, false);
    }

    fn go(&mut self, go: Box<Go>) {
        self.stop_open_ended();
        (self.infinite, self.pondering) = (go.limits.infinite, go.limits.ponder);
        let ticket = Arc::new(Ticket {
            control: (self.new_control)(),
            asked: Instant::now(),
            began: OnceLock::new(),
            pings: 0.into(),
        });
        self.pending.push_back(ticket.clone());
        self.jobs.push_back(Job::Search(go, ticket));
    }

    fn ponder_hit(&mut self) {
        if std::mem::take(&mut self.pondering)
            && let Some(newest) = self.pending.back()
        {
            newest.control.ponder_hit();
        }
    }

    fn ping(&mut self, emit: Emit) {
        match self.pending.front() {
            Some(current) if current.began.get().is_some() => emit(Output::Ready),
            // In the queue it could be stuck behind a search that never ends.
            Some(next) => _ = next.pings.fetch_add(1, Relaxed),
            None => self.jobs.push_back(Job::Task(Task::Say(Output::Ready))),
        }
    }
}
