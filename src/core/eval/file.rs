//! The network's file format.
//!
//! All numbers are little-endian. With W the width, K the highest king bucket plus one, and B the output buckets:
//!
//! | Offset | Type | Holds |
//! | --- | --- | --- |
//! | 0 | 8 bytes | `CANDORNN` |
//! | 8 | u16 | The format version, 1. |
//! | 10 | u16 | The architecture, 3. In 2, the fields from offset 22 are zero, and in 1 those from 20. |
//! | 12 | u32 | The CRC-32 of every byte from offset 16 on. |
//! | 16 | u16 | W: a multiple of 32, up to 4096. |
//! | 18 | u16 | B: 1 to 32. A position of n pieces uses output (n − 1) × B / 32, rounded down. |
//! | 20 | u16 | R: the neurons, from the first, that take relations. A multiple of 128 up to W. |
//! | 22 | u16 | 1 with a head, or 0. |
//! | 24 | u16 | The length of the origin. |
//! | 26 | u16 | 1 if the feature weights are i8, or 0. |
//! | 28 | 4 bytes | Zero. |
//! | 32 | 32 × u8 | The bucket, below 32, for each square of one's own king: a1 to d1, a2 to d2, and so on. |
//! | 64 | K × 768 × W × i16 or i8 | Feature weights, in 255ths. |
//! | | W × i16 | Feature biases, in 255ths. |
//! | | B × 2 × W × i16 | Output weights, in 64ths and within ±127: the side to move's, then its opponent's. |
//! | | B × i32 | Output biases, in units of 1 / (255 × 64). |
//! | | 12,288 × R × i8 | Relation weights, in 255ths. |
//! | | B × W/2 × 16 × 4 × i8 | With a head, its first weights, in 128ths and within ±64: for each four neurons, the side to move's first, their weights in each sum. |
//! | | B × 1,104 × f32 | With a head, within ±100: 32 weights from each plain and then each squared sum, those 32 neurons' biases and output weights, and the 16 sums' biases. |
//! | | UTF-8 | The origin: a line of JSON from each run of training. |
//!
//! A piece's input is number 768 × bucket + 64 × piece + square. Pieces 0 to 5 are one's own pawn to king and 6 to 11 the
//! opponent's; squares run from a1 = 0 as that side sees them.
//!
//! A relation's number is 1,536 × kind + 128 × target + square, plus 64 if
//! it is the opponent's. Targets are 0 for a king or an empty square and 2, 4, 6, 8 and 10 for pawn to queen, plus 1 for a piece of
//! the side whose relation it is.
//!
//! All clipping is to 0…1, and an output of 1 is a score of 400 in the search's units.

use std::fmt;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::head::{Head, MAX_FLOAT_WEIGHT, MAX_HEAD_WEIGHT, SUMS};
use super::network::{
    LANES, MAX_BUCKETS, MAX_OUTPUT_WEIGHT, MAX_WIDTH, Network, PIECE_INPUTS, RELATION_LANES, Shape,
};
use crate::board::Relation;

/// The largest shape, with room for its small layers.
pub const MAX_FILE_BYTES: usize = MAX_WIDTH * (2 * (MAX_BUCKETS + 2) * PIECE_INPUTS + Relation::COUNT);

const MAGIC: &[u8; 8] = b"CANDORNN";
const VERSION: u16 = 1;
/// Each architecture gave a meaning to fields that those before it left at zero, so one reader serves them all.
const ARCHITECTURE: u16 = 3;
const HEADER_BYTES: usize = 64;
const CHECKED_FROM: usize = 16;
const KING_MAP_AT: usize = 32;

#[derive(Debug, PartialEq, Eq)]
pub enum NetworkError {
    Foreign,
    Newer(u16, u16),
    Shape(Shape),
    Length { found: usize, needed: usize },
    Checksum,
    Weight,
}

impl fmt::Display for NetworkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Foreign => write!(f, "not a Candor network"),
            Self::Newer(version, architecture) => {
                write!(f, "format version {version}, architecture {architecture} needs a newer Candor")
            }
            Self::Shape(shape) => write!(
                f,
                "unsupported shape {shape}: the width must be a multiple of {LANES} up to {MAX_WIDTH}, with relations \
                 for a multiple of {RELATION_LANES} of those neurons, and 1 to {MAX_BUCKETS} buckets of each kind"
            ),
            Self::Length { found, needed } => {
                write!(f, "the file holds {found} bytes where its shape needs {needed}")
            }
            Self::Checksum => write!(f, "the checksum does not match, so the file is corrupt"),
            Self::Weight => write!(f, "a weight lies outside the range of its layer"),
        }
    }
}

impl std::error::Error for NetworkError {}

impl Shape {
    pub fn check(&self) -> Result<(), NetworkError> {
        self.is_supported().then_some(()).ok_or(NetworkError::Shape(*self))
    }
}

impl Network {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        if !bytes.starts_with(MAGIC) {
            return Err(NetworkError::Foreign);
        }
        let cut_off = NetworkError::Length { found: bytes.len(), needed: HEADER_BYTES };
        let (header, mut body) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(cut_off)?;
        let field = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        if field(8) != VERSION || !(1..=ARCHITECTURE).contains(&field(10)) {
            return Err(NetworkError::Newer(field(8), field(10)));
        }
        let shape = Shape {
            width: field(16).into(),
            output_buckets: field(18).into(),
            relation_width: field(20).into(),
            has_head: field(22) != 0,
            is_narrow: field(26) != 0,
            king_map: std::array::from_fn(|square| header[KING_MAP_AT + square]),
        };
        shape.check()?;
        let needed = HEADER_BYTES + weight_bytes(&shape) + usize::from(field(24));
        if bytes.len() != needed {
            return Err(NetworkError::Length { found: bytes.len(), needed });
        }
        let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
        if header[12..CHECKED_FROM] != checksum.to_le_bytes() {
            return Err(NetworkError::Checksum);
        }

        let mut network = Self { checksum, ..Self::zeroed(shape) };
        for (section, word_bytes) in network.sections() {
            section.copy_from_slice(body.split_off(..section.len()).expect("the length was checked"));
            swap_if_big_endian(section, word_bytes);
        }
        network.origin = String::from_utf8_lossy(body).into();
        if network.weights_fit() { Ok(network) } else { Err(NetworkError::Weight) }
    }

    /// The layers in the file's order, each with the size of its numbers.
    fn sections(&mut self) -> [(&mut [u8], usize); 8] {
        [
            (cast_slice_mut(&mut self.feature_weights), 2),
            (cast_slice_mut(&mut self.narrow_weights), 1),
            (cast_slice_mut(&mut self.feature_biases), 2),
            (cast_slice_mut(&mut self.output_weights), 2),
            (cast_slice_mut(&mut self.output_biases), 4),
            (cast_slice_mut(&mut self.relation_weights), 1),
            (cast_slice_mut(&mut self.head_weights), 1),
            (cast_slice_mut(&mut self.heads), 4),
        ]
    }

    fn weights_fit(&self) -> bool {
        fn within<T: Pod + PartialOrd + std::ops::Neg<Output = T>>(layer: &[impl Pod], most: T) -> bool {
            cast_slice::<_, T>(layer).iter().fold(true, |fits, weight| fits & (-most..=most).contains(weight))
        }
        within(&self.output_weights, MAX_OUTPUT_WEIGHT)
            && within(&self.head_weights, MAX_HEAD_WEIGHT)
            && within(&self.heads, MAX_FLOAT_WEIGHT)
    }

    /// A long origin loses its oldest lines.
    #[cfg(any(test, feature = "insides"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut origin = self.origin.as_str();
        while origin.len() > u16::MAX.into() {
            origin = origin.split_once('\n').unwrap_or_default().1;
        }
        let Shape { width, relation_width, output_buckets, has_head, is_narrow, king_map } = self.shape;
        let sizes = [width, output_buckets, relation_width, has_head.into(), origin.len(), is_narrow.into()]
            .map(|it| it as u16);
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, ARCHITECTURE, 0, 0].into_iter().chain(sizes).flat_map(u16::to_le_bytes));
        bytes.resize(KING_MAP_AT, 0);
        bytes.extend(king_map);
        for (section, word_bytes) in self.clone().sections() {
            swap_if_big_endian(section, word_bytes);
            bytes.extend_from_slice(section);
        }
        bytes.extend(origin.as_bytes());
        seal(&mut bytes);
        bytes
    }
}

fn weight_bytes(shape: &Shape) -> usize {
    shape.width * shape.inputs() * if shape.is_narrow { 1 } else { 2 }
        + 2 * shape.width * (1 + 2 * shape.output_buckets)
        + 4 * shape.output_buckets
        + Relation::COUNT * shape.relation_width
        + shape.heads() * (2 * shape.width * SUMS + size_of::<Head>())
}

fn swap_if_big_endian(bytes: &mut [u8], word_bytes: usize) {
    if cfg!(target_endian = "big") {
        bytes.chunks_mut(word_bytes).for_each(<[u8]>::reverse);
    }
}

/// Writes a file's checksum into its header.
#[cfg(any(test, feature = "insides"))]
pub fn seal(bytes: &mut [u8]) {
    let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
    bytes[12..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
}
