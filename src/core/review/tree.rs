//! The search of a move's table, cut down to what a page's tree draws.

use shakmaty::Move;

use crate::engine::Report;
use crate::explain::Analysis;
use crate::rules::Game;

/// The moves whose replies are kept, besides the played one, and how many of each's at the earlier depths.
const LEADING_MOVES: usize = 5;
const LEADING_REPLIES: usize = 3;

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
