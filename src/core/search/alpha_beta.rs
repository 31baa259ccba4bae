//! Alpha-beta with principal variation search (PVS): the search of one node, as named steps.

use super::extensions::Singularity;
use super::hash::Entry;
use super::node::{Node, without_moves};
use super::ordering::Picker;
use super::params;
use super::pruning::Verdict;
use super::record::Tried;
use super::score::{Depth, MAX_PLY, Score};
use super::solved::within_book;
use super::worker::Worker;
use crate::board::Move;
use crate::eval::{MAX_EVALUATION, corrected, fade};
use crate::platform::{apart, specialised};

impl Worker<'_> {
    /// Fail-soft alpha-beta. `PV` nodes have an open window, and keep their best line.
    #[inline(always)]
    pub(super) fn search<const PV: bool>(&mut self, mut node: Node) -> Score {
        #[cfg(test)]
        if PV {
            self.observer.entered(node.ply, node.alpha, node.beta, node.depth);
        }
        if node.depth <= 0 { self.quiescence::<PV>(&mut node) } else { self.search_moves::<PV>(&mut node) }
    }

    #[inline(always)]
    pub(super) fn search_moves<const PV: bool>(&mut self, node: &mut Node) -> Score {
        within_book::<PV>(node.board, specialised!(self.try_moves::<PV>(node)))
    }

    #[inline(always)]
    fn try_moves<const PV: bool>(&mut self, node: &mut Node) -> Score {
        if let Some(score) = self.settle_or_recall::<PV>(node) {
            return score;
        }
        if let Some(score) = self.probe_tablebase::<PV>(node) {
            return score;
        }
        if let Some(mv) = node.entry.best_move {
            self.anticipate(node.board, mv);
        }
        apart!(self.assess(node));
        if self.selective {
            node.depth += self.revise_depth::<PV>(node);
            if !PV && let Some(score) = self.prune_node(node) {
                return score;
            }
            node.improving |= node.evaluation >= node.beta;
        }

        let first_alpha = node.alpha;
        let mut tried = Tried::new();
        let mut picker = Picker::all(node.entry.best_move);
        while let Some(mv) = apart!(picker.next(&self.memory.histories, &self.stack, node.board, node.ply)) {
            if Some(mv) == node.excluded {
                continue;
            }
            self.anticipate(node.board, mv);
            node.moves_tried += 1;
            let merit = self.memory.histories.merit(&self.stack, node.board, node.ply, mv);
            match apart!(self.prune_move::<PV>(node, mv, merit)) {
                Verdict::Search => {}
                Verdict::Skip => continue,
                Verdict::SkipQuiets => {
                    picker.keep_quiet_checks(node.board);
                    continue;
                }
            }
            let extension = match self.extend::<PV>(node, mv) {
                Singularity::Extend(plies) => plies,
                Singularity::MultiCut(score) => return score,
            };
            let score = self.search_move::<PV>(node, mv, merit, extension);
            if self.aborted {
                return Score::DRAW;
            }
            if self.accept::<PV>(node, mv, score) {
                break;
            }
            if node.best_move != Some(mv) {
                tried.try_push(mv).ok();
            } else if PV {
                node.depth -= self.relax(node);
            }
        }

        if node.moves_tried == 0 {
            return without_moves(node);
        }
        if !PV && self.selective && node.best_score >= node.beta {
            node.best_score = node.best_score.softened_by_depth(node.beta, node.depth);
        }
        apart!(self.record::<PV>(node, first_alpha, &tried));
        node.best_score
    }

    #[inline(always)]
    pub(super) fn settle_or_recall<const PV: bool>(&mut self, node: &mut Node) -> Option<Score> {
        // `or_else` would not be inlined.
        match self.settle::<PV>(node) {
            None => apart!(self.probe_hash::<PV>(node)),
            settled => settled,
        }
    }

    /// Ends the node where the rules, the limits or a known result leave nothing to search.
    #[inline(always)]
    fn settle<const PV: bool>(&mut self, node: &mut Node) -> Option<Score> {
        if PV {
            self.memory.lines.clear(node.ply);
            self.deepest_ply = self.deepest_ply.max(node.ply);
        }
        if self.must_abort() || self.past.draw(node.board, node.ply).is_some() {
            return Some(Score::DRAW);
        }
        if node.ply >= MAX_PLY {
            return Some(self.judge_as_it_stands(node));
        }
        let draw_suffices = !PV && self.selective && node.beta <= Score::DRAW && node.excluded.is_none();
        if draw_suffices && self.past.can_repeat(node.board, node.ply) {
            return Some(Score::DRAW);
        }
        // No line from here beats a mate that is nearer the root.
        node.alpha = node.alpha.max(Score::mated_at(node.ply));
        node.beta = node.beta.min(Score::mate_at(node.ply + 1));
        if node.alpha >= node.beta { Some(node.alpha) } else { self.known_result::<PV>(node) }
    }

    /// Looks the position up. PV nodes never stop here, so that their lines are whole and really searched.
    #[inline(always)]
    pub(super) fn probe_hash<const PV: bool>(&mut self, node: &mut Node) -> Option<Score> {
        if !self.selective || node.excluded.is_some() {
            return None;
        }
        node.entry = self.hash.probe(node.board.key(), node.ply).unwrap_or(Entry::EMPTY);
        node.entry.was_pv |= PV && node.depth > 0;
        let Entry { score, depth, .. } = node.entry;
        // Keys ignore the fifty-move clock, so a score is not trusted where that may run out first.
        let horizon = score.plies_to_mate().map_or(8, |plies| plies.saturating_sub(node.ply));
        if !node.board.has_time_for(horizon) {
            node.entry.bound = None;
        }
        let needed = node.depth + i32::from(node.depth > 0 && score >= node.beta && !node.expects_cutoff);
        if PV || depth < needed || !node.entry.settles(node.beta) {
            return None;
        }
        if node.depth > 0 && score >= node.beta {
            self.credit_recalled(node);
        }
        Some(score)
    }

    /// Evaluates the position and compares it with those before it.
    #[inline(always)]
    pub(super) fn assess(&mut self, node: &mut Node) {
        self.stack.at(node.ply + 2).cutoffs = 0;
        if node.board.in_check() {
            self.stack.at(node.ply).evaluation = None;
            return;
        }
        let is_new = node.entry.evaluation.is_none();
        self.evaluate(node);
        if is_new && self.selective {
            self.hash.store(node.board.key(), node.ply, node.entry);
        }
        self.stack.at(node.ply).evaluation = Some(node.evaluation);
        let earlier = self.stack.before(node.ply, 2).evaluation.or(self.stack.before(node.ply, 4).evaluation);
        node.improving = earlier.is_some_and(|earlier| node.evaluation > earlier);
        if node.excluded.is_none()
            && let Some(swing) = self.swing(node)
        {
            let bonus = (-swing * params::history_eval_swing()).clamp(-1200, 1200) + 300;
            self.memory.histories.reward_last_move(&self.stack, node.ply, bonus, 0);
        }
    }

    /// Gives the node its evaluation, and an estimate that also heeds the hash table's score.
    #[inline(always)]
    pub(super) fn evaluate(&mut self, node: &mut Node) {
        let raw = node.entry.evaluation.unwrap_or_else(|| Score(self.memory.evaluator.evaluate(node.board)));
        node.entry.evaluation = Some(raw);
        node.correction =
            if self.selective { self.memory.corrections.of(&self.stack, node.board, node.ply) } else { 0 };
        let evaluation = corrected(node.board, fade(node.board, raw.0), node.correction);
        node.evaluation = Score(evaluation.clamp(-MAX_EVALUATION, MAX_EVALUATION));
        let Entry { score, .. } = node.entry;
        node.estimate =
            if !score.is_decisive() && node.entry.settles(node.evaluation) { score } else { node.evaluation };
    }

    /// How much better the side to move stands than before the opponent's last move.
    #[inline]
    pub(super) fn swing(&self, node: &Node) -> Option<i32> {
        let before = self.stack.before(node.ply, 1).evaluation.filter(|_| !node.board.in_check())?;
        Some(node.evaluation - -before)
    }

    /// Principal variation search (PVS): later moves must first beat alpha at a null window, often reduced.
    #[inline(always)]
    pub(super) fn search_move<const PV: bool>(
        &mut self,
        node: &Node,
        mv: Move,
        merit: i32,
        extension: i32,
    ) -> Score {
        self.stack.at(node.ply).moves_tried = node.moves_tried;
        self.descend(
            node.board,
            node.ply,
            mv,
            #[inline(always)]
            |worker, child| {
                let mut depth = node.depth - 1 + worker.extend_check(node, child, extension);
                if !PV || node.moves_tried > 1 {
                    let score = worker.scout_move::<PV>(node, child, mv, merit, &mut depth);
                    if !PV || -score <= node.alpha {
                        return score;
                    }
                }
                // A move that deeper searches chose is not left to quiescence.
                if node.entry.best_move == Some(mv)
                    && node.entry.depth > 1
                    && node.ply > 0
                    && worker.may_extend(node)
                {
                    depth = depth.max(Depth(1));
                }
                worker.search::<true>(Node::new(child, node.ply + 1, depth, -node.beta, -node.alpha))
            },
        )
    }

    /// Takes a move's score into the node, and says whether it cuts the node off.
    #[inline(always)]
    pub(super) fn accept<const PV: bool>(&mut self, node: &mut Node, mv: Move, score: Score) -> bool {
        if PV {
            self.observer.searched(node, mv, score, &self.memory.lines);
        }
        node.best_score = node.best_score.max(score);
        if score > node.alpha {
            node.best_move = Some(mv);
            node.alpha = score;
            if PV {
                self.memory.lines.adopt(node.ply, mv);
            }
        }
        score >= node.beta
    }

    /// The score where the search may go no further.
    #[cold]
    pub(super) fn judge_as_it_stands(&mut self, node: &mut Node) -> Score {
        if !node.board.has_moves() {
            return without_moves(node);
        }
        self.evaluate(node);
        node.evaluation
    }
}
