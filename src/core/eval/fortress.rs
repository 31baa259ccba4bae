//! Book draws: positions that a side cannot win, however far ahead. A search would shuffle in them for ever
//! without seeing that. Each rule names a defence that nothing can disturb.
//!
//! | ending | rule |
//! | --- | --- |
//! | king and pawn against king | solved when Candor is built; a win is scored by its distance to promotion |
//! | rook pawns against a bare king | drawn if the king holds the corner, or stands in their way |
//! | the same, with bishops that miss the corner | drawn if the king holds the corner |
//! | a locked wall of pawns | drawn if king and bishops can never get at an enemy pawn, and the other king has two safe squares |
//! | a queen against a rook's or bishop's pawn on its seventh rank | drawn if its king is by the corner and the queen's is far off |
//! | only a knight, bishops of one colour, or two knights against a bare king | drawn unless the search finds a mate |

use shakmaty::attacks::{king_attacks, queen_attacks};
use shakmaty::{Bitboard, Color, File, Rank, Role, Square};

use crate::board::{Board, around, sideways};
use crate::tablebase::bare_king;
use crate::tablebase::lone_pawn::plies_to_promote;

/// The search takes this for a fact, so it must never be true of a side that can force a win.
#[inline(always)]
pub fn cannot_win(board: &Board, side: Color) -> bool {
    (board.officers(side).is_subset(board.role(Role::Bishop)) || board.piece_count() <= 4)
        && is_held(board, side)
}

fn is_held(board: &Board, side: Color) -> bool {
    let (officers, pawns) = (board.officers(side), board.pieces(side, Role::Pawn));
    let is_bare = !board.side(!side).more_than_one();
    if !board.side(side).more_than_one() {
        true
    } else if is_bare && pawns.is_empty() {
        bare_king::escapes(board)
    } else if !officers.is_subset(board.role(Role::Bishop)) {
        is_queen_held(board, side)
    } else if let (3, Some(pawn)) = (board.piece_count(), pawns.first()) {
        plies_to_promote(board, side, pawn).is_none()
    } else {
        (is_bare && is_corner_held(board, side)) || is_walled_in(board, side)
    }
}

/// `side` has only pawns of one rook's file, and perhaps bishops that miss their corner. The other king holds that
/// corner, or without bishops stands in the pawns' way. This is sure only if the king is bare.
pub fn is_corner_held(board: &Board, side: Color) -> bool {
    let (pawns, officers, king) = (board.pieces(side, Role::Pawn), board.officers(side), board.king(!side));
    let Some(front) = side.fold_wb(pawns.last(), pawns.first()) else { return false };
    let corner = Square::from_coords(front.file(), (!side).backrank());
    let is_in_the_way = king.file() == front.file() && king.distance(corner) < front.distance(corner);
    [File::A, File::H].contains(&front.file())
        && pawns.is_subset(Bitboard::from(front.file()))
        && officers.is_subset(board.role(Role::Bishop) & !colour_of(corner))
        && (king.distance(corner) <= 1 || (officers.is_empty() && is_in_the_way))
}

fn colour_of(square: Square) -> Bitboard {
    if square.is_light() { Bitboard::LIGHT_SQUARES } else { Bitboard::DARK_SQUARES }
}

/// The pawns of `side` are locked, its king and bishops can never get at an enemy pawn, and the other king has two
/// squares out of their reach to wait on.
fn is_walled_in(board: &Board, side: Color) -> bool {
    let (own, theirs) = (board.pieces(side, Role::Pawn), board.pieces(!side, Role::Pawn));
    // Just after a pawn's move, it might be taken en passant.
    let is_locked = own.any()
        && forward(own, side).is_subset(own | theirs)
        && sideways(forward(own, side)).is_disjoint(board.side(!side))
        && (board.halfmoves() > 0 || board.turn() != side);
    if !is_locked {
        return false;
    }
    let open = !own & !sideways(forward(theirs, !side));
    let (mut roamed, mut next) = (Bitboard::EMPTY, Bitboard::from(board.king(side)));
    while next != roamed {
        (roamed, next) = (next, next | (around(next) & open));
    }
    let bishops =
        board.officers(side).into_iter().fold(Bitboard::EMPTY, |all, bishop| all | colour_of(bishop));
    let safe = !(around(roamed)
        | bishops
        | sideways(forward(own, side))
        | board.role(Role::Pawn)
        | board.officers(!side));
    let mut havens = (king_attacks(board.king(!side)) & safe).into_iter();
    let has_haven = havens.any(|haven| king_attacks(haven).intersects(safe));
    has_haven && theirs.is_disjoint(roamed | bishops)
}

/// A queen against a rook's or bishop's pawn on its seventh rank, whose king is by the corner. With the queen's own
/// king far off, she can gain no move for it without giving stalemate.
fn is_queen_held(board: &Board, side: Color) -> bool {
    let (queen, pawn) = (board.pieces(side, Role::Queen).first(), board.pieces(!side, Role::Pawn).first());
    let Some((queen, pawn)) = queen.zip(pawn) else { return false };
    let seen = |square: Square| {
        let square = side.fold_wb(square, square.flip_vertical());
        if pawn.file() > File::D { square.flip_horizontal() } else { square }
    };
    let [queen, pawn, king, defender] = [queen, pawn, board.king(side), board.king(!side)].map(seen);
    let goal = Square::from_coords(pawn.file(), Rank::First);
    // From that square she would stop the bishop's pawn, or mate the king beside the rook's.
    let reaches_c1 =
        queen_attacks(queen, Bitboard::from_iter([pawn, defender])).with(queen).contains(Square::C1);
    let is_far = match pawn {
        Square::A2 => king.distance(pawn) > 5,
        Square::C2 => king.distance(pawn) > 4,
        _ => false,
    };
    let is_by_corner = matches!(defender, Square::B1 | Square::B2) || (defender == Square::A1 && !reaches_c1);
    is_far && is_by_corner && queen != goal
}

#[inline]
fn forward(squares: Bitboard, side: Color) -> Bitboard {
    squares.shift(side.fold_wb(8, -8))
}

#[cfg(test)]
mod tests {
    use shakmaty::fen::Fen;
    use shakmaty::{CastlingMode, Chess, EnPassantMode, Piece, Position, Setup};
    use shakmaty_syzygy::{Tablebase, Wdl};

    use super::*;
    use crate::board::tests::board;

    #[test]
    fn book_draws_are_known_and_their_won_neighbours_are_not_mistaken_for_them() {
        for (fen, is_drawn) in [
            ("7k/8/8/7P/8/3B4/6K1/8 w", true),
            ("7k/8/8/7P/8/4B3/6K1/8 w", false),
            ("8/8/8/7P/1k6/3B4/6K1/8 w", false),
            ("1k6/8/P7/P7/P1K5/8/8/8 w", true),
            ("1k6/8/P7/1P6/2K5/8/8/8 w", false),
            ("8/4k3/8/4K3/4P3/8/8/8 w", true),
            ("8/4k3/8/4K3/4P3/8/8/8 b", false),
            ("8/8/3k4/1p1p1p1p/1P1P1P1P/4B3/4K3/8 w", true),
            ("8/8/3k4/1p1p1p1p/1P1P1P1P/3B4/4K3/8 w", false),
            ("8/8/3k4/1p1p1p1p/1P1P1P1P/4N3/4K3/8 w", false),
            ("8/8/3k4/1p1p1p2/1P1P1P2/4B3/4K3/8 w", false),
            ("8/8/3k4/1p1p1p1p/1P1P1P1P/4B1P1/4K3/8 w", false),
            ("K7/8/3k4/1p1p1p1p/1P1P1P1P/4B3/8/8 w", false),
            ("7K/8/8/8/3Q4/8/2p5/1k6 w", true),
            ("7K/8/8/8/2Q5/8/3p4/4k3 w", false),
            ("8/8/8/1K6/3Q4/8/2p5/1k6 w", false),
        ] {
            assert_eq!(cannot_win(&board(&format!("{fen} - - 1 1")), Color::White), is_drawn, "{fen}");
        }
    }

    #[test]
    #[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
    fn no_rule_denies_a_win_that_the_tablebases_know() {
        let tables = tables();
        let mut rng = fastrand::Rng::with_seed(1);
        for (material, samples) in [
            ("KPk", 20_000),
            ("KPPk", 400_000),
            ("KBPk", 400_000),
            ("KQkp", 400_000),
            ("KPkp", 200_000),
            ("KBNk", 20_000),
            ("KBBk", 5000),
            ("KRk", 20_000),
        ] {
            let mut claims = 0;
            for _ in 0..samples {
                let mut setup = Setup { turn: Color::from_white(rng.bool()), halfmoves: 1, ..Setup::empty() };
                for piece in material.chars().filter_map(Piece::from_char) {
                    setup.board.set_piece_at(Square::ALL[rng.usize(..64)], piece);
                }
                let side = Color::from_white(rng.bool());
                let setup = if side.is_white() { setup } else { setup.into_mirrored() };
                let Ok(position) = setup.position::<Chess>(CastlingMode::Standard) else { continue };
                let is_claimed = cannot_win(&Board::new(&position), side);
                if position.board().occupied().count() == material.len() && (is_claimed || material == "KPk")
                {
                    let win = if position.turn() == side { Wdl::Win } else { Wdl::Loss };
                    let is_won = tables.probe_wdl_after_zeroing(&position).unwrap() == win;
                    assert_ne!(
                        is_claimed,
                        is_won,
                        "{side} in {}",
                        Fen::from_position(&position, EnPassantMode::Legal)
                    );
                    claims += 1;
                }
            }
            // A king can walk round one pair of pawns, so no rule may speak of those.
            assert!(if material == "KPkp" { claims == 0 } else { claims > 100 }, "{material}: {claims}");
        }
    }

    #[test]
    #[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
    fn the_queen_is_held_in_every_position_in_which_that_is_claimed() {
        let tables = tables();
        let corner = [Square::A1, Square::B1, Square::B2];
        for (pawn, defender) in
            [Square::A2, Square::C2].into_iter().flat_map(|pawn| corner.map(|it| (pawn, it)))
        {
            for number in 0..2 * 64 * 64 {
                let mut setup = Setup { turn: Color::from_white(number >= 64 * 64), ..Setup::empty() };
                let squares = [Square::ALL[number % 64], Square::ALL[number / 64 % 64], defender, pawn];
                for (square, piece) in squares.into_iter().zip("KQkp".chars().filter_map(Piece::from_char)) {
                    setup.board.set_piece_at(square, piece);
                }
                let Ok(position) = setup.position::<Chess>(CastlingMode::Standard) else { continue };
                if cannot_win(&Board::new(&position), Color::White) {
                    let win = position.turn().fold_wb(Wdl::Win, Wdl::Loss);
                    assert_ne!(tables.probe_wdl_after_zeroing(&position).unwrap(), win, "{position:?}");
                }
            }
        }
    }

    /// The rule proves itself: whatever the stronger side plays it holds still, and the other can keep it so.
    #[test]
    fn a_wall_stands_after_every_move_against_it() {
        for fen in
            ["8/8/3k4/1p1p1p1p/1P1P1P1P/4B3/4K3/8 w - - 1 1", "8/4k3/8/p1p2p1p/P1P2P1P/8/4K3/8 b - - 1 1"]
        {
            let (mut waiting, mut seen) = (vec![board(fen)], std::collections::HashSet::new());
            while let Some(now) = waiting.pop() {
                assert!(is_walled_in(&now, Color::White), "{fen}: {:?}", now.to_setup().board);
                let next = now.legal_moves().into_iter().map(|mv| now.after(mv));
                let next: Vec<_> = match now.turn() {
                    Color::White => next.collect(),
                    Color::Black => next.filter(|after| is_walled_in(after, Color::White)).take(1).collect(),
                };
                assert!(!next.is_empty(), "{fen}: {:?}", now.to_setup().board);
                waiting.extend(next.into_iter().filter(|after| seen.insert(after.key())));
            }
            assert!(seen.len() > 40, "{fen}");
        }
    }

    fn tables() -> Tablebase<Chess> {
        let mut tables = Tablebase::new();
        tables.add_directory(std::env::var_os("CANDOR_SYZYGY").unwrap()).unwrap();
        tables
    }
}
