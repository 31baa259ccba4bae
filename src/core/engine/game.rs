//! How a program's positions and moves become a game: checked, so that no search can trip over them.

use shakmaty::fen::Fen;
use shakmaty::{Chess, EnPassantMode, Move, Position};

use super::Error;
use crate::rules::{FenError, Game};

impl Game {
    /// A game that starts from `position`, of chess or Chess960.
    ///
    /// ```
    /// use candor::shakmaty::{CastlingMode, fen::Fen, san::San};
    ///
    /// let fen: Fen = "7k/8/5K2/8/8/8/8/R7 w - - 0 1".parse()?;
    /// let mut game = candor::Game::new(fen.into_position(CastlingMode::Standard)?)?;
    /// game.try_play("Kg6".parse::<San>()?.to_move(game.position())?)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(position: Chess) -> Result<Self, Error> {
        // Unchecked moves can make a `Chess` of anything, so it is judged like a position from outside.
        let fen = Fen::from_position(&position, EnPassantMode::Always).to_string();
        match Self::from_fen(&fen, position.castles().mode().is_chess960()) {
            Ok((game, dropped)) if dropped.is_empty() => Ok(game),
            Err(FenError::TooManyPieces(side)) => Err(Error::TooManyPieces(side)),
            _ => Err(Error::ImpossiblePosition),
        }
    }

    /// Plays a move if it is legal. The search knows of the repetitions among the moves played.
    pub fn try_play(&mut self, played: Move) -> Result<(), Error> {
        if !self.position().is_legal(played) {
            return Err(Error::IllegalMove(played));
        }
        self.play(played);
        Ok(())
    }
}
