//! Where king and pawn against king keeps its positions. The build script shares this file.

use shakmaty::Square;

/// Of White's pawn and king.
pub fn placement(pawn: Square, king: Square) -> usize {
    (pawn as usize - 8) * 64 + king as usize
}
