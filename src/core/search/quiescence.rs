//! Quiescence search (qsearch): plays captures out past the nominal depth, so that no position is judged mid-trade.
//! It takes no shortcut on the principal variation, whose score users see.

use shakmaty::{Color, Role};

use super::node::{Node, without_moves};
use super::ordering::Picker;
use super::params;
use super::pruning::{UNITS_PER_MATERIAL, is_futile};
use super::score::{Bound, Depth, Score};
use super::solved::within_book;
use super::worker::Worker;
use crate::board::{Board, Move};
use crate::platform::specialised;

pub const QUIESCENCE_PLIES: i32 = 8;
pub const RECAPTURES_FROM: i32 = 5;
/// Pieces other than pawns and kings, with queens counted twice. Only several promotions exceed this.
const CROWD: usize = 20;

/// The ply of quiescence that follows `plies`. A board full of queens goes straight to the recaptures, or one
/// ply of the search would take seconds.
#[inline]
pub fn next_ply(board: &Board, plies: i32) -> i32 {
    let officers = board.officers(Color::White) | board.officers(Color::Black);
    let is_crowded = officers.count() + board.role(Role::Queen).count() > CROWD;
    if is_crowded { RECAPTURES_FROM.max(plies + 1) } else { plies + 1 }
}

impl Worker<'_> {
    /// `node.depth` is 0 on entry, and counts down through the plies of quiescence.
    #[inline(always)]
    pub(super) fn quiescence<const PV: bool>(&mut self, node: &mut Node) -> Score {
        within_book::<PV>(node.board, specialised!(self.play_out::<PV>(node)))
    }

    #[inline(always)]
    fn play_out<const PV: bool>(&mut self, node: &mut Node) -> Score {
        let plies = -std::mem::replace(&mut node.depth, Depth::QUIESCENCE).0;
        if let Some(score) = self.settle_or_recall::<PV>(node) {
            return score;
        }
        if plies >= QUIESCENCE_PLIES {
            return self.judge_as_it_stands(node);
        }
        let first_alpha = node.alpha;
        if !node.board.in_check()
            && let Some(score) = self.stand_pat::<PV>(node)
        {
            return score;
        }

        let mut picker = Picker::all(node.entry.best_move);
        if !node.board.in_check() {
            picker.keep_good_noisy(-params::quiescence_exchange());
        }
        while let Some(mv) = picker.next(&self.memory.histories, &self.stack, node.board, node.ply) {
            self.anticipate(node.board, mv);
            node.moves_tried += 1;
            if self.skips_capture::<PV>(node, mv, plies) {
                continue;
            }
            let (ply, alpha, beta) = (node.ply, node.alpha, node.beta);
            let score = self.descend(node.board, ply, mv, |worker, child| {
                worker.quiescence::<PV>(&mut Node::new(
                    child,
                    ply + 1,
                    Depth(-next_ply(child, plies)),
                    -beta,
                    -alpha,
                ))
            });
            if self.aborted {
                return Score::DRAW;
            }
            if self.accept::<PV>(node, mv, score) {
                break;
            }
            // One escape from check shows that it is not mate.
            if !PV && self.selective && !node.best_score.is_loss() {
                picker.keep_good_noisy(-params::quiescence_exchange());
            }
        }

        if node.board.in_check() && node.moves_tried == 0 {
            return without_moves(node);
        }
        if self.selective {
            let reached_beta = node.best_score >= node.beta;
            if !PV && reached_beta {
                node.best_score = node.best_score.softened(node.beta);
            }
            let is_exact = PV && !reached_beta && node.best_score > first_alpha;
            self.store(
                node,
                if reached_beta {
                    Bound::Lower
                } else if is_exact {
                    Bound::Exact
                } else {
                    Bound::Upper
                },
            );
        }
        node.best_score
    }

    /// The side to move may decline every capture. Returns the score if that already ends the node.
    #[inline(always)]
    fn stand_pat<const PV: bool>(&mut self, node: &mut Node) -> Option<Score> {
        if !node.board.has_moves() {
            return Some(Score::DRAW);
        }
        let is_new = node.entry.evaluation.is_none();
        self.evaluate(node);
        node.best_score = if PV { node.evaluation } else { node.estimate };
        if node.best_score < node.beta {
            node.alpha = node.alpha.max(node.best_score);
            return None;
        }
        if !self.selective {
            return Some(node.best_score);
        }
        if is_new {
            self.hash.store(node.board.key(), node.ply, node.entry);
        }
        Some(node.best_score.softened(node.beta))
    }

    #[inline(always)]
    fn skips_capture<const PV: bool>(&self, node: &mut Node, mv: Move, plies: i32) -> bool {
        let is_recapture = self.stack.before(node.ply, 1).played.is_some_and(|last| last.to() == mv.to());
        if node.board.in_check() || is_recapture {
            return false;
        }
        if plies >= RECAPTURES_FROM {
            return true;
        }
        if PV || !self.selective || mv.promotion().is_some() || node.board.checks_directly(mv) {
            return false;
        }
        let hope = params::quiescence_futility();
        is_futile(node, hope + UNITS_PER_MATERIAL * node.board.gain(mv))
            || node.moves_tried > 2
            || (node.evaluation + hope <= node.alpha && !node.board.exchange_reaches(mv, 1))
    }
}
