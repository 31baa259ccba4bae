//! One node of the search: its window, and what has been found there so far.

use super::hash::Entry;
use super::score::{Depth, Score};
use crate::board::{Board, Move};

pub struct Node<'b> {
    pub board: &'b Board,
    pub ply: usize,
    pub depth: Depth,
    pub alpha: Score,
    pub beta: Score,
    pub expects_cutoff: bool,
    /// The move left out while testing whether it is the only good one.
    pub excluded: Option<Move>,
    pub entry: Entry,
    /// Static and corrected; below every real score in check.
    pub evaluation: Score,
    pub correction: i32,
    /// The evaluation, or the hash table's score where that knows better.
    pub estimate: Score,
    /// The evaluation has risen since this side's last turn.
    pub improving: bool,
    pub moves_tried: i32,
    pub best_score: Score,
    pub best_move: Option<Move>,
}

impl<'b> Node<'b> {
    #[inline(always)]
    pub fn new(board: &'b Board, ply: usize, depth: Depth, alpha: Score, beta: Score) -> Self {
        Self {
            board,
            ply,
            depth,
            alpha,
            beta,
            expects_cutoff: false,
            excluded: None,
            entry: Entry::EMPTY,
            evaluation: -Score::INFINITE,
            correction: 0,
            estimate: -Score::INFINITE,
            improving: false,
            moves_tried: 0,
            best_score: -Score::INFINITE,
            best_move: None,
        }
    }

    /// A node that only asks whether its score reaches `beta`.
    #[inline(always)]
    pub fn scout(board: &'b Board, ply: usize, depth: Depth, beta: Score, expects_cutoff: bool) -> Self {
        Self { expects_cutoff, ..Self::new(board, ply, depth, beta - 1, beta) }
    }
}

pub fn without_moves(node: &Node) -> Score {
    match (node.excluded, node.board.in_check()) {
        (Some(_), _) => node.alpha,
        (None, true) => Score::mated_at(node.ply),
        (None, false) => Score::DRAW,
    }
}
