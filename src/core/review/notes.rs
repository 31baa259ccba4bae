//! What people wrote about a move, in the shape of the JSON.

use serde::Serialize;
use shakmaty::{Move, Position};

use super::accuracy::tenths;
use crate::explain::Step;
use crate::rules::Game;
use crate::rules::pgn::{NULL_MOVE, Token, ply_of};
use crate::rules::text::to_text;

/// A move of the game or of a variation.
#[derive(Debug, Serialize)]
pub struct Noted {
    /// Its names.
    #[serde(flatten)]
    pub step: Step,
    /// The halfmoves before it.
    pub ply: u32,
    /// The comment ahead of a variation's first move.
    #[serde(skip_serializing_if = "String::is_empty")]
    before: String,
    comment: String,
    /// The mover's seconds once the move is made, from `[%clk]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<f64>,
    glyphs: Vec<u8>,
    /// Each is played in place of the move.
    variations: Vec<Vec<Noted>>,
}

impl Noted {
    /// `None` is a null move.
    pub(super) fn new(game: &Game, played: Option<Move>, notes: &[Token]) -> Self {
        let glyphs =
            notes.iter().filter_map(|note| if let Token::Glyph(glyph) = note { Some(*glyph) } else { None });
        let variations = notes.iter().filter_map(|note| match note {
            Token::Variation(tokens) => variation(game, tokens),
            _ => None,
        });
        Self {
            step: Step::of_turn(game, played),
            ply: ply_of(game.position()),
            before: String::new(),
            comment: prose(notes),
            clock: notes.iter().find_map(clock),
            glyphs: glyphs.collect(),
            variations: variations.collect(),
        }
    }
}

fn clock(note: &Token) -> Option<f64> {
    let (Token::Comment(comment) | Token::LineComment(comment)) = note else { return None };
    let text = to_text(comment);
    let (time, _) = text.split_once("[%clk")?.1.split_once(']')?;
    let part = |part: &str| part.parse::<f64>().ok().filter(|part| (0.0..1e6).contains(part));
    let parts: Vec<_> = time.trim().split(':').map(part).collect::<Option<_>>()?;
    (parts.len() <= 3).then(|| tenths(parts.iter().fold(0.0, |sum, part| 60.0 * sum + part)))
}

/// `None` unless it has moves, and they can be played here.
fn variation(start: &Game, tokens: &[Token]) -> Option<Vec<Noted>> {
    let is_move = |token: &Token| matches!(token, Token::Move { .. });
    let (ahead, rest) = tokens.split_at(tokens.iter().position(is_move)?);
    let (mut game, mut line) = (start.clone(), Vec::new());
    for turn in rest.chunk_by(|_, next| !is_move(next)) {
        let [Token::Move { ply, san }, notes @ ..] = turn else { return None };
        let played = if san == NULL_MOVE { None } else { Some(game.parse_move(san).ok()?) };
        (*ply == ply_of(game.position()) && (played.is_some() || !game.position().is_check()))
            .then_some(())?;
        line.push(Noted::new(&game, played, notes));
        game.take_turn(played);
    }
    line[0].before = prose(ahead);
    Some(line)
}

/// The comments' text, without commands such as `[%clk 0:01:00]`.
pub fn prose(notes: &[Token]) -> String {
    let comments = notes.iter().filter_map(|note| match note {
        Token::Comment(comment) => Some(to_text(&without_command(comment, ""))),
        Token::LineComment(comment) => comment.strip_prefix(b";").map(to_text),
        _ => None,
    });
    comments.collect::<Vec<_>>().join(" ").trim().into()
}

pub fn find(text: &[u8], part: &[u8]) -> Option<usize> {
    text.windows(part.len()).position(|window| window == part)
}

/// A comment without the commands of that name, or without all if the name is empty.
pub fn without_command(comment: &[u8], name: &str) -> Vec<u8> {
    let (mut kept, mut rest) = (Vec::new(), comment);
    while let Some(start) = find(rest, b"[%")
        && let Some(length) = find(&rest[start..], b"]")
    {
        let (command, after) = rest[start..].split_at(length + 1);
        let own_name = command[2..].iter().copied().take_while(u8::is_ascii_alphabetic);
        let is_meant = name.is_empty() || own_name.eq(name.bytes());
        kept.extend(&rest[..if is_meant { start } else { start + command.len() }]);
        rest = after.strip_prefix(b" ").filter(|_| is_meant).unwrap_or(after);
    }
    [&kept, rest].concat()
}
