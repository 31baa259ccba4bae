//! Opens inputs, having made sure that no output leads back to them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::Handle;

use crate::web::page::{Page, Template};

pub struct Input {
    pub name: String,
    pub reader: BufReader<Box<dyn Read + Send>>,
    /// Unknown for a pipe.
    pub length: Option<u64>,
}

/// Opens a file, or stdin for `-`. Neither stdout nor `page` may be that file.
pub fn open(path: &Path, page: Option<&Path>) -> Result<Input> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "stdin".into() } else { path.display().to_string() };
    let unreadable = || format!("cannot read {name}");
    let (source, handle): (Box<dyn Read + Send>, _) = if is_stdin {
        (Box::new(io::stdin()), regular(Handle::stdin()))
    } else {
        let file = File::open(path).with_context(unreadable)?;
        let handle = regular(file.try_clone().and_then(Handle::from_file));
        (Box::new(file), handle)
    };

    // Handles compare the files themselves, whatever links or spellings lead to them.
    if handle.is_some() {
        ensure!(handle != regular(Handle::stdout()), "the output is redirected to the input file");
        ensure!(handle != page.and_then(existing), "--html names the input file");
    }

    // Only UTF-16 is decoded. Other bytes pass as they are, so Latin-1 comes back byte for byte.
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let mut reader = BufReader::new(Box::new(decoded) as Box<dyn Read + Send>);
    ensure!(!reader.fill_buf().with_context(unreadable)?.is_empty(), "{name} is empty");
    Ok(Input {
        name,
        reader,
        length: handle.and_then(|handle| Some(handle.as_file().metadata().ok()?.len())),
    })
}

/// Refuses a page that would share a file with stdout or, by a slip of the hand, replace games.
pub fn create_page(path: &Path, template: &Template) -> Result<Page> {
    let is_stdout = existing(path).is_some_and(|page| Some(page) == regular(Handle::stdout()));
    ensure!(!is_stdout && path != Path::new("-"), "--html needs a file of its own, apart from the output");
    let is_pgn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
    ensure!(!is_pgn, "--html {} names a PGN file, which the page would replace", path.display());
    Page::create(path, template)
}

fn existing(path: &Path) -> Option<Handle> {
    path.is_file().then(|| regular(Handle::from_path(path)))?
}

/// Only a regular file can be destroyed; a terminal may well be both input and output.
fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}
