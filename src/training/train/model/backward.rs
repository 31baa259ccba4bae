//! The backward pass. Rounding counts as no change (a straight-through estimator).
//!
//! The loops are plain Rust that the compiler vectorises for each target.

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;

use super::super::adam::Row;
use super::super::batch::{CHUNK, Chunk};
use crate::insides::eval::head::{Head, NEURONS, SUMS, Thought, lanes};
use crate::insides::eval::kernels::Levels;
use crate::insides::eval::network::{FEATURE_UNIT, LANES};
use crate::insides::prefetch;

/// Samples go forward and back this many at a time, so that their levels stay in the cache.
pub const RUN: usize = 64;
/// Samples go through the head's first layer this many at a time, which share its loads.
pub const GROUP: usize = 4;
/// The first layer's gradients are summed for this many blocks of neurons at a time.
pub const TILE: usize = 2;

/// The loss's slope in a tile of one side's sums, as the upper halves of floats (bfloat16).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct TileSlopes([[u16; LANES]; TILE]);

/// Those of a whole chunk, numbered as `Chunk::holders` has them.
pub type ChunkSlopes = [TileSlopes; 2 * CHUNK];

/// The loss's slope in one sample's output, and in its head's first sums.
#[derive(Clone, Copy, Default)]
pub struct Slope {
    pub output: f32,
    pub sums: [f32; SUMS],
}

/// The weights that a block of one side's levels feeds in one output bucket, or the gradients in those.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Outgoing {
    pub output: Row,
    pub head: [Row; SUMS],
}

/// Adds to the gradient of the head's floats, and fills in the slopes in its first sums.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2+fma"))]
pub fn through_head(
    head: &Head,
    outputs: &[(f32, Option<Thought>)],
    slopes: &mut [Slope],
    gradient: &mut Head,
) {
    let transposed: [Row; NEURONS] =
        std::array::from_fn(|to| Row::from_fn(|from| head.second_weights[from][to]));
    let within = |value: f32, slope: f32| if (value > 0.0) & (value < 1.0) { slope } else { 0.0 };
    let add = |sums: &mut [f32; NEURONS], row: &[f32; NEURONS], factor: f32| {
        *sums = lanes(|at| row[at].mul_add(factor, sums[at]));
    };
    for ((_, thought), slope) in outputs.iter().zip(slopes) {
        let Some(Thought { sums, first, second, .. }) = thought else { continue };
        let by_second: [f32; NEURONS] =
            lanes(|at| within(second[at], slope.output * head.output_weights[at]));
        add(&mut gradient.output_weights, second, slope.output);
        add(&mut gradient.second_biases, &by_second, 1.0);
        let mut by_first = Row::ZERO;
        for at in 0..NEURONS {
            add(&mut gradient.second_weights[at], &by_second, first[at]);
            by_first.add_scaled(&transposed[at], by_second[at]);
        }
        let by_first = Row::from_fn(|at| within(first[at], by_first.0[at])).0;
        slope.sums = lanes(|at| by_first[at] + 2.0 * sums[at] * by_first[SUMS + at]);
        gradient.first_biases = lanes(|at| gradient.first_biases[at] + slope.sums[at]);
    }
}

/// One block of one side's levels, for some samples.
pub struct Column<'a> {
    /// Begins at the first sample's block, and has the next sample's `stride` further on.
    pub levels: &'a [Levels],
    pub stride: usize,
    /// Begins at the first sample's slopes for this side, and `part` is the block's place in the tile.
    pub slopes: &'a mut [TileSlopes],
    pub part: usize,
}

/// Adds to the gradients of what a block feeds and of its biases, and writes the slopes in its sums.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2+fma"))]
pub fn through_levels(
    column: Column,
    slopes: &[Slope],
    has_head: bool,
    weights: &Outgoing,
    gradient: &mut Outgoing,
    bias_gradient: &mut Row,
) {
    for (number, group) in slopes.as_chunks::<GROUP>().0.iter().enumerate() {
        let at = |member: usize| &column.levels[(number * GROUP + member) * column.stride];
        let levels = [to_floats(at(0)), to_floats(at(1)), to_floats(at(2)), to_floats(at(3))];
        let [mut a, mut b, mut c, mut d] = [Row::ZERO; GROUP];
        for sum in 0..if has_head { SUMS } else { 0 } {
            let (row, mut total) = (weights.head[sum], gradient.head[sum]);
            let [by_a, by_b, by_c, by_d] = lanes(|member| group[member].sums[sum]);
            a.add_scaled(&row, by_a);
            b.add_scaled(&row, by_b);
            c.add_scaled(&row, by_c);
            d.add_scaled(&row, by_d);
            total.add_scaled(&levels[0], by_a);
            total.add_scaled(&levels[1], by_b);
            total.add_scaled(&levels[2], by_c);
            total.add_scaled(&levels[3], by_d);
            gradient.head[sum] = total;
        }
        for (member, by_head) in [a, b, c, d].iter().enumerate() {
            let (level, slope) = (&levels[member].0, group[member].output);
            let scaled = Row::from_fn(|lane| level[lane] * slope);
            gradient.output =
                Row::from_fn(|lane| scaled.0[lane].mul_add(level[lane], gradient.output.0[lane]));
            let by_sum = Row::from_fn(|lane| {
                let whole = (2.0 * scaled.0[lane]).mul_add(weights.output.0[lane], by_head.0[lane]);
                if (level[lane] > 0.0) & (level[lane] < 0.999) { whole } else { 0.0 }
            });
            bias_gradient.add(&by_sum);
            // Memory is far behind, so the place of a later sample's slopes is sent for now.
            prefetch(
                column
                    .slopes
                    .as_ptr()
                    .wrapping_add(2 * (number * GROUP + member + RUN))
                    .cast::<[u16; LANES]>()
                    .wrapping_add(column.part),
            );
            // The last group may be filled up with samples that have no slope and no place.
            if let Some(TileSlopes(tile)) = column.slopes.get_mut(2 * (number * GROUP + member)) {
                tile[column.part] =
                    lanes(|lane| (by_sum.0[lane].to_bits().wrapping_add(0x8000) >> 16) as u16);
            }
        }
    }
}

#[inline(always)]
fn to_floats(Levels(levels): &Levels) -> Row {
    Row::from_fn(|lane| f32::from(levels[lane]) * (1.0 / FEATURE_UNIT as f32))
}

/// The gradient in one input's weights for a tile: the even lanes', and the odd ones'.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TileGradient([Row; 2]);

impl TileGradient {
    #[inline(always)]
    pub fn row(&self, part: usize) -> Row {
        let [even, odd] =
            [&self.0[0].0[part * LANES / 2..][..LANES / 2], &self.0[1].0[part * LANES / 2..][..LANES / 2]];
        let pairs: [[f32; 2]; LANES / 2] = lanes(|at| [even[at], odd[at]]);
        bytemuck::cast(pairs)
    }
}

/// Adds a chunk's slopes to the gradient of each input that `gradients` has room for.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2+fma"))]
pub fn into_inputs(chunk: &Chunk, slopes: &ChunkSlopes, gradients: &mut [TileGradient]) {
    // In order, they reach the cache far sooner than they would on demand.
    slopes[..2 * chunk.samples.len()].iter().flat_map(|tile| &tile.0).for_each(|line| prefetch(line));
    let mut holders = chunk.holders.as_slice();
    for &(input, count) in &chunk.counts {
        let Some(TileGradient(gradient)) = gradients.get_mut(usize::from(input)) else { break };
        let (mut even, mut odd) = (Row::ZERO, Row::ZERO);
        for &holder in holders.split_off(..count.into()).expect("a chunk's counts add up") {
            let pairs: &[u32; LANES] = bytemuck::cast_ref(&slopes[usize::from(holder) % (2 * CHUNK)]);
            even.add(&Row::from_fn(|lane| f32::from_bits(pairs[lane] << 16)));
            odd.add(&Row::from_fn(|lane| f32::from_bits(pairs[lane] & 0xffff_0000)));
        }
        gradient[0].add(&even);
        gradient[1].add(&odd);
    }
}
