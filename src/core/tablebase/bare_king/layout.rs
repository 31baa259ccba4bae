//! The solved endings, and where each keeps its positions. The build script shares this file.

use shakmaty::{Role, Square};

/// The winner's officers in each ending, strongest first.
pub const ENDINGS: [&[Role]; 4] =
    [&[Role::Queen], &[Role::Rook], &[Role::Bishop, Role::Bishop], &[Role::Bishop, Role::Knight]];

/// The ways to place the winner's king, within the triangle a1-d1-d4, and so many officers.
pub const fn placements(officers: usize) -> usize {
    10 << (6 * officers)
}

/// Turns the board so that `king` stands in the triangle.
pub fn orient(king: Square, square: Square) -> Square {
    let fold = |own: usize, other: usize| if own > 3 { 7 - other } else { other };
    let (file, rank) = (king.file() as usize, king.rank() as usize);
    let (across, up) = (fold(file, square.file() as usize), fold(rank, square.rank() as usize));
    Square::ALL[if fold(rank, rank) > fold(file, file) { 8 * across + up } else { 8 * up + across }]
}

pub fn placement(king: Square, officers: &[Square]) -> usize {
    let corner = orient(king, king);
    let (file, rank) = (corner.file() as usize, corner.rank() as usize);
    let in_triangle = file * (file + 1) / 2 + rank;
    officers.iter().fold(in_triangle, |index, &officer| 64 * index + orient(king, officer) as usize)
}
