//! A session in text: lines in, and lines out.

use std::io::BufRead;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::extensions;
use super::parse::{self, Input};
use super::session::{Command, Job, Output, Session};
use super::state::State;
use super::transcript::{self, HEARD, SAID, Transcript};
use super::write::Writer;
use crate::Control;
use crate::files::lines::{LineError, read_line};
use crate::platform::Instant;

/// One engine's side of a UCI conversation. It starts no thread, unless `Threads` is set.
///
/// [`hear`](Self::hear) never waits, and [`work`](Self::work) does the searching. A host calls them on two threads, or
/// else calls `hear` from the hook of [`Control::asking`].
pub struct Dialogue {
    session: Mutex<Session>,
    /// Made by the first work, and with it the time of the last answer.
    state: Mutex<Option<(State, Instant)>>,
    /// It starts with the line that asks for it, so that none that has been read ahead is missed.
    heard: Mutex<Option<Arc<Transcript>>>,
    mouth: Mutex<Mouth>,
}

struct Mouth {
    writer: Writer,
    said: Option<Arc<Transcript>>,
    say: Box<dyn FnMut(String) + Send>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Dialogue {
    /// `say` gets one or more whole lines at a time, without the last one's end, and must not call back.
    /// `new_control` makes each search's control.
    pub fn new(say: impl FnMut(String) + Send + 'static, new_control: fn() -> Control) -> Self {
        Self {
            session: Mutex::new(Session::new(new_control)),
            state: Mutex::default(),
            heard: Mutex::default(),
            mouth: Mutex::new(Mouth { writer: Writer::default(), said: None, say: Box::new(say) }),
        }
    }

    /// Takes one or more lines. `stop`, `ponderhit` and `isready` act at once, and the rest wait for `work`.
    pub fn hear(&self, lines: &str) {
        let mut rest = lines.as_bytes();
        while self.hear_line(&mut rest) {}
    }

    /// Carries out the waiting commands in order, until none is left.
    pub fn work(&self) {
        let emit = |output| self.emit(output);
        let mut state = lock(&self.state);
        let (state, last_answer) = state.get_or_insert_with(|| (State::new(), Instant::now()));
        let next_job = || lock(&self.session).next_job(&emit);
        while let Some(job) = next_job() {
            match job {
                Job::Task(task) => extensions::carry_out(task, state, &emit),
                Job::Search(go, ticket) => {
                    // A clock runs while the hash table is cleared, but not during a script's earlier searches.
                    let waited = ticket.asked.max(*last_answer).elapsed();
                    let outcome = state.search(&go, waited, &ticket.control, &emit);
                    lock(&self.session).answer(&ticket, outcome, &emit);
                    *last_answer = Instant::now();
                }
            }
        }
    }

    /// Whether `quit` has been heard, after which nothing more is.
    pub fn has_quit(&self) -> bool {
        lock(&self.session).has_quit()
    }

    /// Ends the searches that have outlasted `quit` by too long. Call it now and then, for as long as it returns true.
    pub fn enforce_quit(&self) -> bool {
        lock(&self.session).enforce_grace(&|output| self.emit(output))
    }

    /// No more will be heard: searches with a limit finish, and the others stop.
    pub fn end_input(&self) {
        lock(&self.session).stop_open_ended();
    }

    /// Acts as `stop`, and says whether there was a search to end.
    pub fn stop(&self) -> bool {
        lock(&self.session).stop()
    }

    /// Says whether another line may follow.
    pub(super) fn hear_line(&self, input: &mut impl BufRead) -> bool {
        if self.has_quit() {
            return false;
        }
        let inputs = match read_line(input) {
            Ok(Some(line)) => {
                #[cfg(feature = "cli")]
                log::debug!("< {line}");
                // The next line that is said will fail too, and tell of it.
                let _ = lock(&self.heard).as_ref().map(|transcript| transcript.note(HEARD, &line));
                parse::line(&line)
            }
            Err(LineError::TooLong { start }) if input.skip_until(b'\n').is_ok() => {
                parse::overlong_line(&start)
            }
            Ok(None) | Err(_) => return false,
        };
        for input in inputs {
            self.submit(match input {
                Input::Command(command) => command,
                Input::Log(path) => {
                    match path.map(|path| Transcript::open(&path).map(Arc::new)).transpose() {
                        Ok(opened) => {
                            lock(&self.heard).clone_from(&opened);
                            Output::Log(opened).into()
                        }
                        Err(error) => Output::Error(format!("{}: {error:#}", transcript::OPTION)).into(),
                    }
                }
            });
        }
        true
    }

    pub(super) fn submit(&self, command: Command) {
        lock(&self.session).submit(command, &|output| self.emit(output));
    }

    fn emit(&self, output: Output) {
        lock(&self.mouth).speak(output);
    }
}

impl Mouth {
    fn speak(&mut self, output: Output) {
        if let Output::Log(opened) = &output {
            self.said.clone_from(opened);
        }
        let lines = self.writer.lines(output);
        if lines.is_empty() {
            return;
        }
        let text = lines.join("\n");
        if let Some(Err(error)) = self.said.as_ref().map(|transcript| transcript.note(SAID, &text)) {
            self.said = None;
            self.speak(Output::Warning(format!("{}: the log ends here: {error}", transcript::OPTION)));
        }
        (self.say)(text);
    }
}
