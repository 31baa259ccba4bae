//! The board against shakmaty, and the positions that other modules' tests share.

use shakmaty::fen::Fen;
use shakmaty::{Bitboard, CastlingMode, Chess, EnPassantMode, Position};

use super::samples::random_game;
use super::{Board, Move, MoveList, Stage};

pub const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

pub fn position(fen: &str) -> Chess {
    fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap()
}

pub fn board(fen: &str) -> Board {
    Board::new(&position(fen))
}

pub fn find(board: &Board, uci: &str) -> Move {
    board.legal_moves().into_iter().find(|mv| format!("{mv:?}") == uci).unwrap()
}

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
    let mut moves: Vec<Move> = moves.into_iter().collect();
    moves.sort_by_key(|mv| mv.bits());
    moves
}

fn agrees_with_the_referee(positions: usize) {
    let mut seen = 0;
    let mut earlier_moves = Vec::new();
    for seed in 0.. {
        let game = random_game(seed);
        let mut board = Board::new(&game[0].0);
        for (position, played) in &game {
            let fen = || Fen::from_position(position, EnPassantMode::Legal);
            assert_eq!(board, Board::new(position), "incremental and fresh state differ at {}", fen());
            let expected = sorted(position.legal_moves().into_iter().map(Move::from_referee));
            assert_eq!(sorted(board.legal_moves()), expected, "{}", fen());
            assert_eq!(board.count_moves(), expected.len());
            assert_eq!(board.is_dead(), position.is_insufficient_material(), "{}", fen());

            let (mut noisy, mut quiet) = (MoveList::new(), MoveList::new());
            board.generate(Stage::Noisy, &mut noisy);
            board.generate(Stage::Quiet, &mut quiet);
            assert!(noisy.iter().all(|mv| mv.is_noisy()) && !quiet.iter().any(|mv| mv.is_noisy()));
            assert_eq!(sorted(noisy.into_iter().chain(quiet)), expected);

            earlier_moves.extend(&expected);
            earlier_moves.drain(..earlier_moves.len().saturating_sub(120));
            for &mv in &earlier_moves {
                assert_eq!(board.is_legal(mv), expected.contains(&mv), "{mv:?} in {}", fen());
            }
            board.play(*played);
            assert_eq!(board.has_moves(), board.count_moves() > 0);
        }
        seen += game.len();
        if seen >= positions {
            break;
        }
    }
}

#[test]
fn agrees_with_the_referee_on_random_games() {
    agrees_with_the_referee(50_000);
}

#[test]
#[ignore = "the long form of the test above"]
fn agrees_with_the_referee_on_a_million_positions() {
    agrees_with_the_referee(1_000_000);
}

#[test]
fn only_real_moves_are_legal_among_all_bit_patterns() {
    for fen in [KIWIPETE, "r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQq d6 0 2"] {
        let board = board(fen);
        let legal = (0..=u16::MAX).filter_map(Move::from_bits).filter(|&mv| board.is_legal(mv));
        assert_eq!(sorted(legal), sorted(board.legal_moves()));
    }
}

#[test]
fn counts_published_perfts() {
    assert_eq!(Board::new(&Chess::default()).perft(4), 197_281);
    assert_eq!(board(KIWIPETE).perft(3), 97_862);
}

#[test]
fn a_rook_that_shields_its_king_cannot_castle() {
    assert_eq!(board("4k3/8/8/8/8/8/8/rR2K1N1 w Q - 0 1").count_moves(), 11);
}

#[test]
fn an_en_passant_square_counts_only_if_the_capture_is_legal() {
    let pinned = board("4k3/2p5/8/KP5r/8/8/8/8 b - - 0 1");
    let after = pinned.after(find(&pinned, "c7c5"));
    assert_eq!(after.key(), board("4k3/8/8/KPp4r/8/8/8/8 w - - 0 2").key());

    let free = board("4k3/2p5/8/KP6/7r/8/8/8 b - - 0 1");
    assert_ne!(free.after(find(&free, "c7c5")).key(), board("4k3/8/8/KPp5/7r/8/8/8 w - - 0 2").key());
}

#[test]
fn exchanges_have_their_exact_value() {
    for (fen, uci, value) in [
        ("4k3/8/8/3p4/8/8/8/3RK3 w - - 0 1", "d1d5", 100),
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w - - 0 1", "d1d5", 100 - 510),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100 - 510),
        ("8/8/4k3/3p4/8/8/3R4/3RK3 w - - 0 1", "d2d5", 100),
        ("4k3/8/8/3pP3/8/8/3r4/K7 w - d6 0 1", "e5d6", 0),
        ("r3k3/1P6/8/8/8/8/8/4K3 w - - 0 1", "b7b8q", -100),
        ("4k3/8/8/8/r1N5/8/8/4K3 w - - 0 1", "c4a3", -320),
        ("4k3/8/8/8/r1R5/8/8/4K3 w - - 0 1", "c4g4", -510),
    ] {
        let board = board(fen);
        let mv = find(&board, uci);
        assert!(
            board.exchange_reaches(mv, value) && !board.exchange_reaches(mv, value + 1),
            "{uci} in {fen}"
        );
    }
}

#[test]
fn passing_twice_restores_the_position() {
    let mut passed = board(KIWIPETE);
    passed.pass();
    assert_ne!(passed.key(), board(KIWIPETE).key());
    passed.pass();
    assert_eq!(passed, board(KIWIPETE));
    assert_eq!(passed.checkers, Bitboard::EMPTY);
}
