//! `Debug Log File`: the conversation with a GUI, added to a file line by line.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use crate::VERSION;
use crate::files::input::regular;
use crate::platform::Instant;

pub const OPTION: &str = "Debug Log File";
/// The marks that other engines' logs use too.
pub const HEARD: &str = ">>";
pub const SAID: &str = "<<";

#[derive(Debug)]
pub struct Transcript {
    file: File,
    began: Instant,
}

impl Transcript {
    /// Adds to the file, since a GUI starts its engine anew after the very fault that is to be reported.
    pub fn open(path: &Path) -> Result<Self> {
        let unwritable = || format!("cannot write {}", path.display());
        // Opening a pipe would wait for its reader.
        ensure!(path.is_file() || !path.exists(), "{} is not a file", path.display());
        let mut file = File::options().append(true).create(true).open(path).with_context(unwritable)?;
        let handle = regular(Handle::from_path(path));
        let is_stream =
            handle.is_some() && [Handle::stdin(), Handle::stdout()].map(regular).contains(&handle);
        ensure!(!is_stream, "{} is the engine's own input or output", path.display());
        let build = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
        writeln!(file, "# Candor {VERSION} ({build})").with_context(unwritable)?;
        Ok(Self { file, began: Instant::now() })
    }

    /// One write for each line, so that a crash loses none, and lines from two threads never mix.
    pub fn note(&self, mark: &str, text: &str) -> io::Result<()> {
        let seconds = self.began.elapsed().as_secs_f64();
        text.lines()
            .try_for_each(|line| (&self.file).write_all(format!("{seconds:.3} {mark} {line}\n").as_bytes()))
    }
}
