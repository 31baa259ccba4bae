//! `candor._native`: threads that answer requests in JSON. They never touch the interpreter, which only waits for them.

mod engines;
mod requests;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use candor::{Control, platform};
use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use engines::Settings;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// How long a wait may go without a look for Ctrl-C.
const SIGNAL_POLL: Duration = Duration::from_millis(10);

/// The JSON and the warnings, or what is wrong with the request.
type Answer = Result<(String, Vec<String>), String>;
type Order = (String, Sender<Answer>);

/// Answers requests in the order in which they came, on a thread for each up to `jobs`.
#[pyclass]
struct Crew {
    settings: Settings,
    unhired: usize,
    control: Arc<Control>,
    orders: Option<(Sender<Order>, Receiver<Order>)>,
    answers: VecDeque<Receiver<Answer>>,
}

#[pymethods]
impl Crew {
    #[new]
    fn new(jobs: usize, settings: &str) -> PyResult<Self> {
        Ok(Self {
            settings: serde_json::from_str(settings)
                .map_err(|cause| PyValueError::new_err(cause.to_string()))?,
            unhired: jobs,
            control: Arc::default(),
            orders: Some(crossbeam_channel::unbounded()),
            answers: VecDeque::new(),
        })
    }

    fn submit(&mut self, request: String) -> PyResult<()> {
        let (orders, waiting) =
            self.orders.as_ref().ok_or_else(|| PyRuntimeError::new_err("the crew has stopped"))?;
        if self.unhired > 0 {
            let (settings, control, waiting) = (self.settings.clone(), self.control.clone(), waiting.clone());
            let hired = platform::ensure_room()
                .and_then(|()| platform::spawn(move || serve(settings, &control, waiting)));
            // All but the first only add speed.
            self.unhired = match hired {
                Err(cause) if self.answers.is_empty() => return Err(cause.into()),
                Err(_) => 0,
                Ok(_) => self.unhired - 1,
            };
        }
        let (sender, answer) = crossbeam_channel::bounded(1);
        let _ = orders.send((request, sender));
        self.answers.push_back(answer);
        Ok(())
    }

    /// The oldest request's answer. Other threads of the interpreter run meanwhile.
    fn take(&mut self, py: Python<'_>) -> PyResult<(String, Vec<String>)> {
        let answer = self.answers.pop_front().ok_or_else(|| PyRuntimeError::new_err("nothing was asked"))?;
        loop {
            match answer.try_recv().or_else(|_| py.detach(|| answer.recv_timeout(SIGNAL_POLL))) {
                Ok(answer) => return answer.map_err(PyValueError::new_err),
                Err(RecvTimeoutError::Timeout) => py.check_signals()?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("Candor has failed inside; please report the input"));
                }
            }
        }
    }

    /// Ends the searches, and lets the threads go.
    fn stop(&mut self) {
        self.control.stop();
        self.orders = None;
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A panic fails one request, whose answer is never sent, and costs the thread its engines.
fn serve(settings: Settings, control: &Control, orders: Receiver<Order>) {
    let mut engines = Vec::new();
    for (request, sender) in orders.into_iter().take_while(|_| !control.is_stopped()) {
        let (settings, mut lent) = (&settings, std::mem::take(&mut engines));
        let work = move || (requests::answer(&request, settings, &mut lent, control), lent);
        if let Ok((answer, returned)) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
            engines = returned;
            // Before the answer, so that a caller's next search finds them.
            if settings.is_single {
                settings.put_back(std::mem::take(&mut engines));
            }
            let _ = sender.send(answer);
        }
    }
    settings.put_back(engines);
}

/// Runs the `candor` command, and gives its exit status.
#[pyfunction]
fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    u8::from(py.detach(|| candor::run_with(arguments)) != ExitCode::SUCCESS)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", candor::VERSION)?;
    module.add("MAX_DEPTH", candor::MAX_DEPTH)?;
    module.add("MAX_THREADS", candor::MAX_THREADS)?;
    module.add_class::<Crew>()?;
    module.add_function(wrap_pyfunction!(cores, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)
}

#[pyfunction]
fn cores() -> usize {
    *engines::CORES
}
