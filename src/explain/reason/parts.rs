//! A reason in two parts, so that a lesson can say what a move loses and keep the best move to itself.

use serde::Serialize;
use shakmaty::Move;

use super::{Comparison, Reason, centipawns, phrases};
use crate::engine::{Value, pawns};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Parts {
    #[serde(skip_serializing_if = "Option::is_none")]
    loses: Option<Loss>,
    #[serde(skip_serializing_if = "Option::is_none")]
    misses: Option<String>,
}

/// Neither field holds the best move, even as a later move of the line.
#[derive(Clone, Debug, Serialize)]
struct Loss {
    text: String,
    refutation: Vec<String>,
}

impl Comparison<'_> {
    pub(super) fn parts(&self, loss: Option<Reason>, miss: Option<&Reason>) -> Parts {
        Parts {
            loses: Some(loss.map_or_else(|| self.lost_ground(), |loss| self.discreet(loss))),
            misses: miss.map(|miss| miss.text.clone()),
        }
    }

    /// The reply is left out: where nothing is lost, it only parries what was missed.
    fn lost_ground(&self) -> Loss {
        let text =
            match (phrases::turn(centipawns(self.best_value), centipawns(self.own_value)), self.best_value) {
                (Some(turn), _) => phrases::capitalised(&turn) + ".",
                (None, Value::Mate(_)) => "Still wins, but later than the best move.".into(),
                (None, _) => format!("Scores {} below the best move.", pawns(self.gap())),
            };
        Loss { text, refutation: Vec::new() }
    }

    fn discreet(&self, Reason { text, mut refutation, .. }: Reason) -> Loss {
        let best = self.best.moves[0];
        let is_like_best = |later: &Move| (later.role(), later.to()) == (best.role(), best.to());
        if !self.own.moves.iter().take(1 + refutation.len()).step_by(2).skip(1).any(is_like_best) {
            return Loss { text, refutation };
        }
        refutation.truncate(1);
        let claim = text.split([':', '.']).next().unwrap_or_default();
        Loss { text: format!("{claim}, starting with {}.", self.words(self.own.moves, 1, 2)), refutation }
    }
}
