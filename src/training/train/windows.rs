//! Deals out shuffled batches from data of any size, holding one window of it in memory.
//!
//! Each epoch draws the data's blocks in a new order. A window is the next stretch of that order, and is
//! shuffled again within itself. So any step can be found without taking those before it.

use anyhow::{Context, Result};
use bulletformat::ChessBoard;
use fastrand::Rng;

use super::dataset::Records;
use super::recipe::Recipe;

/// Long enough for a disk to read at full speed, and short enough that a window mixes thousands.
const BLOCK_RECORDS: usize = 1 << 14;

pub struct Windows<'a> {
    data: &'a Records,
    recipe: &'a Recipe,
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
        Ok(Self { data, recipe, window_steps, epoch_steps, window, held: None })
    }

    /// The records of a step, counted from the start of the run.
    pub fn at(&mut self, step: u64) -> Result<Vec<ChessBoard>> {
        let (epoch, step) = (step / self.epoch_steps, step % self.epoch_steps);
        let (number, batch_size) = (step / self.window_steps, self.recipe.batch_size as usize);
        if self.held != Some((epoch, number)) {
            self.read(epoch, number)?;
        }
        let start = (step % self.window_steps) as usize * batch_size;
        Ok(self.window[start..self.window.len().min(start + batch_size)].to_vec())
    }

    fn read(&mut self, epoch: u64, number: u64) -> Result<()> {
        let (total, size) = (self.data.count(), self.window_steps as usize * self.recipe.batch_size as usize);
        let (length, mut skipped) = (BLOCK_RECORDS.min(total.div_ceil(1024)), number as usize * size);
        let mut rng = Rng::with_seed(Rng::with_seed(self.recipe.seed).u64(..) ^ epoch).fork();
        let mut blocks = Vec::from_iter((0..total).step_by(length).map(|at| at..total.min(at + length)));
        rng.shuffle(&mut blocks);
        self.window.clear();
        for block in blocks {
            let start = block.end.min(block.start + skipped);
            skipped -= start - block.start;
            let wanted = start..block.end.min(start + size - self.window.len());
            if !wanted.is_empty() {
                self.data.append_to(&mut self.window, wanted)?;
            }
        }
        rng.shuffle(&mut self.window);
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
