//! A seeded network with every kind of layer, for the tests here and the trainer's.

use super::head::MAX_HEAD_WEIGHT;
use super::network::{Block, Network, Shape};

pub fn random_network() -> Network {
    let king_map = std::array::from_fn(|square| (square % 5) as u8);
    let mut network = Network::zeroed(Shape {
        width: 288,
        relation_width: 256,
        king_map,
        output_buckets: 3,
        has_head: true,
        is_narrow: false,
    });
    let mut rng = fastrand::Rng::with_seed(1);
    let mut fill = |layer: &mut [Block], most: i16| {
        bytemuck::cast_slice_mut(layer).fill_with(|| rng.i16(-most..=most));
    };
    fill(&mut network.feature_weights, 90);
    fill(&mut network.feature_biases, 90);
    fill(&mut network.output_weights, 127);
    bytemuck::cast_slice_mut(&mut network.relation_weights).fill_with(|| rng.i8(..) >> rng.u8(..4));
    network.output_biases = [-5000, 1, 7000].into();
    // Mostly small, or every sum would be clipped.
    let head_weight = || rng.i8(-MAX_HEAD_WEIGHT..=MAX_HEAD_WEIGHT) / if rng.u8(..16) == 0 { 1 } else { 8 };
    bytemuck::cast_slice_mut(&mut network.head_weights).fill_with(head_weight);
    bytemuck::cast_slice_mut(&mut network.heads).fill_with(|| rng.f32() - 0.5);
    network.origin = "\n{}\n".into();
    network
}
