//! What one line of a suite asks for, read from its EPD operations.

use anyhow::{Context, Result, bail, ensure};
use shakmaty::Move;

use crate::files::operations::{QUOTES, split, string};
use crate::files::records::Record;
use crate::pgn::move_words;
use crate::text::excerpt;
use crate::{Game, Line, Value};

#[derive(Default)]
pub struct Task {
    pub line: usize,
    pub id: Option<String>,
    pub game: Game,
    /// One of these must be played, unless there is none.
    pub best: Vec<Move>,
    pub avoid: Vec<Move>,
    /// Mate must be found in at most this many moves; negative for being mated.
    pub mate: Option<i32>,
    /// What each listed move earns, as in the Strategic Test Suite.
    pub points: Vec<(Move, u32)>,
    pub warnings: Vec<String>,
}

impl Task {
    pub fn new(record: Record) -> Result<Self> {
        let Record { line, game, operations, .. } = record;
        let mut task = Self { line, game, ..Self::default() };
        ensure!(!task.game.legal_moves().is_empty(), "the position has no legal move");
        // python-chess writes an empty list as `am;`.
        for (opcode, operands) in split(&operations)?.into_iter().filter(|(_, operands)| !operands.is_empty())
        {
            task.read(&opcode.to_ascii_lowercase(), operands).with_context(|| excerpt(opcode))?;
        }
        if task.best.is_empty() && task.avoid.is_empty() && task.mate.is_none() {
            let most = task.points.iter().map(|award| award.1).max();
            task.best.extend(task.points.iter().filter(|award| Some(award.1) == most).map(|award| award.0));
        }
        ensure!(
            !task.best.is_empty() || !task.avoid.is_empty() || task.mate.is_some(),
            "no bm, am or dm follows the position"
        );
        ensure!(!task.best.iter().any(|mv| task.avoid.contains(mv)), "bm and am name the same move");
        Ok(task)
    }

    /// Other opcodes ask for nothing.
    fn read(&mut self, opcode: &str, operands: &str) -> Result<()> {
        if opcode == "id" {
            // Without this check, `id "one" am Qg6` would lose its move.
            self.id = Some(string(operands).context("a semicolon must follow the closing quote")?);
        } else if matches!(opcode.as_bytes(), [b'c', b'0'..=b'9']) && self.points.is_empty() {
            self.read_points(opcode, operands.trim_matches(QUOTES));
        } else if opcode == "dm" {
            self.expect_mate(operands.trim_matches(QUOTES).trim_start_matches('#'))?;
        } else if ["bm", "am"].contains(&opcode) {
            let list = operands.replace(QUOTES, " ");
            let words: Vec<_> = move_words(&list).collect();
            ensure!(!words.is_empty() || list.trim().is_empty(), "no move follows it");
            for word in &words {
                match (opcode, word.strip_prefix('#')) {
                    ("bm", Some(moves)) => self.expect_mate(moves)?,
                    _ => {
                        let mv = self.game.parse_move(word)?;
                        let list = if opcode == "bm" { &mut self.best } else { &mut self.avoid };
                        list.extend(Some(mv).filter(|mv| !list.contains(mv)));
                    }
                }
            }
        }
        Ok(())
    }

    /// Reads a comment such as `f5=10, Be5+=2`. One that awards no legal move anything is only a comment.
    fn read_points(&mut self, opcode: &str, comment: &str) {
        let comment = comment.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let award = |entry: &str| {
            let (word, points) = entry.rsplit_once('=')?;
            Some((self.game.parse_move(word).ok()?, points.parse().ok()?))
        };
        let entries = || comment.split([',', ';', ' ']).filter(|entry| !entry.is_empty());
        self.points = entries().filter_map(award).collect();
        let unread = entries().filter(|entry| !self.points.is_empty() && award(entry).is_none());
        self.warnings.extend(
            unread.map(|entry| format!("{opcode}: \"{}\" gives no legal move points", excerpt(entry))),
        );
    }

    fn expect_mate(&mut self, text: &str) -> Result<()> {
        let Some(moves) = text.parse::<i16>().ok().filter(|&moves| moves != 0).map(i32::from) else {
            bail!("expected the number of moves to mate, not \"{}\"", excerpt(text));
        };
        ensure!(self.mate.replace(moves).is_none_or(|other| other == moves), "two mates of unequal length");
        Ok(())
    }

    pub fn is_solved_by(&self, found: &Line) -> bool {
        let is_soon_enough = |wanted: i32| matches!(found.value, Value::Mate(moves) if moves.signum() == wanted.signum() && moves.abs() <= wanted.abs());
        found
            .moves
            .first()
            .is_some_and(|mv| (self.best.is_empty() || self.best.contains(mv)) && !self.avoid.contains(mv))
            && self.mate.is_none_or(is_soon_enough)
    }
}
