//! The UCI protocol: text to commands, and replies to text.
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
use session::{Reply, Session};

/// Speaks UCI on stdin and stdout until the input ends or the output closes.
pub fn run() -> Result<()> {
    let (sender, replies) = crossbeam_channel::unbounded();
    let (session, engine) = Session::start(sender)?;
    thread::Builder::new().name("input".into()).spawn(|| read_commands(&mut io::stdin().lock(), session))?;
    write_replies(&replies, &mut BufWriter::new(io::stdout().lock()))?;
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

fn write_replies(replies: &Receiver<Reply>, output: &mut impl Write) -> io::Result<()> {
    let mut writer = write::Writer::default();
    for reply in replies.iter().take_while(|reply| !matches!(reply, Reply::Closed)) {
        for line in writer.lines(reply) {
            log::debug!("> {line}");
            writeln!(output, "{line}")?;
        }
        if replies.is_empty() {
            output.flush()?;
        }
    }
    output.flush()
}
