//! King and pawn against king (KPK), which the build solves.

mod layout;

use shakmaty::attacks::{king_attacks, pawn_attacks};
use shakmaty::{Color, Square};

use self::layout::placement;
use crate::board::Board;

/// No win takes more plies to promote.
pub const LONGEST_MARCH: usize = 38;

pub(super) static MOVES_TO_PROMOTE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/lone_pawn"));

/// With best play, as if only the kings and this pawn of `owner`'s stood on the board. `None` is a draw.
pub fn plies_to_promote(board: &Board, owner: Color, pawn: Square) -> Option<usize> {
    let [pawn, king, prey] = [pawn, board.king(owner), board.king(!owner)]
        .map(|square| owner.fold_wb(square, square.flip_vertical()));
    let plies_with_prey_on = |prey: Square| {
        let moves = MOVES_TO_PROMOTE[placement(pawn, king) * 64 + prey as usize];
        (moves > 0).then(|| 2 * usize::from(moves) - 1)
    };
    if board.turn() == owner {
        return plies_with_prey_on(prey);
    }
    let escapes = king_attacks(prey) & !king_attacks(king) & !pawn_attacks(Color::White, pawn);
    escapes
        .into_iter()
        .try_fold(None, |longest, escape| Some(longest.max(Some(plies_with_prey_on(escape)? + 1))))?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wins_are_as_many_and_as_long_as_is_known() {
        assert_eq!(MOVES_TO_PROMOTE.iter().filter(|&&moves| moves > 0).count(), 124_960);
        assert_eq!(2 * usize::from(*MOVES_TO_PROMOTE.iter().max().unwrap()), LONGEST_MARCH);
    }
}
