//! Seeded games, for the tests here and the trainer's.

use shakmaty::{CastlingMode, Chess, Color, File, Position, Rank, Role, Setup, Square};

use super::Move;

fn shuffled_start(rng: &mut fastrand::Rng) -> Chess {
    use Role::*;
    let mut roles = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
    loop {
        rng.shuffle(&mut roles);
        if roles.iter().filter(|role| matches!(role, Rook | King)).nth(1) == Some(&King) {
            break;
        }
    }
    let mut setup = Setup::default();
    for (file, role) in File::ALL.into_iter().zip(roles) {
        setup.board.set_piece_at(Square::from_coords(file, Rank::First), role.of(Color::White));
        setup.board.set_piece_at(Square::from_coords(file, Rank::Eighth), role.of(Color::Black));
    }
    setup.castling_rights = setup.board.rooks();
    setup.position(CastlingMode::Chess960).or_else(shakmaty::PositionError::ignore_too_much_material).unwrap()
}

/// A seeded random game, as each position with the move played from it. Odd seeds play Chess960.
pub fn random_game(seed: u64) -> Vec<(Chess, Move)> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut position = if seed.is_multiple_of(2) { Chess::default() } else { shuffled_start(&mut rng) };
    let mut game = Vec::new();
    while game.len() < 200 && !position.is_game_over() {
        let moves = position.legal_moves();
        let rare = moves.iter().find(|mv| mv.is_castle() || mv.is_en_passant()).filter(|_| rng.bool());
        let chosen = *rare.unwrap_or(&moves[rng.usize(..moves.len())]);
        game.push((position.clone(), Move::from_referee(chosen)));
        position.play_unchecked(chosen);
    }
    game
}
