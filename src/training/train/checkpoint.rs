//! Saves and restores a run: a line of JSON, the parameters with their moments, and a CRC-32.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::adam::Parameters;
use super::dataset::Source;
use super::model::Model;
use super::recipe::Recipe;
use crate::insides::eval::network::Shape;

/// Version 1 had no head and no origin, and reads as such.
const VERSION: u64 = 2;
/// The largest shape takes about 1.7 GiB.
const MAX_GIBIBYTES: u64 = 2;

/// What a run trains on and how far it has come.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub recipe: Recipe,
    pub training: Vec<Source>,
    pub validation: Vec<Source>,
    pub steps_done: u64,
    /// The summed squared error since it was last reported.
    pub epoch_loss: f64,
    #[serde(default)]
    pub teacher: Option<String>,
    #[serde(default)]
    pub parent: Option<Parent>,
}

/// The network that a run began with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parent {
    pub checksum: u32,
    pub origin: String,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u64,
    width: usize,
    #[serde(default)]
    relation_width: usize,
    king_map: [u8; 32],
    output_buckets: usize,
    #[serde(default)]
    has_head: bool,
    #[serde(default)]
    is_narrow: bool,
    run: Run,
}

pub fn save(path: &Path, run: &Run, model: &mut Model) -> Result<()> {
    let Shape { width, relation_width, king_map, output_buckets, has_head, is_narrow } = model.shape();
    let mut bytes = serde_json::to_vec(&Header {
        version: VERSION,
        width,
        relation_width,
        king_map,
        output_buckets,
        has_head,
        is_narrow,
        run: run.clone(),
    })?;
    bytes.push(b'\n');
    model.parameters().for_each(|parameters| bytes.extend_from_slice(bytemuck::bytes_of(parameters)));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    replace_file(path, path, &bytes)
}

pub fn load(path: &Path) -> Result<(Run, Model)> {
    let read = || {
        ensure!(path.metadata()?.len() <= MAX_GIBIBYTES << 30, "it is larger than {MAX_GIBIBYTES} GiB");
        parse(&fs::read(path)?)
    };
    read().with_context(|| format!("cannot resume from {}", path.display()))
}

fn parse(bytes: &[u8]) -> Result<(Run, Model)> {
    let intact = bytes.split_last_chunk().filter(|(rest, sum)| crc32fast::hash(rest).to_le_bytes() == **sum);
    let (bytes, _) = intact.context("it is cut off, corrupt or no checkpoint")?;
    let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
    let header: serde_json::Value = serde_json::from_slice(parts.next().unwrap_or_default())?;
    let is_known = header["version"].as_u64().is_some_and(|version| version <= VERSION);
    ensure!(is_known, "its version {} needs a newer Candor", header["version"]);
    let Header { width, relation_width, king_map, output_buckets, has_head, is_narrow, run, .. } =
        serde_json::from_value(header)?;
    let shape = Shape { width, relation_width, king_map, output_buckets, has_head, is_narrow };
    shape.check()?;

    let mut model = Model::zeroed(shape);
    let body = parts.next().unwrap_or_default();
    ensure!(body.len() == model.parameters().count() * size_of::<Parameters>(), "it does not fit its shape");
    for (parameters, stored) in model.parameters().zip(body.chunks_exact(size_of::<Parameters>())) {
        *parameters = bytemuck::pod_read_unaligned(stored);
    }
    model.quantise();
    Ok((run, model))
}

/// Writes beside the checkpoint and renames, so that a kill leaves the old file or the new, and one scrap at most.
pub fn replace_file(path: &Path, checkpoint: &Path, bytes: &[u8]) -> Result<()> {
    let partial = checkpoint.with_added_extension("partial");
    let write = || {
        let mut file = File::create(&partial)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&partial, path)
    };
    write()
        .inspect_err(|_| _ = fs::remove_file(&partial))
        .with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_released_checkpoint_opens_whole() {
        let packed = include_bytes!("../../../tests/released/checkpoint.zlib");
        let (run, model) = parse(&miniz_oxide::inflate::decompress_to_vec_zlib(packed).unwrap()).unwrap();
        assert_eq!((run.steps_done, run.recipe.epochs, run.recipe.window), (46, 100_000, 64_000_000));
        let weights = model.network.feature_weights;
        assert!(weights.iter().flat_map(|block| block.0).eq((-3..=3).cycle().take(768 * 32)));
    }
}
