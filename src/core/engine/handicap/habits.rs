//! The opening principles that every player is taught, as a liking for some moves over others.

use shakmaty::{Bitboard, File, Rank, Role};

use crate::board::{Board, Move, MoveKind};

const LEAST_OPENING_PIECES: usize = 26;

/// Whether the side to move still has pieces to bring out, on a board that is nearly full.
pub fn is_opening(board: &Board) -> bool {
    let side = board.turn();
    let minors = board.pieces(side, Role::Knight) | board.pieces(side, Role::Bishop);
    board.piece_count() >= LEAST_OPENING_PIECES && minors.intersects(Bitboard::from(side.backrank()))
}

/// Of moves that seem as good, one with a point more is played e times as often.
pub fn liking(board: &Board, mv: Move) -> f64 {
    let (role, to) = (board.mover(mv).role, mv.to());
    let [from_rank, to_rank] = [mv.from(), to].map(|square| board.turn().relative_rank(square.rank()));
    let is_leap = mv.kind() == MoveKind::DOUBLE_PUSH;
    let is_on_rim = [File::A, File::H].contains(&to.file());
    match role {
        _ if mv.kind() == MoveKind::CASTLE => 4.0,
        _ if mv.is_capture() => 2.5,
        Role::Pawn => match to.file() {
            File::D | File::E if is_leap => 4.0,
            File::D | File::E => 1.5,
            File::C => {
                if is_leap {
                    2.0
                } else {
                    0.5
                }
            }
            File::A | File::B | File::G | File::H if from_rank == Rank::Second && !is_leap => -1.5,
            _ => -4.0,
        },
        Role::King => -5.0,
        _ if to_rank == Rank::First => -3.0,
        // A piece that is chased has to move again.
        _ if from_rank > Rank::First => {
            if board.is_threatened(mv.from()) {
                1.5
            } else {
                -1.0
            }
        }
        Role::Knight | Role::Bishop if is_on_rim => -4.0,
        Role::Knight if to_rank == Rank::Third => {
            if to.file() == File::F {
                3.0
            } else {
                2.0
            }
        }
        Role::Knight => 0.5,
        Role::Bishop => 2.0,
        Role::Queen => -1.0,
        Role::Rook => -4.0,
    }
}
