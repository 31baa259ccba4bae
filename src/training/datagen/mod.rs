//! `candor datagen`: plays varied games and stores their quiet positions with a teacher's scores.

mod game;
mod own_teacher;
mod shard;
mod survey;
mod teacher;
mod uci_teacher;
mod watchdog;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use bulletformat::ChessBoard;
use crossbeam_channel::RecvTimeoutError;
use fastrand::Rng;

use self::game::Players;
use self::own_teacher::OwnTeacher;
use self::shard::{SETTINGS_VERSION, Settings, Shard};
use self::survey::Surveyor;
use self::teacher::{Effort, Task, Teacher};
use self::uci_teacher::UciTeacher;
use self::watchdog::{TICK, Watchdog};
use super::openings::Openings;
use super::progress::{bar, say};
use crate::engine::threads;
use crate::rules::Game;

/// So many games in a row without a position to keep show that none will come.
const MAX_BARREN_GAMES: u32 = 2000;
/// The moves between labelled positions need only keep a game plausible.
const STAND_IN_TASK: Task = Task { effort: Effort::Depth(1), lines: 1 };

#[derive(Clone, Debug, clap::Args)]
pub struct Args {
    /// Folder for the shard, which is named after the seed; an unfinished one is resumed
    #[arg(long, value_name = "FOLDER")]
    output: PathBuf,
    /// Stop once the shard holds this many positions
    #[arg(long, default_value_t = 1_000_000)]
    positions: u64,
    /// Decides every game; give each run or machine its own
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The UCI engine that plays and labels the games [default: Candor itself]
    #[arg(long, value_name = "ENGINE")]
    teacher: Option<PathBuf>,
    /// Openings, in FEN, EPD or PGN [default: random plies from the start position]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Depth of each search
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..=100))]
    depth: u8,
    /// Nodes of each search, instead of a depth
    #[arg(long, conflicts_with = "depth", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Best moves that each search scores; the positions after the runners-up are labelled too
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    lines: u8,
    /// Ask the teacher at one ply in this many, and let Candor play the others quickly; positions from
    /// many games teach more than as many from few
    #[arg(long, value_name = "PLIES", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    stride: u8,
    /// Let Candor play every move, and ask the teacher only for `eval`, in Stockfish's form
    #[arg(long, requires = "teacher", conflicts_with_all = ["depth", "nodes", "lines", "stride"])]
    eval: bool,
    /// Share of moves that are played at random, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.01)]
    random_moves: f64,
    /// Games played at once [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Seconds that a UCI teacher may take over one answer
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
}

/// What the threads of one run share.
struct Run {
    args: Args,
    openings: Openings,
    watchdog: Watchdog,
    /// Opened once a teacher has given its name, which is one of the shard's settings.
    shard: OnceLock<Result<Mutex<Shard>>>,
}

pub fn run(args: Args) -> Result<()> {
    ensure!(
        (0.0..=1.0).contains(&args.random_moves),
        "--random-moves must be from 0 to 1, not {}",
        args.random_moves
    );
    let threads = args.threads.map_or_else(threads::cores, usize::from);
    let openings = Openings::load(args.book.as_deref(), args.seed)?;
    let run = Arc::new(Run { args, openings, watchdog: Watchdog::default(), shard: OnceLock::new() });
    let outcome = supervise(&run, threads);
    run.watchdog.end_all();
    outcome?;
    let shard = run.shard().context("no game was started")?;
    say(format!("{} holds {} positions", shard.path().display(), shard.positions()));
    Ok(())
}

/// Starts the players and waits for them. They are not joined, as one may be stuck on a hung teacher.
fn supervise(run: &Arc<Run>, threads: usize) -> Result<()> {
    let (sender, finished) = crossbeam_channel::unbounded();
    for _ in 0..threads {
        let (run, sender) = (Arc::clone(run), sender.clone());
        threads::builder().spawn(move || sender.send(run.play_games()))?;
    }
    drop(sender);
    let bar = bar(run.args.positions, "positions");
    loop {
        match finished.recv_timeout(TICK) {
            Ok(outcome) => outcome?,
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
            Err(RecvTimeoutError::Timeout) => {
                let timeout = run.args.timeout;
                let hangs = run.watchdog.tick() > Duration::from_secs(timeout);
                ensure!(!hangs, "{}: it gave no answer within {timeout} s (see --timeout)", run.blame());
                bar.set_position(run.shard().map_or(0, |shard| shard.positions()));
            }
        }
    }
}

impl Run {
    fn play_games(&self) -> Result<()> {
        let args = &self.args;
        let start = |path, task| UciTeacher::start(path, task, &self.watchdog).with_context(|| self.blame());
        let task =
            Task { effort: args.nodes.map_or(Effort::Depth(args.depth), Effort::Nodes), lines: args.lines };
        let teacher: Box<dyn Teacher> = match &args.teacher {
            Some(path) if args.eval => {
                let mut teacher = start(path, STAND_IN_TASK)?;
                let mut surveyor = Surveyor::new(args.random_moves)?;
                return self.fill_shard(teacher.name(), STAND_IN_TASK, |opening, number, rng| {
                    surveyor.survey(&mut teacher, opening, number, rng)
                });
            }
            Some(path) => Box::new(start(path, task)?),
            None => Box::new(OwnTeacher::new(task)?),
        };
        let mut players =
            Players { teacher, stand_in: None, stride: args.stride, random_moves: args.random_moves };
        if args.stride > 1 {
            players.stand_in = Some(Box::new(OwnTeacher::new(STAND_IN_TASK)?));
        }
        self.fill_shard(players.teacher.name(), task, |opening, number, rng| {
            game::play(&mut players, opening, number, rng)
        })
    }

    fn fill_shard(
        &self,
        teacher: String,
        task: Task,
        mut play: impl FnMut(&Game, u32, &mut Rng) -> Result<Vec<ChessBoard>>,
    ) -> Result<()> {
        let args = &self.args;
        let settings = Settings {
            version: SETTINGS_VERSION,
            seed: args.seed,
            teacher,
            task,
            stride: args.stride,
            eval: args.eval,
            random_moves: args.random_moves,
            book_checksum: args.book.is_some().then(|| self.openings.checksum()),
        };
        let shard = self.shard.get_or_init(|| Shard::open(&args.output, &settings).map(Mutex::new));
        let shard = shard.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        let lock = || shard.lock().expect("no holder panics");
        let mut barren_games = 0;
        while lock().positions() < args.positions {
            let number = lock().claim_game()?;
            let (opening, mut rng) = self.openings.start(number);
            let game = play(&opening, number, &mut rng).with_context(|| self.blame())?;
            barren_games = if game.is_empty() { barren_games + 1 } else { 0 };
            ensure!(
                barren_games < MAX_BARREN_GAMES,
                "{}: {MAX_BARREN_GAMES} games in a row had no quiet position with a score in centipawns",
                self.blame()
            );
            lock().append(&game)?;
        }
        Ok(())
    }

    fn shard(&self) -> Option<MutexGuard<'_, Shard>> {
        self.shard.get()?.as_ref().ok()?.lock().ok()
    }

    fn blame(&self) -> String {
        let name = self.args.teacher.as_ref().map_or("Candor".into(), |path| path.display().to_string());
        format!("the teacher {name} failed")
    }
}
