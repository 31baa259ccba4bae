//! Reads the scores and results of games that fastchess or Cute Chess saved.

use std::path::Path;

use anyhow::{Context, Result};
use shakmaty::{KnownOutcome, Position};

use super::self_play::{Turn, internal_score};
use crate::Value;
use crate::files::input;
use crate::pgn::{PieceKind, Pieces, Record, Token};

/// Hands over each game with its number from 0. One that a fault ended, such as a loss on time, has no outcome.
pub fn read(
    path: &Path,
    player: Option<&str>,
    mut take: impl FnMut(usize, (Vec<Turn>, Option<KnownOutcome>)),
) -> Result<()> {
    let input = input::open(path)?;
    let games = Pieces::new(input.reader)
        .filter(|piece| piece.as_ref().map_or(true, |it| it.kind == PieceKind::Game));
    for (number, piece) in games.enumerate() {
        let place = || format!("{}: game {}", input.name, number + 1);
        take(number, scored(&Record::parse(&piece.with_context(place)?.text).with_context(place)?, player));
    }
    Ok(())
}

fn scored(record: &Record, player: Option<&str>) -> (Vec<Turn>, Option<KnownOutcome>) {
    let turns = record.positions().zip(&record.turns).filter_map(|(game, turn)| {
        let score = internal_score(turn.notes.iter().find_map(centipawns)?, &game);
        let mover = record.tag(game.position().turn().fold_wb("White", "Black"));
        (player.is_none() || mover == player).then_some(Turn { game, score })
    });
    let is_fair = record
        .tag("Termination")
        .is_none_or(|cause| ["normal", "adjudication"].contains(&&*cause.to_lowercase()));
    (turns.collect(), record.tag("Result").filter(|_| is_fair).and_then(|result| result.parse().ok()))
}

/// From a comment such as `+0.35/14 0.12s`, which is for the side that moved.
fn centipawns(note: &Token) -> Option<Value> {
    let Token::Comment(text) = note else { return None };
    let pawns: f64 = str::from_utf8(text).ok()?.split_once('/')?.0.trim().parse().ok()?;
    (pawns.abs() < 100.0).then(|| Value::Centipawns((100.0 * pawns).round() as i32))
}

#[cfg(test)]
mod tests {
    use shakmaty::Color;

    use super::*;

    #[test]
    fn scores_are_the_movers_and_a_loss_on_time_is_no_result() {
        let read = |termination: &str| {
            let moves = "1. f3 {book} e5 {+0.85/9 0.1s} 2. g4 {-1.20/3 0s} Qh4# {+M1/1 0s} 0-1";
            let text = format!("[Result \"0-1\"]\n[Termination \"{termination}\"]\n\n{moves}");
            scored(&Record::parse(text.as_bytes()).unwrap(), None)
        };
        let (turns, outcome) = read("Normal");
        assert_eq!(outcome, Some(KnownOutcome::Decisive { winner: Color::Black }));
        assert_eq!(turns.len(), 2);
        for (turn, centipawns) in turns.iter().zip([85, -120]) {
            assert_eq!(turn.score, internal_score(Value::Centipawns(centipawns), &turn.game));
        }
        assert_eq!(read("time forfeit").1, None);
    }

    #[test]
    fn a_named_player_keeps_only_its_own_scores() {
        let text = "[White \"Peer\"]\n[Black \"Candor\"]\n\n1. e4 {+0.30/9} e5 {-0.20/9} 2. Nf3 {+0.40/9} *";
        let record = Record::parse(text.as_bytes()).unwrap();
        let counts =
            [None, Some("Peer"), Some("Candor"), Some("Other")].map(|name| scored(&record, name).0.len());
        assert_eq!(counts, [3, 2, 1, 0]);
    }
}
