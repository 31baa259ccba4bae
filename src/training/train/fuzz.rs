//! Fuzzes the reader of training data, and takes a training step on the records that it accepts.

use super::adam::Step;
use super::batch::Target;
use super::model::Model;
use crate::insides::eval::network::{RELATION_LANES, Shape};
use crate::training::record;

pub fn records(bytes: &[u8]) {
    let records: Vec<_> =
        bytes.as_chunks().0.iter().map(record::from_bytes).filter(record::is_sound).collect();
    let (width, king_map) = (RELATION_LANES, std::array::from_fn(|square| u8::from(square >= 8)));
    let shape =
        Shape { width, relation_width: width, king_map, output_buckets: 8, has_head: true, is_narrow: true };
    let target = Target { score_scale: 400.0, result_weight: 0.25, kinship: 0.5, sparsity: 0.0 };
    let loss = Model::zeroed(shape).learn(&records, target, Step::new(1, 0.01, 0.01));
    assert!((0.0..=records.len() as f64).contains(&loss), "{loss}");
}
