//! Cuts a stream into games and the text between them. Every byte stands in exactly one piece.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::mem;

use super::lexer::{Kind, Lexeme, lexemes};
use super::words::{first_moves, is_closing_remark, is_move, is_prose, resembles_move};
use crate::rules::text::{excerpt, is_line_end, starts_like_fen, to_text};

pub const MAX_GAME_BYTES: usize = 1 << 20;
/// Enough for `White lost on time`.
const REMARK_WORDS: usize = 4;
/// The most that the moves of a heading take.
const HEADING_BYTES: usize = 80;

/// A part of a file.
#[derive(Debug)]
pub struct Piece {
    /// What it holds.
    pub kind: PieceKind,
    /// Where it starts, counted from 1.
    pub line: usize,
    /// Its bytes, as they stood.
    pub text: Vec<u8>,
}

/// What a piece holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceKind {
    /// One game, for [`Record::parse`](super::Record::parse).
    Game,
    /// A title or remark outside any game, or the rest of a game that was too long to hold.
    Text,
}

impl Piece {
    /// A warning if text outside any game might hold moves or a position, even in a comment. Every reader must show it.
    pub fn unread_moves(&self) -> Option<String> {
        let bare = |&byte: &u8| if b"{};%[]\"".contains(&byte) { b' ' } else { byte };
        let text: Vec<u8> = (self.kind == PieceKind::Text).then(|| self.text.iter().map(bare).collect())?;
        let position = || {
            let mut starts = (0..text.len()).filter(|&at| at == 0 || is_line_end(&text[at - 1]));
            let line = |at: usize| self.text[at..].split(is_line_end).next().map(to_text).unwrap_or_default();
            starts.find(|&at| starts_like_fen(&line(at))).map(|at| (at, "a position"))
        };
        let (start, what) = position().or_else(|| Some((first_moves(lexemes(&text, 0))?.start, "moves")))?;
        let (before, rest) = self.text.split_at(start);
        let shown = excerpt(&to_text(rest.split(is_line_end).next()?));
        Some(format!(
            "line {}: \"{shown}\" looks like {what}, but is no part of a game",
            self.line + line_ends(before)
        ))
    }
}

fn line_ends(text: &[u8]) -> usize {
    let is_lone_return = |at: usize| text[at] == b'\r' && text.get(at + 1) != Some(&b'\n');
    (0..text.len()).filter(|&at| text[at] == b'\n' || is_lone_return(at)).count()
}

/// Cuts a stream into games and the text between them, holding one at a time.
pub struct Pieces<R> {
    input: R,
    /// Read from `input`, in search of a comment's end.
    ahead: VecDeque<u8>,
    line: Vec<u8>,
    /// How much of `line` has gone into pieces.
    taken: usize,
    text: Vec<u8>,
    lines_before: usize,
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
    /// Whether the open comment's brace was forgotten, once that is known.
    lacks_brace: Option<bool>,
    blank_line: bool,
    too_long: bool,
    /// The text before it on its first line.
    label: Option<String>,
}

impl<R: BufRead> Pieces<R> {
    /// Of UTF-8 or a code page that holds ASCII.
    pub fn new(input: R) -> Self {
        let (ahead, line, text, seen) = Default::default();
        Self { input, ahead, line, taken: 0, text, lines_before: 0, seen }
    }

    /// Reads up to LF, CRLF or CR, or until the line alone is too long for a game.
    fn read_line(&mut self) -> io::Result<()> {
        self.line.clear();
        self.taken = 0;
        let mut input = (&mut self.ahead).chain(&mut self.input);
        while self.line.len() <= MAX_GAME_BYTES && self.line.last() != Some(&b'\n') {
            let buffer = input.fill_buf()?;
            let length = match self.line.last() {
                Some(b'\r') => usize::from(buffer.starts_with(b"\n")),
                _ => buffer.iter().position(is_line_end).map_or(buffer.len(), |end| end + 1),
            };
            if length == 0 {
                break;
            }
            self.line.extend(&buffer[..length]);
            input.consume(length);
        }
        Ok(())
    }

    /// The next brace after this line, as far as a game may reach.
    fn next_brace(&mut self) -> io::Result<Option<u8>> {
        for at in 0..MAX_GAME_BYTES {
            if at == self.ahead.len() {
                self.ahead.extend(self.input.by_ref().bytes().next().transpose()?);
            }
            if let brace @ (None | Some(b'{' | b'}')) = self.ahead.get(at).copied() {
                return Ok(brace);
            }
        }
        Ok(None)
    }

    fn hand_over(&mut self) -> Piece {
        let is_heading = self.seen.is_heading(&self.text, lexemes(&self.line, self.taken).next());
        let is_game = (self.seen.tags || self.seen.words) && !self.seen.too_long && !is_heading;
        let (kind, line) = (if is_game { PieceKind::Game } else { PieceKind::Text }, self.lines_before + 1);
        self.lines_before += line_ends(&self.text);
        Piece { kind, line, text: mem::take(&mut self.text) }
    }

    fn read_piece(&mut self) -> io::Result<Option<Piece>> {
        loop {
            if self.seen.open_comment && self.seen.lacks_brace.is_none() {
                self.seen.lacks_brace = Some(self.next_brace()? != Some(b'}'));
            }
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
                let label = piece.text.rsplit(is_line_end).next().filter(|_| piece.kind == PieceKind::Text);
                let label =
                    label.filter(|label| !label.is_empty()).map(|label| to_text(label).to_lowercase());
                match boundary {
                    Some(_) => self.seen = Seen { label, ..Seen::default() },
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
            if self.lacks_brace == Some(true) && first.text.starts_with(b"[Event \"") && after_blank {
                return Some(from);
            }
            start += line[from..].iter().position(|&byte| byte == b'}')? + 1;
            self.open_comment = false;
        } else if !(self.tags || self.words) {
            let game = if first.is_comment() { Some(first.start) } else { game_start(line, from) };
            if game != Some(first.start) {
                self.prose = true;
                return game;
            }
            // A comment that a blank line sets off from the tags is about the file.
            if self.prose || (self.comments && after_blank && first.kind == Kind::Tag) {
                return Some(from);
            }
        } else if self.ends_before(first, line, after_blank) {
            return Some(from);
        }
        let next = lexemes(line, start).find(|&lexeme| !self.take(lexeme))?;
        Some(if next.start == first.start { from } else { next.start })
    }

    /// Whether these moves only end a heading, as in `Chapter 1: 1.e4 e5`: they stop with their label's line, without
    /// a result. They are few and the label names no game, or else a game with no label of its own comes next.
    fn is_heading(&self, text: &[u8], next: Option<Lexeme<'_>>) -> bool {
        let Some(label) = self.label.as_ref().filter(|_| !self.tags && !self.result) else { return false };
        let end = lexemes(text, 0).filter(|one| !one.is_comment()).last().map_or(0, |last| last.end());
        let before_number = label.split(char::is_numeric).next().unwrap_or_default();
        let names_game = ["game", "round", "board", "line"].iter().any(|word| label.starts_with(word))
            || [" - ", " vs", " v "].iter().any(|pairing| before_number.contains(pairing));
        let heads_game = next.is_some_and(|next| next.kind == Kind::Tag || is_first_number(&next));
        !text[..end].iter().any(is_line_end) && (heads_game || (!names_game && end <= HEADING_BYTES))
    }

    /// Whether the game under way is over before this line.
    fn ends_before(&self, first: Lexeme<'_>, line: &[u8], after_blank: bool) -> bool {
        let mut all = lexemes(line, first.start);
        if self.result {
            return after_blank || !all.all(|one| one.is_comment());
        }
        if !self.words {
            return after_blank && first.text.starts_with(&self.first_tag);
        }
        if self.open_variations > 0 || (self.tags && !after_blank) {
            return false;
        }
        if is_first_number(&first) {
            return !all.nth(1).is_some_and(|dots| dots.is_blacks());
        }
        let all: Vec<_> = all.collect();
        let is_ending = all.last().is_some_and(|last| last.kind == Kind::Result) && is_closing_remark(&all);
        let is_title =
            !first.is_comment() && all.iter().any(is_prose) && !all.iter().any(is_move) && !is_ending;
        ((after_blank || self.label.is_some()) && is_title)
            || game_start(line, first.start).is_some_and(|start| start > first.start && is_prose(&first))
    }

    /// Whether the lexeme belongs to this game.
    fn take(&mut self, Lexeme { kind, text, .. }: Lexeme<'_>) -> bool {
        match kind {
            Kind::Comment | Kind::LineComment | Kind::OpenComment => {
                self.comments = true;
                (self.open_comment, self.lacks_brace) = (kind == Kind::OpenComment, None);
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
            _ => {
                self.open_variations += usize::from(kind == Kind::Open);
                self.open_variations = self.open_variations.saturating_sub(usize::from(kind == Kind::Close));
                self.words = true;
                self.result = self.open_variations == 0 && kind == Kind::Result;
            }
        }
        true
    }
}

fn is_first_number(one: &Lexeme<'_>) -> bool {
    one.number() == Some(1) && one.text.len() > 1 && !one.is_blacks()
}

/// Where a game starts in a line outside any: at its first word, after a label such as `Game 3:`, or nowhere.
pub fn game_start(line: &[u8], from: usize) -> Option<usize> {
    let all = lexemes(line, from);
    let first = all.clone().next()?;
    let is_tag = |one: &Lexeme<'_>| one.kind == Kind::Tag && one.text.contains(&b'"');
    let opens = match all.clone().find(|one| one.kind != Kind::Number) {
        Some(tag) if first.kind == Kind::Tag => is_tag(&tag) || all.clone().all(|one| one.kind == Kind::Tag),
        Some(word) if first.kind == Kind::Number && resembles_move(&word) => {
            first.text.len() > 1 || is_move(&word)
        }
        Some(word) if is_move(&word) => {
            // One such word before a sentence starts a title, as in `B1 League`.
            let next: Vec<_> = lexemes(line, word.end()).take(REMARK_WORDS).collect();
            !next.first().is_some_and(is_prose) || is_closing_remark(&next)
        }
        Some(word) => word.text == b"*",
        None => false,
    };
    if opens {
        return Some(first.start);
    }

    // Looking to the line's end for each of many games on it would take quadratic time.
    let length = all
        .clone()
        .position(|one| one.kind == Kind::Result || (one.kind == Kind::Tag && one.start > first.start));
    let head: Vec<_> = all.take(length.map_or(usize::MAX, |last| last + 1)).collect();
    let last = head.last()?;
    let has_prose = head.iter().any(is_prose);
    let is_date = (2..=3).contains(&head.len())
        && head.iter().all(|one| one.kind == Kind::Number)
        && head[..head.len() - 1].iter().all(|one| one.text.ends_with(b"."));
    if is_first_number(&first) && !has_prose && !is_date {
        return Some(first.start);
    }
    let is_labelled =
        |&at: &usize| head[at].number() == Some(1) && !head[at].is_blacks() && resembles_move(&head[at + 1]);
    let after_colon = |at: usize| {
        line[..head[at].start].trim_ascii_end().ends_with(b":") && !head[at..].iter().any(is_prose)
    };
    match (1..head.len() - 1).find(is_labelled) {
        Some(at) if last.kind == Kind::Result || after_colon(at) => Some(head[at].start),
        // Moves that end in a result are a game even if its first word is mistyped.
        _ if last.kind == Kind::Result && !has_prose && first_moves(head.iter().copied()).is_some() => {
            Some(first.start)
        }
        _ => is_tag(last).then_some(last.start),
    }
}

/// Whether the line is more than a title that starts like a game: it opens a comment, or ends a game.
pub fn is_surely_movetext(line: &[u8]) -> bool {
    let has_result = || lexemes(line, 0).any(|one| one.kind == Kind::Result);
    lexemes(line, 0).any(|one| one.kind == Kind::OpenComment)
        || (game_start(line, 0).is_some() && has_result())
}
