//! The game that a request names: a FEN, and moves from there.

use shakmaty::Move;

use super::{Refusal, Result, require};
use crate::rules::pgn::{MAX_PLIES, NULL_UCI, Record, Turn};
use crate::rules::{FenWarning, Game};

pub struct Replay {
    pub start: Game,
    pub warnings: Vec<FenWarning>,
    /// `None` is a null move.
    pub moves: Vec<Option<Move>>,
    pub end: Game,
}

impl Replay {
    pub fn new(fen: Option<&str>, moves: &[String]) -> Result<Self> {
        require(moves.len() <= MAX_PLIES, format_args!("the game has more than {MAX_PLIES} halfmoves"))?;
        let (start, warnings) = match fen {
            Some(fen) => Game::from_fen(fen, false).map_err(|cause| Refusal(format!("bad FEN: {cause}")))?,
            None => Default::default(),
        };
        let mut game = start.clone();
        let play = |text: &String| {
            let played = (text != NULL_UCI).then(|| game.parse_move(text)).transpose()?;
            require(game.take_turn(played), "a null move leaves the king in check")?;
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
