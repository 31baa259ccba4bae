//! Fuzzes the UCI reader, and carries out what it reads on a small scale.

use std::cell::RefCell;
use std::time::Duration;

use super::extensions::carry_out;
use super::parse::{self, Input};
use super::session::{Command, Output};
use super::state::State;
use super::write::Writer;
use crate::files::lines::read_line;
use crate::insides::engine::fuzz;
use crate::{Control, Options};

/// Lines that may rightly take long, take much memory or open files are only read.
const COSTLY: [&str; 7] = ["bench", "perft", "genfens", "hash", "threads", "evalfile", "syzygypath"];

thread_local! {
    static STATE: RefCell<State> = RefCell::new({
        let mut state = State::new();
        state.engine.set_hash(1).unwrap();
        state
    });
}

pub fn commands(mut bytes: &[u8]) {
    let writer = RefCell::new(Writer::default());
    let emit = |output| {
        // A user's text must never start a line of its own, which a GUI would obey.
        for line in writer.borrow_mut().lines(output).iter().filter(|line| line.starts_with("info")) {
            assert!(!line.contains(['\n', '\r']), "{line:?}");
        }
    };
    STATE.with_borrow_mut(|state| {
        (state.engine.options, state.castling_mode) = (Options::default(), None);
        state.new_game(&emit);
        while let Ok(Some(line)) = read_line(&mut bytes) {
            let is_cheap = !COSTLY.iter().any(|word| line.to_lowercase().contains(word));
            for input in parse::line(&line).into_iter().filter(|_| is_cheap) {
                match input {
                    Input::Command(Command::Queued(task)) => carry_out(task, state, &emit),
                    Input::Command(Command::Go(mut go)) => {
                        go.limits.nodes = Some(go.limits.nodes.unwrap_or(u64::MAX).min(fuzz::NODES));
                        (go.limits.infinite, go.limits.ponder) = (false, false);
                        let outcome = state.search(&go, Duration::ZERO, &Control::new(), &emit);
                        emit(Output::Finished(outcome));
                    }
                    _ => {}
                }
            }
        }
    });
}
