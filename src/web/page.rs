//! The pages' files, and self-contained pages made of them.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

macro_rules! embed {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("pages/", $name)))),*] };
}

type Files = &'static [(&'static str, &'static str)];

const STYLES: Files = embed!("page.css" "parts.css" "board.css" "tree.css");
/// Scripts stand after those they import, since a self-contained page joins them into one.
const SHARED: Files = embed!(
    "position.js" "wording.js" "game.js" "shown.js" "wants.js" "view-actions.js" "game-actions.js" "answers.js"
    "state.js" "dom.js" "app.js" "packed.js" "pieces.js" "board.js" "board-input.js" "scene.js" "status.js"
    "board-part.js" "verdict.js" "tree-depths.js" "tree-layout.js" "tree-detail.js" "tree.js" "tree-panel.js"
);
/// What the review page shares with the served one.
const STUDY: Files = embed!(
    "pgn.js" "address.js" "controls.js" "move-list.js" "table.js" "lesson.js" "graph.js" "players.js"
);
#[cfg(feature = "serve")]
const PLAY: Files = embed!(
    "play.html" "icon.svg" "api.js" "jobs.js" "shelf.js" "exchange.js" "notes-queue.js" "notes.js"
    "play-controls.js" "play-page.js"
);

pub struct Template {
    command: &'static str,
    body: &'static str,
    scripts: &'static [Files],
}

pub const EXPLAIN: Template = Template {
    command: "explain",
    body: include_str!("pages/explain.html"),
    scripts: &[SHARED, embed!("explain-page.js")],
};
pub const REVIEW: Template = Template {
    command: "review",
    body: include_str!("pages/review.html"),
    scripts: &[SHARED, STUDY, embed!("summary.js" "review-page.js")],
};

/// A file of the page that `candor serve` shows.
#[cfg(feature = "serve")]
pub fn served_file(name: &str) -> Option<&'static str> {
    [STYLES, SHARED, STUDY, PLAY]
        .into_iter()
        .flatten()
        .find(|(known, _)| *known == name)
        .map(|&(_, text)| text)
}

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

fn write_shell(out: &mut impl Write, Template { command, body, scripts }: &Template) -> io::Result<()> {
    let styles: String = STYLES.iter().map(|&(_, text)| text).collect();
    let code = scripts.iter().copied().flatten().flat_map(|(_, text)| text.lines());
    let code = code.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n");
    let icon = BASE64_STANDARD.encode(include_str!("pages/icon.svg"));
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
<script type="module">
{code}
</script>
{body}"#
    )
}
