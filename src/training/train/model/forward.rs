//! The forward pass. It runs the quantised network on the engine's kernels, so what is trained is what plays.

use super::super::batch::{Chunk, Sample};
use crate::insides::eval::head::{Thought, lanes};
use crate::insides::eval::kernels::{self, Activate, Job, Levels, Project};
use crate::insides::eval::network::{Block, FEATURE_UNIT, Network, OUTPUT_UNIT, RELATION_LANES};

/// Scores some samples of one output bucket.
pub struct Forward<'a> {
    pub network: &'a Network,
    pub chunk: &'a Chunk,
    pub samples: &'a [Sample],
    /// Receives both sides' levels for each sample.
    pub levels: &'a mut [Levels],
}

impl Job for Forward<'_> {
    /// Each sample's output, and its head's part in that.
    type Output = Vec<(f32, Option<Thought>)>;

    #[inline(always)]
    fn run(self, activate: impl Activate, project: impl Project) -> Self::Output {
        let Self { network, chunk, samples, levels } = self;
        let (shape, blocks) = (network.shape, network.shape.blocks());
        let (mut sums, mut active) = (network.feature_biases.to_vec(), kernels::room_for_active(2 * blocks));
        let (first_relation, mut outputs) = (shape.inputs(), Vec::with_capacity(samples.len()));
        let pieces: &[Block] = &network.feature_weights;
        let (relations, tiles) =
            (network.relation_weights.as_chunks().0, shape.relation_width / RELATION_LANES);
        for (sample, levels) in samples.iter().zip(levels.chunks_mut(2 * blocks)) {
            let mut total = i64::from(network.output_biases[sample.bucket]) * i64::from(FEATURE_UNIT);
            let [own_pieces, own_relations] = chunk.inputs(sample);
            for side in 0..2 {
                sums.copy_from_slice(&network.feature_biases);
                let row = |pair: [u16; 2]| &pieces[usize::from(pair[side]) * blocks..][..blocks];
                let (eights, rest) = own_pieces.as_chunks::<8>();
                let (twos, ones) = rest.as_chunks::<2>();
                for eight in eights {
                    add::<8>(&mut sums, lanes(|at| row(eight[at])));
                }
                for &[one, other] in twos {
                    add(&mut sums, [row(one), row(other)]);
                }
                for &pair in ones {
                    add(&mut sums, [row(pair)]);
                }
                for (at, tile) in sums.as_chunks_mut().0[..tiles].iter_mut().enumerate() {
                    let row =
                        |pair: &[u16; 2]| &relations[(usize::from(pair[side]) - first_relation) * tiles + at];
                    *tile = kernels::combine_narrow(*tile, own_relations.iter().map(row), std::iter::empty());
                }
                let weights = &network.output_rows(sample.bucket)[side * blocks..];
                total += i64::from(activate(&sums, weights, &mut levels[side * blocks..]));
            }
            let mut output = (total as f32 / (FEATURE_UNIT * FEATURE_UNIT * OUTPUT_UNIT) as f32, None);
            if let Some(head) = network.heads.get(sample.bucket) {
                let thought = head.think(project(levels, network.head_rows(sample.bucket), &mut active));
                output = (output.0 + thought.output, Some(thought));
            }
            outputs.push(output);
        }
        outputs
    }
}

/// Several rows in one pass, so that they wait for memory together.
#[inline(always)]
fn add<const N: usize>(sums: &mut [Block], rows: [&[Block]; N]) {
    assert!(rows.iter().all(|row| row.len() == sums.len()));
    for (block, sum) in sums.iter_mut().enumerate() {
        let mut total = sum.0;
        for row in rows {
            total = lanes(|lane| total[lane].wrapping_add(row[block].0[lane]));
        }
        sum.0 = total;
    }
}
