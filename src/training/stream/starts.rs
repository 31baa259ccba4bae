//! Unusual positions to play from: double Chess960, scattered endings and lopsided material.

use fastrand::Rng;
use shakmaty::{CastlingMode, Chess, Color, File, FromSetup, PositionError, Rank, Role, Setup, Square};

use crate::insides::board::{Board, worth};

/// Each side has a back rank of its own.
pub fn shuffled(rng: &mut Rng) -> Option<Board> {
    use Role::*;
    let mut setup = Setup { castling_rights: Default::default(), ..Setup::initial() };
    for side in Color::ALL {
        let mut roles = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
        let files = |roles: [Role; 8], role| (0..8).filter(|&file| roles[file] == role).collect::<Vec<_>>();
        loop {
            rng.shuffle(&mut roles);
            let [rooks, bishops, king] = [Rook, Bishop, King].map(|role| files(roles, role));
            if bishops[0] % 2 != bishops[1] % 2 && (rooks[0]..rooks[1]).contains(&king[0]) {
                break;
            }
        }
        for (file, role) in File::ALL.into_iter().zip(roles) {
            let square = Square::from_coords(file, side.backrank());
            setup.board.set_piece_at(square, role.of(side));
            setup.castling_rights.set(square, role == Rook);
        }
    }
    legal(setup)
}

/// The kings and up to six other pieces, anywhere.
pub fn scattered(rng: &mut Rng) -> Option<Board> {
    use Role::*;
    let mut setup = Setup::empty();
    for placed in 0..rng.usize(4..=8) {
        let role = if placed < 2 {
            King
        } else {
            rng.choice([Pawn, Pawn, Pawn, Knight, Bishop, Rook, Rook, Queen])?
        };
        let ranks = if role == Pawn { 1..7 } else { 0..8 };
        let square = Square::from_coords(File::new(rng.u32(..8)), Rank::new(rng.u32(ranks)));
        setup.board.set_piece_at(square, role.of(Color::from_white(placed % 2 == 0)));
    }
    setup.turn = Color::from_white(rng.bool());
    legal(setup)
}

/// Takes pieces of about equal worth, and as a rule of unlike kinds, from the two sides.
pub fn thinned(board: &Board, rng: &mut Rng) -> Option<Board> {
    let (mut setup, mut white_lead) = (board.to_setup(), 0);
    let (mut side, least) = (Color::from_white(rng.bool()), rng.usize(2..=8));
    for taken in 1.. {
        let square = rng.choice(setup.board.by_color(side) & !setup.board.kings())?;
        white_lead += side.fold_wb(-1, 1) * worth(setup.board.remove_piece_at(square)?.role);
        if taken >= least && white_lead.abs() <= 2 * worth(Role::Pawn) {
            break;
        }
        side = if white_lead == 0 { !side } else { Color::from_white(white_lead > 0) };
    }
    legal(Setup { ep_square: None, halfmoves: 0, ..setup })
}

pub fn material_gap(board: &Board) -> i32 {
    let count = |side, role| board.pieces(side, role).count() as i32;
    let lead = |role: Role| worth(role) * (count(Color::White, role) - count(Color::Black, role));
    Role::ALL.into_iter().map(lead).sum::<i32>().abs()
}

fn legal(setup: Setup) -> Option<Board> {
    let position = Chess::from_setup(setup, CastlingMode::Chess960);
    Some(Board::new(&position.or_else(PositionError::ignore_invalid_castling_rights).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_start_is_often_legal_and_is_what_it_says() {
        let mut rng = Rng::with_seed(1);
        let shuffles: Vec<_> = (0..100).map(|_| shuffled(&mut rng).unwrap().to_setup()).collect();
        assert!(shuffles.iter().all(|setup| setup.castling_rights.count() == 4));
        assert!(shuffles.iter().any(|setup| setup.board.kings().flip_vertical() != setup.board.kings()));
        let endings: Vec<_> = (0..100).filter_map(|_| scattered(&mut rng)).collect();
        assert!(endings.len() > 50 && endings.iter().all(|board| board.piece_count() <= 8));

        let start = Board::new(&Chess::default());
        let thin: Vec<_> = (0..100).filter_map(|_| thinned(&start, &mut rng)).collect();
        let count = |board: &Board, side| Role::ALL.map(|role| board.pieces(side, role).count());
        assert!(thin.iter().all(|board| material_gap(board) <= 2 * worth(Role::Pawn)));
        assert!(thin.iter().filter(|it| count(it, Color::White) != count(it, Color::Black)).count() > 70);
    }
}
