//! `candor review`.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ValueHint, value_parser};
use console::{Alignment, pad_str};

use super::explain::{MAX_BUDGET_MS, MAX_DEPTH};
use super::page_file::PageFile;
use super::progress::progress_bar;
use super::review_output::Output;
use crate::api::Deflate;
use crate::cli::flags::{EncodingFlag, EngineFlags, JobsFlag};
use crate::cli::interrupt;
use crate::files::lines::tell;
use crate::pgn::{PieceKind, Pieces, Record};
use crate::review::{Detail, Effort, GameReview, PageParts, Reviewer, Summary, VERSION, side_of};
use crate::web::page;
use crate::{Control, Engine};

const HINTED_NAMES: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// The games, or - for stdin
    #[arg(value_name = "FILE.pgn")]
    file: PathBuf,
    /// Write to this file in place of stdout. It is replaced whole or not at all, and may be the input
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// Milliseconds for a move, on average [default: 300, or no limit with --depth or --nodes]
    #[arg(long, value_name = "MS", value_parser = value_parser!(u64).range(1..=MAX_BUDGET_MS))]
    budget: Option<u64>,
    /// Nodes for a move, on average, which gives the same review every time
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Plies for each position, which gives the same review every time
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_DEPTH))]
    depth: Option<u32>,
    /// Print JSON in place of the PGN
    #[arg(long)]
    json: bool,
    /// Also write one self-contained page for all the games
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Review only this player's games, and sum up what they could work on
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Also write each ? and ?? as a puzzle, in a PGN that a Lichess study imports
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    puzzles: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    encoding: EncodingFlag,
}

impl Args {
    fn reviewer<'a>(&self, engines: &'a mut [Engine]) -> Reviewer<'a> {
        let effort =
            Effort { time: self.budget.map(Duration::from_millis), nodes: self.nodes, depth: self.depth };
        let detail = match (&self.html, self.json) {
            (Some(_), _) => Detail::Trees,
            (None, true) => Detail::Tables,
            (None, false) => Detail::Verdicts,
        };
        Reviewer::new(engines, effort, detail)
    }
}

/// The games in which `--player` has no part.
#[derive(Default)]
struct Strangers {
    games: usize,
    /// Of the first few, for a name that was mistyped.
    names: Vec<String>,
}

impl Strangers {
    fn takes(&mut self, player: &str, tags: &[(String, String)]) -> bool {
        let tag =
            |name: &str| tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str());
        if side_of(player, tag).is_some() {
            return false;
        }
        self.games += 1;
        for name in ["White", "Black"].into_iter().filter_map(tag).map(|name| format!("{name:?}")) {
            if self.names.len() < HINTED_NAMES && !self.names.contains(&name) {
                self.names.push(name);
            }
        }
        true
    }

    fn hint(&self) -> String {
        if self.names.is_empty() {
            String::new()
        } else {
            format!("; its first players are {}", self.names.join(", "))
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let input = args.encoding.open(&args.file)?;
    let mut output = Output::create(args.output.as_deref(), args.html.as_deref(), &input, args.json)?;
    let create = |path: &PathBuf| PageFile::create(path, &page::REVIEW, Some(&input));
    let mut page = args.html.as_ref().map(create).transpose()?;
    let (player, others) = (args.player.as_deref(), [args.output.as_deref(), args.html.as_deref()]);
    let mut puzzles =
        args.puzzles.as_deref().map(|path| Output::for_puzzles(path, others, &input)).transpose()?;
    args.engine.check()?;
    let mut engines = args.engine.engines(args.jobs.count())?;
    let mut reviewer = args.reviewer(&mut engines);
    // Reading may wait for ever, and Ctrl-C must not.
    let (sender, pieces) = crossbeam_channel::bounded(1);
    let read = move || Pieces::new(input.reader).try_for_each(|piece| sender.send(piece).ok());
    thread::Builder::new().spawn(read).context("cannot start a thread")?;
    let progress = progress_bar(input.length)?;
    let mut print = |text: &[u8], has_work| progress.suspend(|| output.write(text, has_work));
    // PGN goes back into its code page, so that a file can be reviewed again by the same command.
    let as_pgn = |text: &[u8]| match input.encoding {
        _ if args.json => Vec::new(),
        Some(encoding) => encoding.encode(&String::from_utf8_lossy(text)).0.into(),
        None => text.to_vec(),
    };
    let say = |message| progress.suspend(|| tell(message));
    let control = Arc::new(Control::new());
    let stopper = control.clone();
    interrupt::catch(move || stopper.stop());

    let (mut games, mut broken, mut done, mut summary) = (0, 0, 0, Summary::new(player));
    let mut strangers = Strangers::default();
    // A label such as `Game 3:` gets a line to itself.
    let mut line_end = &b""[..];
    while let Some(piece) = interrupt::receive(&pieces) {
        let piece = piece.with_context(|| format!("cannot read {}", input.name))?;
        let (before, length) = (done, piece.text.len() as u64);
        done += length;
        if piece.kind != PieceKind::Game {
            piece.unread_moves().into_iter().for_each(|warning| say(format!("warning: {warning}")));
            print(&as_pgn(&piece.text), false)?;
            line_end = if matches!(piece.text.last(), Some(b'\n' | b'\r')) { b"" } else { b"\n" };
            continue;
        }
        games += 1;
        if player.is_some_and(|player| strangers.takes(player, &Record::tags_in(&piece.text))) {
            print(&as_pgn(&piece.text), false)?;
            continue;
        }
        let mut review = match Record::parse(&piece.text) {
            Err(error) => {
                broken += 1;
                say(format!("error: game {games}: {error}"));
                print(&as_pgn(&piece.text), false)?;
                GameReview::broken(games, Record::tags_in(&piece.text), error.to_string())
            }
            Ok(mut record) => {
                record.warnings.iter().for_each(|warning| say(format!("warning: game {games}: {warning}")));
                progress.set_message(format!("game {games}"));
                let show = |part: f64| progress.set_position(before + (length as f64 * part) as u64);
                let review = reviewer.review(games, &mut record, &control, &show);
                print(&as_pgn(&[std::mem::take(&mut line_end), &record.to_pgn()].concat()), !args.json)?;
                review
            }
        };
        summary.add(&review);
        let parts = page.is_some().then(|| PageParts::new(&review, &Deflate));
        let has_work = review.complete || !review.moves.is_empty();
        if args.json {
            review.judgements_mut().for_each(|judgement| judgement.pack_tree(&Deflate));
            let opening = if games - strangers.games == 1 {
                format!("{{\"version\":{VERSION},\"games\":[")
            } else {
                ",".into()
            };
            print(format!("{opening}\n{}", serde_json::to_string(&review)?).as_bytes(), has_work)?;
        }
        if let Some(puzzles) = &mut puzzles {
            let text = review.puzzles(player);
            puzzles.write(text.as_bytes(), !text.is_empty())?;
        }
        if let Some((page, parts)) = page.as_mut().zip(parts) {
            page.add(&parts.record(review), has_work)?;
        }
    }
    progress.finish_and_clear();
    if args.json && games > strangers.games {
        print(format!("\n],\"summary\":{}}}\n", serde_json::to_string(&summary)?).as_bytes(), false)?;
    }
    if let Some(page) = page.as_mut().filter(|_| games > strangers.games) {
        page.add(&serde_json::json!({ "summary": summary }), false)?;
    }
    if !summary.is_empty() {
        say(summary.text(|name, width| pad_str(name, width, Alignment::Left, Some("…")).into()));
    }
    ensure!(
        !interrupt::has_come(),
        "interrupted: the output ends with game {games}, as far as it was reviewed"
    );
    ensure!(done > 0, "{} is empty", input.name);
    ensure!(games > 0, "{} holds no game", input.name);
    if let Some(player) = player.filter(|_| strangers.games > 0) {
        ensure!(strangers.games < games, "{} holds no game of \"{player}\"{}", input.name, strangers.hint());
        say(format!(
            "note: {player} played in {} of {games} games; the rest were not reviewed",
            games - strangers.games
        ));
    }
    output.finish(broken > 0)?;
    puzzles.map_or(Ok(()), |puzzles| puzzles.finish(broken > 0))?;
    ensure!(broken == 0, "{broken} of {games} games could not be reviewed, and passed through unchanged");
    page.map_or(Ok(()), PageFile::finish)
}
