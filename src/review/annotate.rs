//! Writes a judgement into a move's notes, in place of any earlier review's.

use super::judgement::{Judgement, Mark};
use crate::engine::{Value, pawns};
use crate::rules::lines::to_text;
use crate::rules::pgn::Token;

const SIGNATURE: &str = "Candor:";
const LINE_SIGNATURE: &str = "Candor's line";
/// The glyphs from `!` to `?!`, of which a move takes only one.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

pub fn annotate(notes: &mut Vec<Token>, ply: u32, judgement: &Judgement) {
    let mut remark = eval(judgement.score);
    if let Some(mark) = judgement.mark {
        // The mark is named only where its glyph is ours, so that a later review knows which to take back.
        let judged =
            notes.iter().any(|note| matches!(note, Token::Glyph(glyph) if MOVE_GLYPHS.contains(glyph)));
        if !judged {
            notes.insert(0, Token::Glyph(mark.glyph()));
        }
        remark += &verdict((!judged).then_some(mark), &judgement.best.san);
        if !notes.iter().any(|note| first_move(note) == Some(&judgement.best.san)) {
            let moves =
                (ply..).zip(&judgement.best_line).map(|(ply, san)| Token::Move { ply, san: san.clone() });
            let mut line: Vec<_> = moves.collect();
            line.insert(
                1,
                Token::Comment(format!(" {}{LINE_SIGNATURE} ", eval(judgement.best_score)).into()),
            );
            notes.push(Token::Variation(line));
        }
    }
    if !remark.is_empty() {
        let place = notes.iter().take_while(|note| !matches!(note, Token::Variation(_))).count();
        notes.insert(place, Token::Comment(format!(" {remark}").into()));
    }
}

/// Takes out every `[%eval]`, and what an earlier review added and nobody has written in since.
pub fn remove_review(notes: &mut Vec<Token>) {
    let mut own_glyph = None;
    notes.retain_mut(|note| match note {
        Token::Comment(comment) => {
            let length = comment.len();
            *comment = without_command(comment, b"[%eval ");
            let text = to_text(comment);
            let better = text.split_whitespace().nth_back(2).unwrap_or_default();
            let mut marks = Mark::ALL.map(Some).into_iter().chain([None]);
            if let Some(mark) = marks.find(|&mark| verdict(mark, better).trim() == text.trim()) {
                own_glyph = mark.map(|mark| Token::Glyph(mark.glyph()));
                return false;
            }
            comment.len() == length || !text.trim().is_empty()
        }
        Token::Variation(line) => !is_own_line(line),
        _ => true,
    });
    notes.retain(|note| Some(note) != own_glyph.as_ref());
}

/// What people wrote about a move, without commands such as `[%clk 0:01:00]`.
pub fn prose(notes: &[Token]) -> String {
    let comments = notes.iter().filter_map(|note| match note {
        Token::Comment(comment) => Some(to_text(&without_command(comment, b"[%"))),
        Token::LineComment(comment) => comment.strip_prefix(b";").map(to_text),
        _ => None,
    });
    comments.collect::<Vec<_>>().join(" ").trim().into()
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

fn first_move(note: &Token) -> Option<&String> {
    let Token::Variation(line) = note else { return None };
    line.iter().find_map(|token| if let Token::Move { san, .. } = token { Some(san) } else { None })
}

fn is_own_line(line: &[Token]) -> bool {
    let [Token::Move { .. }, Token::Comment(comment), rest @ ..] = line else { return false };
    without_command(comment, b"[%eval ").trim_ascii() == LINE_SIGNATURE.as_bytes()
        && rest.iter().all(|token| matches!(token, Token::Move { .. }))
}

fn without_command(comment: &[u8], opening: &[u8]) -> Vec<u8> {
    let (mut kept, mut rest) = (Vec::new(), comment);
    while let Some(start) = rest.windows(opening.len()).position(|window| window == opening)
        && let Some(length) = rest[start..].iter().position(|&byte| byte == b']')
    {
        kept.extend(&rest[..start]);
        rest = &rest[start + length + 1..];
        rest = rest.strip_prefix(b" ").unwrap_or(rest);
    }
    [&kept, rest].concat()
}
