//! The UCI protocol: text to commands, and events to text.
//!
//! One thread reads, the session's thread searches, and the calling thread writes.

mod adapter;
mod cures;
mod extensions;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod go;
pub mod options;
mod parse;
mod session;
mod terminal;
#[cfg(test)]
mod tests;
mod transcript;
mod write;

use std::io::{self, BufRead, BufWriter, Write};
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result, anyhow};
use crossbeam_channel::Receiver;

use crate::engine::threads::NO_THREAD;
use crate::rules::lines::{LineError, read_line};
use parse::Input;
use session::{Command, Output, Session};
use transcript::{HEARD, SAID, Transcript};

/// Speaks UCI on stdin and stdout until the input ends or the output closes.
pub fn run() -> Result<()> {
    let (sender, outputs) = crossbeam_channel::unbounded();
    let (mut session, engine) = Session::start(sender).context(NO_THREAD)?;
    terminal::welcome(&mut session);
    thread::Builder::new()
        .name("input".into())
        .spawn(|| read_commands(&mut io::stdin().lock(), session))
        .context(NO_THREAD)?;
    write_outputs(&outputs, &mut BufWriter::new(io::stdout().lock()))?;
    engine.join().map_err(|_| anyhow!("the engine's thread failed"))
}

fn read_commands(input: &mut impl BufRead, mut session: Session) {
    let mut transcript: Option<Arc<Transcript>> = None;
    loop {
        let inputs = match read_line(input) {
            Ok(Some(line)) => {
                log::debug!("< {line}");
                // The writer, whose next line will fail too, is the one to say so.
                let _ = transcript.as_ref().map(|transcript| transcript.note(HEARD, &line));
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
                Input::Log(path) => {
                    let output = match path.map(|path| Transcript::open(&path).map(Arc::new)).transpose() {
                        Ok(opened) => {
                            transcript.clone_from(&opened);
                            Output::Log(opened)
                        }
                        Err(error) => Output::Error(format!("{}: {error:#}", transcript::OPTION)),
                    };
                    session.submit(Command::say(output));
                }
                Input::Quit => return session.quit(),
            }
        }
    }
}

fn write_outputs(outputs: &Receiver<Output>, sink: &mut impl Write) -> io::Result<()> {
    let mut writer = write::Writer::default();
    let mut transcript: Option<Arc<Transcript>> = None;
    for output in outputs.iter().take_while(|output| !matches!(output, Output::Closed)) {
        if let Output::Log(opened) = &output {
            transcript.clone_from(opened);
        }
        for line in writer.lines(output) {
            log::debug!("> {line}");
            if let Some(Err(error)) = transcript.as_ref().map(|transcript| transcript.note(SAID, &line)) {
                transcript = None;
                let warning = Output::Warning(format!("{}: the log ends here: {error}", transcript::OPTION));
                writer.lines(warning).iter().try_for_each(|line| writeln!(sink, "{line}"))?;
            }
            writeln!(sink, "{line}")?;
        }
        if outputs.is_empty() {
            sink.flush()?;
        }
    }
    sink.flush()
}
