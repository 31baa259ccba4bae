//! The network's shape and its quantised weights.
//!
//! Each side sees the board from its own back rank, mirrored so that its king stands on files a to d. The king's square
//! picks a set of first weights, and the piece count a set of all later ones. The hidden sums, clipped and squared, give the
//! output. A head adds a second path: the clipped sums, in bytes, to 16 sums, each of which goes on both plain and squared
//! to 32 neurons.

use bytemuck::{Pod, Zeroable};
use shakmaty::{Color, Piece, Square};

use super::head::{Head, HeadRow, lanes};
use crate::board::Relation;
use crate::platform::HugeSlice;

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
/// The built-in network's blocks: all, and those with relations. With these as constants, loops unroll.
pub const USUAL_BLOCKS: usize = 16;
pub const USUAL_RELATED: usize = 8;
pub const MAX_WIDTH: usize = 4096;
pub const MAX_BUCKETS: usize = 32;

/// A cache line of weights, so that no vector load straddles two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

/// Each move fetches many rows of weights, and narrow ones are twice as likely to be in the cache.
pub type NarrowBlock = [i8; LANES];

/// A block of weights of either size.
pub trait Weights: Sized {
    /// The pieces' weights, if they have this size.
    fn of_pieces(network: &Network) -> &[Self];

    fn widened(&self) -> Block;
}

impl Weights for Block {
    #[inline(always)]
    fn of_pieces(network: &Network) -> &[Self] {
        &network.feature_weights
    }

    #[inline(always)]
    fn widened(&self) -> Block {
        *self
    }
}

impl Weights for NarrowBlock {
    #[inline(always)]
    fn of_pieces(network: &Network) -> &[Self] {
        &network.narrow_weights
    }

    #[inline(always)]
    fn widened(&self) -> Block {
        Block(lanes(|lane| self[lane].into()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Hidden neurons for each perspective.
    pub width: usize,
    /// How many of them, from the first, also take relations as inputs.
    pub relation_width: usize,
    /// The input bucket for each square of one's own king: a1 to d1, then a2 to d2, and so on.
    pub king_map: [u8; 32],
    pub output_buckets: usize,
    /// Whether hidden layers add to the output.
    pub has_head: bool,
    /// Whether the pieces' weights are bytes.
    pub is_narrow: bool,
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

    pub fn is_supported(&self) -> bool {
        (LANES..=MAX_WIDTH).contains(&self.width)
            && self.width.is_multiple_of(LANES)
            && self.relation_width <= self.width
            && self.relation_width.is_multiple_of(RELATION_LANES)
            && self.king_buckets() <= MAX_BUCKETS
            && (1..=MAX_BUCKETS).contains(&self.output_buckets)
    }

    /// Blocks in one side's sums.
    #[inline]
    pub fn blocks(&self) -> usize {
        self.width / LANES
    }

    pub fn heads(&self) -> usize {
        if self.has_head { self.output_buckets } else { 0 }
    }
}

impl std::fmt::Display for Shape {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({PIECE_INPUTS}x{} -> {}", self.king_buckets(), self.width)?;
        if self.relation_width > 0 {
            write!(f, ", {} -> {}", Relation::COUNT, self.relation_width)?;
        }
        write!(f, ")x2 -> {}1x{}", if self.has_head { "16 -> 32 -> " } else { "" }, self.output_buckets)
    }
}

#[derive(Clone, PartialEq)]
pub struct Network {
    pub shape: Shape,
    /// One row of `width` for each input, in whichever of these two the shape names.
    pub feature_weights: HugeSlice<Block>,
    pub narrow_weights: HugeSlice<NarrowBlock>,
    pub feature_biases: HugeSlice<Block>,
    /// For each output bucket, a row for the side to move and then one for its opponent.
    pub output_weights: HugeSlice<Block>,
    pub output_biases: Box<[i32]>,
    /// One row of `relation_width` for each relation.
    pub relation_weights: HugeSlice<NarrowBlock>,
    /// For each head, a row for each four neurons: the side to move's, then its opponent's.
    pub head_weights: HugeSlice<HeadRow>,
    /// One for each output bucket, or none.
    pub heads: Box<[Head]>,
    /// How it was made: a line of JSON for each run of training, the last one last.
    pub origin: String,
    /// That of the file that it was read from, which serves as its name.
    pub checksum: u32,
}

impl Network {
    /// All weights zero. Fill them through `bytemuck::cast_slice_mut`.
    pub fn zeroed(shape: Shape) -> Self {
        let blocks = |is_narrow| usize::from(shape.is_narrow == is_narrow) * shape.inputs() * shape.blocks();
        Self {
            shape,
            feature_weights: HugeSlice::zeroed(blocks(false)),
            narrow_weights: HugeSlice::zeroed(blocks(true)),
            feature_biases: HugeSlice::zeroed(shape.blocks()),
            output_weights: HugeSlice::zeroed(shape.output_buckets * 2 * shape.blocks()),
            output_biases: vec![0; shape.output_buckets].into(),
            relation_weights: HugeSlice::zeroed(Relation::COUNT * shape.relation_width / LANES),
            head_weights: HugeSlice::zeroed(shape.heads() * shape.width / 2),
            heads: bytemuck::zeroed_slice_box(shape.heads()),
            origin: String::new(),
            checksum: 0,
        }
    }

    /// A block of the pieces' weights, whatever their size.
    #[cfg(any(test, feature = "insides"))]
    pub fn piece_block(&self, at: usize) -> Block {
        self.narrow_weights.get(at).map_or_else(|| self.feature_weights[at], Weights::widened)
    }

    /// Both sides' output weights, the side to move's first.
    #[inline(always)]
    pub fn output_rows(&self, bucket: usize) -> &[Block] {
        let blocks = 2 * self.shape.blocks();
        &self.output_weights[bucket * blocks..][..blocks]
    }

    #[inline(always)]
    pub fn head_rows(&self, bucket: usize) -> &[HeadRow] {
        let rows = self.shape.width / 2;
        &self.head_weights[bucket * rows..][..rows]
    }
}
