//! King, bishop and knight against a bare king. The mate lies beyond a short search, so the build solves it.

mod layout;

use shakmaty::{Color, Role};

use self::layout::{PLACEMENTS, orient, placement};
use crate::board::Board;

static MOVES_TO_MATE: &[u8; PLACEMENTS * 64] = include_bytes!(concat!(env!("OUT_DIR"), "/bishop_knight"));

/// With best play, or `None` if the bare king draws or the ending is another.
pub fn plies_to_mate(board: &Board) -> Option<usize> {
    let winner = Color::from_white(board.side(Color::White).more_than_one());
    if board.piece_count() != 4 || board.side(!winner).more_than_one() {
        return None;
    }
    let king = board.king(winner);
    let hunters = [king, board.role(Role::Bishop).first()?, board.role(Role::Knight).first()?];
    let plies_with_prey_on = |prey| {
        let moves = MOVES_TO_MATE[placement(hunters) * 64 + orient(king, prey) as usize];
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
    use shakmaty::{CastlingMode, Chess, Setup, Square};

    use super::*;

    #[test]
    fn every_distance_is_one_more_than_the_best_moves_by_the_real_rules() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut wins, mut draws) = (0, 0);
        for _ in 0..5000 {
            let winner = Color::from_white(rng.bool());
            let mut setup = Setup { turn: Color::from_white(rng.bool()), ..Setup::empty() };
            let mut squares = Square::ALL;
            rng.shuffle(&mut squares);
            let pieces = [winner.king(), winner.bishop(), winner.knight(), (!winner).king()];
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
    fn the_longest_win_takes_the_known_33_moves() {
        assert_eq!(MOVES_TO_MATE.iter().max(), Some(&33));
    }
}
