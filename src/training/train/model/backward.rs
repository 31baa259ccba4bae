//! The backward pass. Rounding counts as no change (a straight-through estimator).
//!
//! The loops are plain Rust that the compiler vectorises for each target.

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;

use super::super::adam::Row;
use super::super::batch::{CHUNK, Chunk, REMOVED, Sample};
use crate::insides::eval::head::{Head, NEURONS, SUMS, Thought, lanes};
use crate::insides::eval::kernels::Levels;
use crate::insides::eval::network::{FEATURE_UNIT, LANES};
use crate::insides::prefetch;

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
    /// The sample's number in its run. One past the last only fills up a group.
    pub number: usize,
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
    for slope in slopes {
        let Some((_, Some(Thought { sums, first, second, .. }))) = outputs.get(slope.number) else {
            continue;
        };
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
    /// Receives the slopes in its sums. It begins at this side of the first sample, and each sample has two.
    pub by_sums: &'a mut [Row],
}

/// Writes the slopes in a block's sums, and adds to the gradient of what it feeds.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2+fma"))]
pub fn through_levels(
    column: Column,
    slopes: &[Slope],
    has_head: bool,
    sparsity: f32,
    weights: &Outgoing,
    mut gradient: Option<&mut Outgoing>,
) {
    for group in slopes.as_chunks::<GROUP>().0 {
        let at = |member: usize| &column.levels[group[member].number * column.stride];
        let levels = [to_floats(at(0)), to_floats(at(1)), to_floats(at(2)), to_floats(at(3))];
        let [mut a, mut b, mut c, mut d] = [Row::ZERO; GROUP];
        for sum in 0..if has_head { SUMS } else { 0 } {
            let row = weights.head[sum];
            let [by_a, by_b, by_c, by_d] = lanes(|member| group[member].sums[sum]);
            a.add_scaled(&row, by_a);
            b.add_scaled(&row, by_b);
            c.add_scaled(&row, by_c);
            d.add_scaled(&row, by_d);
            if let Some(gradient) = &mut gradient {
                let mut total = gradient.head[sum];
                total.add_scaled(&levels[0], by_a);
                total.add_scaled(&levels[1], by_b);
                total.add_scaled(&levels[2], by_c);
                total.add_scaled(&levels[3], by_d);
                gradient.head[sum] = total;
            }
        }
        for (member, by_head) in [a, b, c, d].iter().enumerate() {
            let (level, slope) = (&levels[member].0, group[member].output);
            let scaled = Row::from_fn(|lane| level[lane] * slope);
            if let Some(Outgoing { output, .. }) = &mut gradient {
                *output = Row::from_fn(|lane| scaled.0[lane].mul_add(level[lane], output.0[lane]));
            }
            let mut whole =
                Row::from_fn(|lane| (2.0 * scaled.0[lane]).mul_add(weights.output.0[lane], by_head.0[lane]));
            if sparsity > 0.0 {
                whole.add_scaled(&to_floats(&faint_quads(at(member))), sparsity);
            }
            let is_unclipped = |lane: usize| (level[lane] > 0.0) & (level[lane] < 0.999);
            column.by_sums[2 * group[member].number] =
                Row::from_fn(|lane| if is_unclipped(lane) { whole.0[lane] } else { 0.0 });
        }
    }
}

/// Hands each side's slopes on to its source, or to the biases, and stores them as one part of their tiles.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2+fma"))]
pub fn through_kin(
    samples: &[Sample],
    by_sums: &mut [Row],
    tiles: &mut [TileSlopes],
    part: usize,
    bias_gradient: &mut Row,
) {
    for at in (0..2 * samples.len()).rev() {
        let by_sum = by_sums[at];
        let source = samples[at / 2].sides[at % 2].source;
        source.map_or(&mut *bias_gradient, |source| &mut by_sums[usize::from(source)]).add(&by_sum);
        tiles[at].0[part] = lanes(|lane| (by_sum.0[lane].to_bits().wrapping_add(0x8000) >> 16) as u16);
        // Memory is far behind, so the next run's place is sent for now.
        prefetch(std::ptr::from_ref(&tiles[at].0[part]).wrapping_add(2 * samples.len() * TILE));
    }
}

/// Full levels for each four neurons that are all below an eighth, and zeros for the rest.
#[inline(always)]
fn faint_quads(levels: &Levels) -> Levels {
    let quads: [u32; LANES / 4] = bytemuck::cast(*levels);
    bytemuck::cast(lanes::<_, { LANES / 4 }>(|at| if quads[at] & 0xe0e0_e0e0 == 0 { u32::MAX } else { 0 }))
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
    const LOOK_AHEAD: usize = 24;
    // In order, they reach the cache far sooner than they would on demand.
    slopes[..2 * chunk.samples.len()].iter().flat_map(|tile| &tile.0).for_each(|line| prefetch(line));
    let of = |holder: u16| &slopes[usize::from(holder) % (2 * CHUNK)];
    let (mut holders, mut coming) =
        (chunk.holders.as_slice(), chunk.holders.get(LOOK_AHEAD..).unwrap_or_default().iter());
    for &(input, count) in &chunk.counts {
        let Some(TileGradient(gradient)) = gradients.get_mut(usize::from(input)) else { break };
        let (mut even, mut odd) = (Row::ZERO, Row::ZERO);
        for &holder in holders.split_off(..count.into()).expect("a chunk's counts add up") {
            if let Some(&later) = coming.next() {
                of(later).0.iter().for_each(|line| prefetch(line));
            }
            let pairs: &[u32; LANES] = bytemuck::cast_ref(of(holder));
            let sign = f32::from_bits(1_f32.to_bits() | u32::from(holder & REMOVED) << 16);
            even.add_scaled(&Row::from_fn(|lane| f32::from_bits(pairs[lane] << 16)), sign);
            odd.add_scaled(&Row::from_fn(|lane| f32::from_bits(pairs[lane] & 0xffff_0000)), sign);
        }
        gradient[0].add(&even);
        gradient[1].add(&odd);
    }
}
