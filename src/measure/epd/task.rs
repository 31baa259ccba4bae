//! What one line of a suite asks for, read from its EPD operations.

use anyhow::{Context, Result, bail, ensure};
use shakmaty::Move;

use crate::engine::{Line, Value};
use crate::measure::operations::{QUOTES, split};
use crate::rules::lines::excerpt;
use crate::rules::records::Record;
use crate::rules::{Game, legal_moves};

pub struct Task {
    pub line: usize,
    pub id: Option<String>,
    pub game: Game,
    /// One of these must be played, unless there is none.
    pub best: Vec<Move>,
    pub avoid: Vec<Move>,
    /// Mate must be found in at most this many moves; negative for being mated.
    pub mate: Option<i32>,
}

impl Task {
    pub fn new(record: Record) -> Result<Self> {
        let Record { line, game, operations, .. } = record;
        let mut task = Self { line, id: None, game, best: Vec::new(), avoid: Vec::new(), mate: None };
        ensure!(!legal_moves(task.game.position()).is_empty(), "the position has no legal move");
        for operation in split(&operations)? {
            let (opcode, operands) = operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
            task.read(&opcode.to_ascii_lowercase(), operands.trim()).with_context(|| excerpt(opcode))?;
        }
        ensure!(
            !task.best.is_empty() || !task.avoid.is_empty() || task.mate.is_some(),
            "no bm, am or dm follows the position"
        );
        ensure!(!task.best.iter().any(|mv| task.avoid.contains(mv)), "bm and am name the same move");
        Ok(task)
    }

    /// Other opcodes, such as the comments `c0` to `c9`, ask for nothing.
    fn read(&mut self, opcode: &str, operands: &str) -> Result<()> {
        if opcode == "id" {
            // Without this check, `id "one" am Qg6` would lose its move.
            let name = operands.trim_matches(QUOTES);
            ensure!(!name.contains(QUOTES), "a semicolon must follow the closing quote");
            self.id = Some(name.to_owned());
        } else if ["bm", "am", "dm"].contains(&opcode) {
            ensure!(words(operands).next().is_some(), "nothing follows it");
            for word in words(operands) {
                match (opcode, word.strip_prefix('#')) {
                    ("dm", moves) | ("bm", moves @ Some(_)) => self.expect_mate(moves.unwrap_or(word))?,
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

/// The moves of a list as people write it, such as `1...Qg6 !, "exd6 e.p."`.
fn words(operands: &str) -> impl Iterator<Item = &str> {
    let words = operands.split(|c: char| c == ',' || c.is_whitespace() || QUOTES.contains(&c));
    words
        .map(|word| without_move_number(word.trim_end_matches("e.p.")))
        .filter(|word| !word.trim_matches(['!', '?', '+']).is_empty())
}

fn without_move_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_dots = after_digits.trim_start_matches(['.', '…']);
    // `dm 2.5` is no mate in 5.
    let is_move = !after_dots.starts_with(|c: char| ('1'..='9').contains(&c));
    if after_dots != after_digits && is_move { after_dots } else { word }
}
