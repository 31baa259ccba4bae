//! The static evaluation of a position, taken apart.

use shakmaty::{Piece, Role, Square};

use super::Engine;
use super::odds::Scale;
use crate::board::Board;
use crate::eval::{Evaluator, Kernel, fade};
use crate::rules::Game;
use crate::search::Score;

/// What the network makes of a position, without a search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// In centipawns for White.
    pub score: i32,
    /// How much the network's score changes without each piece other than a king.
    pub pieces: Vec<(Square, Piece, i32)>,
    /// The position's key in the hash table.
    pub key: u64,
    /// The vector instructions in use.
    pub kernel: &'static str,
    /// The network's checksum and shape.
    pub network: String,
}

impl Engine {
    /// The static evaluation of the game's position.
    pub fn describe(&self, game: &Game) -> Description {
        let board = &Board::new(game.position());
        let (kernel, scale) = (Kernel::fastest(), Scale::of(board));
        let for_white = |score: i32| scale.centipawns(Score(board.turn().fold_wb(score, -score)));
        let mut evaluator = Evaluator::new(self.network.clone(), kernel, 0);
        let whole = evaluator.score_afresh(board);
        let score = for_white(fade(board, evaluator.evaluate(board)));
        let pieces =
            board.placements().filter(|(_, piece)| piece.role != Role::King).map(|(square, piece)| {
                (
                    square,
                    piece,
                    for_white(whole) - for_white(evaluator.score_afresh(&board.without(square, piece))),
                )
            });
        Description {
            score,
            pieces: pieces.collect(),
            key: board.key(),
            kernel: kernel.name(),
            network: format!("{:08x}, {}", self.network.checksum, self.network.shape),
        }
    }
}
