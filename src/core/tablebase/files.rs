//! Finds the Syzygy files in a list of folders, and turns away those that are damaged.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Display};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use shakmaty::Chess;
use shakmaty_syzygy::Syzygy;

use super::checksum;

pub const WDL: &str = Chess::TBW.ext;
pub const DTZ: &str = Chess::TBZ.ext;
pub const CORRUPT: &str = "it is cut off or corrupt";
/// Reading larger tables whole would take too long, so their damage shows only when a probe fails.
pub const MAX_CHECKED_BYTES: u64 = 2 << 20;

/// The first sound copy of each table, by file name, and a warning for everything left out.
pub fn find(folders: &str) -> (BTreeMap<String, PathBuf>, Vec<LeftOut>) {
    let (mut files, mut warnings, mut seen) = (BTreeMap::new(), Vec::new(), HashSet::new());
    let bare = |folder: PathBuf| PathBuf::from(folder.to_string_lossy().trim().trim_matches('"'));
    // WebAssembly has no files, and panics at a list of them.
    let folders: Vec<_> = match cfg!(target_family = "wasm") {
        true => vec![bare(folders.into())],
        false => std::env::split_paths(folders).map(bare).collect(),
    };
    for folder in
        folders.into_iter().filter(|folder| !folder.as_os_str().is_empty() && seen.insert(folder.clone()))
    {
        let tables = match tables_in(&folder) {
            Ok(tables) if tables.is_empty() => Err("it holds no .rtbw or .rtbz file".into()),
            listed => listed.map_err(|cause| cause.to_string()),
        };
        let tables = tables.map_err(|cause| warnings.push(left_out(&folder, cause)));
        for path in tables.unwrap_or_default() {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let Entry::Vacant(place) = files.entry(name) else { continue };
            match check(&path) {
                Ok(()) => drop(place.insert(path)),
                Err(cause) => warnings.push(left_out(&path, cause)),
            }
        }
    }
    (files, warnings)
}

/// A tablebase folder or file that the engine does without. It displays as a warning that gives the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// The folder or file.
    pub path: PathBuf,
    cause: String,
}

impl Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "playing on without {}: {}", self.path.display(), self.cause)
    }
}

pub fn left_out(path: &Path, cause: impl Display) -> LeftOut {
    LeftOut { path: path.into(), cause: cause.to_string() }
}

fn tables_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    // macOS leaves a `._KQvK.rtbw` beside each file that it copies to a foreign disk.
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
    paths.retain(|path| path.extension().is_some_and(|end| end == WDL || end == DTZ) && !is_hidden(path));
    paths.sort();
    Ok(paths)
}

fn check(path: &Path) -> io::Result<()> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    // A table is whole blocks of 64 bytes, and a checksum of 16.
    let is_sound = metadata.len() % 64 == 16
        && (metadata.len() > MAX_CHECKED_BYTES || checksum::is_intact(&fs::read(path)?));
    if is_sound { Ok(()) } else { Err(io::Error::other(CORRUPT)) }
}
