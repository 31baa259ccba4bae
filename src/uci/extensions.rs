//! The commands beyond UCI.

use std::path::Path;

use shakmaty::{Bitboard, File, Position, Rank, Square};

use super::session::{Command, Output, State};
use crate::board::Board;
use crate::engine::{Description, VERSION, Value};
use crate::hardware;
use crate::measure::{bench, genfens, perft};
use crate::rules::Game;

pub fn perft(depth: &str) -> Result<Command, String> {
    let depth = perft::parse_depth(depth)?;
    Ok(Command::Displacing(Box::new(move |state, emit| {
        if let Some(game) = state.game(emit) {
            perft::divide(&game, depth).map(Output::Text).for_each(emit);
        }
    })))
}

pub fn bench(depth: &str) -> Result<Command, String> {
    let depth = if depth.is_empty() { bench::DEFAULT_DEPTH } else { bench::parse_depth(depth)? };
    Ok(Command::queued(move |_, emit| bench::run(depth).map(Output::Text).for_each(emit)))
}

pub fn genfens(arguments: &str) -> Result<Command, String> {
    let request: genfens::Request = arguments.parse()?;
    // Stdin carries the commands, and waiting on it or on any other pipe would hang the session.
    let is_stream = |book: &&Path| *book == Path::new("-") || book.metadata().is_ok_and(|it| !it.is_file());
    if let Some(book) = request.book.as_deref().filter(is_stream) {
        return Err(format!("the book of genfens must be a file, which \"{}\" is not", book.display()));
    }
    Ok(Command::queued(move |_, emit| match request.run(&|warning| emit(Output::Warning(warning))) {
        Ok(lines) => lines.map(Output::Text).for_each(emit),
        Err(error) => emit(Output::Error(format!("{error:#}"))),
    }))
}

pub fn draw(state: &mut State, emit: &dyn Fn(Output)) {
    let Some(game) = state.game(emit) else { return };
    let position = game.position();
    let board = grid(1, |square| position.board().piece_at(square).map(|piece| piece.char().into()));
    let checkers = squares(position.checkers());
    let key = Board::new(position).key();
    emit(Output::Text(format!("{board}\nFen: {}\nKey: {key:016X}\nCheckers:{checkers}", game.fen())));
}

pub fn evaluate(state: &mut State, emit: &dyn Fn(Output)) {
    let Some(game) = state.game(emit) else { return };
    let description = state.engine.describe(&game);
    let board = grid(8, |square| {
        let piece = game.position().board().piece_at(square)?.char();
        let worth = description.pieces.iter().find(|entry| entry.0 == square);
        Some(worth.map_or(piece.into(), |entry| format!("{piece} {:+}", Value::Centipawns(entry.2))))
    });
    let caveat = if game.position().is_check() { "; in check, where the search does not use it" } else { "" };
    emit(Output::Text(format!(
        "{board}\nEach figure is what that piece adds to the score.\n\
         Network: {}, {} kernel\nEvaluation: {:+} (pawns, for White{caveat})",
        description.network,
        description.kernel,
        Value::Centipawns(description.score)
    )));
}

pub fn compiler(state: &mut State, emit: &dyn Fn(Output)) {
    let Description { network, kernel, .. } = state.engine.describe(&Game::default());
    emit(Output::Text(format!(
        "Candor {VERSION}\nCompiler: {}\nInstructions: {}\nNetwork: {network}, {kernel} kernel",
        env!("CANDOR_COMPILER"),
        hardware::instructions()
    )));
}

/// The board from White's side, with cells `width` wide.
fn grid(width: usize, cell: impl Fn(Square) -> Option<String>) -> String {
    let row = |label: char, cells: [String; 8]| {
        let line = cells.iter().fold(label.to_string(), |line, cell| format!("{line} {cell:^width$}"));
        format!("{}\n", line.trim_end())
    };
    let ranks = Rank::ALL.into_iter().rev().map(|rank| {
        row(rank.char(), File::ALL.map(|file| cell(Square::from_coords(file, rank)).unwrap_or(".".into())))
    });
    ranks.chain([row(' ', File::ALL.map(|file| file.to_string()))]).collect()
}

fn squares(squares: Bitboard) -> String {
    squares.into_iter().map(|square| format!(" {square}")).collect()
}
