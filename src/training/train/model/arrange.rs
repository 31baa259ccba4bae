//! Puts neurons that are off together side by side, since the head skips four at a time. No score changes.

use bulletformat::ChessBoard;
use bytemuck::Zeroable;

use super::super::batch::{Chunk, RUN, Target};
use super::Model;
use super::forward::Forward;
use crate::insides::eval::Kernel;
use crate::insides::eval::kernels::Levels;
use crate::insides::eval::network::{Block, LANES};

/// The most positions that are looked at.
const SAMPLES: usize = 8192;

/// For one neuron, a bit for each side of each position in which it is on.
type Activity = Vec<u128>;

impl Model {
    pub fn arrange(&mut self, records: &[ChessBoard], target: Target) {
        let (activities, shape) = (self.activities(records, target), self.shape());
        let mut order = Vec::from_iter(0..shape.width);
        let (related, unrelated) = order.split_at_mut(shape.relation_width);
        rayon::join(|| gather(related, &activities), || gather(unrelated, &activities));
        let old: Vec<Vec<_>> =
            self.slices.iter_mut().map(|slice| slice.parameters().map(|it| *it).collect()).collect();
        for (slice, sources) in self.slices.iter_mut().zip(order.chunks(LANES)) {
            for (row, parameters) in slice.parameters().enumerate() {
                for (lane, source) in sources.iter().enumerate() {
                    parameters.copy_lane(lane, &old[source / LANES][row], source % LANES);
                }
            }
        }
        self.quantise();
    }

    pub(super) fn activities(&self, records: &[ChessBoard], target: Target) -> Vec<Activity> {
        let (network, shape, mut chunk) = (&self.network, self.shape(), Chunk::default());
        let spread: Vec<_> = records.iter().copied().step_by(records.len().div_ceil(SAMPLES)).collect();
        let mut activities = vec![Activity::new(); shape.width];
        for run in spread.chunks(RUN) {
            let blocks = 2 * run.len() * shape.blocks();
            let (sums, levels) = (&mut vec![Block::zeroed(); blocks], &mut vec![Levels::zeroed(); blocks]);
            chunk.fill(run, &shape, target);
            Kernel::fastest().run(Forward { network, chunk: &chunk, samples: &chunk.samples, sums, levels });
            for (neuron, activity) in activities.iter_mut().enumerate() {
                let sides = bytemuck::cast_slice::<_, u8>(levels)[neuron..].iter().step_by(shape.width);
                activity.push(sides.fold(0, |bits, &level| bits << 1 | u128::from(level > 0)));
            }
        }
        activities
    }
}

/// Swaps neurons between fours for as long as that leaves fewer fours on.
fn gather(neurons: &mut [usize], activities: &[Activity]) {
    let on = |neurons: &[usize], place: usize| -> u32 {
        let [a, b, c, d] = [0, 1, 2, 3].map(|other| &activities[neurons[place ^ other]]);
        a.iter().zip(b).zip(c).zip(d).map(|(((a, b), c), d)| (a | b | c | d).count_ones()).sum()
    };
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for first in 0..neurons.len() {
            let mut first_on = on(neurons, first);
            for second in (first | 3) + 1..neurons.len() {
                let before = first_on + on(neurons, second);
                neurons.swap(first, second);
                let swapped_on = on(neurons, first);
                if swapped_on + on(neurons, second) < before {
                    (first_on, is_settled) = (swapped_on, false);
                } else {
                    neurons.swap(first, second);
                }
            }
        }
    }
}
