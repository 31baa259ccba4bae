//! Forward pruning: reverse futility (RFP), razoring, null move (NMP), ProbCut, late moves (LMP), futility and SEE.
//! These nodes and moves are very unlikely to matter. No rule here returns a mate that it has not seen.

use super::node::Node;
use super::ordering::Picker;
use super::params;
use super::reductions::PLY;
use super::score::{Bound, Depth, Score};
use super::stack::Step;
use super::worker::Worker;
use crate::board::Move;

/// Roughly how many of the network's units a hundredth of a pawn is worth.
pub const UNITS_PER_MATERIAL: i32 = 2;

/// About half a pawn.
const DOUBT_MARGIN: i32 = 100;

pub enum Verdict {
    Search,
    Skip,
    /// Skip this move and the quiet ones after it, but for checks.
    SkipQuiets,
}

impl Worker<'_> {
    /// A score for a null-window node that spares searching its moves.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &mut Node) -> Option<Score> {
        if node.excluded.is_some() || node.beta.is_decisive() || node.alpha.is_decisive() {
            return None;
        }
        if node.board.in_check() {
            return hash_probcut(node);
        }
        // No lead in the evaluation is any defence against mate.
        if node.depth > 1 && node.board.is_cornered() {
            return None;
        }
        // `or_else` would not be inlined.
        if let found @ Some(_) = self.reverse_futility(node) {
            return found;
        }
        if let found @ Some(_) = self.razor(node) {
            return found;
        }
        if let found @ Some(_) = self.null_move(node) {
            return found;
        }
        match hash_probcut(node) {
            None => self.probcut(node),
            found => found,
        }
    }

    /// So far ahead that the few plies left will not lose it.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node) -> Option<Score> {
        let margin = params::reverse_futility_margin() * node.depth.0
            - params::reverse_futility_improving() * i32::from(node.improving)
            - params::reverse_futility_worsening()
                * i32::from(self.swing(node).is_some_and(|swing| swing > 0))
            + node.correction.abs() * params::reverse_futility_correction() / 64;
        let holds = !node.entry.was_pv
            && node.depth <= params::reverse_futility_depth()
            && node.estimate - margin.max(10) >= node.beta
            && (node.estimate - margin - params::reverse_futility_danger() >= node.beta
                || !node.board.has_piece_in_danger());
        holds.then(|| node.estimate.softened(node.beta))
    }

    /// So far behind that only a capture could help.
    #[inline(always)]
    fn razor(&mut self, node: &Node) -> Option<Score> {
        let margin = params::razor_base() + params::razor_margin() * node.depth.0 * node.depth.0;
        if node.depth > 4 || node.estimate + margin >= node.alpha {
            return None;
        }
        let score =
            self.search::<false>(Node::scout(node.board, node.ply, Depth::QUIESCENCE, node.beta, false));
        (score < node.beta).then_some(score)
    }

    /// If passing still holds beta, a move will too, unless the side is in zugzwang.
    #[inline(always)]
    fn null_move(&mut self, node: &Node) -> Option<Score> {
        let Node { board, ply, depth, beta, .. } = *node;
        let needed = beta + params::null_move_base()
            - params::null_move_margin() * depth.0
            - params::null_move_improving() * i32::from(node.improving);
        let worth_trying = node.expects_cutoff
            && depth >= 3
            && node.estimate >= beta
            && node.evaluation >= needed
            && ply >= self.null_free_until
            && self.stack.before(ply, 1).played.is_some();
        if !worth_trying || self.shared.seeks_mate || risks_zugzwang(node) {
            return None;
        }
        let lead = ((node.estimate - beta) / params::null_move_lead()).min(3);
        let reduced =
            Depth((depth.0 - params::null_move_reduction() - depth.0 / 3 - lead).min(depth.0 - 2).max(0));

        let mut passed = *board;
        passed.pass();
        self.hash.prefetch(passed.key());
        let frame = self.stack.at(ply);
        (frame.played, frame.step, frame.moves_tried) = (None, Step::default(), 0);
        let barrier = self.past.push_null(board);
        let score = -self.search::<false>(Node::scout(&passed, ply + 1, reduced, -beta + 1, false));
        self.past.pop_null(barrier);

        if score < beta {
            return None;
        }
        // A win that rests on an illegal pass is not proven.
        let score = if score.is_win() { beta } else { score };
        if depth < params::null_move_verify_depth() || self.null_free_until > 0 {
            return Some(score);
        }
        // A deep cutoff must also hold with real moves, so that deepening uncovers any zugzwang.
        self.null_free_until = ply + 1 + 3 * reduced.0 as usize / 4;
        let verified = self.search::<false>(Node::scout(board, ply, reduced, beta, false));
        self.null_free_until = 0;
        (verified >= beta).then_some(score)
    }

    /// A capture that beats beta by a margin in a shallow search will beat beta in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &mut Node) -> Option<Score> {
        let raised =
            node.beta + params::probcut_margin() - params::probcut_improving() * i32::from(node.improving);
        let hash_objects = node.entry.bound.is_some() && node.entry.score < raised;
        if node.depth < params::probcut_depth() || hash_objects {
            None
        } else {
            self.try_captures(node, raised)
        }
    }

    #[inline(never)]
    fn try_captures(&mut self, node: &mut Node, raised: Score) -> Option<Score> {
        let (ply, reduced, expects_cutoff) = (node.ply, node.depth - 4, !node.expects_cutoff);
        let mut picker = Picker::all(node.entry.best_move);
        picker.keep_good_noisy((raised - node.evaluation) / UNITS_PER_MATERIAL);
        self.stack.at(ply).moves_tried = 0;
        while let Some(mv) = picker.next(&self.memory.histories, &self.stack, node.board, ply) {
            self.anticipate(node.board, mv);
            let score = self.descend(node.board, ply, mv, |worker, child| {
                let mut scout = |depth| {
                    worker.search::<false>(Node::scout(child, ply + 1, depth, -raised + 1, expects_cutoff))
                };
                let quick = scout(Depth::QUIESCENCE);
                if -quick >= raised && reduced > 0 { scout(reduced) } else { quick }
            });
            if self.aborted {
                return Some(Score::DRAW);
            }
            if score >= raised {
                (node.best_move, node.best_score, node.depth) = (Some(mv), score, reduced + 1);
                self.store(node, Bound::Lower);
                return Some(if score.is_decisive() { score } else { score - (raised - node.beta) });
            }
        }
        None
    }

    /// Moves are pruned only once one is known that avoids a loss, so no mate is invented.
    #[inline(always)]
    pub(super) fn prune_move<const PV: bool>(&self, node: &mut Node, mv: Move, merit: i32) -> Verdict {
        let Node { board, depth, .. } = *node;
        if (PV && is_in_doubt(node))
            || !self.selective
            || node.best_score.is_loss()
            || board.officers(board.turn()).is_empty()
        {
            return Verdict::Search;
        }
        let likely_depth =
            (depth.0 - 1 - self.base_reduction(node) / PLY + i32::from(node.entry.was_pv)).max(0);
        let least_exchange = if mv.is_noisy() {
            let margin = params::capture_futility_base() + params::capture_futility_margin() * likely_depth;
            let gain = UNITS_PER_MATERIAL * board.gain(mv) + merit / 32;
            if likely_depth < 6 && !board.checks_directly(mv) && is_futile(node, margin + gain) {
                return Verdict::Skip;
            }
            -params::noisy_exchange_margin() * depth.0 - merit / 128
        } else if board.checks_directly(mv) {
            -params::noisy_exchange_margin() * depth.0
        } else {
            let enough = params::late_move_base() + params::late_move_growth() * depth.0 * depth.0;
            if 16 * node.moves_tried > enough >> i32::from(!node.improving) {
                return Verdict::SkipQuiets;
            }
            if merit < -params::history_pruning_margin() * depth.0 {
                return Verdict::Skip;
            }
            let likely_depth = (likely_depth + merit / params::history_per_ply()).max(0);
            let margin = params::futility_base() + params::futility_margin() * likely_depth;
            if likely_depth < params::futility_depth() && is_futile(node, margin) {
                return Verdict::SkipQuiets;
            }
            -params::quiet_exchange_margin() * likely_depth * likely_depth
        };
        if board.exchange_reaches(mv, least_exchange.min(0)) { Verdict::Search } else { Verdict::Skip }
    }
}

/// Users see the score of a principal variation. So every reply to a root move is searched, and further down
/// every move while those tried lose something: the one that saves it may come last.
#[inline(always)]
fn is_in_doubt(node: &Node) -> bool {
    node.ply == 1 || node.board.in_check() || node.best_score + DOUBT_MARGIN < node.evaluation
}

/// Whether even gaining `margin` would not reach alpha. The node's bound then allows for that gain.
#[inline(always)]
pub fn is_futile(node: &mut Node, margin: i32) -> bool {
    let best_case = node.evaluation + margin;
    let holds = !node.board.in_check() && best_case <= node.alpha && !best_case.is_decisive();
    if holds {
        node.best_score = node.best_score.max(best_case);
    }
    holds
}

/// The hash table already shows a score far above beta, at nearly this depth.
#[inline(always)]
fn hash_probcut(node: &Node) -> Option<Score> {
    let (entry, raised) = (&node.entry, node.beta + params::table_probcut_margin());
    let holds = entry.is_floor() && entry.depth >= node.depth - 3 && entry.depth > 0 && entry.score >= raised;
    (holds && !entry.score.is_decisive()).then_some(raised)
}

/// With only pawns, or one piece that can hardly move, passing may be better than any move.
fn risks_zugzwang(node: &Node) -> bool {
    let officers = node.board.officers(node.board.turn());
    officers.is_empty() || (!officers.more_than_one() && node.board.count_moves() < 8)
}
