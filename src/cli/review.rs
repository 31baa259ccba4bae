//! `candor review`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::explain::{MAX_BUDGET_MS, MAX_DEPTH, tracing_engine};
use super::files;
use crate::engine::{DEFAULT_HASH_MEGABYTES, threads};
use crate::review::annotate;
use crate::review::judgement::Judgement;
use crate::review::workers::{self, Content, Entry, Reviewed};
use crate::rules::Game;
use crate::rules::pgn::{Record, ply_of};
use crate::web::page;

const DEFAULT_BUDGET: Duration = Duration::from_millis(300);
/// The hash is cleared for every move, so a short search gets only as much as it can fill.
const MS_PER_HASH_MEGABYTE: u64 = 16;

#[derive(clap::Args)]
pub struct Args {
    /// The games, or - for stdin
    #[arg(value_name = "FILE.pgn")]
    file: PathBuf,
    /// Milliseconds for each move [default: 300, or no limit with --depth]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_BUDGET_MS))]
    budget: Option<u64>,
    /// Plies for each move, which gives the same review every time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DEPTH))]
    depth: Option<u32>,
    /// Also write one self-contained page for all the games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

/// A game as the page has it.
#[derive(Serialize)]
struct PageGame {
    number: usize,
    tags: BTreeMap<String, String>,
    error: Option<String>,
    fen: String,
    accuracy: Accuracy,
    moves: Vec<PageMove>,
}

#[derive(Serialize)]
struct Accuracy {
    white: Option<f64>,
    black: Option<f64>,
}

#[derive(Serialize)]
struct PageMove {
    #[serde(flatten)]
    judgement: Judgement,
    comment: String,
    tree: Option<String>,
}

pub fn run(args: Args) -> Result<()> {
    let input = files::open(&args.file, args.html.as_deref())?;
    let mut page = args.html.map(|path| files::create_page(&path, &page::REVIEW)).transpose()?;
    let engines = (0..threads::cores()).map(|_| {
        let (mut engine, limits) = tracing_engine(args.budget, args.depth, DEFAULT_BUDGET);
        engine.options.trace = page.is_some();
        if let Some(budget) = args.budget.filter(|_| args.depth.is_none()) {
            engine.set_hash((budget.div_ceil(MS_PER_HASH_MEGABYTE) as usize).min(DEFAULT_HASH_MEGABYTES))?;
        }
        Ok((engine, limits))
    });
    let entries = workers::start(input.reader, engines.collect::<Result<_>>()?)?;
    let progress = progress_bar(input.length)?;
    let print =
        |text: &[u8]| progress.suspend(|| io::stdout().write_all(text).and_then(|()| io::stdout().flush()));

    let (mut games, mut broken, mut done) = (0, 0, 0);
    for entry in entries {
        let Entry { text, content } = entry.with_context(|| format!("cannot read {}", input.name))?;
        games += usize::from(!matches!(content, Content::Text));
        let shown = match content {
            Content::Text => print(&text).map(|()| None)?,
            Content::Broken(error) => {
                broken += 1;
                progress.suspend(|| eprintln!("error: game {games}: {error}"));
                print(&text)?;
                let unplayed = PageGame::new(games, Record::tags_in(&text), &Game::default(), Vec::new());
                Some(PageGame { error: Some(error.to_string()), ..unplayed })
            }
            Content::Game(mut record, reviews) => {
                let mut moves = Vec::new();
                let plies = ply_of(record.start.position())..;
                for ((turn, review), ply) in record.turns.iter_mut().zip(&reviews).zip(plies) {
                    progress.set_message(format!("game {games}, move {}", ply / 2 + 1));
                    progress.set_position(done + (text.len() * moves.len() / reviews.len()) as u64);
                    let Reviewed { judgement, tree } =
                        review.recv()?.with_context(|| format!("game {games}"))?;
                    annotate::remove_review(&mut turn.notes);
                    let comment = annotate::prose(&turn.notes);
                    annotate::annotate(&mut turn.notes, ply, &judgement);
                    moves.push(PageMove { judgement, comment, tree });
                }
                print(&record.to_pgn())?;
                Some(PageGame::new(games, record.tags, &record.start, moves))
            }
        };
        if let (Some(page), Some(game)) = (&mut page, shown) {
            page.add(&game)?;
        }
        done += text.len() as u64;
    }
    ensure!(games > 0, "{} holds no game", input.name);
    ensure!(broken == 0, "{broken} of {games} games could not be reviewed, and passed through unchanged");
    Ok(())
}

/// Counts bytes of input, since the games are never all read first. It draws only on a terminal.
fn progress_bar(length: Option<u64>) -> Result<ProgressBar> {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{bar:30.208} {percent:>3}%  {msg}, {eta} left"),
        None => (ProgressBar::new_spinner(), "{spinner} {msg}"),
    };
    Ok(bar.with_style(ProgressStyle::with_template(template)?).with_finish(ProgressFinish::AndClear))
}

impl PageGame {
    fn new(number: usize, tags: Vec<(String, String)>, start: &Game, moves: Vec<PageMove>) -> Self {
        let [white, black] = [0, 1].map(|side| {
            let own = moves.iter().skip((ply_of(start.position()) as usize + side) % 2).step_by(2);
            let count = own.len() as f64;
            (count > 0.0).then(|| own.map(|own| own.judgement.accuracy()).sum::<f64>() / count)
        });
        let tags = tags.into_iter().collect();
        Self { number, tags, error: None, fen: start.fen(), accuracy: Accuracy { white, black }, moves }
    }
}
