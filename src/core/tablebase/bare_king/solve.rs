//! Part of the build script: works back from the mates, for all squares of the bare king at once.

use shakmaty::attacks::{attacks, between, king_attacks};
use shakmaty::{Bitboard, Color, Role, Square};

use super::layout::{ENDINGS, orient, placement, placements};

/// For each ending, placement and square of the bare king, in how many moves the winner, to move, mates. 0 is never.
pub fn moves_to_mate() -> Vec<u8> {
    ENDINGS.map(solve).concat()
}

fn solve(roles: &[Role]) -> Vec<u8> {
    let all: Vec<Hunters> = Square::ALL
        .into_iter()
        .filter(|&king| orient(king, king) == king)
        .flat_map(|king| (0..1 << (6 * roles.len())).filter_map(move |code| Hunters::new(roles, king, code)))
        .collect();
    let size = placements(roles.len());
    let mut distances = vec![0; size * 64];
    let (mut won, mut lost) = (vec![Bitboard::EMPTY; size], vec![Bitboard::EMPTY; size]);
    for moves in 1.. {
        for hunters in &all {
            lost[hunters.index] = hunters.lost_squares(won[hunters.index]);
        }
        let mut has_grown = false;
        for hunters in &all {
            for prey in hunters.won_squares(&lost) & !won[hunters.index] {
                distances[hunters.index * 64 + prey as usize] = moves;
                won[hunters.index].add(prey);
                has_grown = true;
            }
        }
        if !has_grown {
            break;
        }
    }
    distances
}

/// One placement of the winner's pieces.
struct Hunters {
    index: usize,
    occupied: Bitboard,
    attacked: Bitboard,
    king: Square,
    /// Where the king can go, and the placement that follows.
    king_moves: Vec<(Square, usize)>,
    /// The squares that an officer's move passes, and the placement that follows.
    officer_moves: Vec<(Bitboard, usize)>,
}

impl Hunters {
    /// `code` holds six bits for each officer's square. `None` if two pieces share one.
    fn new(roles: &[Role], king: Square, code: usize) -> Option<Self> {
        let officers: Vec<_> = (0..roles.len()).map(|at| Square::ALL[(code >> (6 * at)) % 64]).collect();
        let occupied = Bitboard::from_iter(officers.iter().copied()).with(king);
        if occupied.count() <= roles.len() {
            return None;
        }
        let (mut attacked, mut officer_moves) = (king_attacks(king), Vec::new());
        for (at, &from) in officers.iter().enumerate() {
            let targets = attacks(from, roles[at].of(Color::White), occupied);
            attacked |= targets;
            let mut after = officers.clone();
            for to in targets & !occupied {
                after[at] = to;
                officer_moves.push((between(from, to), placement(king, &after)));
            }
        }
        let steps = king_attacks(king) & !occupied;
        let king_moves = steps.into_iter().map(|to| (to, placement(to, &officers))).collect();
        Some(Self { index: placement(king, &officers), occupied, attacked, king, king_moves, officer_moves })
    }

    /// Where the bare king, to move, is mated or can only step onto `won`. Taking a piece is an escape.
    fn lost_squares(&self, won: Bitboard) -> Bitboard {
        let not_stalemate = self.attacked | beside(!self.attacked);
        not_stalemate & !beside(!self.attacked & !won) & !self.occupied & !king_attacks(self.king)
    }

    /// Where the bare king stands if one of the hunters' moves leaves it lost.
    fn won_squares(&self, lost: &[Bitboard]) -> Bitboard {
        let mut won = Bitboard::EMPTY;
        for &(passed, after) in &self.officer_moves {
            won |= lost[after] & !passed;
        }
        for &(to, after) in &self.king_moves {
            won |= turned_back(to, lost[after]);
        }
        won & !self.occupied & !self.attacked
    }
}

pub fn beside(squares: Bitboard) -> Bitboard {
    let sideways = (squares & !Bitboard::from(shakmaty::File::H)).shift(1)
        | (squares & !Bitboard::from(shakmaty::File::A)).shift(-1);
    sideways | (squares | sideways).shift(8) | (squares | sideways).shift(-8)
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
