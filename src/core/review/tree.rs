//! The search of a move's table, cut down for the JSON, and further for a saved page.

use shakmaty::Move;

use crate::engine::Report;
use crate::explain::{Analysis, Step};
use crate::rules::Game;

/// The moves whose replies are kept, besides the played one, and how many of each's at the earlier depths.
const LEADING_MOVES: usize = 5;
const LEADING_REPLIES: usize = 3;
const FOLDED_PLIES: usize = 4;

pub fn pruned_tree(game: &Game, played: Move, tables: &[Report]) -> Analysis {
    let mut analysis = Analysis::unexplained(game, tables, false);
    for (index, (depth, table)) in analysis.depths.iter_mut().zip(tables).enumerate() {
        for (rank, (candidate, line)) in depth.moves.iter_mut().zip(&table.lines).enumerate() {
            if rank < LEADING_MOVES || line.moves[0] == played {
                candidate.list_replies(game, line);
                candidate.replies.truncate(if index + 1 < tables.len() {
                    LEADING_REPLIES
                } else {
                    usize::MAX
                });
            } else {
                candidate.shorten(2);
            }
        }
    }
    analysis
}

/// Only the boxes of the folded tree: the leading moves and the `named` ones, with their first replies.
pub fn folded_tree(tree: &Analysis, named: [&Step; 2]) -> Analysis {
    let mut tree = tree.clone();
    for depth in &mut tree.depths {
        depth.keep(|rank, candidate| rank < LEADING_MOVES || named.contains(&&candidate.step));
        for candidate in &mut depth.moves {
            candidate.replies.truncate(LEADING_REPLIES);
            candidate.shorten(FOLDED_PLIES);
        }
    }
    tree
}
