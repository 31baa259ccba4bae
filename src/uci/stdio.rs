//! UCI on stdin and stdout: one thread reads, one searches, and the calling thread writes.

use std::io::{self, BufWriter, Write};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::{Dialogue, terminal};
use crate::{Control, platform};

const QUIT_POLL: Duration = Duration::from_millis(5);

/// Speaks UCI until the input ends or the output closes.
pub fn run() -> Result<()> {
    let ((sender, texts), (waker, wakings)) = (crossbeam_channel::unbounded(), mpsc::sync_channel(1));
    let closer = Closer(sender.clone());
    // Nobody listens once the output has closed, and then the process is ending.
    let dialogue = Arc::new(Dialogue::new(move |text| _ = sender.send(Some(text)), Control::new));
    terminal::welcome(&dialogue);
    let working = dialogue.clone();
    let engine = platform::spawn(move || {
        let _closer = closer;
        working.work();
        wakings.into_iter().for_each(|()| working.work());
    })?;
    let read = move || {
        while dialogue.hear_line(&mut io::stdin().lock()) {
            // One waking that waits is enough.
            let _ = waker.try_send(());
        }
        dialogue.end_input();
        drop(waker);
        while dialogue.enforce_quit() {
            thread::sleep(QUIT_POLL);
        }
    };
    thread::Builder::new().name("input".into()).spawn(read).context("cannot start a thread")?;
    let mut sink = BufWriter::new(io::stdout().lock());
    for text in texts.iter().map_while(|text| text) {
        text.lines().for_each(|line| log::debug!("> {line}"));
        writeln!(sink, "{text}")?;
        if texts.is_empty() {
            sink.flush()?;
        }
    }
    sink.flush()?;
    engine.join().map_err(|_| anyhow!("the engine's thread failed"))
}

/// Ends the output when the engine's thread ends, be it in a panic.
struct Closer(crossbeam_channel::Sender<Option<String>>);

impl Drop for Closer {
    fn drop(&mut self) {
        let _ = self.0.send(None);
    }
}
