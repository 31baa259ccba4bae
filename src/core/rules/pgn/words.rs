//! What one tag or word means, as far as that needs no position.

use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;

use super::lexer::{Kind, Lexeme, lexemes};
use crate::rules::notation::{as_typed, bare_move};
use crate::rules::text::{to_text, unescaped};

const NULL_MOVES: [&str; 7] = ["--", "z0", "<>", "0000", "@@@@", "null", "pass"];
/// A closing remark holds a word that starts like one of these.
const ENDINGS: &str = "resign win won los draw mate checkmate stalemate time flag forfeit abandon adjourn \
    adjudicat agree repetition perpetual";

/// A tag's name and value, in straight quotes, curly ones or none.
pub fn tag_of(tag: &[u8]) -> (String, String) {
    let text = to_text(tag);
    let inside = text[1..].strip_suffix(']').unwrap_or(&text[1..]).trim();
    let is_quote = |sign| matches!(sign, '"' | '“' | '”' | '„');
    let (name, value) =
        inside.split_at(inside.find(|c: char| c.is_whitespace() || is_quote(c)).unwrap_or(inside.len()));
    let value = value.trim_start();
    let value =
        value.strip_prefix(is_quote).map_or(value, |rest| rest.strip_suffix(is_quote).unwrap_or(rest));
    (name.into(), unescaped(value))
}

/// The number of a glyph such as `$14` or `!?`.
pub fn glyph_of(word: &[u8]) -> Option<u8> {
    let mark = (1..).zip(["!", "?", "!!", "??", "!?", "?!"]).find(|(_, mark)| mark.as_bytes() == word);
    mark.map(|(glyph, _)| glyph).or_else(|| str::from_utf8(&word[1..]).ok()?.parse().ok())
}

pub fn is_null_move(word: &str) -> bool {
    let typed = as_typed(word);
    NULL_MOVES.iter().any(|null| null.eq_ignore_ascii_case(&typed))
}

/// Whether the word would be a move in some position.
pub fn is_move(one: &Lexeme<'_>) -> bool {
    if one.kind != Kind::Word || SanPlus::from_ascii(one.text).is_ok_and(|_| one.text != b"--") {
        return one.kind == Kind::Word;
    }
    let word = bare_move(&to_text(split_sign(one.text).0)).to_ascii_lowercase();
    let is_square = |square: &[u8]| matches!(square, [b'a'..=b'h', b'1'..=b'8']);
    let fits = word.len() <= 7 && word.bytes().all(|byte| b"kqrnpabcdefgh12345678x=".contains(&byte));
    (fits
        && !has_long_number(word.as_bytes())
        && word.as_bytes().windows(2).any(is_square)
        && word.parse::<UciMove>().map_or(word.len() <= 6, |_| true))
        || ["oo", "ooo", "00", "000"].contains(&word.as_str())
}

/// Whether the word may be meant as a move, perhaps mistyped or in another notation: `e9`, `Sf3`, `P-K4`.
pub fn resembles_move(one: &Lexeme<'_>) -> bool {
    const LONGEST: usize = 12;
    let is_square =
        |pair: &[u8]| (pair[0].is_ascii_alphabetic() || !pair[0].is_ascii()) && pair[1].is_ascii_digit();
    one.kind == Kind::Word
        && one.text.len() <= LONGEST
        && ((one.text.windows(2).any(is_square) && !has_long_number(one.text)) || is_move(one))
}

/// As in `C42` or `U12`.
fn has_long_number(word: &[u8]) -> bool {
    word.windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit))
}

/// Whether the word belongs to a sentence.
pub fn is_prose(one: &Lexeme<'_>) -> bool {
    let letters = || to_text(one.text).chars().filter(|sign| sign.is_alphabetic()).count();
    one.kind == Kind::Word && !resembles_move(one) && !is_stump(one.text) && letters() > 1
}

/// A move that has lost its rank, such as `Nf` or `exd`.
fn is_stump(word: &[u8]) -> bool {
    let is_file = |byte: &u8| matches!(byte, b'a'..=b'h' | b'x');
    (2..=4).contains(&word.len())
        && (b"KQRBN".contains(&word[0]) || is_file(&word[0]))
        && word[1..].iter().all(is_file)
}

/// The first sign that text holds moves: a numbered move, or two in a row.
pub fn first_moves<'a>(text: impl Iterator<Item = Lexeme<'a>> + Clone) -> Option<Lexeme<'a>> {
    let words = text.filter(|one| matches!(one.kind, Kind::Number | Kind::Word));
    let is_pair = |(one, next): &(Lexeme<'_>, Lexeme<'_>)| match one.kind {
        Kind::Number if one.text.iter().all(u8::is_ascii_digit) => false,
        Kind::Number => resembles_move(next),
        _ => resembles_move(one) && resembles_move(next) && (is_move(one) || is_move(next)),
    };
    words.clone().zip(words.skip(1)).find(is_pair).map(|(one, _)| one)
}

/// Whether the words say how a game ended, as `Black resigns` does, and none is the stump of a move.
pub fn is_closing_remark(words: &[Lexeme<'_>]) -> bool {
    let ends =
        |word: &[u8]| ENDINGS.split(' ').any(|stem| word.to_ascii_lowercase().starts_with(stem.as_bytes()));
    words.iter().any(|one| ends(one.text)) && !words.iter().any(|one| is_stump(one.text))
}

/// A word and the sign that clings to its end, such as `Nf3+` and `±`. Either may be empty.
pub fn split_sign(word: &[u8]) -> (&[u8], &[u8]) {
    let is_sign = |byte: &u8| !byte.is_ascii() || b"+-=/~<>:#".contains(byte);
    let Some(last) = word.iter().rposition(|byte| !is_sign(byte)) else { return (&[], word) };
    let checks = word[last + 1..].iter().take_while(|byte| b"+#".contains(byte)).count();
    // The last `+` of `Nf3+-` or `Nf3+=` is the sign's.
    let shared = word[last + checks] == b'+' && word.get(last + 1 + checks).is_some_and(u8::is_ascii);
    word.split_at(last + 1 + checks - usize::from(shared))
}

/// The moves in a list such as `1. e4, e5 2.Nf3!`, without their numbers, marks and `e.p.`.
pub fn move_words(text: &str) -> impl Iterator<Item = String> {
    let words = lexemes(text.as_bytes(), 0).filter(|one| !matches!(one.kind, Kind::Number | Kind::Glyph));
    words.map(|one| to_text(one.text)).filter(|word| !bare_move(word).is_empty())
}

/// Whether the first word, after any number, is written as a move.
pub fn starts_with_move(text: &str) -> bool {
    lexemes(text.as_bytes(), 0).find(|one| one.kind != Kind::Number).is_some_and(|first| is_move(&first))
}
