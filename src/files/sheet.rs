//! Positions in a column of CSV, TSV or the like.

use std::collections::VecDeque;
use std::io::{Chain, Read, Take};

use anyhow::{Context, Result, anyhow, ensure};

use super::lines::{LfEnds, MAX_LINE_BYTES};
use super::records::{DELIMITERS, MAX_CLOCK, Record, is_comment, is_numbered, starts_with_position};
use crate::pgn::castling_mode;
use crate::text::{excerpt, is_line_end, to_text};

/// What a header may call the position.
const POSITION_NAMES: [&str; 4] = ["fen", "epd", "position", "board"];
/// The operations that show a tab or a semicolon to be EPD's own.
const OPCODES: [&str; 11] = ["bm", "am", "dm", "id", "moves", "hmvc", "fmvn", "ce", "pv", "sm", "acd"];
const BUFFER_BYTES: usize = 1 << 13;

pub struct Sheet<R> {
    /// Of the columns other than the position's.
    pub names: Vec<String>,
    pub warnings: Vec<String>,
    rows: Rows<R>,
    /// Read in search of the first position.
    early: VecDeque<Cells>,
    header: Option<Vec<String>>,
    position_column: usize,
}

pub struct Row {
    /// Where it starts, counted from 1.
    pub line: usize,
    /// As it was written.
    pub position: String,
    /// Each other cell, under its column's name.
    pub columns: Vec<(String, String)>,
    fault: Option<String>,
}

/// A row's line and cells.
type Cells = (usize, Vec<String>);

struct Rows<R> {
    reader: csv::Reader<Take<Chain<LfEnds<R>, &'static [u8]>>>,
    delimiter: char,
}

impl<R: Read> Rows<R> {
    fn new(input: R, delimiter: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter).has_headers(false).flexible(true).buffer_capacity(BUFFER_BYTES);
        // Lines can be counted only if every row ends in LF.
        Self {
            reader: builder.from_reader(LfEnds::new(input).chain(&b"\n"[..]).take(0)),
            delimiter: delimiter.into(),
        }
    }

    /// The next row that is not blank.
    fn read(&mut self) -> Result<Option<Cells>> {
        let mut record = csv::ByteRecord::new();
        loop {
            let before = self.reader.position().line();
            self.reader.get_mut().set_limit((MAX_LINE_BYTES + BUFFER_BYTES) as u64);
            if !self.reader.read_byte_record(&mut record)? {
                return Ok(None);
            }
            ensure!(
                self.reader.get_ref().limit() > 0,
                "line {before}: the row is longer than 1 MiB, or a quote is never closed"
            );
            let inner_lines = record.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
            let line = (self.reader.position().line() - 1 - inner_lines).max(before);
            let cells: Vec<_> = record.iter().map(to_text).collect();
            if filled(&cells) > 0 {
                return Ok(Some((line as usize, cells)));
            }
        }
    }
}

/// How far a row's cells hold text.
fn filled(cells: &[String]) -> usize {
    cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
}

/// A quote that follows a space is part of its cell.
fn bare(cell: &str) -> &str {
    let cell = cell.trim().trim_start_matches('\u{feff}');
    let inside = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(cell)
}

fn is_position(cell: &str) -> bool {
    starts_with_position(bare(cell))
}

fn names_position(cell: &str) -> bool {
    let lower = cell.to_lowercase();
    lower.split(|c: char| !c.is_alphabetic()).any(|word| POSITION_NAMES.contains(&word))
}

/// What divides the columns of a file that starts so, up to its first position. A line of FEN or EPD has none.
pub fn delimiter(head: &[u8]) -> Option<u8> {
    let last_line = to_text(head.trim_ascii_end().rsplit(is_line_end).next()?);
    if !(last_line.contains('/') || last_line.contains("startpos")) {
        return None;
    }
    let divides = |&delimiter: &char| {
        let mut reader = Rows::new(head, delimiter as u8);
        let rows: Vec<_> = std::iter::from_fn(|| reader.read().ok()?).map(|(_, cells)| cells).collect();
        let Some((row, above)) = rows.split_last() else { return false };
        let Some(column) = row.iter().position(|cell| is_position(cell)) else { return false };
        let is_named = |header: &Vec<String>| {
            row.len() > 1
                && header.len() == row.len()
                && names_position(&header[column])
                && filled(header) > 1
        };
        let cell = bare(&row[column]);
        let is_quoted = last_line.contains(&format!("\"{}", cell.split('"').next().unwrap_or_default()));
        let is_bare_fen = cell.split_whitespace().skip(4).all(|clock| clock.parse::<u64>().is_ok());
        // The fields of one FEN may themselves be divided by tabs.
        let is_whole = !matches!(row.get(column + 1).map(|next| next.trim()), Some("w" | "b"))
            || cell.split_whitespace().count() > 1;
        let is_epd = column == 0 && "\t;".contains(delimiter) && follows_in_epd(&row[1..]);
        let is_in_comment = row[..column].iter().any(|cell| cell.contains('{')) && !is_quoted;
        let is_alone = match row.len() {
            1 => is_quoted && last_line.trim_end().ends_with('"') && !cell.contains(DELIMITERS),
            _ => (is_quoted || !cell.contains(DELIMITERS) && (column > 0 || is_bare_fen)) && !is_epd,
        };
        is_whole && (above.iter().any(is_named) || is_alone && !is_in_comment)
    };
    DELIMITERS.into_iter().find(divides).map(|delimiter| delimiter as u8)
}

/// Whether these cells are a FEN's clocks, operations or comment, or nothing.
fn follows_in_epd(cells: &[String]) -> bool {
    let is_own = |cell: &String| {
        let Some((first, rest)) = cell.trim().split_once(' ') else { return false };
        let are_clocks = first.parse().is_ok_and(|clock: u64| clock <= MAX_CLOCK)
            && rest.starts_with(|c: char| c.is_ascii_digit());
        are_clocks
            || is_numbered(first)
            || ["#", "//"].contains(&first)
            || OPCODES.contains(&&*first.to_lowercase())
    };
    filled(cells) == 0 || cells.iter().any(is_own)
}

impl<R: Read> Sheet<R> {
    /// Reads up to the first position, and finds the header above it, if there is one.
    pub fn open(input: R, delimiter: u8) -> Result<Self> {
        let (mut rows, mut above) = (Rows::new(input, delimiter), Vec::new());
        let first = loop {
            let row = rows.read()?.context("no positions found")?;
            if row.1.iter().any(|cell| is_position(cell)) {
                break row;
            }
            above.push(row);
        };
        let width = filled(&first.1);
        // Any other row is a title.
        let spans = |cells: &[String]| {
            cells.len() >= width
                && cells.iter().filter(|cell| !cell.trim().is_empty()).count() >= width.min(2)
        };
        let is_named = |(_, cells): &Cells| spans(cells) && cells.iter().any(|cell| names_position(cell));
        let is_words = |(_, cells): &Cells| {
            spans(cells)
                && cells.iter().all(|cell| cell.trim().parse::<f64>().is_err() && !cell.contains("//"))
        };
        let header_row = above.iter().rposition(is_named).or_else(|| above.iter().rposition(is_words));
        let mut early = VecDeque::from(above.split_off(header_row.map_or(above.len(), |row| row + 1)));
        let header = header_row.and_then(|_| above.pop()).map(|(_, cells)| cells);
        let titles = above.iter().filter(|(_, cells)| cells.len() > 1 && spans(cells));
        let mut warnings: Vec<_> = titles
            .map(|(line, _)| format!("line {line} holds no position, and is read as a title"))
            .collect();

        let mut names = column_names(header.as_deref(), &first.1);
        let positions: Vec<_> = (0..width).filter(|&column| is_position(&first.1[column])).collect();
        let named = names.iter().position(|name| name.eq_ignore_ascii_case("fen"));
        let position_column = named.unwrap_or(positions[0]);
        if named.is_none() && positions.len() > 1 {
            let name = excerpt(&names[position_column]);
            warnings
                .push(format!("several columns hold positions; \"{name}\" is read, unless one is named fen"));
        }
        names.remove(position_column);
        early.push_back(first);
        Ok(Self { names, warnings, rows, early, header, position_column })
    }

    /// The next row of data, or `None` at the end. After an error no more can be read.
    pub fn read(&mut self) -> Result<Option<Row>> {
        loop {
            let next = if self.early.is_empty() { self.rows.read()? } else { self.early.pop_front() };
            let Some((line, cells)) = next else { return Ok(None) };
            let is_remark = is_comment(cells[0].trim_start())
                && !cells[0].trim().is_empty()
                && (self.position_column == 0 || filled(&cells) <= self.position_column);
            if !is_remark && self.header.as_ref() != Some(&cells) {
                return Ok(Some(self.row(line, cells)));
            }
        }
    }

    fn row(&self, line: usize, mut cells: Vec<String>) -> Row {
        let (width, filled) = (self.names.len() + 1, filled(&cells));
        let is_row = |text: &str| {
            let mut cells = text.split(self.rows.delimiter);
            cells.clone().count() >= width && cells.nth(self.position_column).is_some_and(is_position)
        };
        let taken = cells.iter().flat_map(|cell| cell.lines().skip(1)).filter(|text| is_row(text)).count();
        let fault = match (taken, filled > width) {
            (1.., _) => Some(format!("a quote is never closed, and takes in {taken} of the rows below")),
            (_, true) => Some(format!("the row has {filled} cells, where the first has {width}")),
            _ => None,
        };
        cells.resize(width, String::new());
        let position = cells.remove(self.position_column);
        Row { line, position, columns: self.names.iter().cloned().zip(cells).collect(), fault }
    }
}

/// A name for each column, and no two alike.
fn column_names(header: Option<&[String]>, first: &[String]) -> Vec<String> {
    let width = header.map_or(first.len(), |header| filled(header).max(filled(first)));
    let mut seen = std::collections::HashSet::new();
    let name = |column: usize| {
        let given = header.map_or("", |header| bare(&header[column]));
        let given = given.strip_prefix("# ").unwrap_or(given);
        let mut name = if given.is_empty() { format!("column_{}", column + 1) } else { given.into() };
        while !seen.insert(name.clone()) {
            name += &format!("_{}", column + 1);
        }
        name
    };
    (0..width).map(name).collect()
}

impl Row {
    pub fn cell(&self, name: &str) -> Option<&str> {
        self.columns.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, cell)| cell.as_str())
    }

    /// A column `variant` counts as PGN's tag does.
    pub fn record(&self) -> Result<Record> {
        self.fault.clone().map_or(Ok(()), |fault| Err(anyhow!(fault)))?;
        ensure!(!bare(&self.position).is_empty(), "the position's cell is empty");
        Record::parse_in(
            self.line,
            bare(&self.position),
            castling_mode(self.cell("variant").unwrap_or_default())?,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::input::{self, Contents};

    const FEN: &str = "4k3/8/8/8/8/8/8/4K2R w K -";

    /// The warnings, and each row's line, clocks and other cells. `@` stands for the FEN.
    fn read(text: &str) -> Option<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text.replace('@', FEN)).unwrap();
        let mut input = input::open(file.path()).unwrap();
        let Contents::Sheet(delimiter) = input.contents().unwrap() else { return None };
        let mut sheet = Sheet::open(input.reader, delimiter).unwrap();
        let mut said = sheet.warnings.clone();
        while let Some(row) = sheet.read().unwrap() {
            let fen = row.record().map_or_else(|error| error.to_string(), |record| record.game.fen());
            let cells: String = row.columns.iter().map(|(name, cell)| format!(" {name}={cell}")).collect();
            said.push(format!("{}: {}{cells}", row.line, fen.replace(FEN, "@")));
        }
        Some(said.join(" / "))
    }

    #[test]
    fn the_position_may_stand_in_any_column() {
        for (text, meant) in [
            ("@\t1500", "1: @ 0 1 column_2=1500"),
            ("@ 0 2,1500\n@ 7,9\n", "1: @ 0 2 column_2=1500 / 2: @ 7 1 column_2=9"),
            ("@\t1500 1800", "1: @ 0 1 column_2=1500 1800"),
            ("@;0,35", "1: @ 0 1 column_2=0,35"),
            ("@ 0 2 | 35 | 0.5", "1: @ 0 2 column_2= 35  column_3= 0.5"),
            ("1,e2e4,@ 3 4,1-0", "1: @ 3 4 column_1=1 column_2=e2e4 column_4=1-0"),
            ("https://a.org/b,@", "1: @ 0 1 column_1=https://a.org/b"),
            ("fen\n\"@\"", "2: @ 0 1"),
            ("\"id\",\"FEN\"\r\n\"a, \"\"b\"\"\",\"@\"\r\n", "2: @ 0 1 id=a, \"b\""),
            ("id, fen\n7, \"@\"", "2: @ 0 1 id=7"),
            ("epd\telo\n@ hmvc 5;\t9", "2: @ 5 1 elo=9"),
            ("eval;fen\n#3;@\n;@", "2: @ 0 1 eval=#3 / 3: @ 0 1 eval="),
            ("before,fen\n@ 1 1,@ 2 2", "2: @ 2 2 before=4k3/8/8/8/8/8/8/4K2R w K - 1 1"),
            (",a,a,setup\n0,x,y,@", "2: @ 0 1 column_1=0 a=x a_3=y"),
        ] {
            assert_eq!(read(text).as_deref(), Some(meant), "{text}");
        }
    }

    #[test]
    fn titles_blank_rows_and_cells_of_several_lines_keep_the_count_of_lines() {
        let text = "1. e4 lines,,\n\nfen,note,\n,,\n@,\"a\nb\",\n# remark\n\nfen,note,\n@";
        for text in [text.into(), text.replace('\n', "\r"), format!("\u{feff}{}", text.replace('\n', "\r\n"))]
        {
            assert_eq!(read(&text).unwrap(), "5: @ 0 1 note=a\nb / 10: @ 0 1 note=");
        }
    }

    #[test]
    fn lines_of_fen_or_epd_and_games_are_no_sheet() {
        for text in [
            "@",
            "@;",
            "@\t",
            "@ bm Rh2, Rh3; id \"a\";",
            "@ ;D1 15 ;D2 66",
            "@\tbm Rh2;",
            "@\t3 9",
            "@\t# a, b",
            "My FEN list, 2024\n@",
            ";@\n@",
            "4k3/8/8/8/8/8/8/4K2R\tw\tK\t-",
            "[FEN \"@\"]",
            "1. e4 {not, @, but} *",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn what_is_not_read_is_named() {
        for (text, named) in [
            ("id,fen\n1,\n2,@", "2: the position's cell is empty id=1"),
            ("id,fen\n1,rubbish\n2,@", "2: malformed FEN"),
            ("1,rubbish\n2,@", "line 1 holds no position"),
            ("@,a\n@,a,b", "2: the row has 3 cells, where the first has 2"),
            ("@,a\n@,\"b\n@,c\n@,d\n", "2: a quote is never closed, and takes in 2 of the rows below"),
            ("from,to\n@,@", "several columns hold positions; \"from\" is read"),
            ("fen,variant\n@,atomic", "2: the variant atomic is not chess"),
            ("fen,variant\n3k4/8/8/8/8/8/8/R5K1 w Q -,standard", "R5K1 w - - 0 1"),
        ] {
            assert!(read(text).unwrap().contains(named), "{text}: {:?}", read(text));
        }
        let endless = format!("{FEN},a\n{FEN},\"");
        let mut sheet = Sheet::open(endless.as_bytes().chain(std::io::repeat(b'x')), b',').unwrap();
        assert!(sheet.read().is_ok() && sheet.read().is_err());
    }
}
