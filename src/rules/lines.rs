//! Lines of text from outside: read within a limit, and quoted back safely.

use std::io::{self, BufRead, Read, Write};

use encoding_rs::WINDOWS_1252;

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

pub fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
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

/// Text from UTF-8, or else from Windows-1252, which ChessBase and Word write, and which holds the Latin-1 of the
/// PGN standard.
pub fn to_text(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0.into(), Into::into)
}

/// A string of PGN or EPD without the backslashes that escape a quote or a backslash.
pub fn unescaped(text: &str) -> String {
    text.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

/// Prints a line on stderr. The work is worth finishing even if that is full or closed.
pub fn tell(message: String) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(warning: impl std::fmt::Display) {
    tell(format!("warning: {warning}"));
}

/// A user's text for a one-line message: short, and without control characters.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 100;
    let printable = |c: char| if c.is_control() || c.is_whitespace() { ' ' } else { c };
    let more = if text.chars().nth(SHOWN).is_some() { "..." } else { "" };
    text.chars().take(SHOWN).map(printable).chain(more.chars()).collect()
}
