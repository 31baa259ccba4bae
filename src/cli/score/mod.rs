//! `candor score`: every move's score for many positions.

mod entries;
mod layout;
mod pool;
mod resume;
mod shard;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{ValueHint, value_parser};
use entries::{Entry, Faults, Inputs};
use indicatif::ProgressBar;
use layout::{Layout, LayoutFlags};
use resume::Kept;
use shard::Shard;

use super::explain::{MAX_BUDGET_MS, MAX_DEPTH};
use super::progress::progress_bar;
use crate::cli::flags::{EncodingFlag, EngineFlags, JobsFlag};
use crate::cli::interrupt;
use crate::files::lines::warn;
use crate::{Engine, Error, Limits};

/// What an engine takes when it is given no limit.
const DEFAULT_BUDGET_MS: u64 = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// FEN or EPD lines, CSV or TSV with a column of them, or PGN; - or nothing for stdin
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
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    layout: LayoutFlags,
    /// Score only every Nth line, row or game, from the Ith on, numbered as in the whole input
    #[arg(long, value_name = "I/N", default_value = "1/1", hide_default_value = true)]
    shard: Shard,
    /// Write to this file in place of stdout, going on from where an earlier run of the same command ended
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    resume: Option<PathBuf>,
}

impl Args {
    /// All that shapes the scores, which a resumed run must share.
    fn settings(&self) -> Vec<String> {
        let is_unlimited = self.depth.is_none() && self.nodes.is_none();
        let budget = self.budget.or(is_unlimited.then_some(DEFAULT_BUDGET_MS));
        let limits = [("depth", self.depth.map(u64::from)), ("nodes", self.nodes), ("budget", budget)];
        let limits = limits.into_iter().filter_map(|(name, limit)| Some(format!("{name}={}", limit?)));
        let encoding = self.encoding.encoding.map(|encoding| format!("encoding={}", encoding.name()));
        limits.chain(self.engine.settings()).chain(encoding).collect()
    }
}

pub fn run(args: Args) -> Result<()> {
    let settings = args.settings();
    let Args { files, depth, nodes, budget, jobs, engine, encoding, layout, shard, resume } = args;
    let length = entries::length(&files, resume.as_deref())?;
    engine.check()?;
    // Results that scroll by on a terminal are their own sign of progress.
    let has_bar = resume.is_some() || !io::stdout().is_terminal();
    let bar = if has_bar { progress_bar(length)? } else { ProgressBar::hidden() };
    let mut inputs = Inputs::new(files, encoding, shard, bar.clone());
    let mut layout = Layout::new(layout, resume.as_deref(), settings, || inputs.survey());
    let name = resume.as_deref().map(|path| path.display().to_string()).unwrap_or_default();
    let unresumed = || format!("cannot resume {name}");
    let kept = resume.map(|path| Kept::open(&path, &mut layout)).transpose().with_context(unresumed)?;

    let layout = Arc::new(layout);
    let limits = Limits::new(depth, nodes, budget.map(Duration::from_millis));
    let is_repeatable = budget.is_none() && (depth.is_some() || nodes.is_some());
    let faults = Arc::new(Faults::default());
    let mut entries = entries::read(inputs, faults.clone()).peekable();
    let (sink, is_new): (Box<dyn Write + Send>, _) = match kept {
        Some(kept) => {
            let again = |entry: &Entry| answer(&mut engine.engine()?, &limits, &layout, entry);
            let (file, is_empty) = kept
                .pass_over(&layout, &mut entries, is_repeatable.then_some(again))
                .with_context(unresumed)?;
            if layout.settings.is_none() && !is_repeatable {
                bar.suspend(|| warn(format!("{name} does not name its settings, so they cannot be checked")));
            }
            bar.reset_eta();
            (Box::new(file), is_empty)
        }
        None => (Box::new(io::stdout()), true),
    };

    let mut write = interrupt::between_writes(sink);
    if is_new && (entries.peek().is_some() || faults.verdict().is_ok()) {
        write(&layout.header()?)?;
    }
    let new_worker = || {
        let (mut engine, limits, layout) = (engine.engine()?, limits.clone(), layout.clone());
        Ok(move |entry: Entry| answer(&mut engine, &limits, &layout, &entry))
    };
    let deliver = move |text: Vec<u8>| write(&text).context("cannot write the scores");
    let end = pool::in_order(entries, jobs.count(), new_worker, deliver);
    bar.finish_and_clear();
    end.and_then(|()| faults.verdict())
}

fn answer(engine: &mut Engine, limits: &Limits, layout: &Layout, entry: &Entry) -> Result<Vec<u8>> {
    match entry.game.as_ref().map(|game| engine.score(game, limits)) {
        Ok(Err(Error::NoLegalMove)) | Err(_) => layout.text(entry, None),
        Ok(table) => layout.text(entry, Some(&table?)),
    }
}
