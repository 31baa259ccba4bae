//! `candor score`: every move's score for many positions.

mod entries;
mod layout;
mod pool;
mod resume;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{ValueHint, value_parser};
use entries::{Entry, Faults};
use indicatif::ProgressBar;
use layout::Layout;

use super::explain::{MAX_BUDGET_MS, MAX_DEPTH};
use super::progress::progress_bar;
use crate::engine::{Engine, Error, Limits, MAX_THREADS, threads};
use crate::interrupt;

#[derive(clap::Args)]
pub struct Args {
    /// FEN or EPD lines, or PGN; - or nothing for stdin
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath, default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// Plies for each position, which gives the same scores every time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DEPTH))]
    depth: Option<u32>,
    /// Nodes for each position, which gives the same scores every time
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Milliseconds for each position [default: 1000, unless --depth or --nodes is given]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_BUDGET_MS))]
    budget: Option<u64>,
    /// Positions to search at once, each on one thread [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS as i64))]
    jobs: Option<u16>,
    #[command(flatten)]
    layout: Layout,
    /// Write to this file in place of stdout, going on from where an earlier run of the same command ended
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    resume: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let Args { files, depth, nodes, budget, jobs, layout, resume } = args;
    let limits = Limits { depth, nodes, move_time: budget.map(Duration::from_millis), ..Limits::default() };
    let is_repeatable = budget.is_none() && (depth.is_some() || nodes.is_some());
    let new_worker = || {
        let (mut engine, limits) = (Engine::new(), limits.clone());
        engine.options.move_overhead = Duration::ZERO;
        move |entry: &Entry| answer(&mut engine, &limits, layout, entry)
    };

    let length = entries::length(&files)?;
    // Results that scroll by on a terminal are their own sign of progress.
    let has_bar = resume.is_some() || !io::stdout().is_terminal();
    let bar = if has_bar { progress_bar(length)? } else { ProgressBar::hidden() };
    let faults = Arc::new(Faults::default());
    let mut entries = entries::read(files, bar.clone(), faults.clone()).peekable();
    let (sink, is_new): (Box<dyn Write + Send>, _) = match &resume {
        Some(path) => {
            let (file, is_empty) = resume::open(path, layout, &mut entries, is_repeatable.then(new_worker))
                .with_context(|| format!("cannot resume {}", path.display()))?;
            bar.reset_eta();
            (Box::new(file), is_empty)
        }
        None => (Box::new(io::stdout()), true),
    };

    let mut write = interrupt::between_writes(sink);
    if is_new && entries.peek().is_some() {
        write(&layout.header())?;
    }
    let own_worker = || {
        let mut worker = new_worker();
        move |entry: Entry| worker(&entry)
    };
    let deliver = move |text: Vec<u8>| write(&text).context("cannot write the scores");
    let end = pool::in_order(entries, jobs.map_or_else(threads::cores, usize::from), own_worker, deliver);
    bar.finish_and_clear();
    end.and_then(|()| faults.verdict())
}

fn answer(engine: &mut Engine, limits: &Limits, layout: Layout, entry: &Entry) -> Result<Vec<u8>> {
    match entry.game.as_ref().map(|game| engine.score(game, limits)) {
        Ok(Err(Error::NoLegalMove)) | Err(_) => layout.text(entry, None),
        Ok(table) => layout.text(entry, Some(&table?)),
    }
}
