//! Files of one position a line, in EPD or FEN: books and test suites.

use std::io::{BufRead, BufReader, Read};
use std::num::NonZeroU32;

use anyhow::{Context, Result, anyhow, bail, ensure};
use shakmaty::{CastlingMode, Position};

use super::lines::{LfEnds, LineError, read_line};
use super::operations::{QUOTES, split_leniently};
use crate::Game;
use crate::pgn::{move_words, starts_with_move};
use crate::text::{excerpt, is_board, starts_like_fen};

/// What may stand between the columns of a sheet.
pub const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];
/// No game goes on past the seventy-five-move rule.
pub const MAX_CLOCK: u64 = 150;
/// Input without line ends, such as /dev/zero, may never have a next line.
const MAX_SKIPPED_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Counted from 1.
    pub line: usize,
    pub game: Game,
    pub warnings: Vec<String>,
    /// What follows the position, such as `bm Qg6; id "one";` or `;D1 20`.
    pub operations: String,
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
pub fn lines(input: impl Read) -> impl Iterator<Item = (usize, Result<String>)> {
    let mut input = BufReader::new(LfEnds::new(input));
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
                Ok(Some(text)) if is_comment(&text) => continue,
                Ok(Some(text)) if !(started || is_record(&text) || is_move_list(&text)) => continue,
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

pub fn is_comment(text: &str) -> bool {
    text.is_empty() || text.starts_with(['#', ';', '%']) || text.starts_with("//")
}

/// Unlike a title, it holds a board, even a damaged one, or a test's operations.
pub fn is_record(text: &str) -> bool {
    let is_opcode = |word: &str| matches!(word, "bm" | "am" | "dm") && text.ends_with(';');
    let holds_position = |cell: &str| {
        after_startpos(cell).is_some()
            || cell.split_whitespace().any(|word| is_board(word) || is_opcode(word))
    };
    let words = text.split_whitespace();
    let is_turn_and_rights = |(turn, rights): (&str, &str)| {
        matches!(turn, "w" | "b") && rights.chars().all(|right| "KQkq".contains(right))
    };
    !is_comment(text)
        && (starts_like_fen(text)
            || text.split(DELIMITERS).any(holds_position)
            || words.clone().zip(words.skip(1)).any(is_turn_and_rights))
}

/// Whether the text starts with a position, and with nothing else in its first word.
pub fn starts_with_position(text: &str) -> bool {
    let board = without_command(text).split_whitespace().next().unwrap_or_default();
    let is_plain = board.chars().all(|sign| sign.is_alphanumeric() || "/_-~".contains(sign));
    after_startpos(text).is_some() || (is_plain && starts_like_fen(without_command(text)))
}

/// Moves and nothing else, or those of a `position` command. No title is that, unless it is as short as `B1`.
fn is_move_list(text: &str) -> bool {
    let list = text.rsplit_once("moves ").map_or(text, |(_, list)| list);
    text.len() > 3 && starts_with_move(list) && move_words(list).all(|word| starts_with_move(&word))
}

fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (first, rest) = text.trim_start().split_at_checked(word.len())?;
    let is_whole = rest.chars().next().is_none_or(|next| next.is_whitespace() || next == ';');
    (is_whole && first.eq_ignore_ascii_case(word)).then_some(rest)
}

/// Without the `position fen` of UCI.
fn without_command(text: &str) -> &str {
    ["position", "fen", "fen:"].iter().fold(text, |text, word| after_word(text, word).unwrap_or(text))
}

fn after_startpos(text: &str) -> Option<&str> {
    after_word(without_command(text), "startpos")
}

/// A FEN, and what follows it. A number that may belong to another column is never taken for a clock.
fn split_fen(text: &str) -> Result<(&str, &str)> {
    let (mut rest, mut fields) = (text, Vec::new());
    while fields.len() < 6 {
        let ahead = rest.trim_start();
        let (word, after) =
            ahead.split_at(ahead.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(ahead.len()));
        if word.is_empty() || fields.len() >= 4 && !word.bytes().all(|byte| byte.is_ascii_digit()) {
            break;
        }
        fields.push((rest[..rest.len() - ahead.len()].contains('\t'), word));
        rest = after;
    }
    let is_cut =
        fields.len() < 6 && rest.trim_start().starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    let doubtful = match fields[..] {
        _ if is_cut => rest.split_whitespace().next(),
        [_, (false, _), _, _, .., (true, last)] => Some(last),
        [_, _, _, _, (_, clock)] if !clock.parse::<u64>().is_ok_and(|clock| clock <= MAX_CLOCK) => {
            Some(clock)
        }
        _ => None,
    };
    match doubtful.filter(|_| starts_with_position(text)) {
        Some(word) => bail!(
            "\"{}\" stands where the FEN's clocks belong; write both clocks, and other columns as CSV on every line",
            excerpt(word)
        ),
        None => Ok((&text[..text.len() - rest.len()], rest)),
    }
}

/// The first part of what follows a position that is no EPD operation. Moves are an error, since they may be meant
/// to be played.
fn stray_text(rest: &str) -> Result<Option<String>> {
    let (operations, is_closed) = split_leniently(rest);
    let mut operations = operations.into_iter().filter(|(opcode, _)| !opcode.is_empty()).peekable();
    if let Some(&(opcode, operands)) = operations.peek() {
        // `c4` and `D4` are opcodes too.
        let is_opcode = is_numbered(opcode) && !operands.is_empty() && !starts_with_move(operands);
        ensure!(
            is_opcode || !starts_with_move(&format!("{opcode} {operands}")),
            "\"{}\" after the position is no EPD operation; to play moves, write `moves` before them",
            excerpt(rest.trim())
        );
    }
    let is_operation = |&(opcode, operands): &(&str, &str)| {
        opcode.len() > 1
            && opcode.starts_with(|c: char| c.is_ascii_alphabetic())
            && opcode.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
            && (is_numbered(opcode) || !starts_with_move(opcode))
            && (!operands.is_empty() || rest.contains(';'))
    };
    let stray = operations.find(|one| !is_operation(one)).map(|(word, more)| format!("{word} {more}"));
    Ok(match stray {
        Some(stray) => Some(format!("\"{}\" after the position is no EPD operation", excerpt(stray.trim()))),
        None => (!is_closed).then(|| "a quote after the position is never closed".into()),
    })
}

/// A comment such as `c0`, or perft's count such as `D12`.
pub fn is_numbered(opcode: &str) -> bool {
    opcode.strip_prefix(['c', 'C', 'd', 'D']).is_some_and(|number| number.parse::<u8>().is_ok())
}

impl Record {
    /// Reads a FEN, an EPD record or UCI's `position`. The operations `hmvc` and `fmvn` set its clocks, and `moves`
    /// are played.
    pub fn parse(line: usize, text: &str) -> Result<Self> {
        Self::parse_in(line, text, None)
    }

    /// `mode` is the game that the user has named, if any.
    pub fn parse_in(line: usize, text: &str, mode: Option<CastlingMode>) -> Result<Self> {
        ensure!(
            starts_with_position(text) || !is_move_list(text),
            "these are moves, and no position; write `startpos moves` before them"
        );
        let (fen, rest) = match after_startpos(text) {
            Some(rest) => (Game::default().fen(), rest),
            None => split_fen(without_command(text)).map(|(fen, rest)| (fen.into(), rest))?,
        };
        let (mut game, warnings) = Game::from_fen_in(&fen, mode)?;
        let clock = game.position().halfmoves();
        let late = (u64::from(clock) > MAX_CLOCK).then(|| format!("{clock} is read as the fifty-move clock"));
        let warnings =
            warnings.iter().map(ToString::to_string).chain(late).chain(stray_text(rest)?).collect();
        let operations = split_leniently(rest).0;
        let operands = |name: &'static str| {
            let named = operations.iter().filter(move |(opcode, _)| opcode.eq_ignore_ascii_case(name));
            named.map(|(_, operands)| operands.trim_matches(QUOTES)).filter(|operands| !operands.is_empty())
        };
        let number = |name| {
            let read = |text: &str| {
                text.parse::<u32>()
                    .map_err(|_| anyhow!("{name}: expected a number, not \"{}\"", excerpt(text)))
            };
            operands(name).next_back().map(read).transpose()
        };
        if let clocks @ ((Some(_), _) | (_, Some(_))) = (number("hmvc")?, number("fmvn")?) {
            game.set_clocks(clocks.0, clocks.1.and_then(NonZeroU32::new));
        }
        for moves in operands("moves") {
            for word in move_words(moves) {
                game.try_play(game.parse_move(&word).context("moves")?)?;
            }
            // It would pass for a move's number.
            let last = moves.rsplit(|c: char| c.is_whitespace() || c == ',').next().unwrap_or_default();
            ensure!(last.parse::<u64>().is_err(), "moves: unreadable move {}", excerpt(last));
        }
        Ok(Self { line, game, warnings, operations: rest.trim().to_owned() })
    }

    /// Like `parse`, for one position given by hand, after which nothing but operations may stand.
    pub fn parse_typed(text: &str) -> Result<Self> {
        let record = Self::parse(1, text)?;
        stray_text(&record.operations)?.map_or(Ok(record), |stray| bail!(stray))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::input::{self, Contents};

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
        assert_eq!(summary(text.replace("\r\n", "\r").as_bytes()), expected);
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        assert_eq!(
            input::open_records(file.path()).unwrap().map(|record| record.unwrap().line).collect::<Vec<_>>(),
            [3, 5]
        );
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
    fn a_position_may_be_written_as_in_uci_even_above_the_first_fen() {
        let after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
        let start = Game::default().fen();
        for form in
            ["startpos", "position startpos", &format!("position fen {start}"), &format!("Fen: {start}")]
        {
            let read = summary(format!("{form} moves e2e4\n{BOARD}").as_bytes());
            assert_eq!(read, [format!("1 {after_e4} [moves e2e4]"), format!("2 {BOARD} 0 1 []")]);
        }
        for moves in
            ["e2e4", "startps moves e2e4", "e2e4 e7e5", "1. e4 e5", "moves e2e4 e7e5", "startpos e2e4"]
        {
            assert!(
                summary(format!("{moves}\n{BOARD}").as_bytes())[0].contains("moves` before them"),
                "{moves}"
            );
        }
    }

    #[test]
    fn nothing_after_a_position_is_misread_or_passed_over_in_silence() {
        let read = |rest: &str| Record::parse(1, &format!("{BOARD}{rest}")).map(|record| record.warnings);
        for rest in [
            "\t1500",
            "\t35",
            " 1500",
            " 0\t1500",
            " 0 2,1500",
            " 0.5",
            " -12",
            " 1-0",
            " 0 1 Rh2",
            " 0 1 h1h2 e8e7",
            " 0 1 1. Rh2 Ke7",
            "; e2e4",
            " c4 e5",
            " moves h1h2 1500",
            " moves h1h2,1500",
        ] {
            assert!(read(rest).is_err(), "{rest}");
        }
        for rest in [
            " 1500 1800",
            " 0 1 1500",
            " 0 1 [0.5]",
            " 0 1 junk",
            " bm Rh2;,1500",
            " bm Rh2; Rh3;",
            " c0 \"a; hmvc 9;",
        ] {
            assert_eq!(read(rest).unwrap().len(), 1, "{rest}");
        }
        for rest in
            [" 150", " 150 300", "\t3 9", " c4 \"e5\";", " c9 \"1-0\";", " ;D4 100", " noop;", " # Rh2"]
        {
            assert_eq!(read(rest).unwrap(), [""; 0], "{rest}");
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
            input::open(file.path()).unwrap().contents().unwrap() == Contents::Games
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
        assert!(last(format!("rnbqkbnr w KQkq -\n{BOARD}")).starts_with("line 1: malformed FEN"));
        assert!(last(format!("{BOARD}\nrubbish\n{BOARD}")).starts_with("line 2: malformed FEN"));
        assert!(last(format!("4k3/8/8/8/8/4K3 w - -\n{BOARD}")).starts_with("line 1: malformed FEN"));
        assert_eq!(last("x".repeat(2 << 20)), "line 1: the line is longer than 1 MiB");
        assert_eq!(last("only a title\n".into()), "no positions found");
    }
}
