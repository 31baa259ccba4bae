//! Finds where an earlier run's output ends, having made sure that it is this job's.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::iter::Peekable;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::entries::Entry;
use super::layout::{Format, Layout, SETTINGS};
use crate::text::excerpt;

/// Far above any row of output, whose user's text comes from at most 1 MiB of input.
const MAX_ROW_BYTES: u64 = 16 << 20;
const LEFT: &str = "the file is left as it was";

pub struct Kept {
    reader: BufReader<File>,
    format: Format,
    rows: usize,
}

impl Kept {
    /// Opens or makes the file. One that names other settings than the layout is refused, and one that names none takes
    /// the layout's away.
    pub fn open(path: &Path, layout: &mut Layout) -> Result<Self> {
        ensure!(path != Path::new("-"), "stdout cannot be read back; name a file");
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        ensure!(file.metadata()?.is_file(), "it is not a file");
        // Some file systems have no locks, which is no reason to stop.
        ensure!(
            !matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)),
            "another run is writing to it"
        );
        let mut kept = Self { reader: BufReader::new(file), format: layout.format, rows: 0 };
        let start = kept.reader.fill_buf()?;
        for (opening, format, name) in [
            ("{\"version\"", Format::Jsonl, "jsonl"),
            ("file,", Format::Csv, "csv"),
            ("file\t", Format::Tsv, "tsv"),
        ] {
            let fits = !start.starts_with(opening.as_bytes()) || format == layout.format;
            ensure!(fits, "it was made with --format {name}; {LEFT}");
        }
        let firsts = [kept.read_row()?, kept.read_row()?];
        if let Some((row, _)) = firsts.iter().rfind(|(_, is_whole)| *is_whole) {
            let row = String::from_utf8_lossy(row);
            let row = row.trim_end().trim_end_matches("\"}");
            let last = row.rsplit(layout.format.delimiter().unwrap_or('"')).next().unwrap_or_default();
            if ["depth=", "nodes=", "budget="].iter().any(|limit| last.starts_with(limit)) {
                ensure_same(last, layout.settings.as_deref().unwrap_or_default())?;
            } else if last != SETTINGS {
                layout.settings = None;
            }
        }
        kept.reader.rewind()?;
        Ok(Self { rows: 0, ..kept })
    }

    /// Passes over the entries that the file holds whole, and cuts off what follows them. Returns the file, ready to be
    /// added to, and whether it is empty. `answer` gives an entry's text where that is the same in every run.
    pub fn pass_over(
        mut self,
        layout: &Layout,
        entries: &mut Peekable<impl Iterator<Item = Entry>>,
        mut answer: Option<impl FnOnce(&Entry) -> Result<Vec<u8>>>,
    ) -> Result<(File, bool)> {
        let (header, mut whole_bytes) = (layout.header()?, 0);
        let other_header =
            "does not name this command's columns, for its input, --lines, --odds and --no-header";
        if let Some(text) = self.read(usize::from(!header.is_empty()), &header, b"", other_header)? {
            whole_bytes += text.len() as u64;
            loop {
                let Some(entry) = entries.peek() else {
                    let is_all = self.reader.fill_buf()?.is_empty();
                    ensure!(
                        is_all,
                        "it goes on past this input and --shard, in row {}; {LEFT}",
                        self.rows + 1
                    );
                    break;
                };
                let (lead, tail) = (layout.lead(entry)?, layout.tail(entry)?);
                let other_input =
                    "is not what this command writes there, for its input, --shard and --no-header";
                let Some(text) = self.read(layout.row_count(entry), &lead, &tail, other_input)? else {
                    break;
                };
                // Scoring one position again shows whether the engine is the same.
                if let Some(answer) =
                    answer.take_if(|_| entry.game.as_ref().is_ok_and(|game| game.ending().is_none()))
                {
                    ensure!(
                        answer(entry)? == text,
                        "its first scores differ from this command's, as with another version of Candor; {LEFT}"
                    );
                }
                whole_bytes += text.len() as u64;
                entries.next();
            }
        }
        let mut file = self.reader.into_inner();
        file.set_len(whole_bytes)?;
        file.seek(SeekFrom::End(0))?;
        Ok((file, whole_bytes == 0))
    }

    /// The next `count` rows, each with that lead and tail, or `None` if the file ends before they do.
    fn read(&mut self, count: usize, lead: &[u8], tail: &[u8], fault: &str) -> Result<Option<Vec<u8>>> {
        let mut text = Vec::new();
        for _ in 0..count {
            let (row, is_whole) = self.read_row()?;
            let fits = row.iter().zip(lead).all(|(found, expected)| found == expected);
            match (fits, is_whole) {
                (true, true) if row.ends_with(tail) => text.extend(row),
                (true, false) if self.reader.fill_buf()?.is_empty() => return Ok(None),
                _ => bail!("row {} {fault}; {LEFT}", self.rows),
            }
        }
        Ok(Some(text))
    }

    /// A row's bytes, and whether it is whole. In CSV a line may end within quotes.
    fn read_row(&mut self) -> Result<(Vec<u8>, bool)> {
        let (mut row, mut is_quoted) = (Vec::new(), false);
        let mut reader = self.reader.by_ref().take(MAX_ROW_BYTES);
        self.rows += 1;
        loop {
            let start = row.len();
            reader.read_until(b'\n', &mut row)?;
            is_quoted ^= row[start..].iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            let has_ended = row[start..].ends_with(b"\n");
            if !(has_ended && is_quoted && self.format != Format::Jsonl) {
                return Ok((row, has_ended));
            }
        }
    }
}

/// Names the settings that differ, as flags.
fn ensure_same(earlier: &str, now: &str) -> Result<()> {
    let own_flags = |own: &str, other: &str| {
        let differing = own.split(' ').filter(|&word| !other.split(' ').any(|other| other == word));
        differing.map(|word| format!("--{}", word.replace('=', " "))).collect::<Vec<_>>().join(" ")
    };
    let difference = match (own_flags(earlier, now), own_flags(now, earlier)) {
        (earlier, now) if earlier.is_empty() && now.is_empty() => return Ok(()),
        (earlier, now) if earlier.is_empty() => format!("without {now}"),
        (earlier, now) if now.is_empty() => format!("with {earlier}"),
        (earlier, now) => format!("with {earlier}, not {now}"),
    };
    bail!("it was made {}; {LEFT}", excerpt(&difference))
}
