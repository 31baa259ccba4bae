//! A mistake as a puzzle, in the PGN of a Lichess study's chapter.

use shakmaty::{Move, Position};

use super::judgement::Judgement;
use crate::explain::Step;
use crate::explain::side_name;
use crate::rules::Game;
use crate::rules::pgn::{Record, Token, move_number, ply_of};
use crate::rules::text::to_text;

/// `source` is the game in which `played` was played, and `number` its place in the file.
pub fn puzzle(source: &Record, number: usize, game: &Game, played: Move, judgement: &Judgement) -> String {
    let (ply, side) = (ply_of(game.position()), side_name(game.position().turn()));
    let (san, tag) = (Step::new(game, played).san, |name| source.tag(name).unwrap_or("?"));
    let title = format!("Game {number}, move {}: {} - {}", ply / 2 + 1, tag("White"), tag("Black"));
    let orientation = side.to_lowercase();
    let tags = [
        ("Event", &title[..]),
        ("Site", tag("Site")),
        ("Date", source.tag("Date").unwrap_or("????.??.??")),
        ("Round", tag("Round")),
        ("White", tag("White")),
        ("Black", tag("Black")),
        ("Result", "*"),
        ("ChapterName", &title),
        ("ChapterMode", "gamebook"),
        ("Orientation", &orientation),
    ];
    // The solution goes as far as the reason needs it, and ends with the solver's move.
    let (mut end, mut solution) = (game.clone(), Vec::new());
    for san in
        judgement.best.moves.line.iter().take(judgement.reason.better.len().saturating_sub(1) / 2 * 2 + 1)
    {
        solution.extend(end.parse_move(san).inspect(|&step| end.play(step)));
    }
    let mut record = Record::new(&tags, game.clone(), &solution);
    let comment = |text: &str| Token::Comment(format!(" {text} ").into());
    record
        .intro
        .push(comment(&format!("{} {san} was played. Find a better move for {side}.", move_number(ply))));
    let mark = judgement.mark.map(|mark| Token::Glyph(mark.glyph()));
    let wrong =
        [Token::Move { ply, san }].into_iter().chain(mark).chain([comment(judgement.reason.loss_text())]);
    record.turns[0].notes.extend([
        comment(&format!("In the game: {}", judgement.reason.text)),
        Token::Variation(wrong.collect()),
    ]);
    to_text(&record.to_pgn())
}
