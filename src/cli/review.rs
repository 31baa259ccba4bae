//! `candor review`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use crossbeam_channel::Receiver;
use serde::Serialize;

use super::explain::{MAX_BUDGET_MS, MAX_DEPTH, tracing_engine};
use super::page_file::PageFile;
use super::progress::progress_bar;
use crate::engine::threads;
use crate::interrupt;
use crate::review::annotate;
use crate::review::judgement::Judgement;
use crate::review::workers::{self, Content, Entry, Reviewed};
use crate::rules::lines::tell;
use crate::rules::pgn::{NULL_MOVE, Record, ply_of};
use crate::rules::{Game, input};
use crate::web::page;

const DEFAULT_BUDGET: Duration = Duration::from_millis(300);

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

#[derive(Clone, Copy, Default, Serialize)]
struct Accuracy {
    white: Option<f64>,
    black: Option<f64>,
}

#[derive(Serialize)]
struct PageMove {
    #[serde(flatten)]
    turn: PageTurn,
    comment: String,
    tree: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum PageTurn {
    Judged(Judgement),
    Null { san: &'static str, uci: &'static str },
}

pub fn run(args: Args) -> Result<()> {
    let input = input::open(&args.file)?;
    let create = |path: &PathBuf| PageFile::create(path, &page::REVIEW, Some(&input));
    let mut page = args.html.as_ref().map(create).transpose()?;
    let engines = (0..threads::cores()).map(|_| {
        let (mut engine, limits) = tracing_engine(args.budget, args.depth, DEFAULT_BUDGET);
        engine.options.trace = page.is_some();
        (engine, limits)
    });
    let entries = workers::start(input.reader, engines.collect()).context(threads::NO_THREAD)?;
    let progress = progress_bar(input.length)?;
    let print =
        |text: &[u8]| progress.suspend(|| io::stdout().write_all(text).and_then(|()| io::stdout().flush()));
    let say = |message| progress.suspend(|| tell(message));
    interrupt::catch(|| {});

    let (mut games, mut broken, mut done) = (0, 0, 0);
    // A label such as `Game 3:` gets a line to itself.
    let mut line_end = &b""[..];
    while let Some(entry) = interrupt::receive(&entries) {
        let Entry { piece, content } = entry.with_context(|| format!("cannot read {}", input.name))?;
        games += usize::from(!matches!(content, Content::Text));
        let shown = match content {
            Content::Text => {
                piece.unread_moves().into_iter().for_each(|warning| say(format!("warning: {warning}")));
                print(&piece.text)?;
                line_end = if matches!(piece.text.last(), Some(b'\n' | b'\r')) { b"" } else { b"\n" };
                None
            }
            Content::Broken(error) => {
                broken += 1;
                say(format!("error: game {games}: {error}"));
                print(&piece.text)?;
                let unplayed =
                    PageGame::new(games, Record::tags_in(&piece.text), &Game::default(), Vec::new());
                Some(PageGame { error: Some(error.to_string()), ..unplayed })
            }
            Content::Game(mut record, reviews) => {
                record.warnings.iter().for_each(|warning| say(format!("warning: game {games}: {warning}")));
                let show = |turn: usize, ply: u32| {
                    progress.set_message(format!("game {games}, move {}", ply / 2 + 1));
                    progress.set_position(done + (piece.text.len() * turn / reviews.len()) as u64);
                };
                let moves =
                    annotate_game(&mut record, &reviews, show).with_context(|| format!("game {games}"))?;
                print(&[std::mem::take(&mut line_end), &record.to_pgn()].concat())?;
                let is_whole = moves.len() == reviews.len();
                let game = PageGame::new(games, record.tags, &record.start, moves);
                Some(PageGame {
                    accuracy: if is_whole { game.accuracy } else { Accuracy::default() },
                    ..game
                })
            }
        };
        if let (Some(page), Some(game)) = (&mut page, shown) {
            page.add(&game, game.error.is_none() && !(interrupt::has_come() && game.moves.is_empty()))?;
        }
        done += piece.text.len() as u64;
    }
    progress.finish_and_clear();
    ensure!(
        !interrupt::has_come(),
        "interrupted: the output ends with game {games}, as far as it was reviewed"
    );
    ensure!(done > 0, "{} is empty", input.name);
    ensure!(games > 0, "{} holds no game", input.name);
    page.map(PageFile::finish).transpose()?;
    ensure!(broken == 0, "{broken} of {games} games could not be reviewed, and passed through unchanged");
    Ok(())
}

/// Writes each move's review into the record as it arrives. After Ctrl-C the moves still to come stay as they were.
fn annotate_game(
    record: &mut Record,
    reviews: &[Receiver<Result<Reviewed>>],
    show: impl Fn(usize, u32),
) -> Result<Vec<PageMove>> {
    let mut moves = Vec::new();
    for ((turn, review), ply) in record.turns.iter_mut().zip(reviews).zip(ply_of(record.start.position())..) {
        show(moves.len(), ply);
        if turn.played.is_none() {
            let null = PageTurn::Null { san: NULL_MOVE, uci: "0000" };
            moves.push(PageMove { turn: null, comment: annotate::prose(&turn.notes), tree: None });
            continue;
        }
        let Some(reviewed) = interrupt::receive(review).or_else(|| review.try_recv().ok()) else {
            ensure!(interrupt::has_come(), "a search failed");
            break;
        };
        let Reviewed { judgement, tree } = reviewed?;
        annotate::remove_review(&mut turn.notes);
        let comment = annotate::prose(&turn.notes);
        annotate::annotate(&mut turn.notes, ply, &judgement);
        moves.push(PageMove { turn: PageTurn::Judged(judgement), comment, tree });
    }
    Ok(moves)
}

impl PageGame {
    fn new(number: usize, tags: Vec<(String, String)>, start: &Game, moves: Vec<PageMove>) -> Self {
        let [white, black] = [0, 1].map(|side| {
            let own = moves.iter().skip((ply_of(start.position()) as usize + side) % 2).step_by(2);
            let accuracy = |own: &PageMove| match &own.turn {
                PageTurn::Judged(judgement) => Some(judgement.accuracy()),
                PageTurn::Null { .. } => None,
            };
            let own: Vec<f64> = own.filter_map(accuracy).collect();
            (!own.is_empty()).then(|| own.iter().sum::<f64>() / own.len() as f64)
        });
        let tags = tags.into_iter().collect();
        Self { number, tags, error: None, fen: start.fen(), accuracy: Accuracy { white, black }, moves }
    }
}
