//! Labelled positions in bulletformat, whose three spare bytes may number the game.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use bulletformat::ChessBoard;
use shakmaty::{Color, Piece, Role, Square};

use crate::insides::board::Board;

pub const RECORD_BYTES: u64 = size_of::<ChessBoard>() as u64;
pub const MAX_PIECES: usize = 32;
/// The centipawns that a network learns to give an output of 1 for, unless it is told otherwise.
pub const CENTIPAWNS_PER_OUTPUT: i32 = 160;

/// Packs a position whose `score` is from the side to move, as of a drawn game.
pub fn pack(board: &Board, score: i16) -> ChessBoard {
    let [pawns, knights, bishops, rooks, queens, kings] = Role::ALL.map(|role| board.role(role));
    let [white, black] = [Color::White, Color::Black].map(|side| board.side(side));
    let bitboards = [white, black, pawns, knights, bishops, rooks, queens, kings].map(u64::from);
    let (side, white_score) = board.turn().fold_wb((0, score), (1, -score));
    ChessBoard::from_raw(bitboards, side, white_score, 0.5).expect("a board has at most 32 pieces")
}

pub fn game_number(record: &ChessBoard) -> u32 {
    let [low, middle, high] = record.extra;
    u32::from_le_bytes([low, middle, high, 0])
}

/// How many whole records a file holds. A cut-off last record is reported on standard error.
pub fn count_whole(path: &Path) -> Result<u64> {
    let bytes = path.metadata().with_context(|| format!("cannot read {}", path.display()))?.len();
    let (whole, spare) = (bytes / RECORD_BYTES, bytes % RECORD_BYTES);
    if spare > 0 {
        crate::files::lines::tell(format!(
            "{} is cut off: using its {whole} whole records, not its last {spare} bytes",
            path.display()
        ));
    }
    Ok(whole)
}

/// Streams a range of a file's records.
pub fn read(path: &Path, records: Range<u64>) -> Result<impl Iterator<Item = Result<ChessBoard>> + use<'_>> {
    let unreadable = move || format!("cannot read {}", path.display());
    let mut file = File::open(path).with_context(unreadable)?;
    file.seek(SeekFrom::Start(records.start * RECORD_BYTES)).with_context(unreadable)?;
    let mut reader = BufReader::with_capacity(1 << 17, file);
    Ok(records.map(move |_| {
        let mut bytes = [0; RECORD_BYTES as usize];
        reader.read_exact(&mut bytes).with_context(unreadable)?;
        Ok(from_bytes(&bytes))
    }))
}

/// The crate's own loader panics on a file that is cut off, so records are unpacked here.
pub fn from_bytes(bytes: &[u8; RECORD_BYTES as usize]) -> ChessBoard {
    let [.., score_low, score_high, result, ksq, opp_ksq, low, middle, high] = *bytes;
    ChessBoard {
        occ: bytemuck::pod_read_unaligned(&bytes[..8]),
        pcs: bytemuck::pod_read_unaligned(&bytes[8..24]),
        score: i16::from_ne_bytes([score_low, score_high]),
        result,
        ksq,
        opp_ksq,
        extra: [low, middle, high],
    }
}

/// Whether a record can be a position: known pieces, kings where it says they are, and a result.
pub fn is_sound(record: &ChessBoard) -> bool {
    const LOW_BITS: u128 = u128::MAX / 15;
    const OWN_KING: u128 = 5;
    const OTHER_KING: u128 = 13;
    let pieces = u128::from_le_bytes(record.pcs);
    // Role numbers 6 and 7 are the only ones with both of their upper bits set.
    let roles_exist = (pieces >> 1) & (pieces >> 2) & LOW_BITS == 0;
    let piece_at = |square: u8| {
        let bit = 1u64.checked_shl(square.into()).filter(|bit| record.occ & bit != 0)?;
        Some((pieces >> (4 * (record.occ & (bit - 1)).count_ones())) & 15)
    };
    record.occ.count_ones() as usize <= MAX_PIECES
        && record.result <= 2
        && roles_exist
        && piece_at(record.ksq) == Some(OWN_KING)
        && piece_at(record.opp_ksq ^ 56) == Some(OTHER_KING)
}

/// The piece of a sound record's code. The side to move is White.
#[inline(always)]
pub fn piece(code: u8) -> Piece {
    Role::ALL[usize::from(code & 7)].of(Color::from_white(code < 8))
}

#[inline(always)]
pub fn pieces(record: &ChessBoard) -> impl Iterator<Item = (Piece, Square)> {
    record.into_iter().map(|(code, square)| (piece(code), Square::new(square.into())))
}

/// Where a sound record's kings stand. The side to move is White.
pub fn king(record: &ChessBoard, side: Color) -> Square {
    Square::new(side.fold_wb(record.ksq, record.opp_ksq ^ 56).into())
}
