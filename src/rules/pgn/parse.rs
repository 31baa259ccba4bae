//! Reads one game: its tags, the position that they set up, and its movetext.

use shakmaty::CastlingMode;

use super::lexer::{Kind, Lexeme, lexemes};
use super::movetext::{self, Fault};
use super::split::MAX_GAME_BYTES;
use super::words::tag_of;
use super::{Record, move_number};
use crate::rules::lines::{excerpt, to_text};
use crate::rules::{FenError, FenWarning, Game};

pub const MAX_PLIES: usize = 2000;
/// What the `Variant` tag of an ordinary game may be made of. Servers also put the speed there.
const STANDARD: &str = "standard chess normal regular orthodox classical classic from position setup custom \
    thematic odds ultra hyper bullet lightning blitz rapid correspondence daily untimed unrated rated casual";
const CHESS960: &str = "960 324 9lx fischerandom fischer random double dfrc frc freestyle shuffle wildfr";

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
    #[error("at move {} {fault}", move_number(*ply))]
    Movetext { ply: u32, fault: Fault },
}

/// What was put right, left unread or read in one of two ways. Every reader must show these.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PgnWarning {
    #[error(transparent)]
    Fen(FenWarning),
    #[error("the tag {} is never closed, so it takes its whole line", excerpt(.0))]
    OpenTag(String),
    #[error("the variation {} is left unread: {cause}", excerpt(text))]
    Variation { text: String, cause: String },
    #[error("the comment {} may hide moves of the game", excerpt(.0))]
    Comment(String),
    #[error("the last 0-0 is read as castling; if it is the result, add the tag [Result \"0-0\"]")]
    Castling,
    #[error("the last 0-0 is read as the result; if it is castling, write O-O")]
    Forfeit,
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
        let tags = header.iter().filter(|one| one.kind == Kind::Tag);
        let open_tags = tags.clone().filter(|tag| !tag.text.ends_with(b"]"));
        let mut record = Self {
            header: header.iter().map(|lexeme| lexeme.text.to_vec()).collect(),
            tags: tags.map(|tag| tag_of(tag.text)).collect(),
            warnings: open_tags.map(|tag| PgnWarning::OpenTag(to_text(tag.text))).collect(),
            ..Self::default()
        };
        let mode = castling_mode(record.tag("Variant").unwrap_or_default())?;
        if let Some(fen) = record.tag("FEN").filter(|fen| !fen.trim().is_empty()) {
            let (start, warnings) = Game::from_fen_in(fen, mode).map_err(PgnError::Fen)?;
            record.start = start;
            record.warnings.extend(warnings.into_iter().map(PgnWarning::Fen));
        } else if let Some(number @ 2..) = first_move_number(movetext) {
            return Err(PgnError::Fragment(number));
        }
        movetext::read(&mut record, text, movetext)?;
        if record.turns.len() > MAX_PLIES {
            return Err(PgnError::TooManyMoves);
        }
        Ok(record)
    }

    /// The tags of a game, which may be broken further on.
    pub fn tags_in(text: &[u8]) -> Vec<(String, String)> {
        lexemes(text, 0).filter(|one| one.kind == Kind::Tag).map(|tag| tag_of(tag.text)).collect()
    }
}

/// The game that a variant names, if any. Another than the two is refused, since its moves might mean something else.
pub fn castling_mode(variant: &str) -> Result<Option<CastlingMode>, PgnError> {
    let is_clock = |word: &str| word.contains(['+', '|']) && !word.contains(char::is_alphabetic);
    let words = variant.split_whitespace().filter(|word| !is_clock(word));
    let plain = words.collect::<String>().replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
    let (mut rest, mut chess960) = (plain.as_str(), false);
    while !rest.is_empty() {
        let after = |known: &str| known.split_whitespace().find_map(|word| rest.strip_prefix(word));
        chess960 |= after(CHESS960).is_some();
        rest = after(CHESS960).or(after(STANDARD)).ok_or_else(|| PgnError::Variant(variant.into()))?;
    }
    Ok((!plain.is_empty()).then(|| CastlingMode::from_chess960(chess960)))
}

/// The number next to the first move. One before that counts the games of a list.
fn first_move_number(movetext: &[Lexeme<'_>]) -> Option<u32> {
    let numbers = movetext.iter().filter(|one| !one.is_comment()).take_while(|one| one.kind == Kind::Number);
    numbers.clone().filter(|one| one.text.ends_with(b".")).last().or(numbers.clone().next())?.number()
}
