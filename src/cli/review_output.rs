//! Where `review` writes its PGN or JSON: stdout, or the file of `--output`.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use super::draft::Draft;
use crate::files::input::{Input, regular, regular_at};

pub enum Output {
    /// With a page to finish, the review outlives a reader that has left, as after `| head`.
    Stdout {
        has_page: bool,
    },
    File {
        draft: Draft,
        earlier: Option<Stamp>,
    },
}

/// A file's length, and when it was last written.
type Stamp = (u64, Option<SystemTime>);

impl Output {
    pub fn create(path: Option<&Path>, page: Option<&Path>, input: &Input, is_json: bool) -> Result<Self> {
        let existing = path.and_then(regular_at);
        let is_stdout = existing.is_some() && existing == regular(Handle::stdout());
        let Some(path) = path.filter(|&path| path != Path::new("-") && !is_stdout) else {
            return Ok(Self::Stdout { has_page: page.is_some() });
        };
        let is_input = existing.is_some() && existing == input.handle;
        ensure!(!(is_input && is_json), "--output names the input file, whose games the JSON would replace");
        let is_page = page.is_some_and(|page| !is_device(path) && resolved(page) == resolved(path));
        ensure!(!is_page, "--html needs a file of its own, apart from the output");
        Ok(Self::File { draft: Draft::create(path)?, earlier: stamp(path) })
    }

    /// The file of `--puzzles`, which is neither the input nor one of the `others`.
    pub fn for_puzzles(path: &Path, others: [Option<&Path>; 2], input: &Input) -> Result<Self> {
        let existing = regular_at(path);
        ensure!(existing.is_none() || existing != input.handle, "--puzzles names the input file");
        let is_stdout =
            path == Path::new("-") || (existing.is_some() && existing == regular(Handle::stdout()));
        let is_taken =
            others.into_iter().flatten().any(|other| !is_device(path) && resolved(other) == resolved(path));
        ensure!(
            !is_stdout && !is_taken,
            "--puzzles needs a file of its own, apart from the output and the page"
        );
        Ok(Self::File { draft: Draft::create(path)?, earlier: stamp(path) })
    }

    /// `has_work` says that the text holds a review, and not only what was read.
    pub fn write(&mut self, text: &[u8], has_work: bool) -> Result<()> {
        match self {
            Self::Stdout { has_page } => {
                match io::stdout().write_all(text).and_then(|()| io::stdout().flush()) {
                    Err(error) if error.kind() == ErrorKind::BrokenPipe && *has_page => Ok(()),
                    written => Ok(written?),
                }
            }
            Self::File { draft, .. } => {
                draft
                    .file
                    .write_all(text)
                    .with_context(|| format!("cannot write {}", draft.place.display()))?;
                draft.has_work |= has_work;
                Ok(())
            }
        }
    }

    /// Says that all games have been written. If some were broken, the run has failed, and replaces no earlier file.
    pub fn finish(self, has_failed: bool) -> Result<()> {
        let Self::File { mut draft, earlier } = self else { return Ok(()) };
        ensure!(stamp(&draft.place) == earlier, "{} was changed during the review", draft.place.display());
        if has_failed { draft.finish_if_new() } else { draft.finish() }
    }
}

fn is_device(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() > 0)?;
    Some((metadata.len(), metadata.modified().ok()))
}

/// One spelling for a file that need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}
