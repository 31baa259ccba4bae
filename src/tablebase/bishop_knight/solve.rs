//! Part of the build script: works back from the mates, for all squares of the bare king at once.

use shakmaty::attacks::{between, bishop_attacks, king_attacks, knight_attacks};
use shakmaty::{Bitboard, Square};

use super::layout::{Hunters, PLACEMENTS, orient, placement};

/// For each placement and each square of the bare king, in how many moves the winner, to move, mates. 0 is never.
pub fn moves_to_mate() -> Vec<u8> {
    let kings = Square::ALL.into_iter().filter(|&king| orient(king, king) == king);
    let placements: Vec<Hunters> = kings
        .flat_map(|king| Square::ALL.map(|bishop| [king, bishop]))
        .flat_map(|[king, bishop]| Square::ALL.map(|knight| [king, bishop, knight]))
        .filter(|&hunters| Bitboard::from_iter(hunters).count() == 3)
        .collect();
    let mut distances = vec![0; PLACEMENTS * 64];
    let (mut won, mut lost) = (vec![Bitboard::EMPTY; PLACEMENTS], vec![Bitboard::EMPTY; PLACEMENTS]);
    for moves in 1.. {
        for &hunters in &placements {
            lost[placement(hunters)] = lost_squares(hunters, won[placement(hunters)]);
        }
        let mut has_grown = false;
        for &hunters in &placements {
            let index = placement(hunters);
            for prey in won_squares(hunters, &lost) & !won[index] {
                distances[index * 64 + prey as usize] = moves;
                won[index].add(prey);
                has_grown = true;
            }
        }
        if !has_grown {
            break;
        }
    }
    distances
}

fn attacked(hunters @ [king, bishop, knight]: Hunters) -> Bitboard {
    king_attacks(king) | bishop_attacks(bishop, Bitboard::from_iter(hunters)) | knight_attacks(knight)
}

fn beside(squares: Bitboard) -> Bitboard {
    let sideways = (squares & !Bitboard::from(shakmaty::File::H)).shift(1)
        | (squares & !Bitboard::from(shakmaty::File::A)).shift(-1);
    sideways | (squares | sideways).shift(8) | (squares | sideways).shift(-8)
}

/// Where the bare king, to move, is mated or can only step onto `won`. Taking a piece is an escape.
fn lost_squares(hunters: Hunters, won: Bitboard) -> Bitboard {
    let (attacked, illegal) = (attacked(hunters), Bitboard::from_iter(hunters) | king_attacks(hunters[0]));
    let not_stalemate = attacked | beside(!attacked);
    not_stalemate & !beside(!attacked & !won) & !illegal
}

/// Where the bare king stands if one of the hunters' moves leaves it lost.
fn won_squares(hunters @ [king, bishop, knight]: Hunters, lost: &[Bitboard]) -> Bitboard {
    let own = Bitboard::from_iter(hunters);
    let index = placement(hunters) - 64 * bishop as usize - knight as usize;
    let lost_after = |bishop: Square, knight: Square| lost[index + 64 * bishop as usize + knight as usize];
    let mut won = Bitboard::EMPTY;
    for to in knight_attacks(knight) & !own {
        won |= lost_after(bishop, to);
    }
    for to in bishop_attacks(bishop, own) & !own {
        won |= lost_after(to, knight) & !between(bishop, to);
    }
    for to in king_attacks(king) & !own {
        won |= turned_back(to, lost[placement([to, bishop, knight])]);
    }
    won & !own & !attacked(hunters)
}

/// Undoes `orient`.
fn turned_back(king: Square, mut squares: Bitboard) -> Bitboard {
    let corner = orient(king, Square::A1);
    if orient(king, Square::B1).file() == corner.file() {
        squares = squares.flip_diagonal();
    }
    if king.file() as u8 > 3 {
        squares = squares.flip_horizontal();
    }
    if king.rank() as u8 > 3 { squares.flip_vertical() } else { squares }
}
