//! The games of a PGN as trees of moves, with everything that was written about them.

use std::io::BufReader;

use anyhow::{Result, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Serialize;

use super::state::step;
use crate::explain::analysis::Step;
use crate::rules::Game;
use crate::rules::lines::to_text;
use crate::rules::pgn::{NULL_MOVE, PieceKind, Pieces, Record, Token};

const MAX_GAMES: usize = 1000;
const MAX_WARNINGS: usize = 10;

#[derive(Serialize)]
pub struct Games {
    games: Vec<Tree>,
    warnings: Vec<String>,
}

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

pub fn read(pgn: &[u8]) -> Result<Games> {
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(pgn);
    let (mut games, mut warnings, mut first_fault, mut number) = (Vec::new(), Vec::new(), None, 0);
    let mut is_cut = false;
    for piece in Pieces::new(BufReader::new(decoded)) {
        let piece = piece?;
        warnings.extend(piece.unread_moves());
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
                warnings.extend(record.warnings.iter().map(|warning| format!("game {number}: {warning}")));
                games.push(Tree::new(&record)?);
            }
            Err(error) => {
                warnings.push(format!("game {number} is left out: {error}"));
                first_fault.get_or_insert(error);
            }
        }
    }
    match first_fault {
        Some(fault) if games.is_empty() => bail!("bad PGN: {fault}"),
        None if games.is_empty() => bail!("the text holds no game"),
        _ => {}
    }
    let unshown = warnings.len().saturating_sub(MAX_WARNINGS);
    warnings.truncate(MAX_WARNINGS);
    warnings.extend((unshown > 0).then(|| format!("and {unshown} more")));
    warnings.extend(is_cut.then(|| format!("only the first {MAX_GAMES} games are read")));
    Ok(Games { games, warnings })
}

impl Tree {
    pub fn new(record: &Record) -> Result<Self> {
        // Later requests name the start by its FEN alone, so castling is written as that FEN implies.
        let start = Game::from_fen(&record.start.fen(), false)?.0;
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
        let mut line = record.intro.clone();
        for (turn, game) in record.turns.iter().zip(record.positions()) {
            line.push(Token::Move { ply: 0, san: step(&game, turn.played).san });
            line.extend_from_slice(&turn.notes);
        }
        tree.add_line(&line, 0, start, true)?;
        Ok(tree)
    }

    /// Adds a line's moves, and then its variations. Returns its notes if it has no move to put them on.
    fn add_line(
        &mut self,
        line: &[Token],
        mut at: usize,
        mut game: Game,
        is_main: bool,
    ) -> Result<Vec<String>> {
        let first = self.moves.len();
        let mut fork = (at, game.position().clone());
        let (mut before, mut variations) = (Vec::new(), Vec::new());
        for token in line {
            match token {
                Token::Move { san, .. } => {
                    let played = (san != NULL_MOVE).then(|| game.parse_move(san)).transpose()?;
                    let before = std::mem::take(&mut before);
                    self.moves.push(Node {
                        parent: at,
                        step: step(&game, played),
                        before,
                        after: Vec::new(),
                    });
                    fork = (at, game.position().clone());
                    at = self.moves.len() - 1;
                    game.take_turn(played);
                }
                Token::Variation(variation) => variations.push((variation, fork.clone(), at)),
                note if is_main || at >= first => self.moves[at].after.push(written(note)),
                note => before.push(written(note)),
            }
        }
        for (variation, (parent, position), owner) in variations {
            let loose = self.add_line(variation, parent, Game::from_position(position), false)?;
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
