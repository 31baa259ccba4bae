//! The AdamW optimiser, on rows of `LANES` weights.

use bytemuck::{Pod, Zeroable};

use crate::insides::eval::head::lanes;
use crate::insides::eval::network::LANES;

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-9;
/// Keeps the moments of unused inputs from decaying into denormal numbers, which are slow.
const GRADIENT_FLOOR: f32 = 1e-15;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [f32; LANES]);

impl Row {
    pub const ZERO: Self = Self([0.0; LANES]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        *self = Self::from_fn(|lane| self.0[lane] + other.0[lane]);
    }

    #[inline(always)]
    pub fn add_scaled(&mut self, other: &Self, factor: f32) {
        *self = Self::from_fn(|lane| other.0[lane].mul_add(factor, self.0[lane]));
    }

    #[inline(always)]
    fn is_zero(&self) -> bool {
        let mut bits = 0;
        for value in self.0 {
            bits |= value.to_bits();
        }
        bits << 1 == 0
    }

    #[inline(always)]
    pub fn from_fn(value: impl FnMut(usize) -> f32) -> Self {
        Self(lanes(value))
    }
}

/// One update's coefficients.
#[derive(Clone, Copy)]
pub struct Step {
    rate: f32,
    retained: f32,
    /// Whether the weights out of the first layer, whose rounding is coarse, stay as they are.
    pub is_settling: bool,
}

impl Step {
    /// For update `number`, counted from 1.
    pub fn new(number: u64, learning_rate: f32, weight_decay: f32) -> Self {
        let warmed = |decay: f32| 1.0 - decay.powf(number as f32);
        let rate = learning_rate * warmed(SQUARE_DECAY).sqrt() / warmed(MEAN_DECAY);
        Self { rate, retained: 1.0 - learning_rate * weight_decay, is_settling: false }
    }

    pub fn settling(self, is_settling: bool) -> Self {
        Self { is_settling, ..self }
    }

    pub fn faster(self, factor: f32) -> Self {
        Self { rate: self.rate * factor, ..self }
    }
}

/// Weights with the running moments of their gradients.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Parameters {
    pub weights: Row,
    mean: Row,
    square: Row,
}

impl Parameters {
    pub fn copy_lane(&mut self, to: usize, source: &Self, from: usize) {
        self.weights.0[to] = source.weights.0[from];
        self.mean.0[to] = source.mean.0[from];
        self.square.0[to] = source.square.0[from];
    }

    /// Many inputs are rare, and some cannot occur, so weights move only in the steps that meet them.
    #[inline(always)]
    fn update(&mut self, gradient: &Row, step: Step, limit: f32) {
        if gradient.is_zero() {
            return;
        }
        let gradient = Row::from_fn(|lane| gradient.0[lane] + GRADIENT_FLOOR);
        let blend = |decay: f32, old: f32, new: f32| decay * old + (1.0 - decay) * new;
        self.mean = Row::from_fn(|lane| blend(MEAN_DECAY, self.mean.0[lane], gradient.0[lane]));
        self.square = Row::from_fn(|lane| {
            blend(SQUARE_DECAY, self.square.0[lane], gradient.0[lane] * gradient.0[lane])
        });
        self.weights = Row::from_fn(|lane| {
            let change = step.rate * self.mean.0[lane] / (self.square.0[lane].sqrt() + EPSILON);
            (self.weights.0[lane] * step.retained - change).clamp(-limit, limit)
        });
    }
}

/// Rows of weights, which may come in buckets.
pub struct Layer {
    pub rows: Vec<Parameters>,
    /// Added to every bucket's rows, so that rare buckets learn from common ones. Empty if there is one bucket.
    pub shared: Vec<Parameters>,
    limit: f32,
}

impl Layer {
    pub fn zeroed(buckets: usize, rows: usize, limit: f32) -> Self {
        let zeroed = |count| vec![Parameters::zeroed(); count];
        Self { rows: zeroed(buckets * rows), shared: zeroed(if buckets > 1 { rows } else { 0 }), limit }
    }

    /// Sets every row. The shared ones become the buckets' mean.
    pub fn fill(&mut self, mut weights: impl FnMut(usize) -> Row) {
        for (at, row) in self.rows.iter_mut().enumerate() {
            row.weights = Row(weights(at).0.map(|weight| weight.clamp(-self.limit, self.limit)));
        }
        let (period, share) = (self.shared.len(), self.shared.len() as f32 / self.rows.len() as f32);
        for (first, shared) in self.shared.iter_mut().enumerate() {
            shared.weights = Row::ZERO;
            self.rows[first..]
                .iter()
                .step_by(period)
                .for_each(|row| shared.weights.add_scaled(&row.weights, share));
            self.rows[first..]
                .iter_mut()
                .step_by(period)
                .for_each(|row| row.weights.add_scaled(&shared.weights, -1.0));
        }
    }

    #[inline(always)]
    pub fn weights(&self, row: usize) -> Row {
        let mut weights = self.rows[row].weights;
        if !self.shared.is_empty() {
            weights.add(&self.shared[row % self.shared.len()].weights);
        }
        Row::from_fn(|lane| weights.0[lane].clamp(-self.limit, self.limit))
    }

    /// A row's weights, rounded to whole `1 / unit`s.
    #[inline(always)]
    pub fn quantised(&self, row: usize, unit: i32) -> [i16; LANES] {
        // Adding this leaves the nearest integer in a float's low bits. `as i16` is not vectorised.
        const ROUNDER: f32 = (3 << 22) as f32;
        let weights = self.weights(row);
        lanes(|lane| (weights.0[lane] * unit as f32 + ROUNDER).to_bits() as i16)
    }

    #[inline(always)]
    pub fn update(&mut self, step: Step, gradient: impl Fn(usize) -> Row) {
        let mut sums = vec![Row::ZERO; self.shared.len()];
        // A bucket's row may have to undo the shared one.
        let own_limit = if sums.is_empty() { self.limit } else { 2.0 * self.limit };
        for (at, row) in self.rows.iter_mut().enumerate() {
            let gradient = gradient(at);
            row.update(&gradient, step, own_limit);
            if let Some(at) = at.checked_rem(sums.len()) {
                sums[at].add(&gradient);
            }
        }
        for (row, gradient) in self.shared.iter_mut().zip(&sums) {
            row.update(gradient, step, self.limit);
        }
    }
}
