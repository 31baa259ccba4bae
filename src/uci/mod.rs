//! The UCI protocol: text to commands, and events to text.
//!
//! One thread reads, the session's thread searches, and the calling thread writes.

mod adapter;
mod extensions;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod go;
pub mod options;
mod parse;
mod session;
#[cfg(test)]
mod tests;
mod write;

use std::io::{self, BufRead, BufWriter, Write};
use std::thread;

use anyhow::{Result, anyhow};
use crossbeam_channel::Receiver;

use crate::rules::lines::{LineError, read_line};
use parse::Input;
use session::{Output, Session};

/// Speaks UCI on stdin and stdout until the input ends or the output closes.
pub fn run() -> Result<()> {
    let (sender, outputs) = crossbeam_channel::unbounded();
    let (session, engine) = Session::start(sender)?;
    thread::Builder::new().name("input".into()).spawn(|| read_commands(&mut io::stdin().lock(), session))?;
    write_outputs(&outputs, &mut BufWriter::new(io::stdout().lock()))?;
    engine.join().map_err(|_| anyhow!("the engine's thread failed"))
}

fn read_commands(input: &mut impl BufRead, mut session: Session) {
    loop {
        let inputs = match read_line(input) {
            Ok(Some(line)) => {
                log::debug!("< {line}");
                parse::line(&line)
            }
            Err(LineError::TooLong { start }) if input.skip_until(b'\n').is_ok() => {
                parse::overlong_line(&start)
            }
            Ok(None) | Err(_) => return,
        };
        for input in inputs {
            match input {
                Input::Command(command) => session.submit(command),
                Input::Quit => return session.quit(),
            }
        }
    }
}

fn write_outputs(outputs: &Receiver<Output>, sink: &mut impl Write) -> io::Result<()> {
    let mut writer = write::Writer::default();
    for output in outputs.iter().take_while(|output| !matches!(output, Output::Closed)) {
        for line in writer.lines(output) {
            log::debug!("> {line}");
            writeln!(sink, "{line}")?;
        }
        if outputs.is_empty() {
            sink.flush()?;
        }
    }
    sink.flush()
}
