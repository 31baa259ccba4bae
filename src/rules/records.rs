//! Files of one position a line, in EPD or FEN: books and test suites.

use std::io::{BufRead, Read};
use std::num::NonZeroU32;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::lines::{LineError, excerpt, read_line};
use super::operations::{QUOTES, split_leniently};
use super::pgn::move_words;
use super::{FenWarning, Game, input};

/// Input without line ends, such as /dev/zero, may never have a next line.
const MAX_SKIPPED_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Counted from 1.
    pub line: usize,
    pub game: Game,
    pub warnings: Vec<FenWarning>,
    /// What follows the position, such as `bm Qg6; id "one";` or `;D1 20`.
    pub operations: String,
}

/// The records of a file, or of stdin for `-`. Errors name the file and the line.
pub fn open(path: &Path) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    let input::Input { name, reader, .. } = open_input(path)?;
    Ok(read(reader).map(move |record| record.with_context(|| name.clone())))
}

/// Refuses PGN, whose lines would pass as titles.
pub fn open_input(path: &Path) -> Result<input::Input> {
    let mut input = input::open(path)?;
    ensure!(!input.is_pgn()?, "{} holds PGN, where lines of EPD or FEN are expected", input.name);
    Ok(input)
}

/// Skips blank lines, comments and titles above the first position. An error is the last item,
/// and text without any position is one.
pub fn read(input: impl BufRead) -> impl Iterator<Item = Result<Record>> {
    let until_fault = |failed: &mut bool, record: Result<Record>| {
        (!std::mem::replace(failed, record.is_err())).then_some(record)
    };
    read_past_faults(input).scan(false, until_fault)
}

/// Like `read`, but the lines after a malformed one are read too.
pub fn read_past_faults(input: impl BufRead) -> impl Iterator<Item = Result<Record>> {
    lines(input).map(|(line, text)| on_line(line, text.and_then(|text| Record::parse(line, &text))))
}

/// Names the line in an error, unless it is line 0, the input as a whole.
pub fn on_line<T>(line: usize, read: Result<T>) -> Result<T> {
    if line == 0 { read } else { read.with_context(|| format!("line {line}")) }
}

/// The number and text of each line that should hold a position.
pub fn lines(mut input: impl BufRead) -> impl Iterator<Item = (usize, Result<String>)> {
    let (mut line, mut started, mut failed) = (0, false, false);
    std::iter::from_fn(move || {
        while !failed {
            line += 1;
            let record = match read_line(&mut input) {
                Ok(None) if started => return None,
                Ok(None) => {
                    failed = true;
                    return Some((0, Err(anyhow!("no positions found"))));
                }
                // Such a file would otherwise pass as one comment, or as one record's operations.
                Ok(Some(text)) if text.contains('\r') => {
                    Err(anyhow!("lines must end in LF or CRLF, not in CR alone"))
                }
                Ok(Some(text)) if is_comment(&text) || !(started || is_record(&text)) => continue,
                Ok(Some(text)) => Ok(text),
                Err(error) => {
                    failed = !(matches!(error, LineError::TooLong { .. }) && reaches_next_line(&mut input));
                    Err(error.into())
                }
            };
            started = true;
            return Some((line, record));
        }
        None
    })
}

fn reaches_next_line(input: &mut impl BufRead) -> bool {
    let mut rest = input.take(MAX_SKIPPED_BYTES);
    rest.skip_until(b'\n').is_ok() && rest.limit() > 0
}

fn is_comment(text: &str) -> bool {
    text.is_empty() || text.starts_with(['#', ';', '%']) || text.starts_with("//")
}

/// Unlike a title, it holds a board, even a damaged one, or a test's operations.
pub fn is_record(text: &str) -> bool {
    let is_opcode = |word| matches!(word, "bm" | "am" | "dm") && text.ends_with(';');
    !is_comment(text)
        && (starts_like_fen(text) || text.split_whitespace().any(|word| is_board(word) || is_opcode(word)))
}

pub fn starts_like_fen(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let board = words.next().unwrap_or_default();
    !board.starts_with('[')
        && (is_board(board) || board.contains('/') && matches!(words.next(), Some("w" | "b" | "W" | "B")))
}

fn is_board(word: &str) -> bool {
    word.matches('/').count() >= 4 && !word.contains("://")
}

impl Record {
    /// Reads a FEN or an EPD record. The operations `hmvc` and `fmvn` set its clocks, and `moves` are played.
    pub fn parse(line: usize, text: &str) -> Result<Self> {
        let mut rest = text;
        for field in 0..6 {
            let ahead = rest.trim_start();
            let (word, after) =
                ahead.split_at(ahead.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(ahead.len()));
            if word.is_empty() || field >= 4 && !word.bytes().all(|byte| byte.is_ascii_digit()) {
                break;
            }
            rest = after;
        }
        let (mut game, warnings) = Game::from_fen(&text[..text.len() - rest.len()], false)?;
        let operations = split_leniently(rest).0;
        let operands = |name: &str| {
            operations
                .iter()
                .rfind(|(opcode, operands)| opcode.eq_ignore_ascii_case(name) && !operands.is_empty())
                .map(|(_, operands)| operands.trim_matches(QUOTES))
        };
        let number = |name| {
            let read = |text: &str| {
                text.parse::<u32>()
                    .map_err(|_| anyhow!("{name}: expected a number, not \"{}\"", excerpt(text)))
            };
            operands(name).map(read).transpose()
        };
        if let clocks @ ((Some(_), _) | (_, Some(_))) = (number("hmvc")?, number("fmvn")?) {
            game.set_clocks(clocks.0, clocks.1.and_then(NonZeroU32::new));
        }
        for word in move_words(operands("moves").unwrap_or_default()) {
            game.play(game.parse_move(&word).context("moves")?);
        }
        Ok(Self { line, game, warnings, operations: rest.trim().to_owned() })
    }

    /// Like `parse`, for one position given by hand, after which nothing but operations may stand.
    pub fn parse_typed(text: &str) -> Result<Self> {
        let record = Self::parse(1, text)?;
        let rest = &record.operations;
        let is_opcode = |word: &str| {
            word.len() > 1
                && word.starts_with(|c: char| c.is_ascii_alphabetic())
                && record.game.parse_move(word).is_err()
        };
        let is_operation = |&(opcode, operands): &(&str, &str)| {
            opcode.is_empty() || is_opcode(opcode) && (!operands.is_empty() || rest.contains(';'))
        };
        ensure!(
            split_leniently(rest).0.first().is_none_or(is_operation),
            "\"{}\" after the position is no EPD operation",
            excerpt(rest)
        );
        Ok(record)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "4k3/8/8/8/8/8/8/4K2R w K -";

    fn summary(bytes: &[u8]) -> Vec<String> {
        let describe =
            |record: Record| format!("{} {} [{}]", record.line, record.game.fen(), record.operations);
        read(bytes).map(|record| record.map_or_else(|error| format!("{error:#}"), describe)).collect()
    }

    #[test]
    fn files_are_read_as_people_save_them() {
        let text =
            format!("\u{feff}My suite, 1/2/2024\r\n\r\n{BOARD} bm O-O;\r\n# note\r\n {BOARD}\t3 9;D1 15");
        let expected = [format!("3 {BOARD} 0 1 [bm O-O;]"), format!("5 {BOARD} 3 9 [;D1 15]")];
        assert_eq!(summary(text.as_bytes()), expected);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        assert_eq!(open(file.path()).unwrap().map(|record| record.unwrap().line).collect::<Vec<_>>(), [3, 5]);
    }

    #[test]
    fn operations_set_the_clocks_and_play_moves() {
        for (operations, read) in [
            ("hmvc 99; fmvn 80;", "K - 99 80"),
            ("3 9 id \"hmvc 1;\"; FMVN 80", "K - 3 80"),
            ("bm O-O; hmvc 7; c0 \"open", "K - 7 1"),
            ("0 1 moves h1h2 e8e7", "- - 2 2"),
            ("hmvc -1;", "hmvc: expected a number"),
            ("moves Ra1", "moves: illegal move Ra1"),
        ] {
            let found = &summary(format!("{BOARD} {operations}").as_bytes())[0];
            assert!(found.contains(read), "{found}");
        }
    }

    #[test]
    fn only_operations_may_follow_a_typed_position() {
        for (rest, is_read) in [
            ("bm O-O; id \"a\";", true),
            (";D1 15", true),
            ("0 1", true),
            ("-1 1", false),
            ("Rh2 Ke7", false),
            ("0 1 junk", false),
        ] {
            assert_eq!(Record::parse_typed(&format!("{BOARD} {rest}")).is_ok(), is_read, "{rest}");
        }
    }

    #[test]
    fn a_title_may_hold_a_link_but_a_stump_of_a_board_is_none() {
        let titled = format!("From https://example.org/chess/suites/one\n{BOARD}");
        assert_eq!(summary(titled.as_bytes()), [format!("2 {BOARD} 0 1 []")]);
        assert!(
            summary(format!("8/4K2R w K - bm O-O\n{BOARD}").as_bytes())[0].starts_with("line 1: malformed")
        );
    }

    #[test]
    fn a_title_that_starts_like_a_game_does_not_make_positions_pgn() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let is_pgn = |head: &str| {
            std::fs::write(&file, format!("{head}\n\n# a\n# b\nby me\n\n{BOARD}\n")).unwrap();
            input::open(file.path()).unwrap().is_pgn().unwrap()
        };
        assert_eq!(["[Test suite]", "1. e4 lines", "1. e4 e5", "[Event \"a\"]"].map(is_pgn), [false; 4]);
        assert_eq!(["1. e4 e5 *", "[Event \"a\"]\n[Site \"b\"]", "1. e4 {as in"].map(is_pgn), [true; 3]);
    }

    #[test]
    fn reading_goes_on_after_an_overlong_line_unless_it_never_ends() {
        let text = format!("{BOARD}\n{}\n{BOARD}", "x".repeat(2 << 20));
        let lines: Vec<_> = read_past_faults(text.as_bytes()).map(|record| Some(record.ok()?.line)).collect();
        assert_eq!(lines, [Some(1), None, Some(3)]);
        assert_eq!(read_past_faults(std::io::BufReader::new(std::io::repeat(0))).count(), 1);
    }

    #[test]
    fn faults_name_their_line_and_end_the_file() {
        let last = |text: String| summary(text.as_bytes()).pop().unwrap();
        assert!(last(format!("{BOARD}\nrubbish\n{BOARD}")).starts_with("line 2: malformed FEN"));
        assert!(last(format!("4k3/8/8/8/8/4K3 w - -\n{BOARD}")).starts_with("line 1: malformed FEN"));
        assert!(last(format!("{BOARD}\r{BOARD}\r")).contains("CR alone"));
        assert!(last(format!("# note\r{BOARD}\r")).contains("CR alone"));
        assert_eq!(last("x".repeat(2 << 20)), "line 1: the line is longer than 1 MiB");
        assert_eq!(last("only a title\n".into()), "no positions found");
    }
}
