//! `candor epd`: runs a test suite on all cores.

mod answer;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod task;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use answer::{Answer, Points};
use anyhow::{Context, Result, ensure};
use clap::{ValueHint, value_parser};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use task::Task;

use super::workers::start_workers;
use crate::cli::flags::{EncodingFlag, EngineFlags, JobsFlag};
use crate::cli::interrupt;
use crate::files::input;
use crate::files::lines::tell;
use crate::files::records::{self, Record};
use crate::uci::options::DAY_MILLISECONDS;
use crate::{Limits, MAX_DEPTH, RootScores};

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
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// Nodes for each position
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
    /// Print every position's answer as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Results {
    version: u32,
    solved: usize,
    total: usize,
    /// Over the positions that award any.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<Points>,
    /// The positions that Ctrl-C left out of `total`.
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<usize>,
    positions: Vec<Answer>,
    /// One for each line that could not be run.
    errors: Vec<String>,
}

pub fn run(arguments: Args) -> Result<()> {
    let Args { file, budget, depth, nodes, jobs, engine, encoding, json } = arguments;
    engine.check()?;
    let input::Input { name, reader, .. } = encoding.open(&file)?.without_games()?;
    let (mut tasks, mut errors) = (Vec::new(), Vec::new());
    for record in records::read_past_faults(reader) {
        ensure!(tasks.len() + errors.len() < MAX_POSITIONS, "{name} has more than {MAX_POSITIONS} positions");
        match record.and_then(|record| to_task(record, &name)).context(name.clone()) {
            Ok(task) => tasks.push(task),
            Err(error) => errors.push(format!("{error:#}")),
        }
    }
    // A file without positions is an error too, so there is always one to end on.
    ensure!(!tasks.is_empty(), errors.join("\nerror: "));
    errors.iter().for_each(|error| tell(format!("error: {error}")));

    let budget = budget.or((depth.is_none() && nodes.is_none()).then_some(DEFAULT_BUDGET));
    let limits = Limits::new(depth, nodes, budget.map(Duration::from_millis));
    let asked = tasks.len();
    interrupt::catch(|| {});
    let positions = answer_all(tasks.into(), &limits, jobs.count(), &engine)?;
    let (solved, total) = (positions.iter().filter(|answer| answer.solved).count(), positions.len());
    let points = positions.iter().filter_map(|answer| answer.points).reduce(Points::plus);
    let unfinished = (total < asked).then(|| asked - total);
    let results = Results { version: JSON_VERSION, solved, total, points, unfinished, positions, errors };
    print(&results, json)?;
    ensure!(total == asked, "interrupted after {total} of {asked} positions");
    ensure!(results.errors.is_empty(), "bad lines left out: {}", results.errors.len());
    Ok(())
}

fn to_task(record: Record, name: &str) -> Result<Task> {
    let (line, warnings) = (record.line, record.warnings.clone());
    let warn = |warning: &dyn std::fmt::Display| tell(format!("warning: {name}: line {line}: {warning}"));
    warnings.iter().for_each(|warning| warn(warning));
    let task = records::on_line(line, Task::new(record))?;
    task.warnings.iter().for_each(|warning| warn(warning));
    Ok(task)
}

/// The answers come in the order of the tasks. After Ctrl-C they are those that were finished.
fn answer_all(tasks: Arc<[Task]>, limits: &Limits, jobs: usize, flags: &EngineFlags) -> Result<Vec<Answer>> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} positions, {msg}, {eta} left")?;
    let bar = ProgressBar::new(tasks.len() as u64).with_style(style).with_message("0 solved");
    let (sender, finished) = crossbeam_channel::unbounded();
    let tickets = Arc::new(AtomicUsize::new(0));
    start_workers(jobs.min(tasks.len()), || {
        let (tasks, tickets, limits, sender) =
            (tasks.clone(), tickets.clone(), limits.clone(), sender.clone());
        let engine = flags.engine();
        move || {
            let mut engine = match engine {
                Ok(engine) => engine,
                Err(error) => return drop(sender.send(Err(error))),
            };
            engine.options.root_scores = RootScores::Off;
            while let Some(task) = tasks.get(tickets.fetch_add(1, Relaxed))
                && sender.send(Ok(Answer::search(&mut engine, task, &limits))).is_ok()
            {}
        }
    })?;
    drop(sender);
    let (mut answers, mut solved) = (Vec::new(), 0);
    while let Some(answer) = interrupt::receive(&finished).transpose()? {
        solved += usize::from(answer.solved);
        bar.set_message(format!("{solved} solved"));
        bar.inc(1);
        answers.push(answer);
    }
    bar.finish_and_clear();
    answers.extend(finished.try_iter().flatten());
    ensure!(answers.len() == tasks.len() || interrupt::has_come(), "a search failed");
    answers.sort_by_key(|answer| answer.line);
    Ok(answers)
}

fn print(results: &Results, as_json: bool) -> Result<()> {
    let mut output = io::stdout().lock();
    if as_json {
        return Ok(writeln!(output, "{}", serde_json::to_string_pretty(results)?)?);
    }
    for answer in results.positions.iter().filter(|answer| !answer.solved) {
        writeln!(output, "{answer}")?;
    }
    results.points.map_or(Ok(()), |points| writeln!(output, "{points}"))?;
    Ok(writeln!(output, "{} of {} solved", results.solved, results.total)?)
}
