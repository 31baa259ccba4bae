//! `candor label`: shows what the teacher says of positions.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Teacher, Weights, centipawns};
use crate::files::lines::warn;
use crate::files::{input, records};
use crate::insides::board::Board;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Positions in FEN or EPD, or - for stdin
    #[arg(value_name = "FILE")]
    positions: PathBuf,
    /// Stockfish 17.1's network file
    #[arg(long, value_name = "FILE")]
    teacher: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    let (input, weights) = (input::open(&args.positions)?, Weights::read(&args.teacher)?);
    let (mut teacher, mut out) = (Teacher::new(&weights), BufWriter::new(io::stdout().lock()));
    writeln!(out, "fen,output,centipawns")?;
    for (line, text) in records::lines(input.reader) {
        let record = records::on_line(line, text.and_then(|text| records::Record::parse(line, &text)));
        let record = record.with_context(|| input.name.clone())?;
        record.warnings.iter().for_each(|warning| warn(format!("{}: line {line}: {warning}", input.name)));
        let board = Board::new(record.game.position());
        let output = teacher.output(&board);
        writeln!(out, "{},{output},{}", record.game.fen(), centipawns(output, &board))?;
    }
    Ok(out.flush()?)
}
