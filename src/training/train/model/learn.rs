//! One step of training. Threads first share out the samples and then the neurons, and every sum has a fixed
//! order, so their number does not change the result.

use std::cell::RefCell;

use bulletformat::ChessBoard;
use bytemuck::Zeroable;
use multiversion::multiversion;
use rayon::prelude::*;

use super::super::adam::{Row, Step};
use super::super::batch::{self, CHUNK, Chunk, Target, sigmoid};
use super::backward::{self, ChunkSlopes, Column, GROUP, Outgoing, RUN, Slope, TILE, TileGradient};
use super::forward::Forward;
use super::{HEAD_ROWS, Model, Slice};
use crate::insides::HugeSlice;
use crate::insides::eval::Kernel;
use crate::insides::eval::head::{Head, SUMS};
use crate::insides::eval::kernels::Levels;
use crate::insides::eval::network::Shape;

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
    pub fn learn(
        &mut self,
        records: &mut [ChessBoard],
        target: Target,
        step: Step,
        moves_coarse: bool,
    ) -> f64 {
        let (loss, gradients) = self.differentiate(records, target);
        let (work, blocks) = (&self.work, self.shape().blocks());
        self.slices.par_chunks_mut(TILE).with_max_len(1).enumerate().for_each(|(tile, slices)| {
            with_input_gradients(work, tile, slices[0].input_count(), |inputs| {
                for (part, slice) in slices.iter_mut().enumerate() {
                    let column = tile * TILE + part;
                    update_inputs(slice, inputs, part, step);
                    slice.biases.update(step, |_| gradients.biases[column]);
                    if moves_coarse {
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

    /// The summed squared error, and the gradients of its mean. Those of the inputs are left in `work`.
    pub(super) fn differentiate(&mut self, records: &mut [ChessBoard], target: Target) -> (f64, Gradients) {
        let (shape, share) = (self.shape(), 1.0 / records.len() as f32);
        batch::sort(records, &shape);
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
            self.pass(chunk, Some((share, slopes, gradients)))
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

    /// Goes forward for the summed squared error and, given each sample's share of the batch, back again.
    fn pass(&self, chunk: &Chunk, mut back: Option<(f32, &mut [ChunkSlopes], &mut Gradients)>) -> f64 {
        let (network, blocks, kernel) = (&self.network, self.shape().blocks(), Kernel::fastest());
        let mut levels = vec![Levels::zeroed(); RUN * 2 * blocks];
        let (mut loss, mut done) = (0.0, 0);
        for alike in chunk.samples.chunk_by(|one, other| one.bucket == other.bucket) {
            let bucket = alike[0].bucket;
            let weights = if back.is_some() { self.outgoing(bucket) } else { Vec::new() };
            for samples in alike.chunks(RUN) {
                let outputs = kernel.run(Forward { network, chunk, samples, levels: &mut levels });
                let mut slopes = [Slope::default(); RUN];
                for ((sample, (output, _)), slope) in samples.iter().zip(&outputs).zip(&mut slopes) {
                    let predicted = sigmoid(*output);
                    let error = predicted - sample.target;
                    loss += f64::from(error * error);
                    slope.output = 2.0 * error * predicted * (1.0 - predicted);
                }
                let Some((share, tiles, gradients)) = &mut back else { continue };
                for slope in &mut slopes {
                    slope.output *= *share;
                    gradients.output_biases.0[bucket] += slope.output;
                }
                if let Some(head) = network.heads.get(bucket) {
                    backward::through_head(head, &outputs, &mut slopes, &mut gradients.heads[bucket]);
                }
                for (at, weights) in weights.iter().enumerate() {
                    let (side, block) = (at / blocks, at % blocks);
                    let column = Column {
                        levels: &levels[at..],
                        stride: 2 * blocks,
                        slopes: &mut tiles[block / TILE][2 * done + side..2 * (done + samples.len())],
                        part: block % TILE,
                    };
                    backward::through_levels(
                        column,
                        &slopes[..samples.len().next_multiple_of(GROUP)],
                        network.shape.has_head,
                        weights,
                        &mut gradients.outgoing[bucket * 2 * blocks + at],
                        &mut gradients.biases[block],
                    );
                }
                done += samples.len();
            }
        }
        loss
    }

    fn outgoing(&self, bucket: usize) -> Vec<Outgoing> {
        let of = |slice: &Slice, row: usize| Outgoing {
            output: slice.outputs.weights(row),
            head: match self.shape().has_head {
                true => std::array::from_fn(|sum| slice.head.weights(row * SUMS + sum)),
                false => [Row::ZERO; SUMS],
            },
        };
        (2 * bucket..2 * bucket + 2)
            .flat_map(|row| self.slices.iter().map(move |slice| of(slice, row)))
            .collect()
    }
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
