//! The file of `--html`. It never replaces anything but a page, and that only after a run without a fault.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use serde::Serialize;

use super::draft::Draft;
use crate::files::input::{Input, regular, regular_at};
use crate::web::page::{self, Page, Template};

pub struct PageFile {
    page: Page,
    draft: Draft,
    has_records: bool,
}

impl PageFile {
    /// Fails now, before any time is spent, if the page could not be kept.
    pub fn create(path: &Path, template: &Template, input: Option<&Input>) -> Result<Self> {
        let existing = regular_at(path);
        let is_stdout = existing.is_some() && existing == regular(Handle::stdout());
        ensure!(
            !is_stdout && path != Path::new("-"),
            "--html needs a file of its own, apart from the output"
        );
        let is_input = existing.is_some() && input.is_some_and(|input| input.handle == existing);
        ensure!(!is_input, "--html names the input file");
        let is_pgn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
        ensure!(!is_pgn, "--html {} names a PGN file, which the page would replace", path.display());
        if path.is_file() {
            let mut start = Vec::new();
            let read = File::open(path).and_then(|old| old.take(1024).read_to_end(&mut start));
            read.with_context(|| format!("cannot write {}", path.display()))?;
            let is_page = start.is_empty() || page::is_own(&start);
            ensure!(is_page, "--html {} would replace a file that is no page of Candor's", path.display());
        }
        let draft = Draft::create(path)?;
        Ok(Self { page: Page::create(&draft.path, template)?, draft, has_records: false })
    }

    /// A record without work in it, such as a broken game, is no reason to keep a draft.
    pub fn add(&mut self, record: &impl Serialize, has_work: bool) -> Result<()> {
        self.page.add(record)?;
        self.has_records = true;
        self.draft.has_work |= has_work;
        Ok(())
    }

    /// Says that the page is whole.
    pub fn finish(mut self) -> Result<()> {
        self.draft.finish()
    }
}

impl Drop for PageFile {
    /// A page works after each record, so part of one is better than none.
    fn drop(&mut self) {
        // If this fails, the draft says where it is.
        let _ = self.has_records.then(|| self.draft.finish_if_new());
    }
}
