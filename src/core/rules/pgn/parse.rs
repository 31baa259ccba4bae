//! Reads one game: its tags, the position that they set up, and its movetext.

use shakmaty::CastlingMode;

use super::faults::{MAX_PLIES, PgnError, PgnWarning};
use super::lexer::{Kind, Lexeme, lexemes};
use super::split::MAX_GAME_BYTES;
use super::words::tag_of;
use super::{Record, movetext};
use crate::rules::Game;
use crate::rules::text::to_text;

/// What the `Variant` tag of an ordinary game may be made of. Servers also put the speed there.
const STANDARD: &str = "standard chess normal regular orthodox classical classic from position setup custom \
    thematic odds ultra hyper bullet lightning blitz rapid correspondence daily untimed unrated rated casual";
const CHESS960: &str = "960 324 9lx fischerandom fischer random double dfrc frc freestyle shuffle wildfr";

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
