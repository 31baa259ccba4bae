//! Sides, lines and endings as people read them.

use shakmaty::Color;

use crate::rules::Ending;
use crate::rules::pgn::move_number;

pub fn side_name(side: Color) -> &'static str {
    side.fold_wb("White", "Black")
}

pub fn ending_text(ending: Ending) -> String {
    match ending {
        Ending::Checkmate { winner } => return format!("{} wins by checkmate", side_name(winner)),
        Ending::Stalemate => "draw by stalemate",
        Ending::Threefold => "draw by threefold repetition",
        Ending::FiftyMoves => "draw by the fifty-move rule",
        Ending::DeadPosition => "draw by insufficient material",
    }
    .into()
}

/// `12... Nf6 13. e5 Nd5`, for a line that starts so many halfmoves into the game.
pub fn numbered(first_ply: u32, line: &[String]) -> String {
    let word = |(ply, san): (u32, &String)| {
        if ply == first_ply || ply % 2 == 0 { format!("{} {san}", move_number(ply)) } else { san.clone() }
    };
    (first_ply..).zip(line).map(word).collect::<Vec<_>>().join(" ")
}
