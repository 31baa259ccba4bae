//! Fuzzes the EPD reader, and runs the tasks that it accepts.

use super::answer::Answer;
use super::task::Task;
use crate::engine::{Limits, fuzz};
use crate::rules::records;

pub fn suite(bytes: &[u8]) {
    let limits = Limits { nodes: Some(fuzz::NODES), ..Limits::default() };
    for record in records::read_past_faults(bytes).flatten() {
        fuzz::with_engine(|engine| match Task::new(record.clone()) {
            Ok(task) => {
                let answer = Answer::search(engine, &task, &limits);
                assert!(!answer.to_string().contains(['\n', '\r']));
                serde_json::to_string(&answer).unwrap();
            }
            Err(_) => fuzz::search(engine, &record.game),
        });
    }
}
