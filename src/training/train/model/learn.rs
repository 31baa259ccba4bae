//! One step of training. Threads first share out the samples and then the neurons, and every sum has a fixed
//! order, so their number does not change the result.

use std::cell::RefCell;

use bulletformat::ChessBoard;
use bytemuck::Zeroable;
use multiversion::multiversion;
use rayon::prelude::*;

use super::super::adam::{Row, Step};
use super::super::batch::{CHUNK, Chunk, RUN, Sample, Target, sigmoid};
use super::backward::{self, ChunkSlopes, Column, GROUP, Outgoing, Slope, TILE, TileGradient};
use super::forward::Forward;
use super::{HEAD_ROWS, Model, Slice};
use crate::insides::HugeSlice;
use crate::insides::eval::Kernel;
use crate::insides::eval::head::{Head, SUMS};
use crate::insides::eval::kernels::Levels;
use crate::insides::eval::network::{Block, Shape};

/// The head is small and sees every sample, so it can take longer steps than the first layer.
const HEAD_PACE: f32 = 3.0;

/// The loss's slope in all weights but those of the inputs.
#[derive(Clone)]
pub struct Gradients {
    pub biases: Vec<Row>,
    /// By output bucket, side and block.
    pub outgoing: Vec<Outgoing>,
    pub output_biases: Row,
    pub heads: Vec<Head>,
}

impl Gradients {
    fn zeroed(shape: &Shape) -> Self {
        Self {
            biases: vec![Row::ZERO; shape.blocks()],
            outgoing: bytemuck::zeroed_vec(shape.output_buckets * 2 * shape.blocks()),
            output_biases: Row::ZERO,
            heads: bytemuck::zeroed_vec(shape.heads()),
        }
    }

    fn floats(&mut self) -> [&mut [f32]; 4] {
        use bytemuck::cast_slice_mut as flat;
        [flat(&mut self.biases), flat(&mut self.outgoing), &mut self.output_biases.0, flat(&mut self.heads)]
    }
}

/// A chunk, and what the backward pass found for it. Kept between steps only for its memory.
pub struct Work {
    chunk: Chunk,
    /// One for each tile.
    slopes: HugeSlice<ChunkSlopes>,
    gradients: Gradients,
}

/// What the backward pass over a chunk works with.
struct Back<'a> {
    /// Each sample's share of the batch.
    share: f32,
    sparsity: f32,
    is_settling: bool,
    /// The weights, laid out as their gradients are.
    outgoing: &'a [Outgoing],
    tiles: &'a mut [ChunkSlopes],
    gradients: &'a mut Gradients,
}

impl Model {
    /// The summed squared error.
    pub fn loss(&self, records: &[ChessBoard], target: Target) -> f64 {
        let loss = |records: &[ChessBoard]| {
            let mut chunk = Chunk::default();
            chunk.fill(records, &self.shape(), target);
            self.pass(&chunk, None)
        };
        records.par_chunks(CHUNK).map(loss).collect::<Vec<_>>().iter().sum()
    }

    /// Takes one step, and returns the summed squared error before it.
    pub fn learn(&mut self, records: &[ChessBoard], target: Target, step: Step) -> f64 {
        let (loss, gradients) = self.differentiate(records, target, step.is_settling);
        let (work, blocks) = (&self.work, self.shape().blocks());
        self.slices.par_chunks_mut(TILE).with_max_len(1).enumerate().for_each(|(tile, slices)| {
            with_input_gradients(work, tile, slices[0].input_count(), |inputs| {
                for (part, slice) in slices.iter_mut().enumerate() {
                    let column = tile * TILE + part;
                    update_inputs(slice, inputs, part, step);
                    slice.biases.update(step, |_| gradients.biases[column]);
                    if !step.is_settling {
                        let outgoing = |row: usize| &gradients.outgoing[row * blocks + column];
                        slice.outputs.update(step, |row| outgoing(row).output);
                        slice
                            .head
                            .update(step.faster(HEAD_PACE), |row| outgoing(row / SUMS).head[row % SUMS]);
                    }
                }
            });
        });
        self.output_biases.update(step, |_| gradients.output_biases);
        let head_row = |row| super::head_row(&gradients.heads[row / HEAD_ROWS], row % HEAD_ROWS);
        self.heads.update(step.faster(HEAD_PACE), head_row);
        self.quantise();
        loss
    }

    /// The summed squared error, and the gradients of the mean loss. Those of the inputs are left in `work`.
    pub(super) fn differentiate(
        &mut self,
        records: &[ChessBoard],
        target: Target,
        is_settling: bool,
    ) -> (f64, Gradients) {
        let (shape, share) = (self.shape(), 1.0 / records.len() as f32);
        let (outgoing, sparsity) = (self.outgoing(), target.sparsity);
        let mut work = std::mem::take(&mut self.work);
        work.resize_with(records.len().div_ceil(CHUNK), || Work {
            chunk: Chunk::default(),
            slopes: HugeSlice::zeroed(shape.blocks().div_ceil(TILE)),
            gradients: Gradients::zeroed(&shape),
        });
        let chunks = work.par_iter_mut().zip(records.par_chunks(CHUNK)).with_max_len(1);
        let losses = chunks.map(|(Work { chunk, slopes, gradients }, records)| {
            chunk.fill(records, &shape, target);
            chunk.invert(&shape);
            self.pass(
                chunk,
                Some(Back { share, sparsity, is_settling, outgoing: &outgoing, tiles: slopes, gradients }),
            )
        });
        let (loss, mut total) = (losses.collect::<Vec<_>>().iter().sum(), Gradients::zeroed(&shape));
        for Work { gradients, .. } in &mut work {
            for (sums, terms) in total.floats().into_iter().zip(gradients.floats()) {
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += std::mem::take(term));
            }
        }
        self.work = work;
        (loss, total)
    }

    /// Goes forward for the summed squared error, and perhaps back again.
    fn pass(&self, chunk: &Chunk, mut back: Option<Back>) -> f64 {
        let (network, blocks, kernel) = (&self.network, self.shape().blocks(), Kernel::fastest());
        // The sample past the last fills up groups.
        let mut levels = vec![Levels::zeroed(); (RUN + 1) * 2 * blocks];
        let (mut sums, mut by_sums) = (vec![Block::zeroed(); RUN * 2 * blocks], [Row::ZERO; 2 * (RUN + 1)]);
        let mut loss = 0.0;
        for (run, samples) in chunk.samples.chunks(RUN).enumerate() {
            let outputs =
                kernel.run(Forward { network, chunk, samples, sums: &mut sums, levels: &mut levels });
            let predicted: Vec<_> = outputs.iter().map(|(output, _)| sigmoid(*output)).collect();
            let errors: Vec<_> =
                predicted.iter().zip(samples).map(|(it, sample)| it - sample.target).collect();
            loss += errors.iter().map(|error| f64::from(error * error)).sum::<f64>();
            let Some(Back { share, sparsity, is_settling, outgoing, tiles, gradients }) = &mut back else {
                continue;
            };

            let mut by_bucket = vec![Vec::new(); network.shape.output_buckets];
            for (number, by_error) in loss_slopes(samples, &errors).into_iter().enumerate() {
                let output = *share * by_error * predicted[number] * (1.0 - predicted[number]);
                by_bucket[samples[number].bucket].push(Slope { number, output, ..Slope::default() });
                gradients.output_biases.0[samples[number].bucket] += output;
            }
            let mut by_bucket: Vec<_> =
                by_bucket.into_iter().enumerate().filter(|it| !it.1.is_empty()).collect();
            for (bucket, slopes) in &mut by_bucket {
                if let Some(head) = network.heads.get(*bucket) {
                    backward::through_head(head, &outputs, slopes, &mut gradients.heads[*bucket]);
                }
                slopes
                    .resize(slopes.len().next_multiple_of(GROUP), Slope { number: RUN, ..Slope::default() });
            }
            for block in 0..blocks {
                for (side, (bucket, slopes)) in by_bucket.iter().flat_map(|it| [(0, it), (1, it)]) {
                    let (levels, by_sums) = (&levels[side * blocks + block..], &mut by_sums[side..]);
                    let at = (2 * bucket + side) * blocks + block;
                    backward::through_levels(
                        Column { levels, stride: 2 * blocks, by_sums },
                        slopes,
                        network.shape.has_head,
                        *share * *sparsity,
                        &outgoing[at],
                        (!*is_settling).then(|| &mut gradients.outgoing[at]),
                    );
                }
                let tiles = &mut tiles[block / TILE][2 * RUN * run..];
                backward::through_kin(
                    samples,
                    &mut by_sums,
                    tiles,
                    block % TILE,
                    &mut gradients.biases[block],
                );
            }
        }
        loss
    }

    fn outgoing(&self) -> Vec<Outgoing> {
        let of = |slice: &Slice, row: usize| Outgoing {
            output: slice.outputs.weights(row),
            head: match self.shape().has_head {
                true => std::array::from_fn(|sum| slice.head.weights(row * SUMS + sum)),
                false => [Row::ZERO; SUMS],
            },
        };
        (0..2 * self.shape().output_buckets)
            .flat_map(|row| self.slices.iter().map(move |slice| of(slice, row)))
            .collect()
    }
}

/// The slope of a run's loss in each sample's error.
///
/// Like positions share most of what the network cannot learn. So the loss squares only the part of an error that its
/// kin's does not foretell, over that part's variance (generalised least squares).
fn loss_slopes(samples: &[Sample], errors: &[f32]) -> Vec<f32> {
    let mut slopes = vec![0.0; samples.len()];
    for (number, sample) in samples.iter().enumerate() {
        let (kin, excused) = sample.kin.unwrap_or((number, 0.0));
        let slope = 2.0 * (errors[number] - excused * errors[kin]) / (1.0 - excused * excused);
        slopes[number] += slope;
        slopes[kin] -= excused * slope;
    }
    slopes
}

/// Sums one tile's gradients for the first `count` inputs, in memory that each thread keeps.
pub(super) fn with_input_gradients<T>(
    work: &[Work],
    tile: usize,
    count: usize,
    then: impl FnOnce(&[TileGradient]) -> T,
) -> T {
    thread_local! {
        static GRADIENTS: RefCell<Vec<TileGradient>> = RefCell::default();
    }
    GRADIENTS.with_borrow_mut(|gradients| {
        gradients.clear();
        gradients.resize(count, TileGradient::zeroed());
        work.iter().for_each(|work| backward::into_inputs(&work.chunk, &work.slopes[tile], gradients));
        then(gradients)
    })
}

#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2+fma"))]
fn update_inputs(slice: &mut Slice, gradients: &[TileGradient], part: usize, step: Step) {
    let (pieces, relations) = gradients.split_at(slice.pieces.rows.len());
    for (layer, gradients) in [(&mut slice.pieces, pieces), (&mut slice.relations, relations)] {
        layer.update(
            step,
            #[inline(always)]
            |row| gradients[row].row(part),
        );
    }
}
