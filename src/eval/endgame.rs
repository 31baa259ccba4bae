//! What a small network is blind to: mating a bare king, and leads that cannot be turned into a win.

use shakmaty::{Bitboard, Color, Role};

use super::fortress::{cannot_win, is_corner_held};
use crate::board::{Board, FIFTY_MOVES, worth};
use crate::tablebase::bare_king::{self, LONGEST_MATE};
use crate::tablebase::lone_pawn::{LONGEST_MARCH, plies_to_promote};

/// No evaluation exceeds this, which keeps it clear of tablebase and mate scores.
pub const MAX_EVALUATION: i32 = 20_000;
/// Above what the network says of most won endings, so that the last enemy piece is worth taking.
const BARE_KING_WIN: i32 = 3000;
const PLY_NEARER_MATE: i32 = 64;
/// A pawn that is sure to promote, which stays below the piece that it will become.
const PAWN_WIN: i32 = 1800;
const PLY_NEARER_QUEEN: i32 = 32;
const PAWN_STEP: i32 = 20;

/// Scores a forced win against a bare king so that the way to its mate is uphill.
#[inline]
pub fn bare_king(board: &Board) -> Option<i32> {
    let winner = bare_king::hunter(board)?;
    let pawns = || board.role(Role::Pawn).into_iter();
    let base = match bare_king::outlook(board) {
        Some((_, plies)) => BARE_KING_WIN + PLY_NEARER_MATE * (LONGEST_MATE - plies) as i32,
        None => {
            let plies = pawns().filter_map(|pawn| plies_to_promote(board, winner, pawn)).min()?;
            PAWN_WIN + PLY_NEARER_QUEEN * (LONGEST_MARCH - plies) as i32
        }
    };
    let advanced: i32 = pawns().map(|pawn| PAWN_STEP * winner.relative_rank(pawn.rank()) as i32).sum();
    let score = (base + material(board, board.side(winner)) + advanced).min(MAX_EVALUATION);
    Some(if board.turn() == winner { score } else { -score })
}

fn material(board: &Board, pieces: Bitboard) -> i32 {
    pieces.into_iter().filter_map(|square| board.role_at(square)).map(worth).sum()
}

/// Shrinks the network's score where the side that leads has drawish material, or faces a fortress.
#[inline]
pub fn temper(board: &Board, score: i32) -> i32 {
    let score = score.clamp(-MAX_EVALUATION, MAX_EVALUATION);
    let leader = if score > 0 { board.turn() } else { !board.turn() };
    if cannot_win(board, leader) {
        return 0;
    }
    if board.piece_count() > 7 {
        return score;
    }
    if board.pieces(leader, Role::Pawn).any() {
        // The defender's own pawns may spoil the stalemate, but seldom do.
        return if is_corner_held(board, leader) { score / 8 } else { score };
    }
    let (own, other) = (material(board, board.officers(leader)), material(board, board.officers(!leader)));
    let only_knights = board.officers(leader).is_subset(board.role(Role::Knight));
    if own <= worth(Role::Bishop) || (only_knights && own <= 2 * worth(Role::Knight)) {
        score / 16
    } else if own - other <= worth(Role::Bishop) && other > 0 && board.piece_count() <= 5 {
        score / 3
    } else {
        score
    }
}

/// Whether an evaluation is the 0 of a book draw, which is known and not guessed.
#[inline]
pub fn is_book_draw(board: &Board, score: i32) -> bool {
    score == 0 && Color::ALL.into_iter().any(|side| cannot_win(board, side))
}

/// Shrinks a score as the fifty-move clock runs. Kept apart, since hash keys ignore that clock.
#[inline]
pub fn fade(board: &Board, score: i32) -> i32 {
    score * (256 - board.halfmoves().min(FIFTY_MOVES) as i32) / 256
}
