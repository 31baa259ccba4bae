//! Cuts a stream into games and the text between them. Every byte stands in exactly one piece.

use std::io::{self, BufRead};
use std::mem;

use super::lexer::{Kind, Lexeme, is_line_end, lexemes};
use super::meaning::{Meaning, outcome_of, unnumbered};
use super::to_text;
use crate::rules::notation::as_typed;

pub const MAX_GAME_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub struct Piece {
    pub kind: PieceKind,
    pub text: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    Game,
    /// A title or remark outside any game, or the rest of a game that was too long to hold.
    Text,
}

pub struct Pieces<R> {
    input: R,
    line: Vec<u8>,
    /// How much of `line` has gone into pieces.
    taken: usize,
    text: Vec<u8>,
    seen: Seen,
}

/// What the current game has shown so far.
#[derive(Default)]
struct Seen {
    tags: bool,
    /// The first tag, up to its value.
    first_tag: Vec<u8>,
    event_tag: bool,
    comments: bool,
    words: bool,
    result: bool,
    prose: bool,
    open_variations: usize,
    open_comment: bool,
    blank_line: bool,
    too_long: bool,
}

impl<R: BufRead> Pieces<R> {
    pub fn new(input: R) -> Self {
        Self { input, line: Vec::new(), taken: 0, text: Vec::new(), seen: Seen::default() }
    }

    /// Reads up to LF, CRLF or CR, or until the line alone is too long for a game.
    fn read_line(&mut self) -> io::Result<()> {
        self.line.clear();
        self.taken = 0;
        while self.line.len() <= MAX_GAME_BYTES && self.line.last() != Some(&b'\n') {
            let buffer = self.input.fill_buf()?;
            let length = match self.line.last() {
                Some(b'\r') => usize::from(buffer.starts_with(b"\n")),
                _ => buffer.iter().position(is_line_end).map_or(buffer.len(), |end| end + 1),
            };
            if length == 0 {
                break;
            }
            self.line.extend(&buffer[..length]);
            self.input.consume(length);
        }
        Ok(())
    }

    fn hand_over(&mut self) -> Piece {
        let is_game = (self.seen.tags || self.seen.words) && !self.seen.too_long;
        Piece {
            kind: if is_game { PieceKind::Game } else { PieceKind::Text },
            text: mem::take(&mut self.text),
        }
    }

    fn read_piece(&mut self) -> io::Result<Option<Piece>> {
        loop {
            if self.taken == self.line.len() {
                self.read_line()?;
            }
            if self.line.is_empty() {
                return Ok((!self.text.is_empty()).then(|| self.hand_over()));
            }
            let boundary = self.seen.scan(&self.line, self.taken);
            let end = boundary.unwrap_or(self.line.len());
            self.text.extend(&self.line[mem::replace(&mut self.taken, end)..end]);
            if boundary.is_some() || self.text.len() > MAX_GAME_BYTES {
                let piece = self.hand_over();
                match boundary {
                    Some(_) => self.seen = Seen::default(),
                    None => self.seen.too_long = self.seen.tags || self.seen.words,
                }
                return Ok(Some(piece));
            }
        }
    }
}

impl<R: BufRead> Iterator for Pieces<R> {
    type Item = io::Result<Piece>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_piece().transpose()
    }
}

impl Seen {
    /// Takes in a line from an offset on, up to the start of the next piece if that is in it.
    fn scan(&mut self, line: &[u8], from: usize) -> Option<usize> {
        let first = lexemes(line, from).next();
        let after_blank = mem::replace(&mut self.blank_line, first.is_none());
        let first = first?;
        let mut start = from;
        if self.open_comment {
            // A forgotten brace must not swallow the games that follow.
            if first.kind == Kind::Tag && first.text.starts_with(b"[Event \"") && after_blank {
                return Some(from);
            }
            start += line[from..].iter().position(|&byte| byte == b'}')? + 1;
            self.open_comment = false;
        } else if !(self.tags || self.words) {
            let is_prose = is_prose(first, line, from > 0);
            // A comment that a blank line sets off from the tags is about the file.
            if (self.prose && !is_prose) || (self.comments && after_blank && first.kind == Kind::Tag) {
                return Some(from);
            }
            self.prose = is_prose;
            if is_prose {
                return None;
            }
        } else if self.ends_before(first, line, after_blank) {
            return Some(from);
        }
        let next = lexemes(line, start).find(|&lexeme| !self.take(lexeme))?;
        Some(if next.start == first.start { from } else { next.start })
    }

    /// Whether the game under way is over before this line.
    fn ends_before(&self, first: Lexeme<'_>, line: &[u8], after_blank: bool) -> bool {
        let mut all = lexemes(line, first.start);
        if self.result {
            let comments = [Kind::Comment, Kind::OpenComment, Kind::LineComment];
            return after_blank || !all.all(|lexeme| comments.contains(&lexeme.kind));
        }
        if !self.words {
            return after_blank && first.text.starts_with(&self.first_tag);
        }
        if self.open_variations > 0 {
            return false;
        }
        if let Some(rest) = line[first.start..].strip_prefix(b"1.") {
            let rest = rest.trim_ascii_start();
            let is_blacks = rest.starts_with(b".") || rest.starts_with("…".as_bytes());
            return !is_blacks && (after_blank || !self.tags);
        }
        // Between games that have neither tags nor results there may be titles.
        after_blank && !self.tags && first.text[0].is_ascii_alphabetic() && !all.any(|one| is_move(one.text))
    }

    /// Whether the lexeme belongs to this game.
    fn take(&mut self, Lexeme { kind, text, .. }: Lexeme<'_>) -> bool {
        match kind {
            Kind::Comment | Kind::LineComment | Kind::OpenComment => {
                self.comments = true;
                self.open_comment = kind == Kind::OpenComment;
            }
            _ if self.result => return false,
            Kind::Tag => {
                let is_event = text.starts_with(b"[Event ");
                if self.words || (is_event && self.event_tag) {
                    return false;
                }
                if !mem::replace(&mut self.tags, true) {
                    self.first_tag = text.iter().copied().take_while(|&byte| byte != b'"').collect();
                }
                self.event_tag |= is_event;
            }
            Kind::Open => self.open_variations += 1,
            Kind::Close => self.open_variations = self.open_variations.saturating_sub(1),
            Kind::Word => {
                self.words = true;
                self.result = self.open_variations == 0 && outcome_of(text).is_some();
            }
        }
        true
    }
}

fn is_move(word: &[u8]) -> bool {
    Meaning::of(as_typed(&to_text(word)).as_bytes()).san.is_some()
}

/// Whether a line outside any game starts none.
fn is_prose(first: Lexeme<'_>, line: &[u8], follows_game: bool) -> bool {
    match first.kind {
        Kind::Word if first.text.starts_with(b"1.") => false,
        Kind::Word => {
            let words = || {
                lexemes(line, first.start).map(|next| unnumbered(next.text)).filter(|word| !word.is_empty())
            };
            let starts_game = words().next().is_some_and(|word| is_move(word) || word == b"*");
            // Moves that end in a result are a game even if its first word is mistyped.
            let ends_game = || {
                let is_result = |word| outcome_of(word).is_some();
                // Looking to the line's end for each of many games on it would take quadratic time.
                let length = match follows_game {
                    true => words().position(is_result),
                    false => words().enumerate().last().filter(|last| is_result(last.1)).map(|last| last.0),
                };
                length.is_some_and(|length| words().take(length).any(is_move))
            };
            !(starts_game || ends_game())
        }
        Kind::Tag => !first.text.contains(&b'"') && !first.text.trim_ascii_end().ends_with(b"]"),
        Kind::Open | Kind::Close => true,
        _ => false,
    }
}
