//! A line of input to the commands that it stands for.

use std::fmt::Write;
use std::path::PathBuf;

use vampirc_uci::UciMessage;

use super::adapter::{self, split_at_word, split_first_word};
use super::session::{Command, Output, State};
use super::{cures, extensions, go, options, transcript, write};
use crate::rules::lines::{LineError, excerpt};

pub enum Input {
    Command(Command),
    /// Starts or ends the transcript. The reader does that at once, so that no line it has read ahead is missed.
    Log(Option<PathBuf>),
    Quit,
}

/// Reads a command's arguments, and adds what it ignored in them to the warnings.
type Reader = fn(word: &str, arguments: &str, warnings: &mut Vec<String>) -> Result<Input, String>;

/// Each command as `help` shows it, whose first word is its name, with its job and its reader.
pub const COMMANDS: &[(&str, &str, Reader)] = &[
    ("uci", "list the options", plain),
    ("isready", "answer readyok", plain),
    ("setoption name NAME [value VALUE]", "set an option", |_, arguments, _| set_option(arguments)),
    ("ucinewgame", "forget earlier searches and set the start position", plain),
    ("position startpos|fen FEN [moves MOVES]", "set the position", |_, arguments, _| {
        Ok(position(arguments))
    }),
    ("go [LIMITS]", "search, or with `perft N` count move paths", |_, arguments, warnings| {
        go(arguments, warnings)
    }),
    ("stop", "end the search", plain),
    ("ponderhit", "the expected move was played", plain),
    ("debug on|off", "say what is searched and why it ends", |_, arguments, _| debug(arguments)),
    ("register", "nothing: Candor is free software", |_, _, _| Ok(Command::queued(|_, _| {}).into())),
    ("d", "draw the board", plain),
    ("eval", "show the static evaluation, piece by piece", plain),
    ("bench [DEPTH]", "run the fixed benchmark", |_, arguments, _| {
        extensions::bench(arguments).map(Input::from)
    }),
    ("genfens N [seed S] [book FILE]", "print random openings", |_, arguments, _| {
        extensions::genfens(arguments).map(Input::from)
    }),
    ("compiler", "name the build, its instructions and its network", plain),
    ("help", "show this list", plain),
    ("quit", "exit", plain),
];

impl From<Command> for Input {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

pub fn line(text: &str) -> Vec<Input> {
    if text.starts_with('#') {
        return Vec::new();
    }
    let (unknown, command) = find_command(text);
    let mut warnings = Vec::new();
    if !unknown.is_empty() {
        warnings.push(format!("unknown command \"{}\"{}", excerpt(unknown), cures::for_command(unknown)));
    }
    let input = command.map(|(word, read, arguments)| {
        read(&word, arguments, &mut warnings)
            .unwrap_or_else(|cause| Command::say(Output::Error(cause)).into())
    });
    warnings.into_iter().map(|warning| Command::say(Output::Warning(warning)).into()).chain(input).collect()
}

/// A lost `position` must not leave the old one to be searched, nor a lost `go` stay unanswered.
pub fn overlong_line(start: &str) -> Vec<Input> {
    let cause = LineError::TooLong { start: String::new() }.to_string();
    let command = match find_command(start).1.as_ref().map(|(word, ..)| word.as_str()) {
        Some("position") => Command::queued(|state, emit| state.refuse_position(cause, emit)),
        Some("go") => Command::Displacing(Box::new(|_, emit| {
            emit(Output::Error(cause));
            emit(Output::Finished(None));
        })),
        _ => Command::say(Output::Error(cause)),
    };
    vec![command.into()]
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
fn plain(word: &str, arguments: &str, warnings: &mut Vec<String>) -> Result<Input, String> {
    if !arguments.is_empty() {
        warnings.push(format!("ignored what follows {word}: {}", excerpt(arguments)));
    }
    let command = match (adapter::parse(word), word) {
        (Some(UciMessage::Quit), _) => return Ok(Input::Quit),
        (Some(UciMessage::Uci), _) => Command::say(Output::Text(write::introduction())),
        (Some(UciMessage::IsReady), _) => Command::IsReady,
        (Some(UciMessage::UciNewGame), _) => Command::queued(State::new_game),
        (Some(UciMessage::Stop), _) => Command::Stop,
        (Some(UciMessage::PonderHit), _) => Command::PonderHit,
        (_, "d") => Command::queued(extensions::draw),
        (_, "compiler") => Command::queued(extensions::compiler),
        (_, "eval") => Command::queued(extensions::evaluate),
        _ => Command::say(Output::Text(help())),
    };
    Ok(command.into())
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

fn debug(arguments: &str) -> Result<Input, String> {
    let is_switch = ["on", "off"].iter().any(|switch| arguments.eq_ignore_ascii_case(switch));
    match is_switch.then(|| adapter::parse(&format!("debug {arguments}"))).flatten() {
        Some(UciMessage::Debug(on)) => Ok(Command::queued(move |state, _| state.debug = on).into()),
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
    Ok(Command::queued(move |state, emit| {
        if let Err(error) = options::set(state, &name, &value, emit) {
            emit(Output::Error(format!("{error:#}")));
        }
    })
    .into())
}

/// Both halves go to the referee, which reads more FENs than the UCI parser and names what is wrong.
fn position(arguments: &str) -> Input {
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
    let moves = moves.to_owned();
    Command::queued(move |state, emit| match fen {
        Ok(fen) => state.set_position(fen.as_deref(), &moves, emit),
        Err(cause) => state.refuse_position(cause, emit),
    })
    .into()
}

fn go(arguments: &str, warnings: &mut Vec<String>) -> Result<Input, String> {
    let (before, after) = split_at_word(arguments, "perft");
    if before.len() < arguments.len() {
        let (depth, more) = split_first_word(after);
        if !(before.is_empty() && more.is_empty()) {
            warnings.push("go perft ignores the other words of go".into());
        }
        return extensions::perft(depth).map(Input::from);
    }
    let (go, ignored) = go::parse(arguments);
    warnings.extend(ignored);
    Ok(Command::Go(Box::new(go)).into())
}
