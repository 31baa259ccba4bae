//! `candor train`: fits a network to labelled positions on the CPU, and exports it quantised.

mod adam;
mod batch;
mod checkpoint;
mod dataset;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod model;
mod recipe;
mod steps;
mod windows;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::checkpoint::{Parent, Run};
use self::dataset::{Dataset, find_sources};
use self::model::Model;
use self::recipe::Recipe;
use self::steps::Supply;
use self::windows::Windows;
use super::progress::say;
use super::stream::{self, Stream};
use super::teacher::Weights;
use crate::insides::engine::read_network;
use crate::insides::eval::embedded_network;
use crate::insides::eval::network::Shape;

#[derive(Debug, clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// bulletformat files, or folders whose .bin files are all read
    #[arg(required_unless_present = "teacher", value_name = "DATA")]
    data: Vec<PathBuf>,
    /// Stockfish 17.1's network file: train on fresh positions that it labels, in place of stored data
    #[arg(long, value_name = "FILE", conflicts_with_all = ["data", "validation", "epochs", "window", "result_weight"])]
    teacher: Option<PathBuf>,
    #[command(flatten)]
    stream: stream::Settings,
    /// The network file to write; its checkpoint is FILE.checkpoint
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    /// A file or folder to validate on and not train on [default: the last 1% of each file's games]
    #[arg(long, value_name = "DATA")]
    validation: Vec<PathBuf>,
    /// Start from this network's shape and weights
    #[arg(long, value_name = "FILE", conflicts_with_all = ["width", "relation_width", "king_buckets", "output_buckets", "head", "narrow"])]
    from: Option<PathBuf>,
    /// Start from this network's weights, in a shape that may be wider and have more buckets, relations and a head, or be narrow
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
    /// Threads [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
}

impl Args {
    fn parent(&self) -> Option<&Path> {
        self.from.as_deref().or(self.grow.as_deref())
    }
}

pub fn run(args: Args) -> Result<()> {
    args.recipe.check()?;
    let (output, checkpoint) = (&args.output, &args.output.with_added_extension("checkpoint"));
    ensure!(!output.is_dir(), "{} is a folder; --output names a file", output.display());
    ensure!(args.force || !output.exists(), "{} exists; --force overwrites it", output.display());
    let (teacher, book) = (args.teacher.as_deref().map(Weights::read).transpose()?, args.stream.open_book()?);
    let teacher_name = teacher.as_ref().map(|weights| weights.name.clone());
    let (mut run, mut model) = if args.resume && checkpoint.exists() {
        resume(&args, teacher_name, checkpoint)?
    } else {
        let is_free = args.force || !checkpoint.exists();
        ensure!(
            is_free,
            "{} exists; --resume goes on from it and --force starts afresh",
            checkpoint.display()
        );
        begin(&args, teacher_name)?
    };
    let mut read = run.training.iter().chain(&run.validation).map(|source| &source.path).chain(&args.teacher);
    let is_data = read.any(|path| same_file::is_same_file(path, output).unwrap_or(false));
    ensure!(!is_data, "--output {} is part of the data", output.display());
    let data =
        if teacher.is_some() { Dataset::default() } else { Dataset::new(&run.training, &run.validation)? };
    // Saving at once shows an output that cannot be written before any work is spent.
    checkpoint::save(checkpoint, &run, &mut model)?;

    super::thread_pool(args.threads)?.install(|| {
        let (supply, positions, held_out) = if let Some(weights) = &teacher {
            // A run that is resumed, or goes on from its network, must not meet the same games again.
            let parent = run.parent.as_ref().map_or(0, |parent| u64::from(parent.checksum));
            let seed = fastrand::Rng::with_seed(args.recipe.seed).u64(..) ^ parent << 32 ^ run.steps_done;
            let stream = Stream::new(&args.stream, weights, book.as_ref(), seed)?;
            let (positions, fixed) = (args.stream.positions, args.stream.fixed_set(weights)?);
            let held_out = fixed.len();
            (Supply::Fresh { stream, positions, kinship: args.stream.kinship, fixed }, positions, held_out)
        } else {
            let (windows, positions) =
                (Windows::new(&data.training, &args.recipe)?, data.training.count() as u64);
            (
                Supply::Stored { windows, positions, held_out: &data.validation },
                positions,
                data.validation.count(),
            )
        };
        say(format!("training {} on {positions} positions, validating on {held_out}", model.shape()));
        steps::train(&mut run, &mut model, supply, checkpoint)
    })?;
    model.network.origin = origin(&run, model.shape(), &args.stream);
    checkpoint::replace_file(output, checkpoint, &model.network.to_bytes())?;
    fs::remove_file(checkpoint).with_context(|| format!("cannot remove {}", checkpoint.display()))?;
    say(format!("wrote {}", output.display()));
    Ok(())
}

/// The parent's origin, and a line for this run.
fn origin(run: &Run, shape: Shape, stream: &stream::Settings) -> String {
    let names =
        run.training.iter().map(|source| source.path.file_name().unwrap_or_default().to_string_lossy());
    let line = serde_json::json!({
        "steps": run.steps_done,
        "built_in": run.teacher.as_ref().map(|_| format!("{:08x}", embedded_network().checksum)),
        "parent": run.parent.as_ref().map(|parent| format!("{:08x}", parent.checksum)),
        "teacher": run.teacher,
        "stream": run.teacher.as_ref().map(|_| stream),
        "data": names.take(100).collect::<Vec<_>>(),
        "recipe": run.recipe.in_shape(shape),
    });
    format!("{}{line}\n", run.parent.as_ref().map_or("\n", |parent| &parent.origin))
}

fn begin(args: &Args, teacher: Option<String>) -> Result<(Run, Model)> {
    let (shape, seed) = (args.recipe.shape(), args.recipe.seed);
    let (model, parent) = match args.parent() {
        Some(path) => {
            let network = read_network(path)?;
            let shape = if args.grow.is_some() { shape } else { network.shape };
            let (name, old) = (path.display(), network.shape);
            for (flag, given, least) in [
                ("--width", shape.width, old.width),
                ("--relation-width", shape.relation_width, old.relation_width),
                ("--king-buckets", shape.king_buckets(), old.king_buckets()),
                ("--output-buckets", shape.output_buckets, old.output_buckets),
            ] {
                ensure!(given >= least, "{name} cannot shrink: give a {flag} of {least} or more");
            }
            ensure!(shape.has_head || !old.has_head, "{name} cannot shrink: give --head");
            let origin = if network.origin.is_empty() { "\n".into() } else { network.origin.clone() };
            (Model::from_network(&network, shape, seed), Some(Parent { checksum: network.checksum, origin }))
        }
        None => (Model::random(shape, seed), None),
    };
    let (training, validation) = (find_sources(&args.data)?, find_sources(&args.validation)?);
    Ok((
        Run {
            recipe: args.recipe.clone(),
            training,
            validation,
            steps_done: 0,
            epoch_loss: 0.0,
            teacher,
            parent,
        },
        model,
    ))
}

fn resume(args: &Args, teacher: Option<String>, checkpoint: &Path) -> Result<(Run, Model)> {
    let (run, model) = checkpoint::load(checkpoint)?;
    let settings = serde_json::to_string(&run.recipe)?;
    ensure!(run.recipe == args.recipe, "{} was made with other settings: {settings}", checkpoint.display());
    let begun_with = run.teacher.as_deref().unwrap_or("stored data");
    ensure!(run.teacher == teacher, "{} was begun with {begun_with}", checkpoint.display());
    // The parent itself is no longer needed, and may be gone.
    let given = args.parent().and_then(|path| read_network(path).ok());
    let is_same =
        given.zip(run.parent.as_ref()).is_none_or(|(given, begun)| given.checksum == begun.checksum);
    ensure!(is_same, "{} was begun from another network; remove it to start afresh", checkpoint.display());
    for (given, begun) in [(&args.data, &run.training), (&args.validation, &run.validation)] {
        let given = find_sources(given)?;
        let is_same = given.iter().map(|source| &source.path).eq(begun.iter().map(|source| &source.path));
        ensure!(is_same, "{} was begun on other data files; remove it to start afresh", checkpoint.display());
    }
    say(format!("resuming after step {}", run.steps_done));
    Ok((run, model))
}
