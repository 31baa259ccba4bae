//! The command line: parses the arguments and dispatches to a command.

mod draft;
pub mod epd;
mod explain;
mod explain_text;
pub mod flags;
pub mod interrupt;
mod page_file;
mod perft_suite;
mod progress;
mod review;
mod review_output;
mod score;
mod workers;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Error, Result, anyhow};
use clap::{CommandFactory, Parser, Subcommand, ValueHint};

use crate::files::lines::{tell, warn};
use crate::files::records::Record;
#[cfg(feature = "training")]
use crate::training::{fit, teacher::label, train};
use crate::uci;
use crate::uci::tools::{bench, genfens, perft};
#[cfg(feature = "serve")]
use crate::web::server;
use crate::{measure, platform};

#[derive(Parser)]
#[command(version = crate::VERSION, about, after_help = "With no command, Candor speaks UCI on stdin and stdout.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Show every move's score, line and refutation, and the search tree
    Explain(explain::Args),
    /// Give every move's score for many positions, as JSON lines or CSV
    Score(score::Args),
    /// Annotate games with scores, marks and better lines
    Review(review::Args),
    /// Play and explore the search in a browser
    #[cfg(feature = "serve")]
    Serve(server::Args),
    /// Count move paths, or check a suite of known counts
    Perft {
        /// Plies to count; with --suite, the deepest count to check
        #[arg(required_unless_present = "suite", value_parser = perft::parse_depth)]
        depth: Option<u8>,
        /// The position, if not the start position
        #[arg(long)]
        fen: Option<String>,
        /// Lines of "FEN ;D1 20 ;D2 400", or - for stdin
        #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, conflicts_with = "fen")]
        suite: Option<PathBuf>,
    },
    /// Run a fixed, repeatable search, and print its nodes and speed
    Bench {
        /// Plies to search each position to
        #[arg(default_value_t = bench::DEFAULT_DEPTH, value_parser = bench::parse_depth)]
        depth: u32,
        /// Run uniform and graded tables instead, and print their nodes and a checksum of their scores
        #[arg(long, conflicts_with = "depth")]
        tables: bool,
    },
    /// Run a test suite of positions with known best moves or mates
    Epd(epd::Args),
    /// Print random playable openings
    #[command(override_usage = "candor genfens N [seed S] [book None|FILE]")]
    Genfens {
        /// How many, then the seed and an EPD, FEN or PGN book to start from
        #[arg(required = true, allow_negative_numbers = true)]
        words: Vec<String>,
    },
    /// Show the teacher's scores for positions, as CSV
    #[cfg(feature = "training")]
    Label(label::Args),
    /// Fit a network to a teacher's scores, or to stored positions
    #[cfg(feature = "training")]
    Train(train::Args),
    /// Fit the win odds or the confidence to Candor's own play
    #[cfg(feature = "training")]
    #[command(subcommand)]
    Fit(fit::Command),
    /// Print the search's parameters as OpenBench's SPSA input
    #[cfg(feature = "tune")]
    Spsa,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, or write one for each command into a directory
    Man {
        #[arg(value_hint = ValueHint::DirPath)]
        directory: Option<PathBuf>,
    },
}

/// Runs the `candor` program on this process's arguments.
pub fn run() -> ExitCode {
    run_with(std::env::args_os().collect())
}

/// The same on other arguments, of which the first is the program's name. It may end the process.
pub fn run_with(arguments: Vec<OsString>) -> ExitCode {
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).try_init();
    let outcome = match Cli::try_parse_from(as_subcommand(arguments)) {
        Ok(cli) => start(cli),
        Err(usage) if usage.use_stderr() => usage.exit(),
        // Left to itself, clap would not notice that its help was lost.
        Err(help) => help.print().map_err(Error::from),
    };
    let failure = outcome.err().filter(|error| !is_closed_output(error));
    failure.iter().for_each(|error| tell(format!("error: {error:#}")));
    interrupt::pass_on();
    if failure.is_some() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn start(cli: Cli) -> Result<()> {
    platform::spawn(|| cli.command.map_or_else(uci::stdio::run, dispatch))?
        .join()
        .unwrap_or(Err(anyhow!("internal failure")))
}

fn dispatch(command: Command) -> Result<()> {
    match command {
        Command::Explain(arguments) => explain::run(arguments),
        Command::Score(arguments) => score::run(arguments),
        Command::Review(arguments) => review::run(arguments),
        #[cfg(feature = "serve")]
        Command::Serve(arguments) => server::run(arguments),
        Command::Perft { depth, suite: Some(suite), .. } => {
            perft_suite::check(&suite, depth.unwrap_or(perft::MAX_DEPTH), &mut print)
        }
        Command::Perft { depth, fen, suite: None } => {
            let Record { game, warnings, .. } =
                fen.map_or(Ok(Record::default()), |fen| Record::parse_typed(&fen))?;
            warnings.iter().for_each(warn);
            perft::divide(&game, depth.unwrap_or_default()).try_for_each(print)
        }
        Command::Bench { depth, tables: false } => bench::run(depth).try_for_each(print),
        Command::Bench { tables: true, .. } => {
            let (nodes, checksum) = measure::table_signature();
            print(format!("{nodes} nodes, checksum {checksum:08x}"))
        }
        Command::Epd(arguments) => epd::run(arguments),
        Command::Genfens { words } => {
            words.join(" ").parse::<genfens::Request>().map_err(Error::msg)?.run(&warn)?.try_for_each(print)
        }
        #[cfg(feature = "training")]
        Command::Label(arguments) => label::run(arguments),
        #[cfg(feature = "training")]
        Command::Train(arguments) => train::run(arguments),
        #[cfg(feature = "training")]
        Command::Fit(command) => fit::run(command),
        #[cfg(feature = "tune")]
        Command::Spsa => uci::options::tuning::spsa_input().try_for_each(print),
        Command::Completions { shell } => {
            // The generator panics if it cannot write, so it is not given stdout.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "candor", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
        Command::Man { directory: Some(directory) } => {
            Ok(clap_mangen::generate_to(Cli::command(), directory)?)
        }
        Command::Man { directory: None } => {
            Ok(clap_mangen::Man::new(Cli::command()).render(&mut io::stdout())?)
        }
    }
}

/// OpenBench passes `"genfens N seed S book None" "quit"`, as two lines of UCI.
fn as_subcommand(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let first = arguments.get(1).and_then(|first| first.to_str()).unwrap_or_default();
    if let Some(words) = first.strip_prefix("genfens ").map(OsString::from) {
        arguments.pop_if(|last| last == "quit");
        arguments.splice(1..2, ["genfens".into(), words]);
    }
    arguments
}

fn print(line: String) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// The reader has gone, as after `| head`, which is no failure of ours.
fn is_closed_output(error: &Error) -> bool {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
