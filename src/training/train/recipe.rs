//! The settings that decide a trained network, and their schedule.

use anyhow::{Result, ensure};
use clap::value_parser;
use serde::{Deserialize, Serialize};

use super::adam::Step;
use super::batch::Target;
use crate::insides::eval::network::Shape;
use crate::training::record::CENTIPAWNS_PER_OUTPUT;

const WARM_UP_STEPS: u64 = 200;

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
    /// Add hidden layers of 16 and 32 neurons to each output
    #[arg(long)]
    #[serde(default)]
    head: bool,
    /// Keep the pieces' weights in bytes, which play faster; larger ones are cut down
    #[arg(long)]
    #[serde(default)]
    narrow: bool,
    /// Passes over stored data
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    pub epochs: u32,
    /// Positions in each step
    #[arg(long, default_value_t = 8192, value_parser = value_parser!(u32).range(1..=1 << 16))]
    pub batch_size: u32,
    /// Stored positions held in memory and shuffled together, at 32 bytes each
    #[arg(long, value_name = "POSITIONS", default_value_t = default_window())]
    #[serde(default = "default_window")]
    pub window: u64,
    /// AdamW's learning rate, at which it stays until the decay
    #[arg(long, default_value_t = 0.002)]
    learning_rate: f32,
    /// The last share of the run, over which the learning rate falls to 0
    #[arg(long, value_name = "SHARE", default_value_t = default_decay())]
    #[serde(default = "default_decay")]
    decay: f32,
    /// The last share of the run, in which the coarsely rounded weights stay put and the others make up for the rounding
    #[arg(long, value_name = "SHARE", default_value_t = default_settle())]
    #[serde(default = "default_settle")]
    settle: f32,
    /// AdamW's weight decay, from 0 to 1
    #[arg(long, default_value_t = 0.01)]
    weight_decay: f32,
    /// A penalty on neurons that are barely on, since a head skips those that are off
    #[arg(long, value_name = "PENALTY", default_value_t = 0.0)]
    #[serde(default)]
    sparsity: f32,
    /// The target is sigmoid(centipawns / this), and the network scores 400 for this many centipawns
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = CENTIPAWNS_PER_OUTPUT as f32)]
    score_scale: f32,
    /// The game result's share of the target, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    result_weight: f32,
    /// Decides the first weights, the games and the shuffling
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

fn default_window() -> u64 {
    64_000_000
}

fn default_decay() -> f32 {
    0.5
}

fn default_settle() -> f32 {
    0.03
}

impl Recipe {
    pub fn check(&self) -> Result<()> {
        let shares = [
            ("--learning-rate", self.learning_rate),
            ("--decay", self.decay),
            ("--settle", self.settle),
            ("--weight-decay", self.weight_decay),
            ("--sparsity", self.sparsity),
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
            has_head: self.head,
            is_narrow: self.narrow,
        }
    }

    /// With the options that give `shape`, which `--from` takes from its network.
    pub fn in_shape(&self, shape: Shape) -> Self {
        let Shape { width, relation_width, output_buckets, has_head: head, is_narrow: narrow, .. } = shape;
        let king_buckets = shape.king_buckets() as u8;
        Self { width, relation_width, king_buckets, output_buckets, head, narrow, ..self.clone() }
    }

    pub fn target(&self) -> Target {
        Target {
            score_scale: self.score_scale,
            result_weight: self.result_weight,
            kinship: 0.0,
            sparsity: self.sparsity,
        }
    }

    /// The update that follows `done` of `total`.
    pub fn step(&self, done: u64, total: u64) -> Step {
        let progress = (done as f32 + 0.5) / total as f32;
        let warmed = (done + 1) as f32 / WARM_UP_STEPS.min(total.div_ceil(10)) as f32;
        let share = warmed.min((1.0 - progress) / self.decay).min(1.0);
        Step::new(done + 1, self.learning_rate * share, self.weight_decay)
            .settling(1.0 - progress < self.settle)
    }
}
