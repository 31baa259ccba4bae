//! Lines of text from outside, read within a limit, and messages for the user.

use std::io::{self, BufRead, Read, Write};

use crate::text::to_text;

pub const MAX_LINE_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    /// The rest of the line is still unread.
    #[error("the line is longer than 1 MiB")]
    TooLong { start: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// The next line without its byte order mark and surrounding space, or `None` at the end.
pub fn read_line(input: &mut impl BufRead) -> Result<Option<String>, LineError> {
    let mut bytes = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(None);
    }
    let line = to_text(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
    if bytes.len() > MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        return Err(LineError::TooLong { start: line });
    }
    Ok(Some(line))
}

/// Reads CRLF, and the lone CR of old Macs, as LF.
pub struct LfEnds<R> {
    input: R,
    after_return: bool,
}

impl<R> LfEnds<R> {
    pub fn new(input: R) -> Self {
        Self { input, after_return: false }
    }
}

impl<R: Read> Read for LfEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (length, mut kept) = (self.input.read(buffer)?, 0);
            for at in 0..length {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(byte == b'\n' && self.after_return));
                self.after_return = byte == b'\r';
            }
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}

/// Prints a line on stderr. The work is worth finishing even if that is full or closed.
pub fn tell(message: String) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(warning: impl std::fmt::Display) {
    tell(format!("warning: {warning}"));
}
