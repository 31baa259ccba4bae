//! Fuzzes the PGN reader and writer, and searches where each accepted game ends.

use super::annotate;
use super::notes::Noted;
use crate::engine::fuzz;
use crate::rules::pgn::{Piece, PieceKind, Pieces, Record};
use crate::rules::text::to_text;

fn games(text: &[u8]) -> Vec<Piece> {
    let pieces: Vec<_> = Pieces::new(text).map(Result::unwrap).collect();
    assert!(pieces.iter().flat_map(|piece| &piece.text).eq(text), "cutting loses nothing");
    pieces.iter().for_each(|piece| drop(piece.unread_moves()));
    pieces.into_iter().filter(|piece| piece.kind == PieceKind::Game).collect()
}

pub fn pgn(bytes: &[u8]) {
    for mut record in games(bytes).iter().filter_map(|piece| Record::parse(&piece.text).ok()) {
        let written = record.to_pgn();
        let [piece] = &games(&written)[..] else { panic!("not one game: {:?}", to_text(&written)) };
        let again =
            Record::parse(&piece.text).unwrap_or_else(|error| panic!("{error}: {:?}", to_text(&written)));
        let moves = |record: &Record| record.turns.iter().map(|turn| turn.played).collect::<Vec<_>>();
        let keeps_tags = record.tags.is_empty() || again.tags == record.tags;
        assert!(keeps_tags && moves(&again) == moves(&record), "{:?}", to_text(&written));

        let games: Vec<_> = record.positions().collect();
        for (turn, game) in record.turns.iter_mut().zip(&games) {
            annotate::remove_review(&mut turn.notes);
            Noted::new(game, turn.played, &turn.notes);
        }
        fuzz::with_engine(|engine| fuzz::search(engine, &games[games.len() - 1]));
    }
}
