//! A reason in two parts, so that a lesson can say what a move loses and keep the best move to itself.

use serde::Serialize;
use shakmaty::Move;

use super::{Comparison, Facts, Reason, centipawns, phrases};
use crate::engine::{Value, pawns};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Parts {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loses: Option<Loss>,
    #[serde(skip_serializing_if = "Option::is_none")]
    misses: Option<String>,
}

/// Neither field holds the best move, even as a later move of the line.
#[derive(Clone, Debug, Serialize)]
pub struct Loss {
    pub text: String,
    refutation: Vec<String>,
}

impl Reason {
    /// What the move loses, without a word of the best move.
    pub(crate) fn loss_text(&self) -> &str {
        self.parts.loses.as_ref().map_or(&self.text, |loss| &loss.text)
    }

    /// Keeps only what a page shows: the sentence, its arrows and, where a lesson may need it, the loss.
    pub(crate) fn brief(self, has_lesson: bool) -> Self {
        let parts = Parts { loses: self.parts.loses.filter(|_| has_lesson), misses: None };
        Self { better: Vec::new(), facts: Facts::default(), parts, ..self }
    }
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
        let is_like_best = |later: &Move| {
            later.to() == best.to() && (later.role() == best.role() || later.from() == best.from())
        };
        if !self.own.moves.iter().take(1 + refutation.len()).step_by(2).skip(1).any(is_like_best) {
            return Loss { text, refutation };
        }
        refutation.truncate(1);
        let claim = text.split([':', '.']).next().unwrap_or_default();
        Loss { text: format!("{claim}, starting with {}.", self.words(self.own.moves, 1, 2)), refutation }
    }
}
