//! The names and ECO codes of openings, from Lichess's list. They go by position, so transpositions have them too.

use serde::Serialize;
use shakmaty::fen::Epd;
use shakmaty::{Chess, EnPassantMode, Position};

use crate::platform::with_deep_stack;

/// No named position has fewer men, so an ending never waits for the list to be read.
const FEWEST_MEN: usize = 20;

/// A named position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Opening {
    /// As in `B20`.
    pub eco: &'static str,
    /// As in "Sicilian Defense: Bowdler Attack".
    pub name: &'static str,
}

impl Opening {
    /// The name of this very position, if it has one.
    pub fn of(position: &Chess) -> Option<Self> {
        if position.board().occupied().count() < FEWEST_MEN || position.castles().mode().is_chess960() {
            return None;
        }
        let epd = Epd::from_position(position, EnPassantMode::PseudoLegal).to_string();
        // Unoptimised, that crate copies whole tables onto the stack.
        let named = with_deep_stack(|| esca::openings::lookup(&esca::Position::from_fen(&epd).ok()?))?;
        Some(Self { eco: named.eco, name: named.name })
    }

    /// "Sicilian Defense", without the variation.
    pub fn family(self) -> &'static str {
        self.name.split([':', ',']).next().unwrap_or(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Game, played};

    #[test]
    fn a_position_has_its_name_by_any_order_of_moves() {
        let named = |moves| Opening::of(played(&Game::default().fen(), moves).position());
        assert_eq!(named("e4 e5 Nf3 Nc6 Bb5"), Some(Opening { eco: "C60", name: "Ruy Lopez" }));
        assert_eq!(named("Nf3 Nc6 e4 e5 Bb5"), named("e4 e5 Nf3 Nc6 Bb5"));
        assert_eq!(named("c4 e6 Nc3 Nf6 d4 Bb4").map(Opening::family), Some("Nimzo-Indian Defense"));
        assert_eq!([named(""), named("a3 h6 Ra2 Rh7")], [None, None]);
    }
}
