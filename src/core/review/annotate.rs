//! Writes a judgement into a move's notes, in place of any earlier review's.

use super::judgement::Judgement;
use super::mark::Mark;
use super::notes::{find, without_command};
use crate::engine::{Value, pawns};
use crate::explain::Opening;
use crate::explain::reason::Kind;
use crate::rules::pgn::{Record, Token};
use crate::rules::text::to_text;

const EVAL: &str = "eval";
const SIGNATURE: &str = "Candor:";
const PRAISE: &str = "well found.";
const BETTER_SIGNATURE: &str = "Candor's line";
const REFUTATION_SIGNATURE: &str = "Candor's refutation";
/// Closes a remark with its checksum, by which a later review knows that nobody has written in it.
const SEAL: &str = "[%candor ";
/// Of a remark. With its commands, a line then stays within the 255 bytes that PGN allows.
const LONGEST_LINE: usize = 200;
/// The glyphs from `!` to `?!`, of which a move takes only one.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

pub fn annotate(notes: &mut Vec<Token>, ply: u32, san: &str, judgement: &Judgement) {
    let Judgement { after, reason, best, refutation, .. } = judgement;
    let mut remark = eval(after.score);
    // In a decided game a piece hardly moves the chances, so it gets a remark and no mark.
    if judgement.mark.is_some() || reason.hangs_a_piece() {
        let (mark, is_fault) = (judgement.mark, judgement.mark != Some(Mark::OnlyMove));
        // The mark is named only where its glyph is ours, so that a later review knows which to take back.
        let judged =
            notes.iter().any(|note| matches!(note, Token::Glyph(glyph) if MOVE_GLYPHS.contains(glyph)));
        if let Some(mark) = mark.filter(|_| !judged) {
            notes.insert(0, Token::Glyph(mark.glyph()));
        }
        let verdict = match mark {
            Some(Mark::OnlyMove) if judged => format!("{SIGNATURE} "),
            Some(Mark::OnlyMove) => format!("{SIGNATURE} {PRAISE} "),
            _ => verdict(mark.filter(|_| !judged), &best.step.san),
        };
        let text = wrapped(&(verdict + &reason.text));
        remark += &format!("{text} {} ", seal(text.as_bytes()));
        if is_fault && !notes.iter().any(|note| first_move(note) == Some(&best.step.san)) {
            notes.push(variation(ply, &best.moves.line, &format!("{}{BETTER_SIGNATURE}", eval(best.score))));
        }
        // What was missed is shown by the better line alone.
        let is_missed =
            [Kind::MissesMate, Kind::MissesMaterial, Kind::MissesPromotion].contains(&reason.kind);
        if is_fault && !is_missed && !refutation.line.is_empty() {
            notes.push(variation(ply, &[&[san.into()], &refutation.line[..]].concat(), REFUTATION_SIGNATURE));
        }
    }
    if !remark.is_empty() {
        notes.push(Token::Comment(format!(" {remark}").into()));
    }
}

fn wrapped(text: &str) -> String {
    let mut lines = vec![String::new()];
    for word in text.split_inclusive(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() <= LONGEST_LINE) {
            Some(line) => line.push_str(word),
            None => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// Gives a game its opening's tags, unless it has them. They are in ASCII, which every code page holds.
pub fn tag_opening(record: &mut Record, Opening { eco, name }: Opening) {
    let plain = |letter: char| "áäéóöøüć".chars().zip("aaeooouc".chars()).find(|pair| pair.0 == letter);
    let name: String = name.chars().map(|letter| plain(letter).map_or(letter, |pair| pair.1)).collect();
    for (tag, value) in [("ECO", eco), ("Opening", &name)] {
        let line = format!("[{tag} \"{value}\"]").into_bytes();
        let blanks = ["", "?"].map(|blank| format!("[{tag} \"{blank}\"]").into_bytes());
        match record.header.iter().position(|old| blanks.contains(old)) {
            Some(blank) => record.header[blank] = line,
            None if record.tag(tag).is_none() => record.header.push(line),
            None => {}
        }
    }
}

/// Takes out every `[%eval]`, and what an earlier review added and nobody has written in since.
pub fn remove_review(notes: &mut Vec<Token>) {
    let mut own_glyph = None;
    notes.retain_mut(|note| match note {
        Token::Comment(comment) => {
            let length = comment.len();
            *comment = without_command(comment, EVAL);
            if let Some(remark) = take_sealed(comment).or_else(|| take_unsealed(comment)) {
                let words = remark.split_whitespace().skip(1).collect::<Vec<_>>().join(" ");
                let fault = Mark::FAULTS.into_iter().find(|mark| words.starts_with(mark.name()));
                let mark = fault.or(words.starts_with(PRAISE).then_some(Mark::OnlyMove));
                own_glyph = mark.map(|mark| Token::Glyph(mark.glyph()));
            }
            comment.len() == length || !comment.trim_ascii().is_empty()
        }
        Token::LineComment(comment) if comment.starts_with(b";") => {
            let length = comment.len();
            *comment = without_command(comment, EVAL);
            comment.len() == length || comment.trim_ascii().len() > 1
        }
        Token::Variation(line) => !is_own_line(line),
        _ => true,
    });
    notes.retain(|note| Some(note) != own_glyph.as_ref());
}

/// Programs wrap comments anew, so spaces do not count.
fn seal(remark: &[u8]) -> String {
    let letters: Vec<_> = remark.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    format!("{SEAL}{:04x}]", crc32fast::hash(&letters) as u16)
}

/// Programs also join comments, so a remark may stand amid the user's words.
fn take_sealed(comment: &mut Vec<u8>) -> Option<String> {
    let end = find(comment, SEAL.trim_end().as_bytes())?;
    let start = comment[..end].windows(SIGNATURE.len()).rposition(|window| window == SIGNATURE.as_bytes())?;
    let after = end + find(&comment[end..], b"]")? + 1;
    let remark = to_text(&comment[start..end]);
    let is_whole = to_text(&comment[end..after]).split_whitespace().eq(seal(remark.as_bytes()).split(' '));
    is_whole.then(|| comment.drain(start..after)).map(|_| remark)
}

/// A verdict without a reason, as version 0.1 writes it.
fn take_unsealed(comment: &mut Vec<u8>) -> Option<String> {
    let text = to_text(comment);
    let better = text.split_whitespace().nth_back(2)?;
    let mut marks = Mark::FAULTS.map(Some).into_iter().chain([None]);
    let is_own = marks.any(|mark| verdict(mark, better).split_whitespace().eq(text.split_whitespace()));
    is_own.then(|| comment.clear()).map(|()| text)
}

fn eval(score: Value) -> String {
    match score {
        Value::Centipawns(centipawns) => format!("[%eval {}] ", pawns(centipawns)),
        // The form has no way to say who has been mated, and the move's `#` says it.
        Value::Mate(0) => String::new(),
        Value::Mate(moves) => format!("[%eval #{moves}] "),
    }
}

fn verdict(mark: Option<Mark>, better: &str) -> String {
    let name = mark.map(|mark| format!("{}, ", mark.name())).unwrap_or_default();
    format!("{SIGNATURE} {name}{better} was better. ")
}

fn variation(ply: u32, moves: &[String], label: &str) -> Token {
    let mut line: Vec<_> =
        (ply..).zip(moves).map(|(ply, san)| Token::Move { ply, san: san.clone() }).collect();
    line.insert(1, Token::Comment(format!(" {label} ").into()));
    Token::Variation(line)
}

fn first_move(note: &Token) -> Option<&String> {
    let Token::Variation(line) = note else { return None };
    line.iter().find_map(|token| if let Token::Move { san, .. } = token { Some(san) } else { None })
}

fn is_own_line(line: &[Token]) -> bool {
    let [Token::Move { .. }, Token::Comment(comment), rest @ ..] = line else { return false };
    let label = to_text(&without_command(comment, EVAL));
    [BETTER_SIGNATURE, REFUTATION_SIGNATURE].iter().any(|own| label.split_whitespace().eq(own.split(' ')))
        && rest.iter().all(|token| matches!(token, Token::Move { .. }))
}
