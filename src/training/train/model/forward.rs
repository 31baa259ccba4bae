//! The forward pass. It runs the quantised network on the engine's kernels, so what is trained is what plays.

use super::super::batch::{Chunk, Sample};
use crate::insides::eval::head::Thought;
use crate::insides::eval::kernels::{self, Activate, Job, Levels, Project};
use crate::insides::eval::network::{Block, FEATURE_UNIT, LANES, NarrowBlock, Network, OUTPUT_UNIT, Weights};
use crate::insides::prefetch;

/// Scores a run of samples.
pub struct Forward<'a> {
    pub network: &'a Network,
    pub chunk: &'a Chunk,
    pub samples: &'a [Sample],
    /// Receive both sides' sums and levels for each sample.
    pub sums: &'a mut [Block],
    pub levels: &'a mut [Levels],
}

impl Job for Forward<'_> {
    /// Each sample's output, and its head's part in that.
    type Output = Vec<(f32, Option<Thought>)>;

    #[inline(always)]
    fn run(self, activate: impl Activate, project: impl Project) -> Self::Output {
        let Self { network, chunk, samples, sums, levels } = self;
        let (shape, blocks) = (network.shape, network.shape.blocks());
        let mut active = kernels::room_for_active(2 * blocks);
        let (first_relation, mut outputs) = (shape.inputs(), Vec::with_capacity(samples.len()));
        let related = shape.relation_width / LANES;
        let relation = |&input: &u16| {
            &network.relation_weights[(usize::from(input) - first_relation) * related..][..related]
        };
        for (number, (sample, levels)) in samples.iter().zip(levels.chunks_mut(2 * blocks)).enumerate() {
            for side in samples.get(number + 1).iter().flat_map(|next| &next.sides) {
                for row in chunk.inputs(side)[2].iter().map(relation) {
                    row.chunks(2).for_each(|line| prefetch(line.as_ptr()));
                }
            }
            let mut total = i64::from(network.output_biases[sample.bucket]) * i64::from(FEATURE_UNIT);
            for (place, side) in sample.sides.iter().enumerate() {
                let (earlier, later) = sums.split_at_mut((2 * number + place) * blocks);
                let sums = &mut later[..blocks];
                let source = side.source.map(|source| &earlier[usize::from(source) * blocks..][..blocks]);
                sums.copy_from_slice(source.unwrap_or(&network.feature_biases));
                let [landed, lifted, added, removed] = chunk.inputs(side);
                if shape.is_narrow {
                    move_pieces::<NarrowBlock>(sums, network, landed, lifted);
                } else {
                    move_pieces::<Block>(sums, network, landed, lifted);
                }
                kernels::exchange(
                    &mut sums[..related],
                    added.iter().map(relation),
                    removed.iter().map(relation),
                );
                let weights = &network.output_rows(sample.bucket)[place * blocks..];
                total += i64::from(activate(sums, weights, &mut levels[place * blocks..]));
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

#[inline(always)]
fn move_pieces<W: Weights>(sums: &mut [Block], network: &Network, landed: &[u16], lifted: &[u16]) {
    let (blocks, weights) = (sums.len(), W::of_pieces(network));
    let row = |&input: &u16| &weights[usize::from(input) * blocks..][..blocks];
    kernels::exchange(sums, landed.iter().map(row), lifted.iter().map(row));
}
