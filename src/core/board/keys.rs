//! Zobrist keys.

use shakmaty::{Bitboard, Piece, Square};

use super::piece_index;

const CASTLING: usize = 12;
const EN_PASSANT: usize = 13;

static KEYS: [[u64; 64]; 14] = {
    let mut keys = [[0; 64]; 14];
    let mut index = 0;
    while index < 14 * 64 {
        keys[index / 64][index % 64] = split_mix(index as u64 + 1);
        index += 1;
    }
    keys
};

pub const TURN: u64 = split_mix(u64::MAX);

const fn split_mix(counter: u64) -> u64 {
    let mut bits = counter.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[inline]
pub fn piece(piece: Piece, square: Square) -> u64 {
    KEYS[piece_index(piece)][square as usize]
}

#[inline]
pub fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ KEYS[CASTLING][rook as usize])
}

#[inline]
pub fn en_passant(target: Option<Square>) -> u64 {
    target.map_or(0, |square| KEYS[EN_PASSANT][square as usize])
}
