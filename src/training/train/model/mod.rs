//! The network in training: its weights as floats, and their conversion to and from the quantised form.

mod arrange;
mod backward;
mod forward;
mod learn;
#[cfg(test)]
mod tests;

use bytemuck::Zeroable;
use fastrand::Rng;
use rayon::prelude::*;

use self::learn::Work;
use super::adam::{Layer, Parameters, Row};
use crate::insides::board::Relation;
use crate::insides::eval::head::{HEAD_UNIT, Head, MAX_FLOAT_WEIGHT, MAX_HEAD_WEIGHT, SUMS, lanes};
use crate::insides::eval::network::{
    Block, FEATURE_UNIT, LANES, MAX_OUTPUT_WEIGHT, Network, OUTPUT_UNIT, PIECE_INPUTS, Shape, Weights,
};

/// Keeps a bias and 32 pieces within a 16-bit accumulator. Real sums stay far inside it, relations and all.
const FEATURE_LIMIT: f32 = (i16::MAX / 33) as f32 / FEATURE_UNIT as f32;
const NARROW_LIMIT: f32 = i8::MAX as f32 / FEATURE_UNIT as f32;
const OUTPUT_LIMIT: f32 = MAX_OUTPUT_WEIGHT as f32 / OUTPUT_UNIT as f32;
const HEAD_LIMIT: f32 = MAX_HEAD_WEIGHT as f32 / HEAD_UNIT as f32;
const OUTPUT_BIAS_UNIT: f32 = (FEATURE_UNIT * OUTPUT_UNIT) as f32;
const HEAD_ROWS: usize = size_of::<Head>().div_ceil(size_of::<Row>());

/// `LANES` neurons of the first layer, with the weights into and out of them.
struct Slice {
    pieces: Layer,
    biases: Layer,
    /// Empty if these neurons take no relations.
    relations: Layer,
    /// For each output bucket, a row for the side to move and then one for its opponent.
    outputs: Layer,
    /// For each row of `outputs`, one for each of the head's sums. Empty without a head.
    head: Layer,
}

impl Slice {
    fn input_count(&self) -> usize {
        self.pieces.rows.len() + self.relations.rows.len()
    }

    fn parameters(&mut self) -> impl Iterator<Item = &mut Parameters> {
        let Self { pieces, biases, relations, outputs, head } = self;
        let first = [&mut pieces.rows, &mut biases.rows, &mut pieces.shared, &mut outputs.rows];
        first.into_iter().chain([&mut relations.rows, &mut head.rows, &mut head.shared]).flatten()
    }
}

pub struct Model {
    /// Always the rounded form of the layers below.
    pub network: Network,
    slices: Vec<Slice>,
    /// A lane for each output bucket.
    output_biases: Layer,
    heads: Layer,
    work: Vec<Work>,
}

impl Model {
    pub fn zeroed(shape: Shape) -> Self {
        let slice = |column: usize| Slice {
            pieces: Layer::zeroed(
                shape.king_buckets(),
                PIECE_INPUTS,
                if shape.is_narrow { NARROW_LIMIT } else { FEATURE_LIMIT },
            ),
            biases: Layer::zeroed(1, 1, FEATURE_LIMIT),
            relations: Layer::zeroed(
                (column * LANES < shape.relation_width).into(),
                Relation::COUNT,
                NARROW_LIMIT,
            ),
            outputs: Layer::zeroed(1, 2 * shape.output_buckets, OUTPUT_LIMIT),
            head: Layer::zeroed(shape.heads(), 2 * SUMS, HEAD_LIMIT),
        };
        Self {
            network: Network::zeroed(shape),
            slices: (0..shape.blocks()).map(slice).collect(),
            output_biases: Layer::zeroed(1, 1, MAX_FLOAT_WEIGHT),
            heads: Layer::zeroed(shape.heads(), HEAD_ROWS, MAX_FLOAT_WEIGHT),
            work: Vec::new(),
        }
    }

    pub fn shape(&self) -> Shape {
        self.network.shape
    }

    /// All buckets start alike, most neurons in their active range, and the head with no say.
    pub fn random(shape: Shape, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut rows = |count: usize, spread: f32| -> Vec<Row> {
            (0..count).map(|_| Row::from_fn(|_| spread * (2.0 * rng.f32() - 1.0))).collect()
        };
        let (mut model, spread) = (Self::zeroed(shape), (shape.width as f32).sqrt().recip());
        for slice in &mut model.slices {
            let (pieces, output, head) =
                (rows(PIECE_INPUTS, 0.08), rows(1, spread), rows(2 * SUMS, 1.5 * spread));
            slice.pieces.fill(|row| pieces[row % PIECE_INPUTS]);
            slice.biases.fill(|_| Row([0.1; LANES]));
            slice
                .outputs
                .fill(|row| Row(output[0].0.map(|weight| if row % 2 == 0 { weight } else { -weight })));
            slice.head.fill(|row| head[row % head.len()]);
        }
        let second = rows(LANES, 0.3);
        let head = Head {
            second_weights: std::array::from_fn(|from| second[from].0),
            second_biases: [0.3; _],
            first_biases: [0.3; _],
            ..Head::zeroed()
        };
        model.heads.fill(|row| head_row(&head, row % HEAD_ROWS));
        model.quantise();
        model
    }

    /// Scores as `network` does, if `shape` only adds to it and splits its buckets. What is added starts with no say.
    pub fn from_network(network: &Network, shape: Shape, seed: u64) -> Self {
        let (mut model, old) = (Self::random(shape, seed), network.shape);
        let to_row = |block: &Block, unit: i32| Row::from_fn(|lane| f32::from(block.0[lane]) / unit as f32);
        let old_king_bucket = |bucket: usize| {
            let square = shape.king_map.iter().position(|&known| usize::from(known) == bucket);
            usize::from(old.king_map[square.unwrap_or_default()])
        };
        let old_bucket = |bucket: usize| bucket * old.output_buckets / shape.output_buckets;
        let (stride, related) = (old.blocks(), old.relation_width / LANES);
        let (kept, added) = model.slices.split_at_mut(stride);
        for (column, slice) in kept.iter_mut().enumerate() {
            slice.pieces.fill(|input| {
                let input = old_king_bucket(input / PIECE_INPUTS) * PIECE_INPUTS + input % PIECE_INPUTS;
                to_row(&network.piece_block(input * stride + column), FEATURE_UNIT)
            });
            slice.biases.fill(|_| to_row(&network.feature_biases[column], FEATURE_UNIT));
            if column < related {
                let stored = |row: usize| network.relation_weights[row * related + column].widened();
                slice.relations.fill(|row| to_row(&stored(row), FEATURE_UNIT));
            }
            let block = |row: usize| row % 2 * stride + column;
            slice
                .outputs
                .fill(|row| to_row(&network.output_rows(old_bucket(row / 2))[block(row)], OUTPUT_UNIT));
            if old.has_head {
                slice.head.fill(|row| {
                    let quads =
                        &network.head_rows(old_bucket(row / SUMS / 2))[block(row / SUMS) * LANES / 4..];
                    to_row(&Block(lanes(|lane| quads[lane / 4].0[row % SUMS][lane % 4].into())), HEAD_UNIT)
                });
            }
        }
        for slice in added {
            slice.outputs.fill(|_| Row::ZERO);
            slice.head.fill(|_| Row::ZERO);
        }
        let bias = |bucket| network.output_biases.get(old_bucket(bucket)).map_or(0.0, |&bias| bias as f32);
        model.output_biases.fill(|_| Row::from_fn(|bucket| bias(bucket) / OUTPUT_BIAS_UNIT));
        if old.has_head {
            model.heads.fill(|row| head_row(&network.heads[old_bucket(row / HEAD_ROWS)], row % HEAD_ROWS));
        }
        model.quantise();
        model
    }

    /// Everything that training changes, in a checkpoint's order. Call `quantise` after writing to it.
    pub fn parameters(&mut self) -> impl Iterator<Item = &mut Parameters> {
        let later = [&mut self.output_biases.rows, &mut self.heads.rows, &mut self.heads.shared];
        self.slices.iter_mut().flat_map(Slice::parameters).chain(later.into_iter().flatten())
    }

    pub fn quantise(&mut self) {
        let (slices, network) = (&self.slices, &mut self.network);
        let wide = |layer: fn(&Slice) -> &Layer, unit| {
            move |slice: &Slice, row| Block(layer(slice).quantised(row, unit))
        };
        transpose(slices, &mut network.feature_weights, wide(|slice| &slice.pieces, FEATURE_UNIT));
        transpose(slices, &mut network.feature_biases, wide(|slice| &slice.biases, FEATURE_UNIT));
        transpose(slices, &mut network.output_weights, wide(|slice| &slice.outputs, OUTPUT_UNIT));
        let narrow = |layer: fn(&Slice) -> &Layer| {
            move |slice: &Slice, row| {
                let weights = layer(slice).quantised(row, FEATURE_UNIT);
                lanes(|lane| weights[lane] as i8)
            }
        };
        transpose(slices, &mut network.narrow_weights, narrow(|slice| &slice.pieces));
        let related = &slices[..network.shape.relation_width / LANES];
        transpose(related, &mut network.relation_weights, narrow(|slice| &slice.relations));
        transpose(slices, network.head_weights.as_chunks_mut::<{ LANES / 4 }>().0, |slice, row| {
            let sums: [_; SUMS] = lanes(|sum| slice.head.quantised(row * SUMS + sum, HEAD_UNIT));
            let quad = |quad: usize| lanes(|sum| lanes(|at| sums[sum][4 * quad + at] as i8));
            std::array::from_fn(|at| crate::insides::eval::head::HeadRow(quad(at)))
        });
        for (stored, bias) in network.output_biases.iter_mut().zip(self.output_biases.weights(0).0) {
            *stored = (bias * OUTPUT_BIAS_UNIT).round() as i32;
        }
        for (bucket, head) in network.heads.iter_mut().enumerate() {
            let weights = (0..HEAD_ROWS).flat_map(|row| self.heads.weights(bucket * HEAD_ROWS + row).0);
            let floats: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(head));
            floats.iter_mut().zip(weights).for_each(|(float, weight)| *float = weight);
        }
    }
}

/// Fills a layer of the network, whose rows each hold one part from each slice.
fn transpose<T: Send>(slices: &[Slice], layer: &mut [T], part: impl Fn(&Slice, usize) -> T + Sync) {
    layer.par_chunks_mut(slices.len().max(1)).with_min_len(256).enumerate().for_each(|(row, parts)| {
        parts.iter_mut().zip(slices).for_each(|(stored, slice)| *stored = part(slice, row));
    });
}

/// A head's floats as rows, the last of them filled up with zeros.
fn head_row(head: &Head, row: usize) -> Row {
    let floats: &[f32] = bytemuck::cast_slice(std::slice::from_ref(head));
    Row::from_fn(|lane| floats.get(row * LANES + lane).copied().unwrap_or_default())
}
