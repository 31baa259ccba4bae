//! Carries out the commands that wait their turn, most of which are beyond UCI.

use std::path::Path;

use shakmaty::{Bitboard, File, Position, Rank, Square};

use super::options;
use super::session::{Emit, Output, Task};
use super::state::State;
use super::tools::{bench, genfens, perft};
use crate::{Description, Game, VERSION, Value, platform};

pub fn carry_out(task: Task, state: &mut State, emit: Emit) {
    let fail = |error: anyhow::Error| emit(Output::Error(format!("{error:#}")));
    let print = |line| emit(Output::Text(line));
    match task {
        Task::Say(output) => emit(output),
        Task::NewGame => state.new_game(emit),
        Task::Position { fen, moves } => state.set_position(fen.as_deref(), &moves, emit),
        Task::RefusePosition { cause } => state.refuse_position(cause, emit),
        Task::RefuseSearch { cause } => {
            [Output::Error(cause), Output::Finished(None)].into_iter().for_each(emit)
        }
        Task::SetOption { name, value } => options::set(state, &name, &value, emit).unwrap_or_else(fail),
        Task::Debug(on) => state.debug = on,
        Task::Draw => draw(state, emit),
        Task::Evaluate => evaluate(state, emit),
        Task::Compiler => compiler(state, emit),
        Task::Perft(depth) => {
            state.game(emit).iter().flat_map(|game| perft::divide(game, depth)).for_each(print)
        }
        Task::Bench(depth) => bench::run(depth).for_each(print),
        Task::Genfens(request) => {
            request
                .run(&|warning| emit(Output::Warning(warning)))
                .map_or_else(fail, |lines| lines.for_each(print));
        }
    }
}

pub fn parse_genfens(arguments: &str) -> Result<genfens::Request, String> {
    let request: genfens::Request = arguments.parse()?;
    // Stdin carries the commands, and waiting on it or on any other pipe would hang the session.
    let is_stream = |book: &&Path| *book == Path::new("-") || book.metadata().is_ok_and(|it| !it.is_file());
    if let Some(book) = request.book.as_deref().filter(is_stream) {
        return Err(format!("the book of genfens must be a file, which \"{}\" is not", book.display()));
    }
    Ok(request)
}

fn draw(state: &State, emit: Emit) {
    let Some(game) = state.game(emit) else { return };
    let position = game.position();
    let board = grid(1, |square| position.board().piece_at(square).map(|piece| piece.char().into()));
    let checkers = squares(position.checkers());
    let key = state.engine.describe(&game).key;
    emit(Output::Text(format!("{board}\nFen: {}\nKey: {key:016X}\nCheckers:{checkers}", game.fen())));
}

fn evaluate(state: &State, emit: Emit) {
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

fn compiler(state: &State, emit: Emit) {
    let Description { network, kernel, .. } = state.engine.describe(&Game::default());
    emit(Output::Text(format!(
        "Candor {VERSION}\nCompiler: {}\nInstructions: {}\nNetwork: {network}, {kernel} kernel",
        env!("CANDOR_COMPILER"),
        platform::instructions()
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
