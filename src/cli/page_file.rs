//! The file of `--html`. It never replaces anything but a page, and that only once it is whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use serde::Serialize;

use crate::rules::input::{Input, regular};
use crate::rules::lines::tell;
use crate::web::page::{self, Page, Template};

pub struct PageFile {
    page: Option<Page>,
    /// The file that this run made, which a device such as /dev/null is not.
    made: Option<PathBuf>,
    /// The earlier page that it is to replace.
    earlier: Option<PathBuf>,
    has_records: bool,
    has_work: bool,
}

impl PageFile {
    /// Fails now, before any time is spent, if the page could not be kept.
    pub fn create(path: &Path, template: &Template, input: Option<&Input>) -> Result<Self> {
        let existing = path.is_file().then(|| regular(Handle::from_path(path))).flatten();
        let is_stdout = existing.is_some() && existing == regular(Handle::stdout());
        ensure!(
            !is_stdout && path != Path::new("-"),
            "--html needs a file of its own, apart from the output"
        );
        let is_input = existing.is_some() && input.is_some_and(|input| input.handle == existing);
        ensure!(!is_input, "--html names the input file");
        let is_pgn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
        ensure!(!is_pgn, "--html {} names a PGN file, which the page would replace", path.display());

        let unwritable = || format!("cannot write {}", path.display());
        let mut file = Self { page: None, made: None, earlier: None, has_records: false, has_work: false };
        if path.is_file() {
            let mut start = Vec::new();
            let opened = File::options().read(true).write(true).open(path);
            opened.and_then(|old| old.take(1024).read_to_end(&mut start)).with_context(unwritable)?;
            let is_page = start.is_empty() || page::is_own(&start);
            ensure!(is_page, "--html {} would replace a file that is no page of Candor's", path.display());
            // A link must go on leading to the page.
            let earlier =
                if path.is_symlink() { path.canonicalize().with_context(unwritable)? } else { path.into() };
            let beside = || format!("cannot write a new page beside {}", earlier.display());
            file.made = Some(claim_draft(&earlier).with_context(beside)?);
            file.earlier = Some(earlier);
        } else if path.symlink_metadata().is_err() {
            file.made = Some(path.into());
        }
        file.page = Some(Page::create(file.made.as_deref().unwrap_or(path), template)?);
        Ok(file)
    }

    /// A record without work in it, such as a broken game, is no reason to replace a page.
    pub fn add(&mut self, record: &impl Serialize, has_work: bool) -> Result<()> {
        self.page.as_mut().map_or(Ok(()), |page| page.add(record))?;
        self.has_records = true;
        self.has_work |= has_work;
        Ok(())
    }

    /// Says that the page is whole.
    pub fn finish(mut self) -> Result<()> {
        self.page = None;
        if let (Some(draft), Some(earlier), true) = (&self.made, &self.earlier, self.has_work) {
            fs::rename(draft, earlier).with_context(|| format!("cannot replace {}", earlier.display()))?;
            self.made = None;
        }
        Ok(())
    }
}

impl Drop for PageFile {
    fn drop(&mut self) {
        self.page = None;
        match (&self.made, &self.earlier) {
            (Some(draft), Some(earlier)) if self.has_work => {
                tell(format!(
                    "note: {} is left as it was; what was finished is in {}",
                    earlier.display(),
                    draft.display()
                ));
            }
            (Some(made), earlier) if earlier.is_some() || !self.has_records => drop(fs::remove_file(made)),
            _ => {}
        }
    }
}

/// Makes `NAME.partial.html`, with the earlier page's permissions. Another run's is never taken.
fn claim_draft(earlier: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    loop {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        let draft = earlier.with_extension(format!("partial{suffix}.html"));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => {
                // Some file systems have no permissions.
                let _ = created?.set_permissions(earlier.metadata()?.permissions());
                return Ok(draft);
            }
        }
    }
}
