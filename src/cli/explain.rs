//! `candor explain`.

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use serde::Serialize;
use serde_json::json;

use super::explain_text;
use super::page_file::PageFile;
use crate::api::Deflate;
use crate::cli::flags::ThreadedFlags;
use crate::cli::interrupt;
use crate::explain::{Analysis, Opening, Step};
use crate::files::records::{self, Record};
use crate::files::{input, lines};
use crate::pgn::{move_number, move_words, ply_of};
use crate::review::Packer;
use crate::web::page;
use crate::{Control, Game, Limits};

/// An hour.
pub const MAX_BUDGET_MS: u64 = 3_600_000;
pub const MAX_DEPTH: i64 = 100;

#[derive(clap::Args)]
pub struct Args {
    /// The position in FEN or EPD, or - to read it from stdin [default: the start position]
    #[arg(value_name = "FEN", conflicts_with = "fen")]
    words: Vec<String>,
    /// The same as a bare FEN
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, in SAN or UCI
    #[arg(long, num_args = 0.., value_name = "MOVE")]
    moves: Vec<String>,
    /// Milliseconds to search [default: 1000, or no limit with --depth]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_BUDGET_MS))]
    budget: Option<u64>,
    /// Plies to search, which gives the same scores every time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DEPTH))]
    depth: Option<u32>,
    /// Show this move's refutation beside the best line; may be given several times
    #[arg(long, value_name = "MOVE")]
    why: Vec<String>,
    /// Print JSON in place of the table
    #[arg(long)]
    json: bool,
    /// Also write the search tree as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    flags: ThreadedFlags,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    analysis: &'a Analysis,
    best: Option<&'a Step>,
    why: Option<&'a Step>,
    asked: &'a [Step],
    opening: Option<Opening>,
}

pub fn run(args: Args) -> Result<()> {
    let game = position(&args)?;
    let step = |text: &String| {
        game.parse_move(&move_words(text).collect::<Vec<_>>().join(" ")).map(|asked| Step::new(&game, asked))
    };
    let asked: Vec<_> = args.why.iter().map(step).collect::<Result<_, _>>().context("--why")?;
    let why = asked.first();
    let why_uci = why.map(|step| step.uci.as_str());
    args.flags.engine.check()?;
    let mut engine = args.flags.engine()?;
    let page = args.html.map(|path| PageFile::create(&path, &page::EXPLAIN, None)).transpose()?;

    let (budget, depth) = (args.budget.map(Duration::from_millis), args.depth);
    engine.options.trace = true;
    engine.options.budget = budget.unwrap_or(Duration::from_secs(1));
    let limits = Limits::new(depth, None, depth.and(budget));
    let control = Arc::new(Control::new());
    let stopper = control.clone();
    interrupt::catch(move || stopper.stop());
    let (analysis, _) = Analysis::search(&mut engine, &game, &limits, &control);
    if let Some(mut page) = page {
        page.add(&json!({ "tree": Deflate.pack(&analysis), "why": why_uci }), true)?;
        if !interrupt::has_come() {
            page.finish()?;
        }
    }
    let mut out = io::stdout().lock();
    if args.json {
        let opening = Opening::of(game.position());
        let best = analysis.depths.last().map(|depth| &depth.best().step);
        writeln!(
            out,
            "{}",
            serde_json::to_string(&Json { analysis: &analysis, best, why, asked: &asked, opening })?
        )?;
    } else {
        explain_text::write(&mut out, &game, &analysis, &asked)?;
    }
    ensure!(!interrupt::has_come(), "interrupted: the output holds the depths that were finished");
    Ok(())
}

fn first_line(input: impl BufRead + Send + 'static) -> Result<String> {
    let mut positions = records::lines(input);
    let (_, first) = positions.next().filter(|&(line, _)| line > 0).context("stdin holds no FEN")?;
    // It waits only a moment for another, since a program may keep stdin open.
    let (sender, answer) = crossbeam_channel::bounded(1);
    let look =
        move || sender.send(positions.any(|(_, text)| text.is_ok_and(|text| records::is_record(&text))));
    if thread::Builder::new().spawn(look).is_ok()
        && answer.recv_timeout(Duration::from_millis(100)) == Ok(true)
    {
        lines::warn("only the first position is explained; `candor score` takes many");
    }
    first
}

fn position(args: &Args) -> Result<Game> {
    let bare = (!args.words.is_empty()).then(|| args.words.join(" "));
    let fen = match args.fen.as_deref().or(bare.as_deref()) {
        Some("-") => first_line(input::open(Path::new("-"))?.reader)?,
        Some(fen) => fen.into(),
        None => Game::default().fen(),
    };
    let Record { mut game, warnings, .. } =
        Record::parse_typed(&fen).with_context(|| format!("bad FEN \"{}\"", crate::text::excerpt(&fen)))?;
    warnings.iter().for_each(lines::warn);
    for word in args.moves.iter().flat_map(|moves| move_words(moves)) {
        let played = game.parse_move(&word);
        game.try_play(
            played.with_context(|| format!("--moves, at move {}", move_number(ply_of(game.position()))))?,
        )?;
    }
    Ok(game)
}
