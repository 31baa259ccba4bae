//! Puts the tablebases' results in the place of the root moves' searched scores.

use std::cmp::Ordering::{Equal, Greater, Less};

use crate::board::Move;
use crate::search::{RootMove, Score};
use crate::tablebase::Verdict;

/// Stands for the distance where the DTZ table is missing, and is longer than any that the fifty-move rule allows.
const UNKNOWN_PLIES: i32 = 500;
/// What the scores of tablebase wins have room for.
const MOST_PLIES: i32 = 999;

/// A verdict for each legal move.
pub struct Verdicts(pub Vec<(Move, Verdict)>);

impl Verdicts {
    /// With every distance known, following them wins, and the search need only look for mates.
    pub fn are_complete(&self) -> bool {
        self.0.iter().all(|(_, verdict)| verdict.plies.is_some())
    }

    /// The searched score goes on deciding between moves of one verdict.
    pub fn overrule(&self, root_move: &mut RootMove) {
        let Some(&(_, verdict)) = self.0.iter().find(|judged| judged.0 == root_move.mv()) else { return };
        let searched = root_move.score;
        (root_move.score, root_move.tiebreak) = (reconcile(verdict, searched), (verdict.pressure, searched));
        // Their scores would contradict it.
        if root_move.score != searched {
            root_move.replies.clear();
        }
    }
}

/// The search stands where it agrees with the verdict and knows more.
fn reconcile(verdict: Verdict, searched: Score) -> Score {
    let for_winner = |searched: Score| {
        let knows_more = searched.plies_to_mate().is_some() || verdict.plies.is_none();
        match searched.is_win() && knows_more {
            true => searched,
            false => Score::TABLEBASE_WIN - verdict.plies.unwrap_or(UNKNOWN_PLIES).min(MOST_PLIES),
        }
    };
    match verdict.result {
        Greater => for_winner(searched),
        Less => -for_winner(-searched),
        Equal => Score::DRAW,
    }
}
