//! The training loop.

use std::borrow::Cow;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use bulletformat::ChessBoard;

use super::batch::{self, Target};
use super::checkpoint::{self, Run};
use super::dataset::Records;
use super::model::Model;
use super::recipe::Recipe;
use super::windows::Windows;
use crate::training::progress::{bar, say};
use crate::training::stream::{NEIGHBOURS, Stream};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);
/// The stream's loss is reported each time that about so many positions have been trained on.
const STREAM_EPOCH: u64 = 1 << 23;
/// Steps between sortings of the neurons.
const ARRANGE_INTERVAL: u64 = 1 << 12;

/// Where the positions come from, and those that the loss is measured on.
pub enum Supply<'a> {
    Stored { windows: Windows<'a>, positions: u64, held_out: &'a Records },
    Fresh { stream: Stream<'a>, positions: u64, kinship: f32, fixed: Vec<ChessBoard> },
}

impl Supply<'_> {
    /// The held-out positions, a part at a time.
    fn held_out(&self) -> Box<dyn Iterator<Item = Result<Cow<'_, [ChessBoard]>>> + '_> {
        const PART: usize = 1 << 17;
        match self {
            Self::Fresh { fixed, .. } => Box::new(std::iter::once(Ok(fixed.into()))),
            Self::Stored { held_out, .. } => Box::new((0..held_out.count()).step_by(PART).map(|start| {
                let mut records = Vec::new();
                held_out.append_to(&mut records, start..held_out.count().min(start + PART))?;
                Ok(records.into())
            })),
        }
    }

    fn held_out_loss(&self, model: &Model, recipe: &Recipe) -> Result<f64> {
        let (mut loss, mut count) = (0.0, 0);
        for records in self.held_out() {
            let records = records?;
            loss += model.loss(&records, recipe.target());
            count += records.len();
        }
        Ok(loss / count as f64)
    }
}

/// Trains to the end of the run, saving it after each epoch and each `CHECKPOINT_INTERVAL`.
pub fn train(run: &mut Run, model: &mut Model, mut supply: Supply, checkpoint: &Path) -> Result<()> {
    let (recipe, batch_size) = (run.recipe.clone(), u64::from(run.recipe.batch_size));
    let (epoch_steps, total_steps) = match &supply {
        Supply::Stored { windows, .. } => {
            (windows.epoch_steps, windows.epoch_steps * u64::from(recipe.epochs))
        }
        Supply::Fresh { positions, .. } => (STREAM_EPOCH / batch_size, positions.div_ceil(batch_size)),
    };
    say(format!("at the start: validation loss {:.6}", supply.held_out_loss(model, &recipe)?));
    let bar = bar(total_steps * batch_size, "positions").with_position(run.steps_done * batch_size);
    let mut saved = Instant::now();
    while run.steps_done < total_steps {
        let (records, target) = match &mut supply {
            Supply::Stored { windows, .. } => {
                (batch::sort::<1>(windows.at(run.steps_done)?, &model.shape()), recipe.target())
            }
            Supply::Fresh { stream, kinship, .. } => {
                let records = stream.draw(batch_size as usize, (total_steps - run.steps_done) * batch_size);
                (
                    batch::sort::<NEIGHBOURS>(records, &model.shape()),
                    Target { kinship: *kinship, ..recipe.target() },
                )
            }
        };
        run.epoch_loss += model.learn(&records, target, recipe.step(run.steps_done, total_steps));
        run.steps_done += 1;
        let is_due = run.steps_done % ARRANGE_INTERVAL == 1 || run.steps_done == total_steps;
        if is_due
            && model.shape().has_head
            && let Some(records) = supply.held_out().next()
        {
            model.arrange(&records?, target);
        }
        bar.inc(batch_size);

        let ends_epoch = run.steps_done.is_multiple_of(epoch_steps) || run.steps_done == total_steps;
        let epoch_loss = ends_epoch.then(|| std::mem::take(&mut run.epoch_loss));
        if ends_epoch || saved.elapsed() >= CHECKPOINT_INTERVAL {
            checkpoint::save(checkpoint, run, model)?;
            saved = Instant::now();
        }
        if let Some(loss) = epoch_loss {
            let (place, count) = match &supply {
                Supply::Stored { positions, .. } => {
                    (format!("epoch {}/{}", run.steps_done / epoch_steps, recipe.epochs), *positions)
                }
                Supply::Fresh { .. } => (
                    format!("{}/{} positions", run.steps_done * batch_size, total_steps * batch_size),
                    ((run.steps_done - 1) % epoch_steps + 1) * batch_size,
                ),
            };
            let (training, validation) = (loss / count as f64, supply.held_out_loss(model, &recipe)?);
            bar.suspend(|| {
                say(format!("{place}: training loss {training:.6}, validation loss {validation:.6}"))
            });
        }
    }
    bar.finish_and_clear();
    Ok(())
}
