//! Finds where an earlier run's output ends, having made sure that it is this job's.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::iter::Peekable;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::entries::Entry;
use super::layout::Layout;

/// Far above any line of output, whose `id` comes from a line of at most 1 MiB.
const MAX_LINE_BYTES: u64 = 16 << 20;
const FOREIGN: &str = "is not what this command writes for this input; the file is left as it was";

struct Kept {
    reader: BufReader<File>,
    lines: usize,
}

/// Passes over the entries that the file holds whole, and cuts off what follows them. Returns the file, ready to be
/// added to, and whether it is empty. `answer` gives an entry's text where that is the same in every run.
pub fn open(
    path: &Path,
    layout: Layout,
    entries: &mut Peekable<impl Iterator<Item = Entry>>,
    mut answer: Option<impl FnOnce(&Entry) -> Result<Vec<u8>>>,
) -> Result<(File, bool)> {
    ensure!(path != Path::new("-"), "stdout cannot be read back; name a file");
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    ensure!(file.metadata()?.is_file(), "it is not a file");
    // Some file systems have no locks, which is no reason to stop.
    ensure!(
        !matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)),
        "another run is writing to it"
    );
    let mut kept = Kept { reader: BufReader::new(file), lines: 0 };

    let (header, mut whole_bytes) = (layout.header(), 0);
    if let Some(text) = kept.read(&header, usize::from(!header.is_empty()))? {
        whole_bytes += text.len() as u64;
        loop {
            let Some(entry) = entries.peek() else {
                ensure!(kept.reader.fill_buf()?.is_empty(), "line {} {FOREIGN}", kept.lines + 1);
                break;
            };
            let lead = layout.lead(entry)?;
            let Some(text) = kept.read(&lead, layout.line_count(entry))? else { break };
            let first_line = text.split(|&byte| byte == b'\n').next().and_then(|line| line.get(lead.len()..));
            ensure!(
                first_line.is_some_and(|rest| layout.has_its_fields(rest)),
                "line {} {FOREIGN}",
                kept.lines
            );
            // Scoring one position again shows whether the limits and the engine are the same.
            if let Some(answer) =
                answer.take_if(|_| entry.game.as_ref().is_ok_and(|game| game.ending().is_none()))
            {
                ensure!(answer(entry)? == text, "line {} {FOREIGN}", kept.lines);
            }
            whole_bytes += text.len() as u64;
            entries.next();
        }
    }
    let mut file = kept.reader.into_inner();
    file.set_len(whole_bytes)?;
    file.seek(SeekFrom::End(0))?;
    Ok((file, whole_bytes == 0))
}

impl Kept {
    /// The next `count` lines, each of which must start with `lead`, or `None` if the file ends before they do.
    fn read(&mut self, lead: &[u8], count: usize) -> Result<Option<Vec<u8>>> {
        let mut text = Vec::new();
        for _ in 0..count {
            let start = text.len();
            self.reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut text)?;
            self.lines += 1;
            let line = &text[start..];
            let fits = line.iter().zip(lead).all(|(found, expected)| found == expected);
            match (fits, line.ends_with(b"\n")) {
                (true, true) => {}
                (true, false) if self.reader.fill_buf()?.is_empty() => return Ok(None),
                _ => bail!("line {} {FOREIGN}", self.lines),
            }
        }
        Ok(Some(text))
    }
}
