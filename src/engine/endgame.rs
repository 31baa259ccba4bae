//! Puts the tablebases' results in the place of the root moves' searched scores.

use std::cmp::Ordering::{Equal, Greater, Less};
use std::cmp::Reverse;

use crate::board::Move;
use crate::search::{RootMove, Score};
use crate::tablebase::Verdict;

/// Stands for the distance where the DTZ table is missing, and is longer than any real one.
const UNKNOWN_PLIES: i32 = 500;

/// A verdict for each legal move.
pub struct Verdicts(pub Vec<(Move, Verdict)>);

impl Verdicts {
    /// With every distance known, following them wins, and the search need only look for mates.
    pub fn are_complete(&self) -> bool {
        self.0.iter().all(|(_, verdict)| verdict.plies.is_some())
    }

    /// `table` is sorted by searched score, which goes on deciding between moves of one verdict.
    pub fn overrule(&self, table: &mut [RootMove]) {
        for root_move in table.iter_mut() {
            if let Some(verdict) = self.on(root_move.mv()) {
                root_move.score = reconcile(verdict, root_move.score);
            }
        }
        let pressure = |root_move: &RootMove| self.on(root_move.mv()).map(|verdict| verdict.pressure);
        table.sort_by_key(|root_move| Reverse((root_move.score, pressure(root_move))));
    }

    fn on(&self, mv: Move) -> Option<Verdict> {
        self.0.iter().find(|judged| judged.0 == mv).map(|judged| judged.1)
    }
}

/// The search stands where it agrees with the verdict and knows more.
fn reconcile(verdict: Verdict, searched: Score) -> Score {
    let for_winner = |searched: Score| {
        let knows_more = searched.plies_to_mate().is_some() || verdict.plies.is_none();
        match searched.is_win() && knows_more {
            true => searched,
            false => Score::TABLEBASE_WIN - verdict.plies.unwrap_or(UNKNOWN_PLIES),
        }
    };
    match verdict.result {
        Greater => for_winner(searched),
        Less => -for_winner(-searched),
        Equal => Score::DRAW,
    }
}
