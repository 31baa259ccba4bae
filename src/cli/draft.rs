//! A file that is written beside its place, and takes that place only once it is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::lines::tell;

pub struct Draft {
    pub file: File,
    /// Where `file` is. A device such as /dev/null is written in place.
    pub path: PathBuf,
    pub place: PathBuf,
    /// Only a draft with work in it outlives a run that fails.
    pub has_work: bool,
}

impl Draft {
    /// Fails now, before any time is spent, if the file could not be kept.
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            if path.symlink_metadata().is_ok() && !path.is_file() {
                return Ok((File::create(path)?, path.into(), path.into()));
            }
            // A link must go on leading to the file.
            let place = if path.is_symlink() { path.canonicalize()? } else { path.into() };
            let earlier = place.exists().then(|| File::options().write(true).open(&place)?.metadata());
            let earlier = earlier.transpose()?;
            let (file, path) = claim_beside(&place)?;
            // Some file systems have no permissions.
            let _ = earlier.map(|earlier| file.set_permissions(earlier.permissions()));
            io::Result::Ok((file, path, place))
        };
        let (file, path, place) = create().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { file, path, place, has_work: false })
    }

    /// Says that the file is whole.
    pub fn finish(&mut self) -> Result<()> {
        if self.path != self.place {
            let replaced = self.file.sync_all().and_then(|()| fs::rename(&self.path, &self.place));
            replaced.with_context(|| format!("cannot replace {}", self.place.display()))?;
            self.path = self.place.clone();
        }
        Ok(())
    }

    /// Takes the place only if that loses nothing.
    pub fn finish_if_new(&mut self) -> Result<()> {
        if self.place.metadata().is_ok_and(|earlier| earlier.len() > 0) { Ok(()) } else { self.finish() }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let (place, draft) = (self.place.display(), self.path.display());
        match (self.path != self.place, self.has_work) {
            (true, true) => tell(format!("note: {place} is left as it was; what was finished is in {draft}")),
            (true, false) => drop(fs::remove_file(&self.path)),
            (false, _) => {}
        }
    }
}

/// Makes `NAME.partial.pgn` for `NAME.pgn`. Another run's is never taken.
fn claim_beside(place: &Path) -> io::Result<(File, PathBuf)> {
    let extension = place.extension().map(|own| format!(".{}", own.display())).unwrap_or_default();
    if place.file_name().is_none() || place.as_os_str().as_encoded_bytes().ends_with(b"/") {
        return Err(io::Error::other("it names no file"));
    }
    let mut number = 1;
    loop {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let mut name = place.file_stem().unwrap_or_default().to_owned();
        name.push(format!(".partial{suffix}{extension}"));
        let path = place.with_file_name(name);
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return Ok((created?, path)),
        }
    }
}
