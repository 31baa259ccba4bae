//! Splits what follows a position into its EPD operations.

use anyhow::{Result, ensure};

use crate::text::unescaped;

pub const QUOTES: [char; 3] = ['"', '\u{201c}', '\u{201d}'];

/// Each opcode with its operands, up to any comment. A semicolon within quotes ends none.
pub fn split(text: &str) -> Result<Vec<(&str, &str)>> {
    let (operations, is_closed) = split_leniently(text);
    ensure!(is_closed, "a quote is never closed");
    Ok(operations)
}

/// The operations before any quote that is never closed, and whether there is none.
pub fn split_leniently(text: &str) -> (Vec<(&str, &str)>, bool) {
    let (mut operations, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for (index, character) in text.char_indices().chain([(text.len(), ';')]) {
        let (before, rest) = text.split_at(index);
        is_quoted ^=
            QUOTES.contains(&character) && !(is_quoted && is_escaped(before, &rest[character.len_utf8()..]));
        if is_quoted {
            continue;
        }
        let is_comment = starts_comment(before, rest);
        if character == ';' || is_comment {
            let operation = text[start..index].trim();
            let (opcode, operands) = operation.split_once(char::is_whitespace).unwrap_or((operation, ""));
            operations.push((opcode, operands.trim_start()));
            start = index + 1;
        }
        if is_comment {
            break;
        }
    }
    (operations, !is_quoted)
}

/// The text of an operand, without its quotes and escapes. `None` if more follows the closing quote.
pub fn string(operands: &str) -> Option<String> {
    let inside =
        operands.strip_prefix(QUOTES).map_or(operands, |rest| rest.strip_suffix(QUOTES).unwrap_or(rest));
    let is_whole = inside.match_indices(QUOTES).all(|(at, _)| inside[..at].ends_with('\\'));
    is_whole.then(|| unescaped(inside))
}

/// The backslash of `"C:\games\";` escapes nothing, since that quote ends the operation.
fn is_escaped(before: &str, after: &str) -> bool {
    let backslashes = before.len() - before.trim_end_matches('\\').len();
    let is_last = || {
        let next_quote = after.find(QUOTES);
        // A quote that opens the next string follows an opcode and a space.
        next_quote.is_none_or(|at| after.trim_start().starts_with(';') && after[..at].ends_with(' '))
    };
    backslashes % 2 == 1 && !is_last()
}

/// `#` also stands in `Qh7#` and `bm #-8`.
fn starts_comment(before: &str, rest: &str) -> bool {
    let is_hash = rest
        .strip_prefix('#')
        .is_some_and(|after| !after.starts_with(|c: char| matches!(c, '-' | '+') || c.is_ascii_digit()));
    let starts_word = before.is_empty() || before.ends_with(|c: char| c == ';' || c.is_whitespace());
    starts_word && (is_hash || rest.starts_with("//"))
}
