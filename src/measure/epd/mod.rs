//! `candor epd`: runs a test suite on all cores.

mod answer;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod task;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use answer::Answer;
use anyhow::{Context, Result, ensure};
use clap::{ValueHint, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use task::Task;

use crate::engine::{DAY_MILLISECONDS, Engine, Limits, threads};
use crate::rules::records::{self, Record};
use crate::search::Depth;

const JSON_VERSION: u32 = 1;
const DEFAULT_BUDGET: u64 = 1000;
/// A suite is held whole, so that its bad lines are named before any time is spent.
const MAX_POSITIONS: usize = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// Positions with bm, am or dm operations, or - for stdin
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// Milliseconds for each position [default: 1000, unless --depth or --nodes is given]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=DAY_MILLISECONDS))]
    budget: Option<u64>,
    /// Plies for each position
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Depth::MAX.0)))]
    depth: Option<u32>,
    /// Nodes for each position
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Positions to search at once, each on one thread [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print every position's answer as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Results {
    version: u32,
    solved: usize,
    total: usize,
    positions: Vec<Answer>,
    /// One for each line that could not be run.
    errors: Vec<String>,
}

pub fn run(arguments: Args) -> Result<()> {
    let Args { file, budget, depth, nodes, jobs, json } = arguments;
    let name = file.display().to_string();
    let (mut tasks, mut errors) = (Vec::new(), Vec::new());
    for record in records::open_past_faults(&file)? {
        ensure!(tasks.len() + errors.len() < MAX_POSITIONS, "{name} has more than {MAX_POSITIONS} positions");
        match record.and_then(|record| to_task(record, &name)) {
            Ok(task) => tasks.push(task),
            Err(error) => errors.push(format!("{error:#}")),
        }
    }
    // A file without positions is an error too, so there is always one to end on.
    ensure!(!tasks.is_empty(), errors.join("\nerror: "));
    errors.iter().try_for_each(|error| writeln!(io::stderr(), "error: {error}"))?;

    let budget = budget.or((depth.is_none() && nodes.is_none()).then_some(DEFAULT_BUDGET));
    let limits = Limits { move_time: budget.map(Duration::from_millis), depth, nodes, ..Limits::default() };
    let positions = answer_all(&tasks, &limits, jobs.map_or_else(threads::cores, usize::from))?;
    let solved = positions.iter().filter(|answer| answer.solved).count();
    let results = Results { version: JSON_VERSION, solved, total: tasks.len(), positions, errors };
    print(&results, json)?;
    ensure!(results.errors.is_empty(), "bad lines left out: {}", results.errors.len());
    Ok(())
}

fn to_task(record: Record, name: &str) -> Result<Task> {
    let place = format!("{name}: line {}", record.line);
    for warning in &record.warnings {
        writeln!(io::stderr(), "warning: {place}: {warning}")?;
    }
    Task::new(record).context(place)
}

/// The answers come in the order of the tasks.
fn answer_all(tasks: &[Task], limits: &Limits, jobs: usize) -> Result<Vec<Answer>> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} positions, {msg}, {eta} left")?;
    let bar = ProgressBar::new(tasks.len() as u64).with_style(style).with_message("0 solved");
    let answers: Vec<OnceLock<Answer>> = tasks.iter().map(|_| OnceLock::new()).collect();
    let (tickets, solved) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = |mut engine: Engine| {
        engine.options.move_overhead = Duration::ZERO;
        while let ticket = tickets.fetch_add(1, Relaxed)
            && let Some(task) = tasks.get(ticket)
        {
            if answers[ticket].get_or_init(|| Answer::search(&mut engine, task, limits)).solved {
                bar.set_message(format!("{} solved", solved.fetch_add(1, Relaxed) + 1));
            }
            bar.inc(1);
        }
    };
    thread::scope(|scope| {
        let own = super::plain_engine();
        for _ in (1..jobs.min(tasks.len())).take_while(|_| threads::ensure_room().is_ok()) {
            let engine = super::plain_engine();
            threads::spawn_helper(scope, move || work(engine));
        }
        work(own);
    });
    bar.finish_and_clear();
    Ok(answers.into_iter().filter_map(OnceLock::into_inner).collect())
}

fn print(results: &Results, as_json: bool) -> Result<()> {
    let mut output = io::stdout().lock();
    if as_json {
        return Ok(writeln!(output, "{}", serde_json::to_string_pretty(results)?)?);
    }
    for answer in results.positions.iter().filter(|answer| !answer.solved) {
        writeln!(output, "{answer}")?;
    }
    Ok(writeln!(output, "{} of {} solved", results.solved, results.total)?)
}
