//! The games of a PGN as trees of moves, with everything that was written about them.

use std::fmt::Display;
use std::rc::Rc;

use encoding_rs::Encoding;
use serde::Serialize;

use super::{Refusal, Result, bad_pgn};
use crate::engine::Control;
use crate::explain::Step;
use crate::rules::Game;
use crate::rules::pgn::{NULL_MOVE, PieceKind, Pieces, Record, Token};
use crate::rules::text::to_text;

const MAX_GAMES: usize = 1000;
const MAX_WARNINGS: usize = 10;

/// A game with its variations and notes.
#[derive(Serialize)]
pub struct Tree {
    fen: String,
    chess960: bool,
    tags: Vec<(String, String)>,
    /// The start, then the main line's `plies` moves, then the variations.
    moves: Vec<Node>,
    plies: usize,
    result: String,
    /// What follows the result.
    outro: Vec<String>,
}

/// Comments, glyphs and signs stand as PGN writes them.
#[derive(Serialize)]
struct Node {
    parent: usize,
    #[serde(flatten)]
    step: Step,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    before: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    after: Vec<String>,
}

/// The first few warnings, and how many there are.
#[derive(Default)]
struct Warnings {
    shown: Vec<String>,
    count: usize,
}

impl Warnings {
    fn add(&mut self, warning: impl Display) {
        self.count += 1;
        if self.count <= MAX_WARNINGS {
            self.shown.push(warning.to_string());
        }
    }
}

/// Hands `take` the games of a PGN file, one at a time, and returns the warnings.
pub fn games(pgn: &[u8], control: &Control, mut take: impl FnMut(&Tree)) -> Result<Vec<String>> {
    let marked = Encoding::for_bom(pgn).map(|(encoding, _)| encoding.decode_with_bom_removal(pgn).0);
    let (mut warnings, mut first_fault, mut number, mut taken) = (Warnings::default(), None, 0, 0);
    if str::from_utf8(pgn).is_err() && marked.is_none() {
        warnings.add(
            "the file is not Unicode, so it is read as Windows-1252; if names look wrong, save it as UTF-8",
        );
    }
    let mut is_cut = false;
    for piece in
        Pieces::new(marked.as_deref().map_or(pgn, str::as_bytes)).take_while(|_| !control.is_stopped())
    {
        let piece = piece.map_err(bad_pgn)?;
        piece.unread_moves().into_iter().for_each(|warning| warnings.add(warning));
        if piece.kind != PieceKind::Game {
            continue;
        }
        is_cut = number == MAX_GAMES;
        if is_cut {
            break;
        }
        number += 1;
        match Record::parse(&piece.text) {
            Ok(record) => {
                record
                    .warnings
                    .iter()
                    .for_each(|warning| warnings.add(format_args!("game {number}: {warning}")));
                take(&Tree::new(record)?);
                taken += 1;
            }
            Err(error) => {
                warnings.add(format_args!("game {number} is left out: {error}"));
                first_fault.get_or_insert(error);
            }
        }
    }
    match first_fault {
        Some(fault) if taken == 0 => return Err(bad_pgn(fault)),
        None if taken == 0 => return Err(Refusal("the text holds no game".into())),
        _ => {}
    }
    let Warnings { mut shown, count } = warnings;
    shown.extend((count > MAX_WARNINGS).then(|| format!("and {} more", count - MAX_WARNINGS)));
    shown.extend(is_cut.then(|| format!("only the first {MAX_GAMES} games are read")));
    Ok(shown)
}

impl Tree {
    pub(super) fn new(mut record: Record) -> Result<Self> {
        // Later requests name the start by its FEN alone, so castling is written as that FEN implies.
        let start = Game::from_fen(&record.start.fen(), false).map_err(bad_pgn)?.0;
        let tagged =
            record.tag("Result").filter(|tag| ["1-0", "0-1", "1/2-1/2"].contains(tag)).unwrap_or("*");
        let (result, outro) = match &record.outro[..] {
            [Token::Sign(result), outro @ ..] if result != b"*" => (to_text(result), outro),
            [Token::Sign(_), outro @ ..] | outro => (tagged.into(), outro),
        };
        let remarks = record.header.iter().filter(|line| !line.starts_with(b"[")).map(|line| to_text(line));
        let no_step = Step { san: String::new(), uci: String::new() };
        let mut tree = Self {
            fen: start.fen(),
            chess960: start.castling_mode().is_chess960(),
            tags: record.tags.clone(),
            moves: vec![Node { parent: 0, step: no_step, before: Vec::new(), after: remarks.collect() }],
            plies: record.turns.len(),
            result,
            outro: outro.iter().map(written).collect(),
        };
        let (mut line, mut game) = (std::mem::take(&mut record.intro), record.start);
        for turn in record.turns {
            line.push(Token::Move { ply: 0, san: Step::of_turn(&game, turn.played).san });
            line.extend(turn.notes);
            game.take_turn(turn.played);
        }
        tree.add_line(line, 0, start, true)?;
        Ok(tree)
    }

    /// Adds a line's moves, and then its variations. Returns its notes if it has no move to put them on.
    fn add_line(
        &mut self,
        line: Vec<Token>,
        mut at: usize,
        mut game: Game,
        is_main: bool,
    ) -> Result<Vec<String>> {
        let first = self.moves.len();
        let mut fork = Rc::new((at, game.position().clone()));
        let (mut before, mut variations) = (Vec::new(), Vec::new());
        for token in line {
            match token {
                Token::Move { san, .. } => {
                    let played = (san != NULL_MOVE).then(|| game.parse_move(&san)).transpose()?;
                    let before = std::mem::take(&mut before);
                    self.moves.push(Node {
                        parent: at,
                        step: Step::of_turn(&game, played),
                        before,
                        after: Vec::new(),
                    });
                    fork = Rc::new((at, game.position().clone()));
                    at = self.moves.len() - 1;
                    game.take_turn(played);
                }
                Token::Variation(variation) => variations.push((variation, fork.clone(), at)),
                note if is_main || at >= first => self.moves[at].after.push(written(&note)),
                note => before.push(written(&note)),
            }
        }
        for (variation, fork, owner) in variations {
            let loose = self.add_line(variation, fork.0, Game::from_position(fork.1.clone()), false)?;
            self.moves[owner].after.extend(loose);
        }
        Ok(before)
    }
}

fn written(note: &Token) -> String {
    match note {
        Token::Glyph(glyph) => format!("${glyph}"),
        Token::Comment(text) => format!("{{{}}}", to_text(text).replace("\r\n", "\n")),
        Token::LineComment(text) | Token::Unread(text) | Token::Sign(text) => to_text(text),
        Token::Move { .. } | Token::Variation(_) => unreachable!("moves and variations are nodes"),
    }
}
