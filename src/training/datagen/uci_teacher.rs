//! Any UCI engine as the teacher.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, ensure};
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, Setup};

use super::teacher::{Answer, Choice, Effort, Label, Question, Task, Teacher};
use super::watchdog::{Wait, Watchdog};

const MAX_LINE_BYTES: u64 = 1 << 16;
/// Far more than any engine's name and options.
const MAX_INTRODUCTION_LINES: usize = 2000;
/// So many questions fit any system's pipe, so writing them cannot wait on a teacher that waits on us.
const EVALUATIONS_AT_ONCE: usize = 40;

pub struct UciTeacher {
    name: String,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    wait: Wait,
    task: Task,
    mode: CastlingMode,
    plays_chess960: bool,
}

impl UciTeacher {
    pub fn start(path: &Path, task: Task, watchdog: &Watchdog) -> Result<Self> {
        let process = Command::new(path).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = process.context("it cannot be started")?;
        let mut teacher = Self {
            name: path.display().to_string(),
            input: process.stdin.take().expect("piped above"),
            output: BufReader::new(process.stdout.take().expect("piped above")),
            wait: watchdog.watch(process),
            task,
            mode: CastlingMode::Standard,
            plays_chess960: false,
        };
        teacher.handshake()?;
        Ok(teacher)
    }

    fn handshake(&mut self) -> Result<()> {
        let mut introduction = Vec::new();
        self.exchange("uci\n", "uciok", |line| {
            if (line.starts_with("id ") || line.starts_with("option "))
                && introduction.len() < MAX_INTRODUCTION_LINES
            {
                introduction.push(line.to_owned());
            }
        })?;
        if let Some(name) = introduction.iter().find_map(|line| line.strip_prefix("id name ")) {
            self.name = name.to_owned();
        }
        let offers =
            |option: &str| introduction.iter().any(|line| line.contains(&format!("name {option} type")));
        self.plays_chess960 = offers("UCI_Chess960");
        ensure!(self.task.lines == 1 || offers("MultiPV"), "it has no MultiPV option, so use --lines 1");
        let (hash, lines) = (Task::HASH_MEGABYTES.to_string(), self.task.lines.to_string());
        let mut commands = String::new();
        for (option, value) in [
            ("Threads", "1"),
            ("Hash", &hash),
            ("MultiPV", &lines),
            ("OwnBook", "false"),
            ("Ponder", "false"),
        ] {
            if offers(option) {
                writeln!(commands, "setoption name {option} value {value}")?;
            }
        }
        self.exchange(&(commands + "isready\n"), "readyok", |_| ()).map(drop)
    }

    /// Static evaluations in centipawns for White. Only what the network sees is sent: the pieces and the turn.
    pub fn evaluate(&mut self, positions: &[Setup]) -> Result<Vec<i32>> {
        let mut scores = Vec::with_capacity(positions.len());
        for batch in positions.chunks(EVALUATIONS_AT_ONCE) {
            let mut commands = String::new();
            for Setup { board, turn, .. } in batch {
                writeln!(commands, "position fen {board} {} - - 0 1\neval", turn.char())?;
            }
            let known = scores.len();
            self.exchange(&(commands + "isready\n"), "readyok", |line| {
                scores.extend(parse_evaluation(line))
            })?;
            ensure!(scores.len() == known + batch.len(), "it does not answer `eval` with `Final evaluation`");
        }
        Ok(scores)
    }

    /// Sends `commands` in one write, and returns the line that starts with `last_word`.
    fn exchange(&mut self, commands: &str, last_word: &str, mut on_line: impl FnMut(&str)) -> Result<String> {
        let died = || {
            let first: Vec<&str> = commands.lines().take(4).collect();
            format!("it exited before answering `{}`", first.join("; "))
        };
        self.wait.begin();
        // The cause is dropped, since a broken pipe would pass for a closed stdout, which is no failure.
        ensure!(self.input.write_all(commands.as_bytes()).is_ok(), died());
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            let length = self.output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
            ensure!(length > 0, died());
            ensure!((length as u64) < MAX_LINE_BYTES, "it sent a line of {MAX_LINE_BYTES} bytes or more");
            let line = String::from_utf8_lossy(&bytes);
            if line.split_ascii_whitespace().next() == Some(last_word) {
                self.wait.end();
                return Ok(line.trim().to_owned());
            }
            on_line(line.trim());
        }
    }
}

impl Teacher for UciTeacher {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn start_game(&mut self, mode: CastlingMode) -> Result<()> {
        let mut commands = String::new();
        if mode != self.mode {
            ensure!(
                self.plays_chess960,
                "the book holds Chess960 positions, and it has no UCI_Chess960 option"
            );
            writeln!(commands, "setoption name UCI_Chess960 value {}", mode.is_chess960())?;
            self.mode = mode;
        }
        self.exchange(&(commands + "ucinewgame\nisready\n"), "readyok", |_| ()).map(drop)
    }

    fn answer(&mut self, question: &Question) -> Result<Answer> {
        let current = question.game.position();
        let root = question.game.earlier_positions().first().unwrap_or(current);
        let mut position = format!("position fen {}", Fen::from_position(root, EnPassantMode::Legal));
        if !question.moves.is_empty() {
            position += " moves";
        }
        for played in question.moves {
            write!(position, " {}", played.to_uci(self.mode))?;
        }
        let commands = match self.task.effort {
            Effort::Depth(depth) => format!("{position}\ngo depth {depth}\n"),
            Effort::Nodes(nodes) => format!("{position}\ngo nodes {nodes}\n"),
        };
        // The latest score of each rank, or a bound until there is one. Earlier lines are not worth parsing.
        let mut ranked = vec![String::new(); self.task.lines.into()];
        let reply = self.exchange(&commands, "bestmove", |line| {
            if let Some(slot) = parse_rank(line).and_then(|rank| ranked.get_mut(rank))
                && (slot.is_empty() || !line.contains("bound"))
            {
                line.clone_into(slot);
            }
        })?;
        let first = reply.split_ascii_whitespace().nth(1).and_then(|word| parse_move(word, current));
        let first =
            first.with_context(|| format!("its answer {reply:?} is no legal move after `{position}`"))?;
        let label = parse_label(&ranked[0]).with_context(|| format!("it gave no score for `{position}`"))?;
        let choices = ranked[1..].iter().filter_map(|line| parse_choice(line, current));
        let runners_up = choices.filter(|choice| choice.first != first).collect();
        Ok(Answer { best: Choice { first, reply: None, label }, runners_up })
    }
}

/// The words of an `info` line that follow `key`.
fn after<'a>(line: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let words = line.strip_prefix("info").unwrap_or_default().split_ascii_whitespace();
    words.take_while(|&word| word != "string").skip_while(move |&word| word != key).skip(1)
}

/// Which of the best moves a scored line is about, counting from 0.
fn parse_rank(line: &str) -> Option<usize> {
    parse_label(line)?;
    after(line, "multipv").next().map_or(Some(0), |rank| rank.parse::<usize>().ok()?.checked_sub(1))
}

fn parse_move(word: &str, position: &Chess) -> Option<Move> {
    word.parse::<UciMove>().ok()?.to_move(position).ok()
}

fn parse_choice(line: &str, position: &Chess) -> Option<Choice> {
    let mut variation = after(line, "pv");
    let first = parse_move(variation.next()?, position)?;
    let reply = variation.next().and_then(|word| parse_move(word, &position.clone().play(first).ok()?));
    Some(Choice { first, reply, label: parse_label(line)? })
}

/// The score of an `info` line. vampirc-uci takes longer over a line than a shallow search does.
fn parse_label(line: &str) -> Option<Label> {
    let mut words = after(line, "score");
    match (words.next()?, words.next()?.parse().ok()?) {
        ("cp", centipawns) => Some(Label::Centipawns(centipawns)),
        ("mate", 1..) => Some(Label::Mates),
        ("mate", _) => Some(Label::IsMated),
        _ => None,
    }
}

fn parse_evaluation(line: &str) -> Option<i32> {
    let pawns: f64 = line.strip_prefix("Final evaluation")?.split_ascii_whitespace().next()?.parse().ok()?;
    Some((pawns * 100.0).round() as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_read_from_info_lines_only() {
        assert_eq!(parse_label("info depth 3 score cp -41 nodes 9 pv e2e4"), Some(Label::Centipawns(-41)));
        assert_eq!(parse_label("info score mate 2"), Some(Label::Mates));
        assert_eq!(parse_label("info\tscore  mate -1"), Some(Label::IsMated));
        for line in ["info string score cp 5", "info score cp many", "info score", "score cp 5", ""] {
            assert_eq!(parse_label(line), None, "{line}");
        }
    }
}
