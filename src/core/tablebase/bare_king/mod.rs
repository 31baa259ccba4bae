//! The basic mates of a bare king. They lie beyond a short search, so the build solves them.
//! All that Candor knows of mating a bare king comes from these distances.

mod layout;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Role, Square};

use self::layout::{ENDINGS, orient, placement, placements};
use crate::board::{Board, Move};

/// In plies, with bishop and knight.
pub const LONGEST_MATE: usize = 66;

pub(super) static MOVES_TO_MATE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bare_king"));

fn distances(officers: &[Role]) -> Option<&'static [u8]> {
    let bytes = |ending: &&[Role]| 64 * placements(ending.len());
    let at = ENDINGS.iter().position(|&ending| ending == officers)?;
    Some(&MOVES_TO_MATE[ENDINGS[..at].iter().map(bytes).sum()..][..bytes(&officers)])
}

fn strongest_first(board: &Board, pieces: Bitboard) -> impl Iterator<Item = (Role, Square)> {
    let roles = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn].into_iter();
    roles.flat_map(move |role| (board.role(role) & pieces).into_iter().map(move |square| (role, square)))
}

/// The side whose opponent has only a king.
#[inline]
pub fn hunter(board: &Board) -> Option<Color> {
    Color::ALL.into_iter().find(|&side| !board.side(!side).more_than_one())
}

/// With best play, or `None` if the bare king draws or the ending is another.
pub fn plies_to_mate(board: &Board) -> Option<usize> {
    let winner = hunter(board).filter(|_| board.piece_count() <= 4 && !board.can_castle())?;
    plies_with(board, winner, board.side(winner))
}

/// Best play, in a position that is `plies` from mate.
pub fn mating_line(mut board: Board, plies: usize) -> Option<Vec<Move>> {
    let step = |left| {
        let mv = board.legal_moves().into_iter().find(|&mv| plies_to_mate(&board.after(mv)) == Some(left))?;
        board.play(mv);
        Some(mv)
    };
    (0..plies).rev().map(step).collect()
}

/// Whether this is one of the basic endings, and the bare king draws it by a capture or stalemate.
pub fn escapes(board: &Board) -> bool {
    let roles = || strongest_first(board, Bitboard::FULL).map(|(role, _)| role);
    let is_basic = || ENDINGS.iter().any(|ending| roles().eq(ending.iter().copied()));
    board.piece_count() <= 4 && !board.can_castle() && is_basic() && plies_to_mate(board).is_none()
}

/// The winner, and about how many plies it needs: those of the quickest basic mate that its pieces include, as if
/// the others were not there. `None` unless one side has a bare king and the other such a mate.
#[inline]
pub fn outlook(board: &Board) -> Option<(Color, usize)> {
    let winner = hunter(board)?;
    let one_of = |pieces: Bitboard| pieces.first().map(Bitboard::from);
    let [queens, rooks, bishops, knights] =
        [Role::Queen, Role::Rook, Role::Bishop, Role::Knight].map(|it| board.role(it));
    let officers = (one_of(queens).or(one_of(rooks)))
        .or_else(|| {
            Some(one_of(bishops & Bitboard::DARK_SQUARES)? | one_of(bishops & Bitboard::LIGHT_SQUARES)?)
        })
        .or_else(|| Some(one_of(bishops)? | one_of(knights)?))?;
    Some((winner, plies_with(board, winner, officers).unwrap_or(LONGEST_MATE)))
}

#[cold]
fn plies_with(board: &Board, winner: Color, pieces: Bitboard) -> Option<usize> {
    let (roles, officers): (ArrayVec<Role, 2>, ArrayVec<Square, 2>) = strongest_first(board, pieces).unzip();
    let (distances, king) = (distances(&roles)?, board.king(winner));
    let plies_with_prey_on = |prey| {
        let moves = distances[placement(king, &officers) * 64 + orient(king, prey) as usize];
        (moves > 0).then(|| 2 * usize::from(moves) - 1)
    };
    if board.turn() == winner {
        return plies_with_prey_on(board.king(!winner));
    }
    let mut longest = board.in_check().then_some(0);
    for escape in board.legal_moves() {
        longest = longest.max(Some(plies_with_prey_on(escape.to())? + 1));
    }
    longest
}

#[cfg(test)]
mod tests {
    use shakmaty::{CastlingMode, Chess, Setup};

    use super::*;

    #[test]
    fn every_distance_is_one_more_than_the_best_moves_by_the_real_rules() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut wins, mut draws) = (0, 0);
        for roles in ENDINGS.repeat(3000) {
            let winner = Color::from_white(rng.bool());
            let mut setup = Setup { turn: Color::from_white(rng.bool()), ..Setup::empty() };
            let mut squares = Square::ALL;
            rng.shuffle(&mut squares);
            let pieces = roles.iter().map(|role| role.of(winner)).chain(Color::ALL.map(Color::king));
            squares
                .into_iter()
                .zip(pieces)
                .for_each(|(square, piece)| setup.board.set_piece_at(square, piece));
            let Ok(position) = setup.position::<Chess>(CastlingMode::Standard) else { continue };
            let board = Board::new(&position);
            let after: Vec<_> =
                board.legal_moves().iter().map(|&mv| plies_to_mate(&board.after(mv))).collect();
            let expected = match board.turn() == winner {
                true => after.iter().flatten().min().map(|plies| plies + 1),
                false if after.is_empty() => board.in_check().then_some(0),
                false if after.contains(&None) => None,
                false => after.iter().flatten().max().map(|plies| plies + 1),
            };
            assert_eq!(plies_to_mate(&board), expected, "{board:?}");
            *if expected.is_some() { &mut wins } else { &mut draws } += 1;
        }
        assert!(wins > 3000 && draws > 200, "{wins} and {draws}");
    }

    #[test]
    fn the_longest_wins_take_the_known_number_of_moves() {
        assert_eq!(ENDINGS.map(|ending| *distances(ending).unwrap().iter().max().unwrap()), [10, 16, 19, 33]);
    }
}
