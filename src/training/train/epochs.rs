//! The training loop.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::checkpoint::{self, Run};
use super::dataset::{Dataset, Records};
use super::model::Model;
use super::recipe::Recipe;
use super::stream::Stream;
use crate::training::progress::{bar, say};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// Trains to the end of the run, saving it after each epoch and each `CHECKPOINT_INTERVAL`.
pub fn train(run: &mut Run, model: &mut Model, data: &Dataset, checkpoint: &Path) -> Result<()> {
    let (recipe, shape) = (run.recipe.clone(), model.shape);
    let (positions, batch_size) = (data.training.count(), recipe.batch_size as usize);
    let mut stream = Stream::new(&data.training, &recipe)?;
    let epoch_steps = stream.epoch_steps;
    let total_steps = epoch_steps * u64::from(recipe.epochs);
    let mut batch_at = |step: u64| anyhow::Ok(recipe.batch(&stream.at(step.min(total_steps - 1))?, &shape));

    let bar =
        bar(total_steps * batch_size as u64, "positions").with_position(run.steps_done * batch_size as u64);
    let mut saved = Instant::now();
    let mut batch = batch_at(run.steps_done)?;
    while run.steps_done < total_steps {
        let (step, moves_outputs) = recipe.step(run.steps_done, total_steps);
        if !moves_outputs {
            model.round_outputs();
        }
        run.steps_done += 1;
        let (loss, next) =
            rayon::join(|| model.learn(&batch, step, moves_outputs), || batch_at(run.steps_done));
        batch = next?;
        run.epoch_loss += loss;
        bar.inc(batch_size as u64);

        let ends_epoch = run.steps_done.is_multiple_of(epoch_steps);
        let epoch_loss = ends_epoch.then(|| std::mem::take(&mut run.epoch_loss) / positions as f64);
        if ends_epoch || saved.elapsed() >= CHECKPOINT_INTERVAL {
            checkpoint::save(checkpoint, run, model)?;
            saved = Instant::now();
        }
        if let Some(training) = epoch_loss {
            let (epoch, epochs) = (run.steps_done / epoch_steps, recipe.epochs);
            let validation = mean_loss(model, &data.validation, &recipe)?;
            bar.suspend(|| {
                say(format!(
                    "epoch {epoch}/{epochs}: training loss {training:.6}, validation loss {validation:.6}"
                ))
            });
        }
    }
    bar.finish_and_clear();
    Ok(())
}

fn mean_loss(model: &mut Model, data: &Records, recipe: &Recipe) -> Result<f64> {
    let (count, batch_size, mut loss) = (data.count(), recipe.batch_size as usize, 0.0);
    for start in (0..count).step_by(batch_size) {
        let mut records = Vec::new();
        data.append_to(&mut records, start..count.min(start + batch_size))?;
        loss += model.loss(&recipe.batch(&records, &model.shape)).0;
    }
    Ok(loss / count as f64)
}
