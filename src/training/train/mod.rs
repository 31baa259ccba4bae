//! `candor train`: fits a network to labelled positions on the CPU, and exports it quantised.

mod adam;
mod batch;
mod checkpoint;
mod dataset;
mod epochs;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod model;
mod recipe;
mod shuffle;
mod slice;
mod stream;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::checkpoint::Run;
use self::dataset::{Dataset, find_sources};
use self::model::Model;
use self::recipe::Recipe;
use super::progress::say;
use crate::engine::read_network;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// bulletformat files, or folders whose .bin files are all read
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,
    /// The network file to write; its checkpoint is FILE.checkpoint
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// A file or folder to validate on and not train on [default: the last 1% of each file's games]
    #[arg(long, value_name = "DATA")]
    validation: Vec<PathBuf>,
    /// Start from this network's shape and weights
    #[arg(long, value_name = "FILE", conflicts_with_all = ["width", "relation_width", "king_buckets", "output_buckets"])]
    from: Option<PathBuf>,
    /// Start from this network's weights, in a shape that may be wider and have more buckets and relations
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    grow: Option<PathBuf>,
    #[command(flatten)]
    recipe: Recipe,
    /// Go on from the checkpoint if there is one, with the positions that its run began with
    #[arg(long)]
    resume: bool,
    /// Overwrite the output and, without --resume, its checkpoint
    #[arg(long)]
    force: bool,
    /// Threads, of which one for each 32 of width can be kept busy [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
}

pub fn run(args: Args) -> Result<()> {
    args.recipe.check()?;
    let (output, checkpoint) = (&args.output, &args.output.with_added_extension("checkpoint"));
    ensure!(!output.is_dir(), "{} is a folder; --output names a file", output.display());
    ensure!(args.force || !output.exists(), "{} exists; --force overwrites it", output.display());
    let (mut run, mut model) = if args.resume && checkpoint.exists() {
        resume(&args, checkpoint)?
    } else {
        let is_free = args.force || !checkpoint.exists();
        ensure!(
            is_free,
            "{} exists; --resume goes on from it and --force starts afresh",
            checkpoint.display()
        );
        begin(&args)?
    };
    let replaced = output.canonicalize().ok();
    let is_data =
        run.training.iter().chain(&run.validation).any(|source| Some(&source.path) == replaced.as_ref());
    ensure!(!is_data, "--output {} is part of the data", output.display());
    let data = Dataset::new(&run.training, &run.validation)?;
    // Saving at once shows an output that cannot be written before any work is spent.
    checkpoint::save(checkpoint, &run, &mut model)?;
    say(format!(
        "training {} on {} positions, validating on {}",
        model.shape,
        data.training.count(),
        data.validation.count()
    ));

    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, NonZeroUsize::get)).build()?;
    pool.install(|| epochs::train(&mut run, &mut model, &data, checkpoint))?;
    let network = model.to_network();
    checkpoint::replace_file(output, &network.to_bytes())?;
    fs::remove_file(checkpoint).with_context(|| format!("cannot remove {}", checkpoint.display()))?;
    say(format!("wrote {}", output.display()));
    Ok(())
}

fn begin(args: &Args) -> Result<(Run, Model)> {
    let (shape, seed) = (args.recipe.shape(), args.recipe.seed);
    let model = match args.from.as_ref().or(args.grow.as_ref()) {
        Some(path) => {
            let network = read_network(path)?;
            let shape = if args.grow.is_some() { shape } else { network.shape };
            let (name, least) = (path.display(), network.shape.width);
            ensure!(shape.width >= least, "{name} cannot shrink: give a --width of {least} or more");
            let least = network.shape.relation_width;
            ensure!(
                shape.relation_width >= least,
                "{name} cannot shrink: give a --relation-width of {least} or more"
            );
            Model::from_network(&network, shape, seed)
        }
        None => Model::random(shape, seed),
    };
    let (training, validation) = (find_sources(&args.data)?, find_sources(&args.validation)?);
    Ok((Run { recipe: args.recipe.clone(), training, validation, steps_done: 0, epoch_loss: 0.0 }, model))
}

fn resume(args: &Args, checkpoint: &Path) -> Result<(Run, Model)> {
    let (run, model) = checkpoint::load(checkpoint)?;
    let settings = serde_json::to_string(&run.recipe)?;
    ensure!(run.recipe == args.recipe, "{} was made with other settings: {settings}", checkpoint.display());
    for (given, begun) in [(&args.data, &run.training), (&args.validation, &run.validation)] {
        let given = find_sources(given)?;
        let is_same = given.iter().map(|source| &source.path).eq(begun.iter().map(|source| &source.path));
        ensure!(is_same, "{} was begun on other data files; remove it to start afresh", checkpoint.display());
    }
    say(format!("resuming after step {}", run.steps_done));
    Ok((run, model))
}
