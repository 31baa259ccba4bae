//! Where the solved ending keeps each position. The build script shares this file.

use shakmaty::Square;

/// The winner's king, bishop and knight.
pub type Hunters = [Square; 3];

/// The king stands in the triangle a1-d1-d4.
pub const PLACEMENTS: usize = 10 * 64 * 64;

/// Turns the board so that `king` stands in the triangle.
pub fn orient(king: Square, square: Square) -> Square {
    let fold = |own: usize, other: usize| if own > 3 { 7 - other } else { other };
    let (file, rank) = (king.file() as usize, king.rank() as usize);
    let (across, up) = (fold(file, square.file() as usize), fold(rank, square.rank() as usize));
    Square::ALL[if fold(rank, rank) > fold(file, file) { 8 * across + up } else { 8 * up + across }]
}

pub fn placement(hunters: Hunters) -> usize {
    let [king, bishop, knight] = hunters.map(|square| orient(hunters[0], square) as usize);
    let (file, rank) = (king % 8, king / 8);
    ((file * (file + 1) / 2 + rank) * 64 + bishop) * 64 + knight
}
