//! What a person at a terminal gets, and a GUI or a pipe never does: a greeting, and Ctrl-C as `stop`.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

use super::Dialogue;
use super::session::Output;
use crate::VERSION;

const POLL: Duration = Duration::from_millis(20);

pub fn welcome(dialogue: &Arc<Dialogue>) {
    if !(io::stdin().is_terminal() && io::stdout().is_terminal()) {
        return;
    }
    let (pressed, watched) = (Arc::new(AtomicBool::new(false)), dialogue.clone());
    let signal = pressed.clone();
    let watch = move || {
        loop {
            thread::sleep(POLL);
            // With no search to stop, it ends the program as usual.
            if pressed.swap(false, SeqCst) && !watched.stop() {
                let _ = low_level::emulate_default_handler(SIGINT);
            }
        }
    };
    // If the system refuses either step, Ctrl-C only ends the program.
    if thread::Builder::new().stack_size(128 << 10).spawn(watch).is_ok() {
        let _ = flag::register(SIGINT, signal);
    }
    dialogue.submit(
        Output::Text(format!(
            "Candor {VERSION}, a UCI chess engine. Try: go depth 10\n\
         Ctrl-C stops a search, help lists the commands, and quit exits."
        ))
        .into(),
    );
}
