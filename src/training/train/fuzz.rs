//! Fuzzes the reader of training data, and takes a training step on the records that it accepts.

use super::adam::Step;
use super::batch::{Batch, Target};
use super::model::Model;
use crate::eval::network::{RELATION_LANES, Shape};
use crate::training::record;

pub fn records(bytes: &[u8]) {
    let records: Vec<_> =
        bytes.as_chunks().0.iter().map(record::from_bytes).filter(record::is_sound).collect();
    if records.is_empty() {
        return;
    }
    let king_map = std::array::from_fn(|square| u8::from(square >= 8));
    let shape = Shape { width: RELATION_LANES, relation_width: RELATION_LANES, king_map, output_buckets: 8 };
    let batch = Batch::new(&records, 8, &shape, Target { score_scale: 400.0, result_weight: 0.25 });
    assert_eq!(batch.samples.len(), records.len());
    let loss = Model::zeroed(shape).learn(&batch, Step::new(1, 0.01, 0.01), true);
    assert!((0.0..=records.len() as f64).contains(&loss), "{loss}");
}
