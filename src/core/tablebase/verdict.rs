//! What each move of a game's position leads to, with the fifty-move clock and repetitions counted.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::HashMap;

use shakmaty::{Chess, Position};
use shakmaty_syzygy::{AmbiguousWdl, Dtz, MaybeRounded, Wdl};

use super::Prober;
use crate::board::{Board, Draw, FIFTY_MOVES, Move, Past};
use crate::rules::Game;

/// Longer than any distance that a tablebase holds.
const FAR: i32 = 2000;
/// So many positions are looked into for one move. A win that is still in doubt then counts, and ranks last among wins.
const MOST_DOUBTS: usize = 500;

/// A move's worth to the side that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// `Greater` for a win and `Less` for a loss.
    pub result: Ordering,
    /// Plies until the next capture, pawn move or mate, this move included; unknown without a DTZ table.
    pub plies: Option<i32>,
    /// Ranks the draws: above 0 where only the fifty-move rule stops a win, and below where it stops a loss.
    pub pressure: i32,
}

impl Verdict {
    const DRAW: Self = Self { result: Equal, plies: Some(0), pressure: 0 };

    /// `theirs` is the opponent's result, after the move.
    fn new(theirs: Wdl, plies: Option<i32>) -> Self {
        let (result, pressure) = match -theirs {
            Wdl::Win => (Greater, 0),
            Wdl::Loss => (Less, 0),
            drawn => (Equal, drawn.signum() * (FAR - plies.unwrap_or(0))),
        };
        Self { result, plies, pressure }
    }
}

impl Prober<'_> {
    /// A verdict on every legal move, or on none: the search's guesses cannot be ranked among results.
    pub fn judge(&self, game: &Game) -> Option<Vec<(Move, Verdict)>> {
        let root = Board::new(game.position());
        if !self.covers(&root) {
            return None;
        }
        let mut past = game.past();
        past.push(&root);
        root.legal_moves()
            .into_iter()
            .map(|mv| Some((mv, self.judge_move(root.after(mv), past.clone())?)))
            .collect()
    }

    pub(super) fn judge_move(&self, after: Board, mut past: Past) -> Option<Verdict> {
        if !after.has_moves() && after.in_check() {
            return Some(Verdict::new(Wdl::Loss, Some(1)));
        }
        let counts = |draw| draw != Draw::FiftyMoves || self.probing.fifty_move_rule;
        if !after.has_moves() || past.draw(&after, 0).is_some_and(counts) {
            return Some(Verdict::DRAW);
        }
        let verdict = self.look_up(&after.to_referee()?)?;
        past.push(&after);
        let can_repeat =
            || after.legal_moves().iter().any(|&reply| past.is_repetition(&after.after(reply), 0));
        Some(if verdict.result == Greater && can_repeat() { Verdict::DRAW } else { verdict })
    }

    fn look_up(&self, after: &Chess) -> Option<Verdict> {
        let clock = after.halfmoves();
        if clock > 0
            && let Some(distance) = self.ask(|syzygy| syzygy.probe_dtz(after))
        {
            let Dtz(plies) = distance.ignore_rounding();
            let result = self.within_the_clock(after, distance, &mut HashMap::new())?;
            return Some(Verdict::new(self.by_the_rules(result), Some(plies.abs() + 1)));
        }
        let result = self.ask(|syzygy| syzygy.probe_wdl_after_zeroing(after))?;
        Some(Verdict::new(self.by_the_rules(result), (clock == 0).then_some(1)))
    }

    /// Some tables round their distances, which leaves a win on the clock's last ply in doubt. Its moves then decide.
    fn within_the_clock(
        &self,
        position: &Chess,
        distance: MaybeRounded<Dtz>,
        doubts: &mut HashMap<Chess, Wdl>,
    ) -> Option<Wdl> {
        let by_table = AmbiguousWdl::from_dtz_and_halfmoves(distance, position.halfmoves());
        let hoped = by_table.after_zeroing();
        if by_table.is_unambiguous() || !self.probing.fifty_move_rule || doubts.len() >= MOST_DOUBTS {
            return Some(hoped);
        }
        if let Some(&known) = doubts.get(position) {
            return Some(known);
        }
        let mut best = Wdl::Loss;
        for mv in position.legal_moves() {
            let mut after = position.clone();
            after.play_unchecked(mv);
            let theirs = match after.halfmoves() as usize {
                _ if after.is_checkmate() => Wdl::Loss,
                0 => self.ask(|syzygy| syzygy.probe_wdl_after_zeroing(&after))?,
                FIFTY_MOVES.. => Wdl::Draw,
                _ => self.within_the_clock(&after, self.ask(|syzygy| syzygy.probe_dtz(&after))?, doubts)?,
            };
            best = best.max(-theirs);
            // The winner needs one move that is in time, and the loser one that is not.
            if best == Wdl::Win || (hoped == Wdl::Loss && best > hoped) {
                break;
            }
        }
        let too_slow = if hoped == Wdl::Win { Wdl::CursedWin } else { Wdl::BlessedLoss };
        let result = if best == hoped { hoped } else { too_slow };
        doubts.insert(position.clone(), result);
        Some(result)
    }
}
