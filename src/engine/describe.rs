//! The static evaluation of a position, taken apart.

use shakmaty::{Piece, Role, Square};

use super::Engine;
use super::odds::Scale;
use crate::board::Board;
use crate::eval::{Evaluator, Kernel, fade};
use crate::rules::Game;
use crate::search::Score;

/// Scores are centipawns for White.
pub struct Description {
    pub score: i32,
    /// How much the network's score changes without each piece other than a king.
    pub pieces: Vec<(Square, Piece, i32)>,
    pub kernel: &'static str,
    pub network: String,
}

impl Engine {
    pub(crate) fn describe(&self, game: &Game) -> Description {
        let board = &Board::new(game.position());
        let (kernel, scale) = (Kernel::fastest(), Scale::of(board));
        let for_white = |score: i32| scale.centipawns(Score(board.turn().fold_wb(score, -score)));
        let mut evaluator = Evaluator::new(self.network.clone(), kernel, 0);
        let score = for_white(fade(board, evaluator.evaluate(board)));
        let whole = evaluator.reset(board);
        let pieces =
            board.placements().filter(|(_, piece)| piece.role != Role::King).map(|(square, piece)| {
                (square, piece, for_white(whole) - for_white(evaluator.reset(&board.without(square, piece))))
            });
        Description {
            score,
            pieces: pieces.collect(),
            kernel: kernel.name(),
            network: format!("{:08x}, {}", self.network.checksum, self.network.shape),
        }
    }
}
