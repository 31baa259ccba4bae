//! Writes one game, with lines of at most 79 bytes where its comments allow.

use super::results::result_in;
use super::{NULL_MOVE, Record, Token, move_number, ply_of};
use crate::rules::text::is_line_end;

const LINE_BYTES: usize = 79;

impl Record {
    /// The game as PGN, ending in a blank line.
    pub fn to_pgn(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        let stand_in = (self.header.is_empty() && self.opens_like_prose()).then_some(&b"[Event \"?\"]"[..]);
        for line in self.header.iter().map(Vec::as_slice).chain(stand_in) {
            writer.push(line);
            writer.text.push(b'\n');
        }
        if !writer.text.is_empty() {
            writer.text.push(b'\n');
        }
        let mut line = self.intro.clone();
        for (turn, game) in self.turns.iter().zip(self.positions()) {
            let san = turn.played.map(|played| game.san_line(&[played]).concat());
            line.push(Token::Move { ply: ply_of(game.position()), san: san.unwrap_or(NULL_MOVE.into()) });
            line.extend_from_slice(&turn.notes);
        }
        writer.tokens(&line);
        if self.outro.is_empty() {
            let result = self.tag("Result").and_then(result_in);
            writer.word(result.as_deref().unwrap_or("*").as_bytes());
        }
        writer.tokens(&self.outro);
        writer.end_line();
        writer.text.push(b'\n');
        writer.text
    }

    /// Without a tag, such a game would be read back as a remark between games.
    fn opens_like_prose(&self) -> bool {
        let outro = self.outro.iter().take(usize::from(self.turns.is_empty()));
        self.intro.iter().chain(outro).any(|token| match token {
            Token::Sign(sign) => sign != b"*",
            other => !matches!(other, Token::Comment(_) | Token::LineComment(_)),
        })
    }
}

#[derive(Default)]
struct Writer {
    text: Vec<u8>,
    /// Whether a move was the last thing written, so that Black's answer needs no number.
    after_move: bool,
}

impl Writer {
    /// After a move come its glyphs, its comments and then its variations, the only order that every reader takes.
    fn tokens(&mut self, tokens: &[Token]) {
        for turn in tokens.chunk_by(|_, next| !matches!(next, Token::Move { .. })) {
            let mut turn: Vec<_> = turn.iter().collect();
            if let [Token::Move { .. }, notes @ ..] = &mut turn[..] {
                notes.sort_by_key(|note| match note {
                    Token::Sign(sign) if str::from_utf8(sign).ok().and_then(result_in).is_some() => 3,
                    Token::Variation(_) | Token::Unread(_) => 2,
                    _ => u8::from(matches!(note, Token::Comment(_) | Token::LineComment(_))),
                });
            }
            turn.into_iter().for_each(|token| self.token(token));
        }
    }

    fn token(&mut self, token: &Token) {
        match token {
            Token::Move { ply, san } if self.after_move && ply % 2 == 1 => self.word(san.as_bytes()),
            Token::Move { ply, san } => self.word(format!("{} {san}", move_number(*ply)).as_bytes()),
            Token::Glyph(glyph) => return self.word(format!("${glyph}").as_bytes()),
            Token::Sign(sign) => return self.word(sign),
            Token::Unread(text) => self.word(text),
            Token::Comment(comment) => self.word(&[b"{", &comment[..], b"}"].concat()),
            Token::LineComment(comment) => {
                if comment.starts_with(b"%") {
                    self.end_line();
                }
                self.word(comment);
                self.end_line();
            }
            Token::Variation(tokens) => {
                self.word(b"(");
                self.after_move = false;
                self.tokens(tokens);
                self.word(b")");
            }
        }
        self.after_move = matches!(token, Token::Move { .. });
    }

    fn column(&self) -> usize {
        self.text.iter().rev().take_while(|&&byte| byte != b'\n').count()
    }

    fn word(&mut self, word: &[u8]) {
        let width = word.iter().position(is_line_end).unwrap_or(word.len());
        match self.column() {
            0 => {}
            column => self.text.push(if column + 1 + width > LINE_BYTES { b'\n' } else { b' ' }),
        }
        self.push(word);
    }

    /// Appends text, with every kind of line end as LF.
    fn push(&mut self, text: &[u8]) {
        let kept = (0..text.len()).filter(|&at| !text[at..].starts_with(b"\r\n"));
        self.text.extend(kept.map(|at| if text[at] == b'\r' { b'\n' } else { text[at] }));
    }

    fn end_line(&mut self) {
        if self.column() > 0 {
            self.text.push(b'\n');
        }
    }
}
