//! Reads a game's moves, checking every move of every variation.

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position};

use super::faults::{Fault, MAX_NESTING, PgnError, PgnWarning};
use super::lexer::{Kind, Lexeme, lexemes};
use super::results::{result_in, result_of};
use super::words::{first_moves, glyph_of, is_closing_remark, is_move, is_null_move, is_prose, split_sign};
use super::{NULL_MOVE, Record, Token, Turn, ply_of};
use crate::rules::game::after_null_move;
use crate::rules::notation::bare_move;
use crate::rules::text::to_text;
use crate::rules::{Game, MoveError};

/// Fills in all that follows a record's tags. The lexemes are cut from `text`.
pub fn read(record: &mut Record, text: &[u8], movetext: &[Lexeme<'_>]) -> Result<(), PgnError> {
    let (body, comments) =
        movetext.split_at(movetext.iter().rposition(|one| !one.is_comment()).map_or(0, |at| at + 1));
    let (body, mut result) = match body {
        [body @ .., last] if last.kind == Kind::Result => (body, Some(last)),
        [body @ .., open, last, close]
            if [open.kind, last.kind, close.kind] == [Kind::Open, Kind::Result, Kind::Close] =>
        {
            (body, Some(last))
        }
        _ => (body, None),
    };
    let mut line = Line::new(text, record.start.position().clone(), 0);
    let (body, zeros) = match body {
        [body @ .., last] if result.is_none() && is_zeros(last) => (body, Some(last)),
        _ => (body, None),
    };
    let (moves, remark) = body.split_at(remark_start(body));
    line.read(moves)?;
    if let [first, .., last] | [first @ last] = remark {
        line.tokens.push(Token::Comment(text[first.start..last.end()].to_vec()));
    }
    if let Some(zeros) = zeros {
        if !remark.is_empty() || line.is_forfeit(record, moves) {
            result = Some(zeros);
        } else {
            line.read(&[*zeros])?;
        }
    }
    let outro_start = result.map(|_| line.tokens.len());
    line.tokens
        .extend(result.and_then(|result| result_of(result.text)).map(|result| Token::Sign(result.into())));
    line.read(comments)?;

    record.outro = line.tokens.split_off(outro_start.unwrap_or(line.tokens.len()));
    record.warnings.append(&mut line.warnings);
    let mut moves = line.moves.into_iter();
    for token in line.tokens {
        match (token, record.turns.last_mut()) {
            (Token::Move { .. }, _) => {
                record.turns.extend(moves.next().map(|played| Turn { played, notes: Vec::new() }))
            }
            (note, Some(turn)) => turn.notes.push(note),
            (note, None) => record.intro.push(note),
        }
    }
    Ok(())
}

fn is_zeros(one: &Lexeme<'_>) -> bool {
    result_of(one.text).is_some_and(|result| result == "0-0")
}

/// Where a closing remark such as `Black resigns` starts, or else the end.
fn remark_start(body: &[Lexeme<'_>]) -> usize {
    let is_word = |one: &Lexeme<'_>| {
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii() || b".'-:".contains(byte);
        let is_special = || {
            one.text.starts_with(b"O-O") || one.text.starts_with(b"o-o") || is_null_move(&to_text(one.text))
        };
        one.kind == Kind::Word && one.text.iter().all(is_letter) && !is_special()
    };
    let run = body.iter().rposition(|one| !is_word(one) && one.kind != Kind::Glyph).map_or(0, |at| at + 1);
    let start = (run..body.len()).find(|&at| body[at].kind == Kind::Word);
    start
        .filter(|&start| is_closing_remark(&body[start..]) && !body[start..].iter().any(is_move))
        .unwrap_or(body.len())
}

/// The main line or one variation.
struct Line<'a> {
    text: &'a [u8],
    position: Chess,
    /// The position before the last move, where a variation on that move starts.
    previous: Option<Chess>,
    nesting: usize,
    tokens: Vec<Token>,
    moves: Vec<Option<Move>>,
    warnings: Vec<PgnWarning>,
    /// The last move number, and how many moves came before it.
    number: Option<(u32, usize)>,
}

impl<'a> Line<'a> {
    fn new(text: &'a [u8], position: Chess, nesting: usize) -> Self {
        let (tokens, moves, warnings) = Default::default();
        Self { text, position, previous: None, nesting, tokens, moves, warnings, number: None }
    }

    fn fail(&self, fault: Fault) -> PgnError {
        PgnError::Movetext { ply: ply_of(&self.position), fault }
    }

    fn read(&mut self, mut rest: &[Lexeme<'_>]) -> Result<(), PgnError> {
        while let [one, after @ ..] = rest {
            let mut length = 1;
            match one.kind {
                Kind::Comment | Kind::LineComment => self.read_comment(one),
                Kind::OpenComment => return Err(self.fail(Fault::OpenComment)),
                Kind::Open => length = self.read_variation(rest)?,
                Kind::Close => return Err(self.fail(Fault::StrayBracket)),
                Kind::Number => self.read_number(one, after).map_err(|fault| self.fail(fault))?,
                Kind::Glyph => self
                    .tokens
                    .push(glyph_of(one.text).map_or_else(|| Token::Sign(one.text.into()), Token::Glyph)),
                Kind::Result => {
                    self.tokens.extend(result_of(one.text).map(|result| Token::Sign(result.into())))
                }
                Kind::Word | Kind::Tag => self.read_word(one.text).map_err(|fault| self.fail(fault))?,
            }
            rest = &rest[length..];
        }
        Ok(())
    }

    /// A forgotten `}`, or a `;` typed between moves, makes a comment of the game's own moves.
    fn read_comment(&mut self, &Lexeme { kind, text, .. }: &Lexeme<'_>) {
        let inside = lexemes(text, 1);
        let (token, is_suspect) = match kind {
            Kind::Comment => (Token::Comment(text[1..text.len() - 1].to_vec()), text[1..].contains(&b'{')),
            _ => (Token::LineComment(text.to_vec()), !inside.clone().any(|one| is_prose(&one))),
        };
        if is_suspect && first_moves(inside).is_some() {
            self.warnings.push(PgnWarning::Comment(to_text(text)));
        }
        self.tokens.push(token);
    }

    /// Reads the variation that opens `rest`, and returns how many lexemes it has.
    fn read_variation(&mut self, rest: &[Lexeme<'_>]) -> Result<usize, PgnError> {
        if self.nesting == MAX_NESTING {
            return Err(self.fail(Fault::TooDeep));
        }
        let mut depth = 0;
        let close = rest.iter().position(|one| {
            depth += i32::from(one.kind == Kind::Open) - i32::from(one.kind == Kind::Close);
            depth == 0
        });
        let is_in_comment = rest.last().is_some_and(|last| last.kind == Kind::OpenComment);
        let close = close.ok_or_else(|| {
            self.fail(if is_in_comment { Fault::OpenComment } else { Fault::OpenVariation })
        })?;
        let start = self.previous.as_ref().unwrap_or(&self.position).clone();
        let mut variation = Self::new(self.text, start, self.nesting + 1);
        let read = variation.read(&rest[1..close]);
        match read {
            Err(error @ PgnError::Movetext { fault: Fault::TooDeep, .. }) => return Err(error),
            // Nothing is left of `(e.p.)`.
            Ok(()) if variation.tokens.is_empty() => {}
            Ok(()) => {
                self.warnings.append(&mut variation.warnings);
                self.tokens.push(Token::Variation(variation.tokens));
            }
            Err(error) => {
                let text = &self.text[rest[0].start..rest[close].end()];
                self.warnings.push(PgnWarning::Variation { text: to_text(text), cause: error.to_string() });
                self.tokens.push(Token::Unread(text.to_vec()));
            }
        }
        Ok(close + 1)
    }

    /// Numbers are often wrong, and mostly do not matter. But they alone show that a move was lost,
    /// where the next one is legal for the other side too.
    fn read_number(&mut self, one: &Lexeme<'_>, after: &[Lexeme<'_>]) -> Result<(), Fault> {
        let next = after.first();
        let is_whites = !one.is_blacks() && !next.is_some_and(Lexeme::is_blacks);
        let is_before_move = next.is_some_and(|next| next.kind == Kind::Word) || !is_whites;
        let is_bare = one.text.iter().all(u8::is_ascii_digit);
        if is_bare && !is_before_move && one.number() != Some(self.position.fullmoves().get()) {
            return Err(MoveError::Unreadable(to_text(one.text)).into());
        }
        let Some(number) = one.number() else { return Ok(()) };
        let made = self.moves.len();
        let Some((earlier, made_earlier)) = self.number.replace((number, made)).filter(|_| made > 0) else {
            return Ok(());
        };
        let is_whites_turn = self.position.turn().is_white();
        // Some number each halfmove, and puzzles may number Black's moves.
        let follows_sign = matches!(self.tokens.last(), Some(Token::Sign(_)));
        let has_own_style =
            is_whites && (number as usize == made + 1 && !follows_sign || made - made_earlier == 2);
        let suits_other_side = || {
            let word = after.iter().find(|one| one.kind == Kind::Word);
            let passed = after_null_move(&self.position).map(Game::from_position);
            passed.zip(word).is_some_and(|(game, word)| game.parse_move(&to_text(word.text)).is_ok())
        };
        if is_whites && is_whites_turn && number == 1 && earlier > 0 && made > 1 {
            Err(Fault::Restart)
        } else if is_whites != is_whites_turn && number > earlier && !has_own_style && suits_other_side() {
            Err(Fault::Missing)
        } else {
            Ok(())
        }
    }

    fn read_word(&mut self, word: &[u8]) -> Result<(), Fault> {
        if let Some(played) =
            SanPlus::from_ascii(word).ok().and_then(|read| read.san.to_move(&self.position).ok())
        {
            return self.play(Some(played));
        }
        let typed = to_text(word);
        if is_null_move(&typed) {
            return self.play(None);
        }
        let game = Game::from_position(self.position.clone());
        let (start, sign) = split_sign(word);
        match game.parse_move(&typed) {
            Ok(played)
                if sign.is_empty() || played.is_promotion() && game.parse_move(&to_text(start)).is_err() =>
            {
                return self.play(Some(played));
            }
            _ if word == b"#" => {}
            _ if start.is_empty() || [&b"N"[..], b"TN"].contains(&word) => {
                self.tokens.push(Token::Sign(word.to_vec()))
            }
            _ if bare_move(&typed).is_empty() => {}
            _ if result_of(sign).is_some() => return Err(MoveError::Unreadable(typed).into()),
            whole => {
                let played = game.parse_move(&to_text(start)).map_err(|error| match (error, whole) {
                    (MoveError::Unreadable(_), Err(whole)) => whole,
                    (error, _) => error,
                })?;
                self.play(Some(played))?;
                // A capture's colon is part of the move, and dashes that cling to it are no null move.
                self.tokens.extend(
                    (sign != b":" && !is_null_move(&to_text(sign))).then(|| Token::Sign(sign.to_vec())),
                );
            }
        }
        Ok(())
    }

    fn play(&mut self, played: Option<Move>) -> Result<(), Fault> {
        let before = self.position.clone();
        let san = match played {
            Some(played) => SanPlus::from_move_and_play_unchecked(&mut self.position, played).to_string(),
            None => {
                self.position = after_null_move(&before).ok_or(Fault::NullInCheck)?;
                NULL_MOVE.into()
            }
        };
        self.moves.push(played);
        self.tokens.push(Token::Move { ply: ply_of(&before), san });
        self.previous = Some(before);
        Ok(())
    }

    /// Whether a `0-0` that ends the game says that both sides lost. A warning says where it could be either.
    fn is_forfeit(&mut self, record: &Record, before: &[Lexeme<'_>]) -> bool {
        let tagged = record.tag("Result").and_then(result_in).filter(|result| result != "*");
        if before.last().is_some_and(|last| last.kind == Kind::Number) {
            return false;
        }
        if let Some(result) = tagged {
            return result == "0-0";
        }
        let lacks_number = self.position.turn().is_white()
            && self.number.is_some_and(|(_, made_before)| made_before + 2 >= self.moves.len());
        let can_castle = Game::from_position(self.position.clone()).parse_move("O-O").is_ok();
        let is_forfeit = !(self.moves.is_empty() && record.tags.is_empty()) && (lacks_number || !can_castle);
        if !is_forfeit && !before.iter().any(is_zeros) {
            self.warnings.push(PgnWarning::Castling);
        } else if is_forfeit && can_castle {
            self.warnings.push(PgnWarning::Forfeit);
        }
        is_forfeit
    }
}
