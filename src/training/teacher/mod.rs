//! The teacher: evaluates with Stockfish 17.1's network (HalfKAv2_hm), to label positions.

mod file;
pub mod label;

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Color, Role};

pub use self::file::Weights;
use self::file::{KING_INPUTS, STACKS, Stack, WIDTH};
use crate::insides::board::Board;
use crate::insides::engine::odds::material;
use crate::insides::eval::Kernel;
use crate::insides::eval::head::{NEURONS, SUMS, lanes};
use crate::insides::eval::kernels::{self, Activate, Job, Levels, Project};
use crate::insides::eval::network::LANES;
use crate::insides::prefetch;

/// What 1.0 is in every layer's values.
const ONE: i16 = 127;
/// The small layers' weights are in 64ths.
const WEIGHT_BITS: u32 = 6;

/// Centipawns for a hundred of the teacher's units, on an empty and on a full board. With these, Candor's networks keep
/// the scale that the search's margins and the win odds were fitted to.
const SCALE: [f32; 2] = [22.0, 34.5];

/// One side's first layer for one square of its king, and the pieces that it was last brought to.
#[derive(Clone)]
#[repr(align(64))]
struct Sums {
    values: [i16; WIDTH],
    linear: [i32; STACKS],
    /// Own pawns, the opponent's, and so on to the queens, and both kings.
    pieces: [Bitboard; 11],
}

/// Fastest on positions that follow from one another, since it applies only their differences.
pub struct Teacher<'a> {
    weights: &'a Weights,
    kernel: Kernel,
    sums: Vec<Sums>,
    levels: Box<[Levels]>,
    active: Box<[u32]>,
}

impl Sums {
    fn new(weights: &Weights) -> Self {
        Self { values: lanes(|at| weights.biases[at]), linear: [0; STACKS], pieces: Default::default() }
    }

    #[inline(always)]
    fn follow(&mut self, weights: &Weights, board: &Board, side: Color) {
        // One's own back rank comes first, and one's king stands on files e to h.
        let flip = side.fold_wb(0, 56) | if board.king(side) as usize & 4 == 0 { 7 } else { 0 };
        let king = board.king(side) as usize ^ flip;
        let first = ((7 - king / 8) * 4 + 7 - king % 8) * KING_INPUTS;
        let pieces: [Bitboard; 11] = lanes(|kind| match Role::ALL[kind / 2] {
            Role::King => board.role(Role::King),
            role => board.pieces(if kind % 2 == 0 { side } else { !side }, role),
        });
        let changes: usize = (0..11).map(|kind| (pieces[kind] ^ self.pieces[kind]).count()).sum();
        if changes > board.piece_count() {
            *self = Self::new(weights);
        }
        let mut terms = ArrayVec::<(usize, i16), 32>::new();
        for (kind, (now, then)) in pieces.into_iter().zip(self.pieces).enumerate() {
            for square in now ^ then {
                let sign = if now.contains(square) { 1 } else { -1 };
                terms.push((first + kind * 64 + (square as usize ^ flip), sign));
            }
        }
        self.pieces = pieces;
        let (fours, rest) = terms.as_chunks::<4>();
        let (twos, ones) = rest.as_chunks::<2>();
        for &four in fours {
            self.add(weights, four);
        }
        for &two in twos {
            self.add(weights, two);
        }
        for &one in ones {
            self.add(weights, [one]);
        }
    }

    /// Several rows in one pass, so that they wait for memory together.
    #[inline(always)]
    fn add<const N: usize>(&mut self, weights: &Weights, terms: [(usize, i16); N]) {
        let rows: [&[i8]; N] = lanes(|term| &weights.rows[terms[term].0 * WIDTH..][..WIDTH]);
        for (input, _) in terms {
            weights.excess[input].chunks(16).for_each(|line| prefetch(line.as_ptr()));
            prefetch(&weights.linear[input]);
        }
        for (at, value) in self.values.iter_mut().enumerate() {
            for (row, (_, sign)) in rows.iter().zip(terms) {
                *value = value.wrapping_add(sign * i16::from(row[at]));
            }
        }
        for (input, sign) in terms {
            for &(at, excess) in &weights.excess[input] {
                let value = &mut self.values[usize::from(at)];
                *value = value.wrapping_add(excess.wrapping_mul(sign));
            }
            let linear = weights.linear[input];
            self.linear = lanes(|at| self.linear[at].wrapping_add(linear[at].wrapping_mul(sign.into())));
        }
    }
}

impl<'a> Teacher<'a> {
    pub fn new(weights: &'a Weights) -> Self {
        Self {
            weights,
            kernel: Kernel::fastest(),
            sums: vec![Sums::new(weights); 2 * 64],
            levels: bytemuck::zeroed_slice_box(WIDTH / LANES),
            active: kernels::room_for_active(WIDTH / LANES),
        }
    }

    /// The network's own output, for the side to move.
    pub fn output(&mut self, board: &Board) -> i32 {
        self.kernel.run(Evaluation { teacher: self, board })
    }
}

/// An output in the centipawns that Candor's networks learn.
pub fn centipawns(output: i32, board: &Board) -> i16 {
    let [empty, full] = SCALE;
    let scale = empty + (full - empty) * material(board).min(78) as f32 / 78.0;
    (output as f32 * scale / 100.0).round().clamp(-10_000.0, 10_000.0) as i16
}

struct Evaluation<'a, 'b> {
    teacher: &'a mut Teacher<'b>,
    board: &'a Board,
}

impl Job for Evaluation<'_, '_> {
    type Output = i32;

    #[inline(always)]
    fn run(self, _: impl Activate, project: impl Project) -> i32 {
        let Self { teacher: Teacher { weights, sums, levels, active, .. }, board } = self;
        let (bucket, mut linear) = ((board.piece_count() - 1) / 4, [0; 2]);
        let halves = bytemuck::cast_slice_mut::<_, [u8; WIDTH / 2]>(levels);
        for (half, side) in [board.turn(), !board.turn()].into_iter().enumerate() {
            let sums = &mut sums[side as usize * 64 + board.king(side) as usize];
            sums.follow(weights, board, side);
            linear[half] = i64::from(sums.linear[bucket]);
            let clipped = |at: usize| sums.values[at].clamp(0, ONE) as u16;
            for (at, level) in halves[half].iter_mut().enumerate() {
                *level = ((clipped(at) * clipped(at + WIDTH / 2)) >> 7) as u8;
            }
        }
        let stack = &weights.stacks[bucket];
        let layered = stack.finish(project(levels, &stack.first_weights, active));
        // Each part is rounded by itself, towards zero.
        ((linear[0] - linear[1]) / 2 / 16 + layered / 16) as i32
    }
}

impl Stack {
    /// The last sum goes straight to the result, where its 1.0 is worth 600 units of 16.
    #[inline(always)]
    fn finish(&self, products: [i32; SUMS]) -> i64 {
        const PASSED: usize = SUMS - 1;
        let sums: [i32; SUMS] = lanes(|at| products[at].wrapping_add(self.first_biases[at]));
        let clip = |value: i64| value.clamp(0, ONE.into()) as i16;
        let mut first = [0; NEURONS];
        for at in 0..PASSED {
            let sum = i64::from(sums[at]);
            (first[at], first[PASSED + at]) =
                (clip((sum * sum) >> (2 * WEIGHT_BITS + 7)), clip(sum >> WEIGHT_BITS));
        }
        let mut result = i64::from(self.output_bias);
        for neuron in 0..NEURONS {
            let mut sum = 0;
            for (&value, &weight) in first.iter().zip(&self.second_weights[neuron]) {
                sum += i32::from(value) * i32::from(weight);
            }
            let second = clip((i64::from(sum) + i64::from(self.second_biases[neuron])) >> WEIGHT_BITS);
            result += i64::from(second * i16::from(self.output_weights[neuron]));
        }
        result + i64::from(sums[PASSED]) * (600 * 16) / (i64::from(ONE) << WEIGHT_BITS)
    }
}
