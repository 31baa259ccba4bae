//! What the rules say of a game that the page sends.

use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};

use super::replay::Replay;
use super::{Refusal, Result, bad_pgn};
use crate::explain::{Opening, Step};
use crate::rules::pgn::{PieceKind, Pieces, Record};
use crate::rules::{Ending, FenWarning, Game, legal_moves};

/// The request of `game` and `opening`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Played {
    fen: Option<String>,
    #[serde(default)]
    moves: Vec<String>,
    /// The person's colour, which names the players in the PGN.
    human: Option<Side>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Side {
    White,
    Black,
}

/// The request of `import`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Import {
    pgn: String,
}

/// A game, and what can be played in it.
#[derive(Serialize)]
pub struct State {
    start: String,
    chess960: bool,
    moves: Vec<Step>,
    fen: String,
    turn: &'static str,
    check: bool,
    /// Empty once the game has ended.
    legal: Vec<Legal>,
    ending: Option<String>,
    pgn: String,
    /// What was dropped from the FEN, or left unread in the PGN.
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Legal {
    #[serde(flatten)]
    step: Step,
    from: String,
    /// The squares that choose this move.
    to: Vec<String>,
    promotion: Option<char>,
}

/// What the rules say of a game.
pub fn game(Played { fen, moves, human }: &Played) -> Result<State> {
    Ok(State::new(&Replay::new(fen.as_deref(), moves)?, *human))
}

/// The last named position that a game has reached.
pub fn opening(Played { fen, moves, .. }: &Played) -> Result<Option<Opening>> {
    let record = Replay::new(fen.as_deref(), moves)?.record(&[]);
    Ok(record.positions().filter_map(|game| Opening::of(game.position())).last())
}

/// The main line of the first game.
pub fn import(Import { pgn }: &Import) -> Result<State> {
    let mut warnings = Vec::new();
    let pieces = Pieces::new(pgn.as_bytes()).flatten();
    let first = pieces
        .inspect(|piece| warnings.extend(piece.unread_moves()))
        .find(|piece| piece.kind == PieceKind::Game);
    let record =
        Record::parse(&first.ok_or(Refusal("the text holds no game".into()))?.text).map_err(bad_pgn)?;
    warnings.extend(record.warnings.iter().map(ToString::to_string));
    // A game that is played on has no null moves.
    let skipped = record.turns.iter().rposition(|turn| turn.played.is_none()).map_or(0, |last| last + 1);
    warnings.extend((skipped > 0).then(|| "the game is loaded from after its last null move".into()));
    let moves: Vec<_> = record.turns[skipped..].iter().map(|turn| turn.played).collect();
    // Later requests name the start by its FEN alone, so castling is written as that FEN implies.
    let start =
        Game::from_fen(&record.positions().nth(skipped).unwrap_or_default().fen(), false).map_err(bad_pgn)?.0;
    let mut end = start.clone();
    moves.iter().for_each(|&played| _ = end.take_turn(played));
    Ok(State { warnings, ..State::new(&Replay { start, warnings: Vec::new(), moves, end }, None) })
}

impl State {
    fn new(replay: &Replay, human: Option<Side>) -> Self {
        let Replay { start, warnings, moves, .. } = replay;
        let mut game = start.clone();
        let mut steps = Vec::new();
        for &played in moves {
            steps.push(Step::of_turn(&game, played));
            game.take_turn(played);
        }
        let ending = game.ending();
        let result = ending.map_or("*", Ending::result);
        let name = |side| human.map_or("?", |human| if human == side { "Player" } else { "Candor" });
        let tags = [
            ("Event", "Casual game"),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", "-"),
            ("White", name(Side::White)),
            ("Black", name(Side::Black)),
            ("Result", result),
        ];
        let legal = if ending.is_none() { legal_moves(game.position()) } else { Vec::new() };
        Self {
            start: start.fen(),
            chess960: start.castling_mode().is_chess960(),
            moves: steps,
            fen: game.fen(),
            turn: game.position().turn().fold_wb("white", "black"),
            check: game.position().is_check(),
            legal: legal.into_iter().map(|choice| Legal::new(&game, choice)).collect(),
            ending: ending.as_ref().map(ToString::to_string),
            pgn: String::from_utf8_lossy(&replay.record(&tags).to_pgn()).into(),
            warnings: warnings.iter().map(FenWarning::to_string).collect(),
        }
    }
}

impl Legal {
    fn new(game: &Game, choice: Move) -> Self {
        let step = Step::new(game, choice);
        // These differ only for standard castling, which the king's target and its rook both choose.
        let mut to = vec![step.uci[2..4].to_owned(), choice.to().to_string()];
        to.dedup();
        Self { from: step.uci[..2].into(), to, promotion: choice.promotion().map(|role| role.char()), step }
    }
}
