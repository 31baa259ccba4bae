//! What a saved page holds of a game.

use serde::Serialize;

use super::coaching::Coaching;
use super::game::{GameReview, ReviewedMove, Sides};
use super::judgement::Packer;

/// A game's tables are packed together, and so are its trees, which halves their size.
#[derive(Serialize)]
pub struct PageParts {
    coaching: Option<Sides<Coaching>>,
    tables: String,
    trees: String,
}

#[derive(Serialize)]
struct PageRecord {
    #[serde(flatten)]
    review: GameReview,
    #[serde(flatten)]
    parts: PageParts,
}

impl PageParts {
    /// From a review that has packed nothing yet.
    pub fn new(review: &GameReview, packer: &impl Packer) -> Self {
        let table = |one: &ReviewedMove| one.judgement.as_ref()?.brief_table();
        let tree = |one: &ReviewedMove| one.judgement.as_ref()?.brief_tree(&one.noted.step);
        Self {
            coaching: Coaching::of_sides(review),
            tables: packer.pack(&Vec::from_iter(review.moves.iter().map(table))),
            trees: packer.pack(&Vec::from_iter(review.moves.iter().map(tree))),
        }
    }

    /// The page's record of that review.
    pub fn record(self, mut review: GameReview) -> impl Serialize {
        review.judgements_mut().for_each(|judgement| judgement.trim());
        PageRecord { review, parts: self }
    }
}
