//! Reads one game, checking every move of every variation.

use shakmaty::san::{San, SanPlus};
use shakmaty::{Chess, Move, Position};

use super::lexer::{Kind, Lexeme, lexemes};
use super::meaning::{Meaning, outcome_of, unnumbered};
use super::split::MAX_GAME_BYTES;
use super::{Record, Token, Turn, move_number, ply_of, to_text};
use crate::rules::lines::excerpt;
use crate::rules::{FenError, FenWarning, Game, MoveError};

const MAX_NESTING: usize = 100;
pub const MAX_PLIES: usize = 2000;
/// `Variant` tags, in lower-case letters and digits alone.
const STANDARD: [&str; 7] = ["", "standard", "chess", "normal", "classical", "fromposition", "oddschess"];
const CHESS960: [&str; 7] =
    ["chess960", "960", "fischerandom", "fischerrandom", "frc", "freestyle", "wildfr"];

#[derive(Debug, thiserror::Error)]
pub enum PgnError {
    #[error("it is longer than 1 MiB")]
    TooLong,
    #[error("it has more than {MAX_PLIES} halfmoves")]
    TooManyMoves,
    #[error("the variant {} is not chess", excerpt(.0))]
    Variant(String),
    #[error("it starts at move {0}, but has no FEN tag for that position")]
    Fragment(u32),
    #[error("its FEN tag is wrong: {0}")]
    Fen(FenError),
    #[error("its FEN tag does not have its value in straight quotes")]
    UnquotedFen,
    #[error("at move {} {fault}", move_number(*ply))]
    Movetext { ply: u32, fault: Fault },
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Move(#[from] MoveError),
    #[error("a comment is never closed")]
    OpenComment,
    #[error("a variation is never closed")]
    OpenVariation,
    #[error("a bracket belongs to no variation")]
    StrayBracket,
    #[error("variations nest more than {MAX_NESTING} deep")]
    TooDeep,
}

impl Record {
    /// Reads the text of one game, as `Pieces` cuts it.
    pub fn parse(text: &[u8]) -> Result<Self, PgnError> {
        if text.len() > MAX_GAME_BYTES {
            return Err(PgnError::TooLong);
        }
        let all: Vec<_> = lexemes(text, 0).collect();
        let (header, movetext) =
            all.split_at(all.iter().rposition(|one| one.kind == Kind::Tag).map_or(0, |at| at + 1));
        let mut record = Self {
            header: header.iter().map(|lexeme| lexeme.text.to_vec()).collect(),
            tags: Self::tags_in(text),
            ..Self::default()
        };
        if record.tag("FEN").is_none() && header.iter().any(|lexeme| lexeme.text.starts_with(b"[FEN ")) {
            return Err(PgnError::UnquotedFen);
        }
        (record.start, record.warnings) = record.starting_position()?;
        if let (None, Some(number @ 2..)) = (record.tag("FEN"), first_move_number(movetext)) {
            return Err(PgnError::Fragment(number));
        }

        let mut line = LineReader::new(record.start.position().clone(), 0);
        line.read(&mut movetext.iter().copied())?;
        let mut moves = line.moves.into_iter();
        let outro = line.tokens.split_off(line.result_at.unwrap_or(line.tokens.len()));
        for token in line.tokens {
            match (token, record.turns.last_mut()) {
                (Token::Move { .. }, _) => {
                    record.turns.extend(moves.next().map(|played| Turn { played, notes: Vec::new() }));
                }
                (note, Some(turn)) => turn.notes.push(note),
                (note, None) => record.intro.push(note),
            }
        }
        if record.turns.len() > MAX_PLIES {
            return Err(PgnError::TooManyMoves);
        }
        Ok(Self { outro, ..record })
    }

    /// The tags of a game, which may be broken further on.
    pub fn tags_in(text: &[u8]) -> Vec<(String, String)> {
        let tags = lexemes(text, 0).filter(|lexeme| lexeme.kind == Kind::Tag);
        tags.filter_map(|lexeme| Meaning::of(lexeme.text).tag).collect()
    }

    fn starting_position(&self) -> Result<(Game, Vec<FenWarning>), PgnError> {
        let variant = self.tag("Variant").unwrap_or_default();
        let plain = variant.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        let chess960 = CHESS960.contains(&plain.trim_end_matches("chess"));
        if !chess960 && !STANDARD.contains(&plain.as_str()) {
            return Err(PgnError::Variant(variant.into()));
        }
        match self.tag("FEN").filter(|fen| !fen.trim().is_empty()) {
            Some(fen) => Game::from_fen(fen, chess960).map_err(PgnError::Fen),
            None => Ok(Default::default()),
        }
    }
}

fn first_move_number(movetext: &[Lexeme<'_>]) -> Option<u32> {
    let word = movetext.iter().find(|lexeme| lexeme.kind == Kind::Word)?;
    to_text(word.text).split_once('.')?.0.parse().ok()
}

/// Reads the main line or one variation.
struct LineReader {
    position: Chess,
    /// The position before the last move, where a variation on that move starts.
    previous: Option<Chess>,
    nesting: usize,
    tokens: Vec<Token>,
    moves: Vec<Move>,
    result_at: Option<usize>,
}

impl LineReader {
    fn new(position: Chess, nesting: usize) -> Self {
        Self { position, previous: None, nesting, tokens: Vec::new(), moves: Vec::new(), result_at: None }
    }

    fn fail(&self, fault: Fault) -> PgnError {
        PgnError::Movetext { ply: ply_of(&self.position), fault }
    }

    fn read<'a>(&mut self, input: &mut impl Iterator<Item = Lexeme<'a>>) -> Result<(), PgnError> {
        while let Some(Lexeme { kind, text, .. }) = input.next() {
            match (kind, &self.previous) {
                (Kind::Comment, _) => self.tokens.push(Token::Comment(text[1..text.len() - 1].to_vec())),
                (Kind::LineComment, _) => self.tokens.push(Token::LineComment(text.to_vec())),
                (Kind::OpenComment, _) => return Err(self.fail(Fault::OpenComment)),
                (Kind::Open, _) if self.nesting == MAX_NESTING => return Err(self.fail(Fault::TooDeep)),
                (Kind::Open, Some(previous)) => {
                    let mut variation = Self::new(previous.clone(), self.nesting + 1);
                    variation.read(input)?;
                    self.tokens.push(Token::Variation(variation.tokens));
                }
                (Kind::Close, _) if self.nesting > 0 => return Ok(()),
                (Kind::Open | Kind::Close, _) => return Err(self.fail(Fault::StrayBracket)),
                (Kind::Word | Kind::Tag, _) => {
                    self.read_word(unnumbered(text)).map_err(|error| self.fail(error.into()))?;
                }
            }
        }
        if self.nesting == 0 { Ok(()) } else { Err(self.fail(Fault::OpenVariation)) }
    }

    fn read_word(&mut self, word: &[u8]) -> Result<(), MoveError> {
        let word = if word == b"ep" { &[] } else { word.strip_suffix(b"e.p.").unwrap_or(word) };
        let Meaning { san, glyphs, .. } = Meaning::of(word);
        if let Some(outcome) = outcome_of(word) {
            self.result_at.get_or_insert(self.tokens.len());
            self.tokens.push(Token::Sign(outcome.to_string().into()));
        } else if !glyphs.is_empty() {
            self.tokens.extend(glyphs.into_iter().map(Token::Glyph));
        } else if SanPlus::from_ascii(word).is_ok() {
            self.play(san, word)?;
        } else if word.starts_with(b"$") || word == b"N" {
            self.tokens.push(Token::Sign(word.to_vec()));
        } else {
            match split_sign(word) {
                ([], []) => {}
                ([], sign) => self.tokens.push(Token::Sign(sign.to_vec())),
                (typed, sign) => {
                    self.play(None, typed).map_err(|error| match error {
                        MoveError::Unreadable(_) => MoveError::Unreadable(to_text(word)),
                        other => other,
                    })?;
                    self.read_word(sign)?;
                }
            }
        }
        Ok(())
    }

    /// What is not strict SAN may still be a move as people type it.
    fn play(&mut self, san: Option<San>, word: &[u8]) -> Result<(), MoveError> {
        let before = self.position.clone();
        let ply = ply_of(&before);
        let san = if san == Some(San::Null) && self.nesting > 0 {
            self.position = pass(&before).ok_or_else(|| MoveError::Illegal(to_text(word)))?;
            San::Null.to_string()
        } else {
            let loosely = || Game::from_position(before.clone()).parse_move(&to_text(word));
            let played = san.and_then(|san| san.to_move(&before).ok()).map_or_else(loosely, Ok)?;
            self.moves.push(played);
            SanPlus::from_move_and_play_unchecked(&mut self.position, played).to_string()
        };
        self.tokens.push(Token::Move { ply, san });
        self.previous = Some(before);
        Ok(())
    }
}

/// A word and the sign that clings to its end, such as `Nf3+` and `±`. Either may be empty.
fn split_sign(word: &[u8]) -> (&[u8], &[u8]) {
    let is_sign = |byte: &u8| !byte.is_ascii() || b"+-=/~<>".contains(byte);
    let Some(last) = word.iter().rposition(|byte| !is_sign(byte)) else { return (&[], word) };
    let checks = word[last + 1..].iter().take_while(|&&byte| byte == b'+').count();
    // The last `+` of `Nf3+-` or `Nf3+=` is the sign's.
    let shared = checks > 0 && word.get(last + 1 + checks).is_some_and(u8::is_ascii);
    word.split_at(last + 1 + checks - usize::from(shared))
}

/// The position after a null move, which annotators use to show a threat.
fn pass(position: &Chess) -> Option<Chess> {
    let mut setup = position.to_setup(shakmaty::EnPassantMode::Legal);
    setup.fullmoves = setup.fullmoves.saturating_add(u32::from(setup.turn.is_black()));
    setup.swap_turn();
    setup.position(position.castles().mode()).or_else(shakmaty::PositionError::ignore_too_much_material).ok()
}
