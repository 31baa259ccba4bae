//! `LANES` hidden neurons with all their weights: the unit of work for a thread.
//!
//! Neurons meet only in the output's sum, so a slice takes a whole batch through by itself. Its
//! weights and gradients mostly stay in the cache meanwhile, and threads have no gradients to
//! merge. The forward pass uses the quantised feature weights, which halves its loads and trains the
//! network that is exported. The loops are plain Rust that the compiler vectorises for each target.

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::adam::{Parameters, Row, Step, lanes};
use super::batch::{Batch, Change, Inputs};
use crate::board::Relation;
use crate::eval::network::{Block, FEATURE_UNIT, LANES, MAX_OUTPUT_WEIGHT, OUTPUT_UNIT, PIECE_INPUTS, Shape};
use crate::hardware::prefetch;

const UNIT: f32 = FEATURE_UNIT as f32;
const PER_SQUARED_UNIT: f32 = 1.0 / (UNIT * UNIT);
/// Keeps a bias and 32 pieces within a 16-bit accumulator. Real sums stay far inside it, relations and all.
const FEATURE_LIMIT: f32 = (i16::MAX / 33) as f32 / UNIT;
const RELATION_LIMIT: f32 = i8::MAX as f32 / UNIT;
const OUTPUT_LIMIT: f32 = MAX_OUTPUT_WEIGHT as f32 / OUTPUT_UNIT as f32;
/// What 1.0 is in the output weights while they are trained.
const FINE_OUTPUT_UNIT: f32 = 4096.0;

/// Both sides' accumulators, clipped to `0..=FEATURE_UNIT`.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Levels([[u8; LANES]; 2]);

pub struct Slice {
    /// A row for each input, and then the biases.
    pub features: Vec<Parameters>,
    /// Added to every king bucket's rows, so that rare buckets learn from common ones. Empty if there
    /// is one bucket.
    pub shared: Vec<Parameters>,
    /// For each output bucket, a row for the side to move and then one for its opponent.
    pub outputs: Vec<Parameters>,
    /// A row for each relation, or none if these neurons take none.
    pub relations: Vec<Parameters>,
    /// `features` and `shared`, added and rounded; a row of zeros; and `relations`, rounded.
    pub quantised: Vec<Block>,
    /// For each sample of the last batch.
    clipped: Vec<Levels>,
    /// For each sample of the last batch, this slice's share of the output.
    pub shares: Vec<f32>,
}

/// The loss's slope in each row of `Slice::features`, `Slice::outputs` and `Slice::relations`.
#[derive(Default)]
pub struct Gradients {
    /// In the order of `Slice::quantised`.
    inputs: Vec<Row>,
    feature_rows: usize,
    pub outputs: Vec<Row>,
}

impl Gradients {
    #[inline(always)]
    pub fn features(&self) -> &[Row] {
        &self.inputs[..self.feature_rows]
    }

    #[inline(always)]
    pub fn relations(&self) -> &[Row] {
        &self.inputs[self.feature_rows + 1..]
    }

    /// The slope in a row of `Slice::shared`.
    #[inline(always)]
    pub fn shared(&self, input: usize) -> Row {
        let mut sum = Row::ZERO;
        for bucket_gradient in self.inputs[input..self.feature_rows - 1].iter().step_by(PIECE_INPUTS) {
            sum.add(bucket_gradient);
        }
        sum
    }
}

impl Slice {
    pub fn zeroed(shape: &Shape, takes_relations: bool) -> Self {
        let relations = if takes_relations { Relation::COUNT } else { 0 };
        let rows = |count: usize| vec![Parameters::zeroed(); count];
        Self {
            features: rows(shape.inputs() + 1),
            shared: rows(if shape.king_buckets() > 1 { PIECE_INPUTS } else { 0 }),
            outputs: rows(2 * shape.output_buckets),
            relations: rows(relations),
            quantised: vec![Block::zeroed(); shape.inputs() + 2 + relations],
            clipped: Vec::new(),
            shares: Vec::new(),
        }
    }

    /// Makes `shared` the mean of the king buckets, and leaves each only its difference from that.
    pub fn share_out(&mut self) {
        let inputs = self.features.len() - 1;
        for (input, shared) in self.shared.iter_mut().enumerate() {
            let mut sum = Row::ZERO;
            self.features[input..inputs].iter().step_by(PIECE_INPUTS).for_each(|row| sum.add(&row.weights));
            shared.weights = Row::from_fn(|lane| sum.0[lane] / (inputs / PIECE_INPUTS) as f32);
            for row in self.features[input..inputs].iter_mut().step_by(PIECE_INPUTS) {
                row.weights.subtract(&shared.weights);
            }
        }
    }

    /// A row of `features` with its shared part added, before rounding.
    #[inline(always)]
    pub fn merged(&self, row: usize) -> Row {
        let mut weights = self.features[row].weights;
        if !self.shared.is_empty() && row + 1 < self.features.len() {
            weights.add(&self.shared[row % PIECE_INPUTS].weights);
        }
        Row::from_fn(|lane| weights.0[lane].clamp(-FEATURE_LIMIT, FEATURE_LIMIT))
    }

    #[inline(always)]
    pub fn quantise(&mut self, row: usize) {
        let weights = self.merged(row);
        self.quantised[row] = Block(lanes(|lane| nearest(weights.0[lane] * UNIT)));
    }

    #[inline(always)]
    pub fn quantise_relation(&mut self, row: usize) {
        let weights = &self.relations[row].weights;
        self.quantised[self.features.len() + 1 + row] = Block(lanes(|lane| nearest(weights.0[lane] * UNIT)));
    }

    fn inputs<'a>(&self, batch: &'a Batch) -> &'a Inputs {
        if self.relations.is_empty() { &batch.pieces } else { &batch.with_relations }
    }
}

/// Fills `slice.shares`.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub fn forward(slice: &mut Slice, batch: &Batch) {
    let rows = slice.quantised.as_slice();
    let biases = rows[slice.features.len() - 1];
    let lists = slice.inputs(batch);
    let (mut inputs, mut changes) = (lists.common.as_slice(), lists.changes.as_slice());
    let fine = |row: usize| slice.outputs[row].weights.0.map(|weight| nearest(weight * FINE_OUTPUT_UNIT));
    let weights: Vec<_> = (0..slice.outputs.len()).map(|row| [fine(row), fine(row ^ 1)]).collect();
    // The other slices have pushed these out of the cache, and in order they come back far sooner.
    rows.iter().for_each(|row| prefetch(row));
    slice.clipped.resize(batch.samples.len(), Levels([[0; LANES]; 2]));
    slice.shares.resize(batch.samples.len(), 0.0);
    let mut samples = batch.samples.iter().zip(&lists.counts).zip(&mut slice.clipped).zip(&mut slice.shares);
    for family in &lists.families {
        let mut common = [biases; 2];
        for pair in take(&mut inputs, family.inputs) {
            common[0] = add_blocks(&common[0], &rows[usize::from(pair[0])]);
            common[1] = add_blocks(&common[1], &rows[usize::from(pair[1])]);
        }
        for (((sample, &count), clipped), share) in samples.by_ref().take(family.members.into()) {
            let mut sums = common;
            for change in take(&mut changes, count) {
                sums[0] = apply_change(&sums[0], rows, change, 0);
                sums[1] = apply_change(&sums[1], rows, change, 1);
            }
            *clipped = Levels([clip(sums[0]), clip(sums[1])]);
            *share = activate(clipped, &weights[usize::from(sample.output)]);
        }
    }
}

/// Finds the gradients of the batch last given to `forward`, from the loss's slope in each output.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub fn backward(slice: &Slice, batch: &Batch, slopes: &[f32], gradients: &mut Gradients) {
    for (rows, count) in
        [(&mut gradients.inputs, slice.quantised.len()), (&mut gradients.outputs, slice.outputs.len())]
    {
        rows.clear();
        rows.resize(count, Row::ZERO);
    }
    let (rows, output_rows) = (gradients.inputs.as_mut_slice(), gradients.outputs.as_mut_slice());
    let lists = slice.inputs(batch);
    let (mut inputs, mut changes) = (lists.common.as_slice(), lists.changes.as_slice());
    let mut samples = batch.samples.iter().zip(&lists.counts).zip(&slice.clipped).zip(slopes);
    let mut biases = Row::ZERO;
    for family in &lists.families {
        let mut common = [Row::ZERO; 2];
        for (((sample, &count), Levels(clipped)), &slope) in samples.by_ref().take(family.members.into()) {
            let (one, other) = (usize::from(sample.output), usize::from(sample.output ^ 1));
            let first = through_neurons(&clipped[0], slope, &slice.outputs[one], &mut output_rows[one]);
            let second = through_neurons(&clipped[1], slope, &slice.outputs[other], &mut output_rows[other]);
            common[0].add(&first);
            common[1].add(&second);
            for Change { added, removed } in take(&mut changes, count) {
                rows[usize::from(added[0])].add(&first);
                rows[usize::from(added[1])].add(&second);
                rows[usize::from(removed[0])].subtract(&first);
                rows[usize::from(removed[1])].subtract(&second);
            }
        }
        biases.add(&common[0]);
        biases.add(&common[1]);
        for pair in take(&mut inputs, family.inputs) {
            rows[usize::from(pair[0])].add(&common[0]);
            rows[usize::from(pair[1])].add(&common[1]);
        }
    }
    rows[slice.features.len() - 1] = biases;
    gradients.feature_rows = slice.features.len();
}

/// Moves the feature weights against their gradients.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
pub fn update_features(slice: &mut Slice, gradients: &Gradients, step: Step) {
    for (input, shared) in slice.shared.iter_mut().enumerate() {
        shared.update(&gradients.shared(input), step, FEATURE_LIMIT);
    }
    for (row, gradient) in gradients.features().iter().enumerate() {
        slice.features[row].update(gradient, step, FEATURE_LIMIT);
        slice.quantise(row);
    }
    // Many relations are rare, and some cannot occur.
    for (row, gradient) in gradients.relations().iter().enumerate().filter(|(_, it)| **it != Row::ZERO) {
        slice.relations[row].update(gradient, step, RELATION_LIMIT);
        slice.quantise_relation(row);
    }
}

pub fn update_outputs(slice: &mut Slice, gradients: &Gradients, step: Step) {
    for (parameters, gradient) in slice.outputs.iter_mut().zip(&gradients.outputs) {
        parameters.update(gradient, step, OUTPUT_LIMIT);
    }
}

/// Adds to one side's output gradient, and returns the loss's slope in that side's accumulator.
#[inline(always)]
fn through_neurons(clipped: &[u8; LANES], slope: f32, output: &Parameters, output_gradient: &mut Row) -> Row {
    let levels = Row::from_fn(|lane| f32::from(clipped[lane]));
    let (by_square, by_level) = (slope * PER_SQUARED_UNIT, slope * (2.0 / UNIT));
    output_gradient.add(&Row::from_fn(|lane| by_square * levels.0[lane] * levels.0[lane]));
    Row::from_fn(|lane| {
        let unsaturated = if levels.0[lane] < UNIT { levels.0[lane] } else { 0.0 };
        by_level * unsaturated * output.weights.0[lane]
    })
}

#[inline(always)]
fn add_blocks(left: &Block, right: &Block) -> Block {
    Block(lanes(|lane| left.0[lane].wrapping_add(right.0[lane])))
}

#[inline(always)]
fn clip(accumulator: Block) -> [u8; LANES] {
    lanes(|lane| accumulator.0[lane].max(0).min(FEATURE_UNIT as i16) as u8)
}

#[inline(always)]
fn apply_change(sums: &Block, rows: &[Block], change: &Change, side: usize) -> Block {
    let (added, removed) = (&rows[usize::from(change.added[side])], &rows[usize::from(change.removed[side])]);
    Block(lanes(|lane| sums.0[lane].wrapping_add(added.0[lane]).wrapping_sub(removed.0[lane])))
}

/// Sums in integers, since the compiler may not reorder a sum of floats. A square loses its last four
/// bits, so that all the terms fit in 32.
#[inline(always)]
fn activate(Levels(levels): &Levels, weights: &[[i16; LANES]; 2]) -> f32 {
    let mut sum = 0;
    for side in 0..2 {
        let squares: [i16; LANES] = lanes(|lane| {
            let level = u16::from(levels[side][lane]);
            ((level * level + 8) >> 4) as i16
        });
        for lane in 0..LANES {
            sum += i32::from(squares[lane]) * i32::from(weights[side][lane]);
        }
    }
    sum as f32 * (16.0 * PER_SQUARED_UNIT / FINE_OUTPUT_UNIT)
}

#[inline(always)]
fn nearest(value: f32) -> i16 {
    // Adding this leaves the nearest integer in a float's low bits. `as i16` is not vectorised.
    const ROUNDER: f32 = (3 << 22) as f32;
    (value + ROUNDER).to_bits() as i16
}

#[inline(always)]
fn take<'a, T>(rest: &mut &'a [T], count: u16) -> &'a [T] {
    rest.split_off(..count.into()).expect("a batch's counts add up")
}
