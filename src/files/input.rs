//! Opens a user's file as text, or says why it is none.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::mem;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use same_file::Handle;

use super::lines::{MAX_LINE_BYTES, warn};
use super::{records, sheet};
use crate::pgn;
use crate::text::{is_line_end, to_text};

/// How a packed file starts, what packed it, and the command that prints its contents.
const PACKED: [(&[u8], &str, &str); 12] = [
    (b"\x1f\x8b", "gzip", "gzip -dc"),
    (b"\x1f\x9d", "compress", "gzip -dc"),
    (b"\x28\xb5\x2f\xfd", "zstd", "zstd -dc"),
    (b"\x50\x2a\x4d\x18", "zstd", "zstd -dc"),
    (b"PK\x03\x04", "zip", "unzip -p"),
    (b"BZh", "bzip2", "bzip2 -dc"),
    (b"\xfd7zXZ", "xz", "xz -dc"),
    (b"\x5d\x00\x00", "lzma", "xz -dc"),
    (b"\x04\x22\x4d\x18", "lz4", "lz4 -dc"),
    (b"LZIP\x01", "lzip", "lzip -dc"),
    (b"7z\xbc\xaf", "7-Zip", "7z e -so"),
    (b"Rar!\x1a", "RAR", "unrar p -inul"),
];
const SNIFFED_BYTES: usize = 1024;

pub struct Input {
    pub name: String,
    /// UTF-16 and `encoding` are decoded. Other bytes pass as they are, so that they can come back byte for byte.
    pub reader: BufReader<Box<dyn Read + Send>>,
    /// The code page that the user named, unless the file's byte order mark says otherwise.
    pub encoding: Option<&'static Encoding>,
    /// The file itself, whatever links or spellings lead to it. A pipe or a terminal has none.
    pub handle: Option<Handle>,
    /// Unknown for a pipe.
    pub length: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contents {
    Games,
    /// FEN or EPD, one position a line.
    Lines,
    /// CSV or the like, with this delimiter.
    Sheet(u8),
}

/// Opens a file, or stdin for `-`. Stdout may not be that file.
pub fn open(path: &Path) -> Result<Input> {
    open_in(path, None)
}

pub fn open_in(path: &Path, encoding: Option<&'static Encoding>) -> Result<Input> {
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
    ensure_not_stdout(&handle, &name)?;

    let mut source = BufReader::with_capacity(1 << 16, source);
    let first = source.fill_buf().with_context(unreadable)?;
    let names_itself =
        Encoding::for_bom(first).is_some() || PACKED.iter().any(|(magic, ..)| first.starts_with(magic));
    let encoding = encoding.filter(|&encoding| encoding != UTF_8 && !names_itself);
    let decoded =
        DecodeReaderBytesBuilder::new().encoding(encoding).utf8_passthru(true).strip_bom(true).build(source);
    let reader = BufReader::with_capacity(1 << 16, Box::new(decoded) as Box<dyn Read + Send>);
    let length = handle.as_ref().and_then(|handle| Some(handle.as_file().metadata().ok()?.len()));
    let mut input = Input { name, reader, encoding, handle, length };
    // A pipe's first line may be all that it has for now.
    let mut head = Vec::new();
    input.read_line(&mut head, SNIFFED_BYTES)?;
    let start: Vec<u8> = head.iter().chain(input.reader.buffer()).copied().take(SNIFFED_BYTES).collect();
    ensure_text(&start, &input.name, is_stdin)?;
    input.put_back(head);
    Ok(input)
}

/// The records of a file, or of stdin for `-`. Errors name the file and the line.
pub fn open_records(path: &Path) -> Result<impl Iterator<Item = Result<records::Record>> + use<>> {
    let Input { name, reader, .. } = open(path)?.without_games()?;
    Ok(records::read(reader).map(move |record| record.with_context(|| name.clone())))
}

pub fn ensure_not_stdout(input: &Option<Handle>, name: &str) -> Result<()> {
    ensure!(
        input.is_none() || *input != regular(Handle::stdout()),
        "the output is redirected to the input file {name}; only `review --output` can replace its input"
    );
    Ok(())
}

/// The regular file at a path, if there is one. Opening anything else could wait for ever.
pub fn regular_at(path: &Path) -> Option<Handle> {
    path.is_file().then(|| regular(Handle::from_path(path))).flatten()
}

/// Only a regular file can be destroyed; a terminal may well be both input and output.
pub fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

fn ensure_text(start: &[u8], name: &str, is_stdin: bool) -> Result<()> {
    let is_plain = name.chars().all(|sign| sign.is_alphanumeric() || "/._-".contains(sign));
    let file = match (is_stdin, is_plain) {
        (true, _) => "FILE".into(),
        (_, true) => name.into(),
        _ => format!("'{}'", name.replace('\'', r"'\''")),
    };
    let pipe = |command| format!("pipe it through `{command} {file}`, and give - as the file");
    if let Some((_, packer, command)) = PACKED.iter().find(|(magic, ..)| start.starts_with(magic)) {
        bail!("{name} is compressed with {packer}; {}", pipe(command));
    }
    ensure!(
        start.get(257..262) != Some(b"ustar") || !start.contains(&0),
        "{name} is a tar archive; {}",
        pipe(&"tar -xOf")
    );
    ensure!(
        !start.starts_with(b"%PDF") && !start.starts_with(br"{\rtf"),
        "{name} is a PDF or RTF document; save it as plain text"
    );
    // Even random bytes are one in nine of these, where text has at most a stray one.
    let controls = start.iter().filter(|&&byte| byte < b' ' && !b"\t\n\x0c\r\x1b".contains(&byte)).count();
    ensure!(
        controls < 3.max(start.len() / 16),
        "{name} is not text: it is binary, such as a database, or UTF-16 without a byte order mark; save it as UTF-8"
    );
    Ok(())
}

impl Input {
    /// Tells the user, as the text is read, if it is not in the encoding that it is taken for.
    pub fn watched(self) -> Self {
        let (name, utf8) = (self.name.clone(), Some(UTF_8.new_decoder_without_bom_handling()));
        let watch = Watch { text: self.reader, name, named: self.encoding, utf8 };
        Self { reader: BufReader::with_capacity(1 << 16, Box::new(watch)), ..self }
    }

    /// Refuses PGN, whose lines would pass as titles.
    pub fn without_games(mut self) -> Result<Self> {
        let is_pgn = self.contents()? == Contents::Games;
        ensure!(!is_pgn, "{} holds PGN, where lines of EPD or FEN are expected", self.name);
        Ok(self)
    }

    /// Goes by the first line that is more than a title, which stays unread.
    pub fn contents(&mut self) -> Result<Contents> {
        let is_position =
            |line: &[u8]| crate::text::starts_like_fen(&to_text(line)) || sheet::delimiter(line).is_some();
        let (mut head, mut expects_position) = (Vec::new(), false);
        let contents = loop {
            let start = head.len();
            if self.read_line(&mut head, MAX_LINE_BYTES - start)? == 0 {
                break sheet::delimiter(&head).map_or(Contents::Lines, Contents::Sheet);
            }
            let line = &head[start..];
            let text = to_text(line);
            if !expects_position && pgn::starts_game(line) && !text.starts_with(['#', '/']) {
                // A title above positions may start like a game, as `1. e4 lines` does.
                let later = self.reader.buffer().split(is_line_end);
                let is_tag = |line: &[u8]| line.starts_with(b"[") && line.contains(&b'"');
                let lines = [line].into_iter().chain(later.take_while(|line| !is_tag(line)));
                let mut titles = lines.take_while(|line| !pgn::is_surely_movetext(line) || is_position(line));
                expects_position = titles.any(is_position);
                if !expects_position {
                    break Contents::Games;
                }
            }
            if records::is_record(text.trim()) {
                break sheet::delimiter(&head).map_or(Contents::Lines, Contents::Sheet);
            }
        };
        self.put_back(head);
        Ok(contents)
    }

    /// Up to and including the next CR or LF.
    fn read_line(&mut self, into: &mut Vec<u8>, most: usize) -> Result<usize> {
        let start = into.len();
        for byte in (&mut self.reader).take(most as u64).bytes() {
            into.push(byte.with_context(|| format!("cannot read {}", self.name))?);
            if into.last().is_some_and(is_line_end) {
                break;
            }
        }
        Ok(into.len() - start)
    }

    fn put_back(&mut self, mut head: Vec<u8>) {
        let rest = mem::replace(&mut self.reader, BufReader::new(Box::new(io::empty())));
        head.extend(rest.buffer());
        self.reader =
            BufReader::with_capacity(rest.capacity(), Box::new(Cursor::new(head).chain(rest.into_inner())));
    }
}

struct Watch<R> {
    text: R,
    name: String,
    named: Option<&'static Encoding>,
    /// Gone once it has found a fault, or the end.
    utf8: Option<Decoder>,
}

impl<R: Read> Read for Watch<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.text.read(buffer)?;
        let text = &buffer[..length];
        if let Some(named) = self.named {
            if text.windows(3).any(|sign| sign == "\u{fffd}".as_bytes()) {
                return Err(io::Error::other(format!("it is not {}, as --encoding says", named.name())));
            }
        } else if let Some(mut utf8) = self.utf8.take() {
            match utf8.decode_to_utf8_without_replacement(text, &mut vec![0; length + 8], length == 0).0 {
                DecoderResult::Malformed(..) => warn(format!(
                    "{} is not Unicode, so it is read as Windows-1252; name another code page with --encoding",
                    self.name
                )),
                _ => self.utf8 = (length > 0).then_some(utf8),
            }
        }
        Ok(length)
    }
}
