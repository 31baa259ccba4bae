//! A line of input to the commands that it stands for.

use std::fmt::Write;
use std::path::PathBuf;

use vampirc_uci::UciMessage;

use super::adapter::{self, split_at_word, split_first_word};
use super::session::{Command, Output, Task};
use super::tools::{bench, perft};
use super::{cures, extensions, go, options, transcript, write};
use crate::files::lines::LineError;
use crate::text::excerpt;

pub enum Input {
    Command(Command),
    /// Starts or ends the transcript.
    Log(Option<PathBuf>),
}

/// Reads a command's arguments, and adds what it ignored in them to the warnings.
type Reader = fn(word: &str, arguments: &str, warnings: &mut Vec<String>) -> Result<Option<Input>, String>;

/// Each command as `help` shows it, whose first word is its name, with its job and its reader.
pub const COMMANDS: &[(&str, &str, Reader)] = &[
    ("uci", "list the options", plain),
    ("isready", "answer readyok", plain),
    ("setoption name NAME [value VALUE]", "set an option", |_, arguments, _| set_option(arguments).map(Some)),
    ("ucinewgame", "forget earlier searches and set the start position", plain),
    ("position startpos|fen FEN [moves MOVES]", "set the position", |_, arguments, _| {
        queued(position(arguments))
    }),
    ("go [LIMITS]", "search, or with `perft N` count move paths", |_, arguments, warnings| {
        go(arguments, warnings)
    }),
    ("stop", "end the search", plain),
    ("ponderhit", "the expected move was played", plain),
    ("debug on|off", "say what is searched and why it ends", |_, arguments, _| debug(arguments)),
    ("register", "nothing: Candor is free software", |_, _, _| Ok(None)),
    ("d", "draw the board", plain),
    ("eval", "show the static evaluation, piece by piece", plain),
    ("bench [DEPTH]", "run the fixed benchmark", |_, arguments, _| {
        queued(Task::Bench(if arguments.is_empty() {
            bench::DEFAULT_DEPTH
        } else {
            bench::parse_depth(arguments)?
        }))
    }),
    ("genfens N [seed S] [book FILE]", "print random openings", |_, arguments, _| {
        queued(Task::Genfens(extensions::parse_genfens(arguments)?))
    }),
    ("compiler", "name the build, its instructions and its network", plain),
    ("help", "show this list", plain),
    ("quit", "exit", plain),
];

fn command(command: impl Into<Command>) -> Input {
    Input::Command(command.into())
}

fn queued(task: Task) -> Result<Option<Input>, String> {
    Ok(Some(command(task)))
}

pub fn line(text: &str) -> Vec<Input> {
    if text.starts_with('#') {
        return Vec::new();
    }
    let (unknown, found) = find_command(text);
    let mut warnings = Vec::new();
    if !unknown.is_empty() {
        warnings.push(format!("unknown command \"{}\"{}", excerpt(unknown), cures::for_command(unknown)));
    }
    let input = found.and_then(|(word, read, arguments)| {
        read(&word, arguments, &mut warnings).unwrap_or_else(|cause| Some(command(Output::Error(cause))))
    });
    warnings.into_iter().map(|warning| command(Output::Warning(warning))).chain(input).collect()
}

/// A lost `position` must not leave the old one to be searched, nor a lost `go` stay unanswered.
pub fn overlong_line(start: &str) -> Vec<Input> {
    let cause = LineError::TooLong { start: String::new() }.to_string();
    vec![match find_command(start).1.as_ref().map(|(word, ..)| word.as_str()) {
        Some("position") => command(Task::RefusePosition { cause }),
        Some("go") => command(Task::RefuseSearch { cause }),
        _ => command(Output::Error(cause)),
    }]
}

/// What stands before the first known word; then that word, its reader and its arguments.
fn find_command(text: &str) -> (&str, Option<(String, Reader, &str)>) {
    let (text, mut rest) = (text.trim(), text.trim());
    while !rest.is_empty() {
        let (word, arguments) = split_first_word(rest);
        if let Some(&(.., read)) =
            COMMANDS.iter().find(|known| split_first_word(known.0).0.eq_ignore_ascii_case(word))
        {
            return (
                text[..text.len() - rest.len()].trim_end(),
                Some((word.to_ascii_lowercase(), read, arguments)),
            );
        }
        rest = arguments;
    }
    (text, None)
}

/// The commands that take no arguments.
fn plain(word: &str, arguments: &str, warnings: &mut Vec<String>) -> Result<Option<Input>, String> {
    if !arguments.is_empty() {
        warnings.push(format!("ignored what follows {word}: {}", excerpt(arguments)));
    }
    Ok(Some(match (adapter::parse(word), word) {
        (Some(UciMessage::Quit), _) => command(Command::Quit),
        (Some(UciMessage::Uci), _) => command(Output::Text(write::introduction())),
        (Some(UciMessage::IsReady), _) => command(Command::IsReady),
        (Some(UciMessage::UciNewGame), _) => command(Task::NewGame),
        (Some(UciMessage::Stop), _) => command(Command::Stop),
        (Some(UciMessage::PonderHit), _) => command(Command::PonderHit),
        (_, "d") => command(Task::Draw),
        (_, "compiler") => command(Task::Compiler),
        (_, "eval") => command(Task::Evaluate),
        _ => command(Output::Text(help())),
    }))
}

fn help() -> String {
    let mut text = format!("{}.\n", env!("CARGO_PKG_DESCRIPTION"));
    for (usage, job, _) in COMMANDS {
        // Indented, so that no client takes a line for a reply.
        let _ = write!(text, "\n  {usage:<41}{job}");
    }
    text + "\n\nLIMITS: wtime btime winc binc movestogo movetime depth nodes mate (each with a number),\n\
            infinite, ponder, searchmoves MOVES. For the other tools, run: candor --help"
}

fn debug(arguments: &str) -> Result<Option<Input>, String> {
    let is_switch = ["on", "off"].iter().any(|switch| arguments.eq_ignore_ascii_case(switch));
    match is_switch.then(|| adapter::parse(&format!("debug {arguments}"))).flatten() {
        Some(UciMessage::Debug(on)) => queued(Task::Debug(on)),
        _ => Err(format!("debug takes on or off, not \"{}\"", excerpt(arguments))),
    }
}

fn set_option(arguments: &str) -> Result<Input, String> {
    let (name, value) = adapter::parse_option(arguments).ok_or_else(|| {
        format!(
            "setoption takes \"name NAME value VALUE\", not \"{}\"{}",
            excerpt(arguments),
            cures::for_option(arguments)
        )
    })?;
    if name.eq_ignore_ascii_case(transcript::OPTION) {
        return Ok(Input::Log(options::text_of(&value).map(PathBuf::from)));
    }
    Ok(command(Task::SetOption { name, value }))
}

/// Both halves go to the referee, which reads more FENs than the UCI parser and names what is wrong.
fn position(arguments: &str) -> Task {
    let (start, moves) = split_at_word(arguments, "moves");
    let (kind, fen) = split_first_word(start);
    let fen = match kind.to_ascii_lowercase().as_str() {
        "startpos" if fen.is_empty() => Ok(None),
        "fen" => Ok(Some(fen.to_owned())),
        _ => Err(format!(
            "position takes startpos or fen FEN, then moves, not \"{}\"{}",
            excerpt(start),
            cures::for_position(start)
        )),
    };
    fen.map_or_else(|cause| Task::RefusePosition { cause }, |fen| Task::Position { fen, moves: moves.into() })
}

fn go(arguments: &str, warnings: &mut Vec<String>) -> Result<Option<Input>, String> {
    let (before, after) = split_at_word(arguments, "perft");
    if before.len() < arguments.len() {
        let (depth, more) = split_first_word(after);
        if !(before.is_empty() && more.is_empty()) {
            warnings.push("go perft ignores the other words of go".into());
        }
        return queued(Task::Perft(perft::parse_depth(depth)?));
    }
    let (go, ignored) = go::parse(arguments);
    warnings.extend(ignored);
    Ok(Some(command(Command::Go(Box::new(go)))))
}
