//! Self-contained pages: their modules stand in an import map, and their data in records after it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use super::files::{file, modules};

const STYLES: [&str; 5] =
    ["shell/page.css", "study/study.css", "board/board.css", "tree/tree.css", "shell/phone.css"];

/// Names the command, whose folder holds the page's body and its first module.
pub struct Template(&'static str);

pub const EXPLAIN: Template = Template("explain");
pub const REVIEW: Template = Template("review");

/// A page that needs no other file. It is whole after each record, so a run cut short leaves one that works.
pub struct Page {
    path: PathBuf,
    file: BufWriter<File>,
}

impl Page {
    pub fn create(path: &Path, template: &Template) -> Result<Self> {
        let start = || {
            let mut file = BufWriter::new(File::create(path)?);
            write_shell(&mut file, template)?;
            io::Result::Ok(Self { path: path.into(), file })
        };
        start().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn add(&mut self, record: &impl Serialize) -> Result<()> {
        // With no `<` in it, nothing in the record can end its element.
        let json = serde_json::to_string(record)?.replace('<', "\\u003c");
        writeln!(self.file, r#"<script class="record" type="application/json">{json}</script>"#)
            .and_then(|()| self.file.flush())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// Whether a file that starts so is a page of any version of Candor.
pub fn is_own(start: &[u8]) -> bool {
    start.starts_with(b"<!doctype html>") && String::from_utf8_lossy(start).contains("<title>Candor ")
}

fn write_shell(out: &mut impl Write, Template(command): &Template) -> io::Result<()> {
    let text = |name: &str| file(name).expect("an embedded file");
    let (styles, body) = (STYLES.map(text).concat(), text(&format!("{command}/body.html")));
    let icon = BASE64_STANDARD.encode(&*text("shell/icon.svg"));
    let entry = format!("{command}/main.js");
    let mut imports = modules(&entry);
    for (name, source) in &mut imports {
        let named = BASE64_STANDARD.encode(format!("{source}//# sourceURL={name}"));
        *source = format!("data:text/javascript;base64,{named}");
    }
    let map = serde_json::json!({ "imports": imports });
    write!(
        out,
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Candor {command}</title>
<link rel="icon" href="data:image/svg+xml;base64,{icon}">
<style>
{styles}</style>
<script type="importmap">{map}</script>
<script type="module">import "{entry}";</script>
{body}"#
    )
}
