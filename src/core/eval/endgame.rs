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
    let winner = bare_king::hunter(board).filter(|&winner| !cannot_win(board, winner))?;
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
    if has_no_prospects(board, leader) {
        return 0;
    }
    if board.piece_count() > 7 {
        return score;
    }
    if board.pieces(leader, Role::Pawn).any() {
        // The defender's own pawns may spoil the stalemate, but seldom do.
        return if is_corner_held(board, leader) { score / 8 } else { score };
    }
    let (own, other) = (mating_force(board, leader), material(board, board.officers(!leader)));
    if own == 2 * worth(Role::Knight) && board.officers(leader).is_subset(board.role(Role::Knight)) {
        score / 16
    } else if own - other <= worth(Role::Bishop) && other > 0 && board.piece_count() <= 5 {
        score / 3
    } else {
        score
    }
}

/// The worth of a side's officers, where bishops of one colour count as one.
fn mating_force(board: &Board, side: Color) -> i32 {
    let bishops = board.pieces(side, Role::Bishop);
    let colours =
        [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES].map(|it| i32::from(bishops.intersects(it)));
    material(board, board.officers(side) & !bishops) + worth(Role::Bishop) * (colours[0] + colours[1])
}

/// Whether a side cannot win, or can only by one of those rare mates that a search finds for itself.
#[inline]
fn has_no_prospects(board: &Board, side: Color) -> bool {
    let has_only_minors = board.side(side).is_disjoint(board.role(Role::Pawn) | board.straight_sliders());
    let is_too_weak = || {
        let chases_bare_king = board.piece_count() == 4 && board.pieces(side, Role::Knight).count() == 2;
        chases_bare_king || mating_force(board, side) <= worth(Role::Bishop)
    };
    (has_only_minors && is_too_weak()) || cannot_win(board, side)
}

/// Adds the search's correction to a score, unless that lends a side prospects from the won positions around it.
#[inline]
pub fn corrected(board: &Board, score: i32, correction: i32) -> i32 {
    let sum = score + correction;
    let is_book_draw = || Color::ALL.into_iter().any(|side| has_no_prospects(board, side));
    if sum.signum() != score.signum() && is_book_draw() { 0 } else { sum }
}

/// Shrinks a score as the fifty-move clock runs. Kept apart, since hash keys ignore that clock.
#[inline]
pub fn fade(board: &Board, score: i32) -> i32 {
    score * (256 - board.halfmoves().min(FIFTY_MOVES) as i32) / 256
}
