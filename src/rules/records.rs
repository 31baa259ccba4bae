//! Files of one position a line, in EPD or FEN: books and test suites.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::lines::{LineError, read_line};
use super::{FenWarning, Game};

/// Input without line ends, such as /dev/zero, may never have a next line.
const MAX_SKIPPED_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug)]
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
    open_past_faults(path).map(until_fault)
}

/// Like `open`, but the lines after a malformed one are read too.
pub fn open_past_faults(path: &Path) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    let name = path.display().to_string();
    let input: Box<dyn Read> = match name.as_str() {
        "-" => Box::new(io::stdin()),
        _ => Box::new(File::open(path).with_context(|| format!("cannot read {name}"))?),
    };
    Ok(read_past_faults(input).map(move |record| record.with_context(|| name.clone())))
}

/// Skips blank lines, comments and titles above the first position. An error is the last item,
/// and text without any position is one.
pub fn read(input: impl Read) -> impl Iterator<Item = Result<Record>> {
    until_fault(read_past_faults(input))
}

fn until_fault(records: impl Iterator<Item = Result<Record>>) -> impl Iterator<Item = Result<Record>> {
    records.scan(false, |failed, record| (!std::mem::replace(failed, record.is_err())).then_some(record))
}

pub fn read_past_faults(input: impl Read) -> impl Iterator<Item = Result<Record>> {
    let mut input = BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(input));
    let (mut line, mut started, mut failed) = (0, false, false);
    std::iter::from_fn(move || {
        while !failed {
            line += 1;
            let record = match read_line(&mut input) {
                Ok(None) if started => return None,
                Ok(None) => {
                    failed = true;
                    return Some(Err(anyhow!("no positions found")));
                }
                // Such a file would otherwise pass as one comment, or as one record's operations.
                Ok(Some(text)) if text.contains('\r') => {
                    Err(anyhow!("lines must end in LF or CRLF, not in CR alone"))
                }
                Ok(Some(text)) if is_comment(&text) || !started && is_title(&text) => continue,
                Ok(Some(text)) => parse(line, &text),
                Err(error) => {
                    failed = !(matches!(error, LineError::TooLong { .. }) && reaches_next_line(&mut input));
                    Err(error.into())
                }
            };
            started = true;
            return Some(record.with_context(|| format!("line {line}")));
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

/// Nothing in it looks like a board, even a damaged one, or like a test's operations.
fn is_title(text: &str) -> bool {
    let is_opcode = |word| matches!(word, "bm" | "am" | "dm") && text.ends_with(';');
    let is_board = |word: &str| word.matches('/').count() >= 4 && !word.contains("://");
    let words: Vec<&str> = text.split_whitespace().collect();
    let starts_like_fen = matches!(words[..], [board, "w" | "b" | "W" | "B", ..] if board.contains('/'));
    !starts_like_fen && !words.iter().any(|&word| is_board(word) || is_opcode(word))
}

fn parse(line: usize, text: &str) -> Result<Record> {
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
    let (game, warnings) = Game::from_fen(&text[..text.len() - rest.len()], false)?;
    Ok(Record { line, game, warnings, operations: rest.trim().to_owned() })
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
        assert_eq!(summary(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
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
    fn reading_goes_on_after_an_overlong_line_unless_it_never_ends() {
        let text = format!("{BOARD}\n{}\n{BOARD}", "x".repeat(2 << 20));
        let lines: Vec<_> = read_past_faults(text.as_bytes()).map(|record| Some(record.ok()?.line)).collect();
        assert_eq!(lines, [Some(1), None, Some(3)]);
        assert_eq!(read_past_faults(io::repeat(0)).count(), 1);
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
