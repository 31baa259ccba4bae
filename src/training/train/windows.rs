//! Deals out shuffled batches from data of any size, holding one window of it in memory.
//!
//! Each epoch draws the data's blocks in a new order. A window is the next stretch of that order, and is
//! shuffled again within itself. So any step can be found without taking those before it.

use anyhow::{Context, Result};
use bulletformat::ChessBoard;

use super::dataset::Records;
use super::recipe::Recipe;
use super::shuffle::Shuffle;

/// Long enough for a disk to read at full speed, and short enough that a window mixes thousands.
const BLOCK_RECORDS: usize = 1 << 14;

pub struct Windows<'a> {
    data: &'a Records,
    recipe: &'a Recipe,
    block_records: usize,
    window_steps: u64,
    pub epoch_steps: u64,
    window: Vec<ChessBoard>,
    /// The epoch in which the window was read, and its number there.
    held: Option<(u64, u64)>,
}

impl<'a> Windows<'a> {
    pub fn new(data: &'a Records, recipe: &'a Recipe) -> Result<Self> {
        let batch_size = recipe.batch_size as usize;
        let epoch_steps = data.count().div_ceil(batch_size) as u64;
        // Windows of one size, since a small last one would mix too few games.
        let count = epoch_steps.div_ceil((recipe.window / batch_size as u64).max(1));
        let window_steps = epoch_steps.div_ceil(count);
        let (mut window, records) = (Vec::new(), data.count().min(window_steps as usize * batch_size));
        window
            .try_reserve_exact(records)
            .with_context(|| format!("{records} positions do not fit in memory; lower --window"))?;
        let block_records = BLOCK_RECORDS.min(records.div_ceil(16));
        Ok(Self { data, recipe, block_records, window_steps, epoch_steps, window, held: None })
    }

    /// The records of a step, counted from the start of the run.
    pub fn at(&mut self, step: u64) -> Result<Vec<ChessBoard>> {
        let (epoch, step) = (step / self.epoch_steps, step % self.epoch_steps);
        let (number, batch_size) = (step / self.window_steps, self.recipe.batch_size as usize);
        let holds_all = self.window_steps == self.epoch_steps;
        let wanted = (if holds_all { 0 } else { epoch }, number);
        if self.held != Some(wanted) {
            self.read(wanted)?;
        }
        let length = self.window.len();
        let shuffle = Shuffle::new(length, 1, self.recipe.seed, epoch | number << 32);
        let start = (step % self.window_steps) as usize * batch_size;
        // Finding all places first lets the cache misses of fetching them overlap.
        let places = shuffle.at(start..length.min(start + batch_size));
        Ok(places.into_iter().map(|place| self.window[place]).collect())
    }

    fn read(&mut self, (epoch, number): (u64, u64)) -> Result<()> {
        let (total, size) = (self.data.count(), self.window_steps as usize * self.recipe.batch_size as usize);
        let start = number as usize * size;
        let blocks = Shuffle::new(total, self.block_records, !self.recipe.seed, epoch);
        let mut stretches: Vec<_> = blocks.stretches(start..total.min(start + size)).collect();
        stretches.sort_by_key(|stretch| stretch.start);
        self.window.clear();
        stretches.into_iter().try_for_each(|stretch| self.data.append_to(&mut self.window, stretch))?;
        self.held = Some((epoch, number));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::super::dataset::Dataset;
    use super::super::dataset::tests::shards;
    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        recipe: Recipe,
    }

    #[test]
    fn each_epoch_deals_every_position_once_in_a_new_order_from_any_step() {
        let (_folder, sources) = shards(&[(300, 7), (100, 9), (1, 5)]);
        let data = Dataset::new(&sources[..2], &sources[2..]).unwrap();
        for window in [1, 700, 2999, 1_000_000] {
            let flags = ["train", "--batch-size=64", &format!("--window={window}")];
            let recipe = Flags::parse_from(flags).recipe;
            let fresh = || Windows::new(&data.training, &recipe).unwrap();
            let (mut windows, steps) = (fresh(), fresh().epoch_steps);
            let [first, second] = [0, 1].map(|epoch| {
                let batches = (epoch * steps..(epoch + 1) * steps).flat_map(|step| windows.at(step).unwrap());
                batches.map(|record| record.score).collect::<Vec<_>>()
            });
            assert!(windows.window.capacity() <= window.max(64) && first != second);
            assert!(
                fresh().at(steps + 20).unwrap().iter().map(|it| it.score).eq(second[1280..1344].to_vec())
            );
            for mut scores in [first, second] {
                scores.sort_unstable();
                assert!(scores.into_iter().eq(0..3000), "in windows of {window}");
            }
        }
    }
}
