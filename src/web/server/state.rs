//! What the rules say of a game that the page sends.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use shakmaty::{Move, Position};

use crate::explain::analysis::Step;
use crate::explain::wording::ending_text;
use crate::rules::lines::to_text;
use crate::rules::pgn::{MAX_PLIES, NULL_MOVE, PieceKind, Pieces, Record, Turn};
use crate::rules::{Ending, FenWarning, Game, legal_moves};

const NULL_UCI: &str = "0000";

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Import {
    pgn: String,
}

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

pub struct Replay {
    start: Game,
    warnings: Vec<FenWarning>,
    /// `None` is a null move.
    moves: Vec<Option<Move>>,
    pub end: Game,
}

impl Replay {
    pub fn new(fen: Option<&str>, moves: &[String]) -> Result<Self> {
        ensure!(moves.len() <= MAX_PLIES, "the game has more than {MAX_PLIES} halfmoves");
        let (start, warnings) = match fen {
            Some(fen) => Game::from_fen(fen, false).context("bad FEN")?,
            None => Default::default(),
        };
        let mut game = start.clone();
        let play = |text: &String| {
            let played = (text != NULL_UCI).then(|| game.parse_move(text)).transpose()?;
            ensure!(played.is_some() || !game.position().is_check(), "a null move leaves the king in check");
            game.take_turn(played);
            Ok(played)
        };
        let moves = moves.iter().map(play).collect::<Result<_>>()?;
        Ok(Self { start, warnings, moves, end: game })
    }

    pub fn record(&self, tags: &[(&str, &str)]) -> Record {
        let mut record = Record::new(tags, self.start.clone(), &[]);
        record.turns.extend(self.moves.iter().map(|&played| Turn { played, notes: Vec::new() }));
        record
    }
}

/// A move, or for `None` a null move.
pub fn step(game: &Game, played: Option<Move>) -> Step {
    played.map_or_else(
        || Step { san: NULL_MOVE.into(), uci: NULL_UCI.into() },
        |played| Step::new(game, played),
    )
}

pub fn of_position(Played { fen, moves, human }: &Played) -> Result<State> {
    Ok(State::new(&Replay::new(fen.as_deref(), moves)?, *human))
}

/// The main line of the first game.
pub fn of_pgn(Import { pgn }: &Import) -> Result<State> {
    let mut warnings = Vec::new();
    let pieces = Pieces::new(pgn.as_bytes()).flatten();
    let first = pieces
        .inspect(|piece| warnings.extend(piece.unread_moves()))
        .find(|piece| piece.kind == PieceKind::Game);
    let record = Record::parse(&first.context("the text holds no game")?.text).context("bad PGN")?;
    warnings.extend(record.warnings.iter().map(ToString::to_string));
    // A game that is played on has no null moves.
    let skipped = record.turns.iter().rposition(|turn| turn.played.is_none()).map_or(0, |last| last + 1);
    warnings.extend((skipped > 0).then(|| "the game is loaded from after its last null move".into()));
    let moves: Vec<_> = record.turns[skipped..].iter().map(|turn| turn.played).collect();
    // Later requests name the start by its FEN alone, so castling is written as that FEN implies.
    let start = Game::from_fen(&record.positions().nth(skipped).unwrap_or_default().fen(), false)?.0;
    let mut end = start.clone();
    moves.iter().for_each(|&played| end.take_turn(played));
    Ok(State { warnings, ..State::new(&Replay { start, warnings: Vec::new(), moves, end }, None) })
}

impl State {
    fn new(replay: &Replay, human: Option<Side>) -> Self {
        let Replay { start, warnings, moves, .. } = replay;
        let mut game = start.clone();
        let mut steps = Vec::new();
        for &played in moves {
            steps.push(step(&game, played));
            game.take_turn(played);
        }
        let ending = game.ending();
        let result = match ending {
            None => "*",
            Some(Ending::Checkmate { winner }) => winner.fold_wb("1-0", "0-1"),
            Some(_) => "1/2-1/2",
        };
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
            ending: ending.map(ending_text),
            pgn: to_text(&replay.record(&tags).to_pgn()),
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
