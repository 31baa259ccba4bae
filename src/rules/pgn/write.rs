//! Writes one game, with lines of at most 79 bytes where its comments allow.

use shakmaty::san::SanPlus;

use super::lexer::is_line_end;
use super::words::result_of;
use super::{NULL_MOVE, Record, Token, move_number, ply_of};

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
        writer.tokens(&self.intro);
        let mut game = self.start.clone();
        for turn in &self.turns {
            let mut position = game.position().clone();
            let ply = ply_of(&position);
            let san = turn.played.map(|played| SanPlus::from_move_and_play_unchecked(&mut position, played));
            writer.token(&Token::Move { ply, san: san.map_or(NULL_MOVE.into(), |san| san.to_string()) });
            writer.tokens(&turn.notes);
            game.take_turn(turn.played);
        }
        if self.outro.is_empty() {
            let result = self.tag("Result").and_then(|result| result_of(result.as_bytes()));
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
    fn tokens(&mut self, tokens: &[Token]) {
        tokens.iter().for_each(|token| self.token(token));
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
        for (at, &byte) in text.iter().enumerate() {
            match byte {
                b'\r' if text.get(at + 1) == Some(&b'\n') => {}
                b'\r' => self.text.push(b'\n'),
                _ => self.text.push(byte),
            }
        }
    }

    fn end_line(&mut self) {
        if self.column() > 0 {
            self.text.push(b'\n');
        }
    }
}
