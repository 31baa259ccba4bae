//! The settings that decide a trained network, and their schedule.

use std::f32::consts::PI;

use anyhow::{Result, ensure};
use bulletformat::ChessBoard;
use clap::value_parser;
use serde::{Deserialize, Serialize};

use super::adam::Step;
use super::batch::{Batch, Target};
use crate::eval::network::Shape;

const WARM_UP_SHARE: f32 = 0.01;
/// From here on the output weights stay rounded, so that the feature weights can make up for it.
const OUTPUTS_FIXED_FROM: f32 = 0.9;

/// Buckets for a king on files a to d of the first, the second, the third and any later rank.
/// Kings spend most of a game on their first two ranks, so those are split finest.
const KING_LAYOUTS: [[[u8; 4]; 4]; 8] = [
    [[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]],
    [[0, 0, 0, 0], [1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 1]],
    [[0, 0, 1, 1], [0, 0, 1, 1], [2, 2, 2, 2], [2, 2, 2, 2]],
    [[0, 0, 1, 1], [2, 2, 2, 2], [3, 3, 3, 3], [3, 3, 3, 3]],
    [[0, 0, 1, 1], [2, 2, 3, 3], [4, 4, 4, 4], [4, 4, 4, 4]],
    [[0, 0, 1, 2], [3, 3, 4, 4], [5, 5, 5, 5], [5, 5, 5, 5]],
    [[0, 0, 1, 2], [3, 3, 4, 4], [5, 5, 5, 5], [6, 6, 6, 6]],
    [[0, 1, 2, 3], [4, 4, 5, 5], [6, 6, 6, 6], [7, 7, 7, 7]],
];

#[derive(Clone, Debug, PartialEq, clap::Args, Serialize, Deserialize)]
pub struct Recipe {
    /// Hidden neurons for each side, a multiple of 32
    #[arg(long, default_value_t = 256)]
    width: usize,
    /// How many of those neurons also see which pieces attack and defend which, a multiple of 128
    #[arg(long, value_name = "WIDTH", default_value_t = 0)]
    #[serde(default)]
    relation_width: usize,
    /// Sets of input weights, chosen by where one's own king stands
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u8).range(1..=KING_LAYOUTS.len() as i64))]
    king_buckets: u8,
    /// Sets of output weights, chosen by the number of pieces
    #[arg(long, default_value_t = 8)]
    output_buckets: usize,
    /// Passes over the data
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    pub epochs: u32,
    /// Positions in each step
    #[arg(long, default_value_t = 8192, value_parser = value_parser!(u32).range(1..=1 << 16))]
    pub batch_size: u32,
    /// Neighbouring positions that are shuffled as one and share their work; 1 is a full shuffle
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u8).range(1..))]
    pub run_length: u8,
    /// Positions held in memory and shuffled together, at 32 bytes each
    #[arg(long, value_name = "POSITIONS", default_value_t = default_window())]
    #[serde(default = "default_window")]
    pub window: u64,
    /// AdamW's highest learning rate, from which it falls to 0 along a cosine
    #[arg(long, default_value_t = 0.002)]
    learning_rate: f32,
    /// AdamW's weight decay, from 0 to 1
    #[arg(long, default_value_t = 0.01)]
    weight_decay: f32,
    /// The target is sigmoid(centipawns / this), and the network scores 400 for this many centipawns
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = 160.0)]
    score_scale: f32,
    /// The game result's share of the target, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    result_weight: f32,
    /// Decides the first weights and the shuffling
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

fn default_window() -> u64 {
    64_000_000
}

impl Recipe {
    pub fn check(&self) -> Result<()> {
        let shares = [
            ("--learning-rate", self.learning_rate),
            ("--weight-decay", self.weight_decay),
            ("--result-weight", self.result_weight),
        ];
        for (flag, value) in shares {
            ensure!((0.0..=1.0).contains(&value), "{flag} must be from 0 to 1, not {value}");
        }
        ensure!(self.score_scale.is_finite() && self.score_scale > 0.0, "--score-scale must be above 0");
        Ok(self.shape().check()?)
    }

    pub fn shape(&self) -> Shape {
        let layout = KING_LAYOUTS[usize::from(self.king_buckets) - 1];
        let king_map = std::array::from_fn(|square| layout[(square / 4).min(3)][square % 4]);
        Shape {
            width: self.width,
            relation_width: self.relation_width,
            king_map,
            output_buckets: self.output_buckets,
        }
    }

    pub fn batch(&self, records: &[ChessBoard], shape: &Shape) -> Batch {
        let target = Target { score_scale: self.score_scale, result_weight: self.result_weight };
        Batch::new(records, self.run_length, shape, target)
    }

    /// The update that follows `done` of `total`, and whether it moves the output weights.
    pub fn step(&self, done: u64, total: u64) -> (Step, bool) {
        let progress = (done as f32 + 0.5) / total as f32;
        let share = (progress / WARM_UP_SHARE).min(1.0) * 0.5 * (1.0 + (PI * progress).cos());
        (Step::new(done + 1, self.learning_rate * share, self.weight_decay), progress < OUTPUTS_FIXED_FROM)
    }
}
