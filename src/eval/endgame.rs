//! What a small network is blind to: mating a bare king, and leads that cannot be turned into a win.

use shakmaty::{Bitboard, Color, Role, Square};

use crate::board::{Board, FIFTY_MOVES, worth};

/// No evaluation exceeds this, which keeps it clear of tablebase and mate scores.
pub const MAX_EVALUATION: i32 = 20_000;
/// Above what the network says of most won endings, so that the last enemy piece is worth taking.
const BARE_KING_WIN: i32 = 3000;

/// Scores a forced win against a bare king so that driving it to its mate is uphill all the way.
#[inline]
pub fn bare_king(board: &Board) -> Option<i32> {
    let loser = Color::ALL.into_iter().find(|&side| !board.side(side).more_than_one())?;
    let score = mating_progress(board, !loser)?;
    Some(if board.turn() == loser { -score } else { score })
}

#[cold]
fn mating_progress(board: &Board, winner: Color) -> Option<i32> {
    let bishops = board.role(Role::Bishop);
    let on_dark = bishops.intersects(Bitboard::DARK_SQUARES);
    let mates_on_any_edge = (board.role(Role::Rook) | board.role(Role::Queen)).any()
        || (on_dark && bishops.intersects(Bitboard::LIGHT_SQUARES));
    let (hunter, prey) = (board.king(winner), board.king(!winner));
    let (file, rank) = (prey.file() as i32, prey.rank() as i32);
    let cornered = if mates_on_any_edge {
        12 * ((2 * file - 7).abs() + (2 * rank - 7).abs())
    } else if bishops.any() && board.role(Role::Knight).any() {
        // Bishop and knight mate only in a corner of the bishop's colour.
        90 * if on_dark { file + rank - 7 } else { file - rank }.abs()
    } else {
        return None;
    };
    let pawns = board.role(Role::Pawn).into_iter();
    let advanced: i32 = pawns.map(|pawn| 20 * winner.relative_rank(pawn.rank()) as i32).sum();
    let score = BARE_KING_WIN + material(board, board.side(winner)) + advanced + cornered;
    Some((score - 14 * steps_apart(hunter, prey)).min(MAX_EVALUATION))
}

fn steps_apart(one: Square, other: Square) -> i32 {
    (one.file().distance(other.file()) + one.rank().distance(other.rank())) as i32
}

fn material(board: &Board, pieces: Bitboard) -> i32 {
    pieces.into_iter().filter_map(|square| board.role_at(square)).map(worth).sum()
}

/// Shrinks the network's score where the side that leads has drawish material.
#[inline]
pub fn temper(board: &Board, score: i32) -> i32 {
    let score = score.clamp(-MAX_EVALUATION, MAX_EVALUATION);
    if board.piece_count() > 7 {
        return score;
    }
    let leader = if score > 0 { board.turn() } else { !board.turn() };
    if board.pieces(leader, Role::Pawn).any() {
        return score;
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

/// Whether this score is `bare_king`'s. Its steps are so small that any adjustment would drown them.
#[inline]
pub fn is_mating_progress(board: &Board, score: i32) -> bool {
    score.abs() >= BARE_KING_WIN && Color::ALL.into_iter().any(|side| !board.side(side).more_than_one())
}

/// Shrinks a score as the fifty-move clock runs. Kept apart, since hash keys ignore that clock.
#[inline]
pub fn fade(board: &Board, score: i32) -> i32 {
    if is_mating_progress(board, score) {
        return score;
    }
    score * (256 - board.halfmoves().min(FIFTY_MOVES) as i32) / 256
}
