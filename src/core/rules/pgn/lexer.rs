//! Cuts PGN into lexemes, dropping only the space between them.

use super::results::result_of;
use crate::rules::text::is_line_end;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tag,
    Comment,
    /// A comment whose closing brace is not in the text.
    OpenComment,
    LineComment,
    Open,
    Close,
    /// A move number such as `12.`, `12...`, `12)` or `12`, or its dots alone.
    Number,
    Glyph,
    /// Never `0-0`, which only its place tells from castling.
    Result,
    Word,
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a [u8],
}

impl Lexeme<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.kind, Kind::Comment | Kind::OpenComment | Kind::LineComment)
    }

    /// The value of a move number.
    pub fn number(&self) -> Option<u32> {
        let digits = (self.kind == Kind::Number).then(|| &self.text[..digits(self.text)])?;
        str::from_utf8(digits).ok()?.parse().ok()
    }

    /// Whether this is a move number with the dots that announce Black's move.
    pub fn is_blacks(&self) -> bool {
        self.kind == Kind::Number && (self.text.ends_with(b"..") || !self.text.is_ascii())
    }
}

/// The lexemes of `text` from an offset on.
pub fn lexemes(text: &[u8], mut start: usize) -> impl Iterator<Item = Lexeme<'_>> + Clone {
    let mut open_variations = 0_usize;
    std::iter::from_fn(move || {
        start += run(&text[start..], is_space);
        let (before, rest) = (text[..start].last(), &text[start..]);
        let line = || rest.iter().position(is_line_end).unwrap_or(rest.len());
        let (kind, length) = match rest.first()? {
            b'{' => match rest.iter().position(|&byte| byte == b'}') {
                Some(brace) => (Kind::Comment, brace + 1),
                None => (Kind::OpenComment, rest.len()),
            },
            b';' => (Kind::LineComment, line()),
            b'%' if before.is_none_or(is_line_end) => (Kind::LineComment, line()),
            b'(' => (Kind::Open, 1),
            b')' => (Kind::Close, 1),
            b'[' => {
                // Among moves, a bare word in brackets such as `[Diagram]` must not end the game.
                let tag = &rest[..tag_length(rest)];
                let earlier = text[..start].iter().rfind(|byte| !b" \t".contains(byte));
                let stands_apart = earlier.is_none_or(|byte| b"\n\r]".contains(byte) || !byte.is_ascii());
                let name = tag[1..].trim_ascii_start();
                let mut letters = name.iter().take_while(|byte| !b" .%".contains(byte));
                let is_quoted = tag.contains(&b'"') && !matches!(name, [b'%' | b'"', ..]);
                let is_tag = is_quoted || (stands_apart && letters.any(u8::is_ascii_alphabetic));
                (if is_tag { Kind::Tag } else { Kind::Word }, tag.len())
            }
            b'$' => (Kind::Glyph, 1 + digits(&rest[1..])),
            b'!' | b'?' => (Kind::Glyph, 1 + usize::from(matches!(rest.get(1), Some(b'!' | b'?')))),
            first if first.is_ascii_alphabetic() => (Kind::Word, word_length(rest)),
            _ => result_at(rest)
                .or_else(|| Some((Kind::Number, number_length(rest, open_variations > 0)?)))
                .unwrap_or_else(|| (Kind::Word, word_length(rest))),
        };
        start += length;
        open_variations += usize::from(kind == Kind::Open);
        open_variations = open_variations.saturating_sub(usize::from(kind == Kind::Close));
        Some(Lexeme { kind, start: start - length, text: &rest[..length] })
    })
}

/// Besides white space: a comma, a byte order mark, a space of no width and the end-of-file mark of DOS.
fn is_space(sign: char) -> bool {
    sign.is_whitespace() || matches!(sign, ',' | '\u{feff}' | '\u{200b}' | '\x1a')
}

/// The bytes taken by the leading characters that pass a test.
fn run(text: &[u8], passes: impl Fn(char) -> bool) -> usize {
    let mut length = 0;
    while let Some(&byte) = text.get(length) {
        let (sign, bytes) = match byte {
            ..0x80 => (byte.into(), 1),
            // No character of UTF-8 starts with these, which Windows writes between moves.
            0x85 => ('…', 1),
            0xa0 => (' ', 1),
            _ => text[length..text.len().min(length + 4)]
                .utf8_chunks()
                .next()
                .and_then(|chunk| chunk.valid().chars().next())
                .map_or((char::REPLACEMENT_CHARACTER, 1), |sign| (sign, sign.len_utf8())),
        };
        if !passes(sign) {
            break;
        }
        length += bytes;
    }
    length
}

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn is_in_word(sign: char) -> bool {
    !is_space(sign) && !matches!(sign, '{' | ';' | '(' | ')' | '[' | '$' | '!' | '?' | '…')
}

/// A result may be up to three words, as in `1 - 0` and `0,5-0,5`.
fn result_at(text: &[u8]) -> Option<(Kind, usize)> {
    const LONGEST: usize = 24;
    let is_plain_number = matches!(text[digits(text)..], [b'.', ..]) && text[0] != b'0' && text[0] != b'.';
    if is_plain_number || digits(text) > 1 {
        return None;
    }
    let near = &text[..text.len().min(LONGEST)];
    let next_end = |&end: &usize| {
        let start = end + run(&near[end..], |sign| is_space(sign) && !matches!(sign, '\n' | '\r'));
        Some(start + run(&near[start..], is_in_word)).filter(|&end| end > start)
    };
    let results = std::iter::successors(next_end(&0), next_end)
        .take(3)
        .filter_map(|end| Some((result_of(&near[..end])?, end)));
    // In `0-0, 5. d3` the five is no half point.
    let (result, end) =
        results.reduce(|shorter, longer| if shorter.0 == "0-0" { shorter } else { longer })?;
    Some((if result == "0-0" && !near[..end].contains(&b':') { Kind::Word } else { Kind::Result }, end))
}

fn number_length(text: &[u8], in_brackets: bool) -> Option<usize> {
    let digits = digits(text);
    let length = digits + run(&text[digits..], |sign| matches!(sign, '.' | '…'));
    let starts_move = |rest: &[u8]| match rest.trim_ascii_start() {
        [b'0', b'-' | 0x80.., ..] | [b'-', b'-', ..] | [b'<', b'>', ..] | [b'1', b'.', b' ' | b'A'.., ..] => {
            true
        }
        rest => rest.first().is_some_and(|first| first.is_ascii_alphabetic() || !first.is_ascii()),
    };
    match &text[length..] {
        // A bracket that can close something does, as in `(2. f4 exf4 3.)`.
        [sign @ (b')' | b':' | b'-'), rest @ ..]
            if (1..=3).contains(&digits)
                && !(in_brackets && *sign == b')')
                && starts_move(rest)
                && text[..length + 1] != *b"0-" =>
        {
            Some(length + 1)
        }
        _ if length > digits => Some(length),
        _ if digits == 0 || text[0] == b'0' => None,
        rest => (starts_move(rest) || run(&rest[..rest.len().min(4)], is_in_word) == 0).then_some(digits),
    }
}

/// A promotion's brackets belong to the move, as in `a8(Q)`. A result that clings to it, as in `Qh4#0-1`, does not.
fn word_length(text: &[u8]) -> usize {
    let mut length = 1.max(run(text, is_in_word));
    let promotion = match (text[length - 1], &text[length..]) {
        (b'1' | b'8' | b'=', [b'(', b'=', role, b')', ..]) if b"QRBNqrbn".contains(role) => 4,
        (b'1' | b'8' | b'=', [b'(', role, b')', ..]) if b"QRBNqrbn".contains(role) => 3,
        _ => 0,
    };
    if promotion > 0 {
        length += promotion + run(&text[length + promotion..], is_in_word);
    } else if text.starts_with(b"e. p.") {
        length = "e. p.".len();
    }
    let word = &text[..length];
    let last_letter = word.iter().rposition(|byte| byte.is_ascii_alphabetic() || *byte == b'#');
    let is_result = |&at: &usize| {
        (length - at > 1 || matches!(word[at], b'*' | 0x80..)) && result_of(&word[at..]).is_some()
    };
    last_letter.and_then(|last| (last + 1..length.min(last + 5)).find(is_result)).unwrap_or(length)
}

/// Up to the first `]` that no quotes hold, or else the whole line. Quotes within a value need no escape.
fn tag_length(text: &[u8]) -> usize {
    let (mut escaped, mut quoted, mut after_quote) = (false, false, false);
    for (at, byte) in text.iter().enumerate() {
        match byte {
            b'\n' | b'\r' => return at,
            b']' if after_quote || !quoted => return at + 1,
            b' ' | b'\t' => {}
            _ => after_quote = *byte == b'"' && !escaped,
        }
        quoted |= after_quote;
        escaped = *byte == b'\\' && !escaped;
    }
    text.len()
}
