//! The network's shape, its quantised weights and their file format (see docs/network.md).

use bytemuck::{Pod, Zeroable};
use shakmaty::{Color, Piece, Square};

use crate::board::Relation;
use crate::hardware::HugeSlice;

/// What 1.0 is in the feature weights, the feature biases and the accumulator.
pub const FEATURE_UNIT: i32 = 255;
/// What 1.0 is in the output weights. Output biases are in `FEATURE_UNIT * OUTPUT_UNIT`.
pub const OUTPUT_UNIT: i32 = 64;
/// The score of an output of 1.0.
pub const SCORE_SCALE: i32 = 400;
/// Keeps an activation times an output weight within 16 bits, as the kernels need.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// Inputs in each king bucket: two colours, six roles, 64 squares.
pub const PIECE_INPUTS: usize = 768;
pub const LANES: usize = 32;
/// Relations feed a multiple of this many neurons.
pub const RELATION_LANES: usize = 128;
pub const MAX_WIDTH: usize = 4096;
const MAX_BUCKETS: usize = 32;
/// The largest shape, with room for its small layers.
pub const MAX_FILE_BYTES: usize = MAX_WIDTH * (2 * (MAX_BUCKETS + 1) * PIECE_INPUTS + Relation::COUNT);

const MAGIC: &[u8; 8] = b"CANDORNN";
const VERSION: u16 = 1;
/// One hidden layer of squared clipped ReLUs over mirrored, king-bucketed pieces.
const PIECES_ALONE: u16 = 1;
/// The same, with relations as further inputs.
const WITH_RELATIONS: u16 = 2;
const HEADER_BYTES: usize = 64;
const CHECKED_FROM: usize = 16;
const KING_MAP_AT: usize = 32;

/// A cache line of weights, so that no vector load straddles two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

/// Many relations change with a move, so their weights are kept small for the cache.
pub type NarrowBlock = [i8; LANES];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Hidden neurons for each perspective.
    pub width: usize,
    /// How many of them, from the first, also take relations as inputs.
    pub relation_width: usize,
    /// The input bucket for each square of one's own king: a1 to d1, then a2 to d2, and so on.
    pub king_map: [u8; 32],
    pub output_buckets: usize,
}

/// How one side sees the board from where its king stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    side: Color,
    bucket: u8,
    /// Applied to squares: puts one's own back rank first and one's king on files a to d.
    pub(super) flip: u8,
}

impl View {
    #[inline]
    pub fn input(self, piece: Piece, square: Square) -> usize {
        let kind = usize::from(piece.color != self.side) * 6 + (piece.role as usize - 1);
        usize::from(self.bucket) * PIECE_INPUTS + kind * 64 + (square as usize ^ usize::from(self.flip))
    }

    #[inline(always)]
    pub fn relation(self, relation: Relation) -> usize {
        relation.input(self.side, self.flip)
    }

    /// A distinct number below `Shape::views` for each view.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.bucket) * 4 + usize::from(self.flip & 1) * 2 + self.side as usize
    }
}

impl Shape {
    pub fn king_buckets(&self) -> usize {
        self.king_map.iter().max().map_or(1, |&last| usize::from(last) + 1)
    }

    pub fn inputs(&self) -> usize {
        self.king_buckets() * PIECE_INPUTS
    }

    pub fn views(&self) -> usize {
        self.king_buckets() * 4
    }

    #[inline]
    pub fn view(&self, side: Color, king: Square) -> View {
        let flip = side.fold_wb(0, 56) | if king as u8 & 4 == 0 { 0 } else { 7 };
        let seen = usize::from(king as u8 ^ flip);
        View { side, bucket: self.king_map[(seen / 8 * 4 + seen % 4) % 32], flip }
    }

    /// Which output scores a position of 2 to 32 pieces.
    #[inline]
    pub fn output_bucket(&self, pieces: usize) -> usize {
        (pieces - 1) * self.output_buckets / 32
    }

    pub fn check(&self) -> Result<(), NetworkError> {
        let fits = (LANES..=MAX_WIDTH).contains(&self.width)
            && self.width.is_multiple_of(LANES)
            && self.relation_width <= self.width
            && self.relation_width.is_multiple_of(RELATION_LANES)
            && self.king_buckets() <= MAX_BUCKETS
            && (1..=MAX_BUCKETS).contains(&self.output_buckets);
        if fits { Ok(()) } else { Err(NetworkError::Shape(*self)) }
    }

    /// The lengths of the feature weights, feature biases and output weights.
    fn layer_lengths(&self) -> [usize; 3] {
        [self.inputs() * self.width, self.width, self.output_buckets * 2 * self.width]
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({PIECE_INPUTS}x{} -> {}", self.king_buckets(), self.width)?;
        if self.relation_width > 0 {
            write!(f, ", {} -> {}", Relation::COUNT, self.relation_width)?;
        }
        write!(f, ")x2 -> 1x{}", self.output_buckets)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NetworkError {
    #[error("not a Candor network")]
    Foreign,
    #[error("format version {0}, architecture {1} needs a newer Candor")]
    Newer(u16, u16),
    #[error(
        "unsupported shape {0}: the width must be a multiple of {LANES} up to {MAX_WIDTH}, \
         with relations for a multiple of {RELATION_LANES} of those neurons, and 1 to {MAX_BUCKETS} buckets of each kind"
    )]
    Shape(Shape),
    #[error("the file holds {found} bytes where its shape needs {needed}")]
    Length { found: usize, needed: usize },
    #[error("the checksum does not match, so the file is corrupt")]
    Checksum,
    #[error("an output weight lies outside ±{MAX_OUTPUT_WEIGHT}")]
    OutputWeight,
}

#[derive(Clone, PartialEq)]
pub struct Network {
    pub shape: Shape,
    /// One row of `width` for each input.
    pub feature_weights: HugeSlice<Block>,
    pub feature_biases: HugeSlice<Block>,
    /// For each output bucket, a row for the side to move and then one for its opponent.
    pub output_weights: HugeSlice<Block>,
    pub output_biases: Box<[i32]>,
    /// One row of `relation_width` for each relation.
    pub relation_weights: HugeSlice<NarrowBlock>,
}

impl Network {
    /// All weights zero. Fill them through `bytemuck::cast_slice_mut`.
    pub fn zeroed(shape: Shape) -> Self {
        let [feature_weights, feature_biases, output_weights] =
            shape.layer_lengths().map(|length| HugeSlice::zeroed(length / LANES));
        let output_biases = vec![0; shape.output_buckets].into();
        let relation_weights = HugeSlice::zeroed(Relation::COUNT * shape.relation_width / LANES);
        Self { shape, feature_weights, feature_biases, output_weights, output_biases, relation_weights }
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        if !bytes.starts_with(MAGIC) {
            return Err(NetworkError::Foreign);
        }
        let cut_off = NetworkError::Length { found: bytes.len(), needed: HEADER_BYTES };
        let (header, mut body) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or(cut_off)?;
        let field = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        if field(8) != VERSION || ![PIECES_ALONE, WITH_RELATIONS].contains(&field(10)) {
            return Err(NetworkError::Newer(field(8), field(10)));
        }
        let king_map = std::array::from_fn(|square| header[KING_MAP_AT + square]);
        let relation_width = if field(10) == WITH_RELATIONS { field(20).into() } else { 0 };
        let shape =
            Shape { width: field(16).into(), relation_width, king_map, output_buckets: field(18).into() };
        shape.check()?;
        let needed = HEADER_BYTES
            + 2 * shape.layer_lengths().iter().sum::<usize>()
            + 4 * shape.output_buckets
            + Relation::COUNT * shape.relation_width;
        if bytes.len() != needed {
            return Err(NetworkError::Length { found: bytes.len(), needed });
        }
        if header[12..CHECKED_FROM] != crc32fast::hash(&bytes[CHECKED_FROM..]).to_le_bytes() {
            return Err(NetworkError::Checksum);
        }

        let mut network = Self::zeroed(shape);
        for layer in [&mut network.feature_weights, &mut network.feature_biases, &mut network.output_weights]
        {
            let weights: &mut [i16] = bytemuck::cast_slice_mut(layer);
            let (stored, rest) = body.split_at(size_of_val(weights));
            for (weight, &pair) in weights.iter_mut().zip(stored.as_chunks().0) {
                *weight = i16::from_le_bytes(pair);
            }
            body = rest;
        }
        let (biases, relations) = body.split_at(4 * shape.output_buckets);
        network.relation_weights.copy_from_slice(bytemuck::cast_slice(relations));
        network.output_biases = biases.as_chunks().0.iter().map(|&quad| i32::from_le_bytes(quad)).collect();
        let allowed = -MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT;
        if !network.output_weights.iter().flat_map(|block| &block.0).all(|weight| allowed.contains(weight)) {
            return Err(NetworkError::OutputWeight);
        }
        Ok(network)
    }

    #[cfg(any(test, feature = "training"))]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        let Shape { width, relation_width, output_buckets, .. } = self.shape;
        let architecture = if relation_width > 0 { WITH_RELATIONS } else { PIECES_ALONE };
        let fields =
            [VERSION, architecture, 0, 0, width as u16, output_buckets as u16, relation_width as u16];
        bytes.extend(fields.into_iter().flat_map(u16::to_le_bytes));
        bytes.resize(KING_MAP_AT, 0);
        bytes.extend(self.shape.king_map);
        for layer in [&self.feature_weights, &self.feature_biases, &self.output_weights] {
            bytes.extend(layer.iter().flat_map(|block| block.0).flat_map(i16::to_le_bytes));
        }
        bytes.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.relation_weights));
        seal(&mut bytes);
        bytes
    }
}

/// Writes a file's checksum into its header.
#[cfg(any(test, feature = "training"))]
pub fn seal(bytes: &mut [u8]) {
    let checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
    bytes[12..CHECKED_FROM].copy_from_slice(&checksum.to_le_bytes());
}
