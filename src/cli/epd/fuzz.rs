//! Fuzzes the readers of EPD and CSV, and runs the tasks that they accept.

use super::answer::Answer;
use super::task::Task;
use crate::Limits;
use crate::files::records;
use crate::files::sheet::{self, Sheet};
use crate::insides::engine::fuzz;

pub fn suite(bytes: &[u8]) {
    let limits = Limits::default().nodes(fuzz::NODES);
    let mut sheet = sheet::delimiter(bytes).and_then(|delimiter| Sheet::open(bytes, delimiter).ok());
    let rows = std::iter::from_fn(|| Some(sheet.as_mut()?.read().ok()??.record()));
    for record in records::read_past_faults(bytes).chain(rows).flatten() {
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
