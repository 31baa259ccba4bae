//! The network in training: its slices, its loss, and its conversion to and from the quantised form.

use std::cell::RefCell;

use bytemuck::Zeroable;
use fastrand::Rng;
use rayon::prelude::*;

use super::adam::{Parameters, Row, Step};
use super::batch::{Batch, first_relation, sigmoid};
use super::slice::{self, Gradients, Slice};
use crate::eval::network::{Block, FEATURE_UNIT, LANES, Network, OUTPUT_UNIT, PIECE_INPUTS, Shape};

const OUTPUT_BIAS_UNIT: f32 = (FEATURE_UNIT * OUTPUT_UNIT) as f32;
/// Far beyond any useful score; it only keeps a diverged run finite.
const OUTPUT_BIAS_LIMIT: f32 = 100.0;
const INITIAL_FEATURE_SPREAD: f32 = 0.08;
/// Starts most neurons in their active range.
const INITIAL_FEATURE_BIAS: f32 = 0.1;

thread_local! {
    /// Kept for each thread, not each slice, so that it never leaves the cache.
    static GRADIENTS: RefCell<Gradients> = RefCell::default();
}

pub struct Model {
    pub shape: Shape,
    slices: Vec<Slice>,
    /// A lane for each output bucket.
    output_biases: Parameters,
}

impl Model {
    pub fn zeroed(shape: Shape) -> Self {
        let slices = (0..shape.width / LANES)
            .map(|column| Slice::zeroed(&shape, column * LANES < shape.relation_width))
            .collect();
        Self { shape, slices, output_biases: Parameters::zeroed() }
    }

    /// All king buckets start alike, as do all output buckets.
    pub fn random(shape: Shape, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut random_row = |spread: f32| Row::from_fn(|_| spread * (2.0 * rng.f32() - 1.0));
        let mut model = Self::zeroed(shape);
        for slice in &mut model.slices {
            slice.features[shape.inputs()].weights = Row([INITIAL_FEATURE_BIAS; LANES]);
            let pieces = if slice.shared.is_empty() { &mut slice.features } else { &mut slice.shared };
            for row in &mut pieces[..PIECE_INPUTS] {
                row.weights = random_row(INITIAL_FEATURE_SPREAD);
            }
            let own = random_row((shape.width as f32).sqrt().recip());
            for [own_row, other_row] in slice.outputs.as_chunks_mut().0 {
                own_row.weights = own;
                other_row.weights = Row::from_fn(|lane| -own.0[lane]);
            }
        }
        model.quantise();
        model
    }

    /// Scores as `network` does, if `shape` only splits its buckets. Added neurons start with no say.
    pub fn from_network(network: &Network, shape: Shape, seed: u64) -> Self {
        let (mut model, old) = (Self::random(shape, seed), network.shape);
        let stride = old.width / LANES;
        let to_row = |block: &Block, unit: i32| Row::from_fn(|lane| f32::from(block.0[lane]) / unit as f32);
        let old_king_bucket = |bucket: usize| {
            let square = shape.king_map.iter().position(|&known| usize::from(known) == bucket);
            usize::from(old.king_map[square.unwrap_or_default()])
        };
        let old_output_bucket = |bucket: usize| bucket * old.output_buckets / shape.output_buckets;
        let (kept, added) = model.slices.split_at_mut(stride);
        for (column, slice) in kept.iter_mut().enumerate() {
            for (input, row) in slice.features[..shape.inputs()].iter_mut().enumerate() {
                let input = old_king_bucket(input / PIECE_INPUTS) * PIECE_INPUTS + input % PIECE_INPUTS;
                row.weights = to_row(&network.feature_weights[input * stride + column], FEATURE_UNIT);
            }
            slice.features[shape.inputs()].weights = to_row(&network.feature_biases[column], FEATURE_UNIT);
            slice.share_out();
            let related = old.relation_width / LANES;
            if column < related {
                let stored = network.relation_weights[column..].iter().step_by(related);
                for (row, block) in slice.relations.iter_mut().zip(stored) {
                    row.weights = to_row(&Block(block.map(i16::from)), FEATURE_UNIT);
                }
            }
            for (output, row) in slice.outputs.iter_mut().enumerate() {
                let output = old_output_bucket(output / 2) * 2 + output % 2;
                row.weights = to_row(&network.output_weights[output * stride + column], OUTPUT_UNIT);
            }
        }
        added.iter_mut().flat_map(|slice| &mut slice.outputs).for_each(|row| row.weights = Row::ZERO);
        for (bucket, bias) in model.output_biases.weights.0[..shape.output_buckets].iter_mut().enumerate() {
            *bias = network.output_biases[old_output_bucket(bucket)] as f32 / OUTPUT_BIAS_UNIT;
        }
        model.quantise();
        model
    }

    pub fn to_network(&self) -> Network {
        let mut network = Network::zeroed(self.shape);
        let stride = self.slices.len();
        for (column, slice) in self.slices.iter().enumerate() {
            let features = network.feature_weights.iter_mut().chain(&mut *network.feature_biases);
            for (block, row) in features.skip(column).step_by(stride).zip(&slice.quantised) {
                *block = *row;
            }
            for (block, row) in
                network.output_weights[column..].iter_mut().step_by(stride).zip(&slice.outputs)
            {
                block.0 = row.weights.0.map(|weight| (weight * OUTPUT_UNIT as f32).round() as i16);
            }
        }
        let related = self.shape.relation_width / LANES;
        for (column, slice) in self.slices[..related].iter().enumerate() {
            let rows = &slice.quantised[first_relation(&self.shape)..];
            for (block, row) in network.relation_weights[column..].iter_mut().step_by(related).zip(rows) {
                *block = row.0.map(|weight| weight as i8);
            }
        }
        for (stored, bias) in network.output_biases.iter_mut().zip(self.output_biases.weights.0) {
            *stored = (bias * OUTPUT_BIAS_UNIT).round() as i32;
        }
        network
    }

    /// Everything that training changes, in a fixed order. Call `quantise` after writing to it.
    pub fn parameters(&mut self) -> impl Iterator<Item = &mut Parameters> {
        let layers = self.slices.iter_mut().flat_map(|slice| {
            [&mut slice.features, &mut slice.shared, &mut slice.outputs, &mut slice.relations]
        });
        layers.flatten().chain([&mut self.output_biases])
    }

    pub fn quantise(&mut self) {
        for slice in &mut self.slices {
            (0..slice.features.len()).for_each(|row| slice.quantise(row));
            (0..slice.relations.len()).for_each(|row| slice.quantise_relation(row));
        }
    }

    /// Rounds the output weights to the values that they will be exported with.
    pub fn round_outputs(&mut self) {
        for row in self.slices.iter_mut().flat_map(|slice| &mut slice.outputs) {
            row.weights.0 =
                row.weights.0.map(|weight| (weight * OUTPUT_UNIT as f32).round() / OUTPUT_UNIT as f32);
        }
    }

    /// One at a time, since slices with relations take longer.
    fn each_slice(&mut self) -> impl ParallelIterator<Item = &mut Slice> {
        self.slices.par_iter_mut().with_max_len(1)
    }

    /// The batch's summed squared error, and the slope of its mean in each sample's output.
    pub fn loss(&mut self, batch: &Batch) -> (f64, Vec<f32>) {
        self.each_slice().for_each(|slice| slice::forward(slice, batch));
        let biases = &self.output_biases.weights.0;
        let mut outputs: Vec<f32> =
            batch.samples.iter().map(|sample| biases[sample.output_bucket()]).collect();
        for slice in &self.slices {
            outputs.iter_mut().zip(&slice.shares).for_each(|(output, share)| *output += share);
        }
        let mut loss = 0.0;
        let slopes = outputs.into_iter().zip(&batch.samples).map(|(output, sample)| {
            let predicted = sigmoid(output);
            let error = predicted - sample.target;
            loss += f64::from(error * error);
            2.0 * error * predicted * (1.0 - predicted) / batch.samples.len() as f32
        });
        let slopes = slopes.collect();
        (loss, slopes)
    }

    /// Takes one step, and returns the batch's summed squared error before it.
    pub fn learn(&mut self, batch: &Batch, step: Step, moves_outputs: bool) -> f64 {
        let (loss, slopes) = self.loss(batch);
        self.each_slice().for_each(|slice| {
            GRADIENTS.with_borrow_mut(|gradients| {
                slice::backward(slice, batch, &slopes, gradients);
                slice::update_features(slice, gradients, step);
                if moves_outputs {
                    slice::update_outputs(slice, gradients, step);
                }
            });
        });
        self.output_biases.update(&output_bias_gradient(batch, &slopes), step, OUTPUT_BIAS_LIMIT);
        loss
    }
}

fn output_bias_gradient(batch: &Batch, slopes: &[f32]) -> Row {
    let mut gradient = Row::ZERO;
    for (sample, slope) in batch.samples.iter().zip(slopes) {
        gradient.0[sample.output_bucket()] += slope;
    }
    gradient
}

#[cfg(test)]
mod tests;
