//! The root: scoring one move on its own, or finding the best of several.

use std::cmp::Reverse;

use super::hash::Entry;
use super::node::Node;
use super::observer::SeenReply;
use super::score::{Bound, Depth, Score};
use super::solved::within_book;
use super::worker::Worker;
use crate::board::{Board, Move};

#[derive(Clone, Debug)]
pub struct RootMove {
    /// The move, and the best play after it.
    pub line: Vec<Move>,
    pub score: Score,
    /// Of the search that gave `score`.
    pub depth: Depth,
    /// The first of the depths in a row that gave `score`.
    pub since: Depth,
    /// Ranks moves of one tablebase result: by the verdict's pressure, and last by what the search made of them.
    pub tiebreak: (i32, Score),
    /// `Upper` once the move is only known not to be best.
    pub bound: Bound,
    pub deepest_ply: usize,
    /// Spent on this move over all depths.
    pub nodes: u64,
    pub replies: Vec<SeenReply>,
}

impl RootMove {
    pub fn new(mv: Move) -> Self {
        Self {
            line: vec![mv],
            score: Score::DRAW,
            depth: Depth(0),
            since: Depth(0),
            tiebreak: (0, Score::DRAW),
            bound: Bound::Upper,
            deepest_ply: 0,
            nodes: 0,
            replies: Vec::new(),
        }
    }

    pub fn mv(&self) -> Move {
        self.line[0]
    }

    /// Sorts best first, and of equals the one that is better known.
    pub fn rank(&self) -> Reverse<(Score, i32, Depth, Score)> {
        Reverse((self.score, self.tiebreak.0, self.depth, self.tiebreak.1))
    }

    /// `since` for a search to `depth` that follows this one.
    pub(super) fn first_depth_of(&self, score: Score, depth: Depth) -> Depth {
        if score == self.score && self.since > 0 { self.since } else { depth }
    }
}

/// Hears from a search while it runs.
pub trait Listener {
    /// Called many times a second, with the root move being searched and its place from 1.
    fn searching(&self, mv: Move, number: usize);
    /// A move is the best so far, with an exact score.
    fn leads(&self, best: &RootMove);
}

impl Worker<'_> {
    /// The true score of one move: full depth and the full window, whatever its siblings scored.
    /// Returns `None` if the search was cut off.
    pub fn score_alone(&mut self, last: &RootMove, depth: Depth) -> Option<RootMove> {
        let root = self.shared.root;
        let mut node = self.enter_root(&root, depth, -Score::INFINITE, Score::INFINITE);
        self.recall_line(&last.line);
        node.moves_tried = 1;
        let mut scored = RootMove { nodes: last.nodes, ..RootMove::new(last.mv()) };
        self.search_root_move(&node, &mut scored)?;
        scored.since = last.first_depth_of(scored.score, depth);
        scored.replies = std::mem::take(&mut self.observer.replies);
        Some(scored)
    }

    /// Whether a move scores more than `bar`, asked as alpha-beta asks it after `moves_before` others.
    pub fn beats(&mut self, mv: Move, depth: Depth, bar: Score) -> Option<bool> {
        let root = self.shared.root;
        let mut node = self.enter_root(&root, depth, bar, Score::INFINITE);
        (node.moves_tried, node.best_score) = (self.moves_before as i32 + 1, bar);
        self.stack.at(0).moves_tried = node.moves_tried;
        self.root_move = Some((mv, self.moves_before + 1));
        let merit = self.memory.histories.merit(&self.stack, &root, 0, mv);
        let score = self.descend(&root, 0, mv, |worker, child| {
            worker.scout_move::<true>(&node, child, mv, merit, &mut (depth - 1))
        });
        (!self.aborted).then_some(score > bar)
    }

    /// Searches `moves` within a window and brings the best to the front. Returns its score, or `None`
    /// if the search was cut off; the front then holds the best of the moves that were finished.
    pub(super) fn find_best(
        &mut self,
        moves: &mut [RootMove],
        depth: Depth,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let root = self.shared.root;
        let mut node = self.enter_root(&root, depth, alpha, beta);
        for index in 0..moves.len() {
            node.moves_tried += 1;
            let score = self.search_root_move(&node, &mut moves[index])?;
            node.best_score = node.best_score.max(score);
            if score > node.alpha {
                node.alpha = score;
                self.takeovers += u32::from(index > 0);
                moves[..=index].rotate_right(1);
                if score >= beta {
                    break;
                }
                if self.moves_before == 0 {
                    self.announce(&moves[0]);
                }
            }
        }
        Some(node.best_score)
    }

    /// Tells the listener of a move that has taken the lead, unless its score is only a bound.
    pub fn announce(&self, best: &RootMove) {
        if let Some(listener) = self.listener.filter(|_| best.bound == Bound::Exact) {
            listener.leads(best);
        }
    }

    fn enter_root<'b>(&mut self, root: &'b Board, depth: Depth, alpha: Score, beta: Score) -> Node<'b> {
        let mut node = Node::new(root, 0, depth, alpha, beta);
        self.root_depth = depth;
        self.probe_hash::<true>(&mut node);
        self.assess(&mut node);
        node.improving = true;
        node
    }

    fn search_root_move(&mut self, node: &Node, root_move: &mut RootMove) -> Option<Score> {
        let (mv, nodes_before) = (root_move.mv(), self.nodes);
        self.deepest_ply = 0;
        self.root_move = Some((mv, self.moves_before + node.moves_tried as usize));
        self.observer.start_root_move();
        let score = self.search_move::<true>(
            node,
            mv,
            self.memory.histories.merit(&self.stack, node.board, 0, mv),
            0,
        );
        // A bad move may lose even a book draw.
        let score = within_book::<true>(node.board, score).min(score);
        root_move.nodes += self.nodes - nodes_before;
        if self.aborted {
            return None;
        }
        root_move.bound = Bound::of(score, node.alpha, node.beta);
        if score > node.alpha {
            (root_move.score, root_move.depth) = (score, self.root_depth);
            root_move.line = self.memory.lines.through(0, mv);
            root_move.deepest_ply = self.deepest_ply;
        }
        Some(score)
    }

    /// Puts a move's last line back into the hash table wherever its siblings have crowded it out.
    fn recall_line(&self, line: &[Move]) {
        let mut board = self.shared.root;
        for (ply, pair) in line.windows(2).enumerate() {
            board.play(pair[0]);
            if self.selective && self.hash.probe(board.key(), ply + 1).is_none() {
                self.hash.store(
                    board.key(),
                    ply + 1,
                    Entry { best_move: Some(pair[1]), was_pv: true, ..Entry::EMPTY },
                );
            }
        }
    }
}
