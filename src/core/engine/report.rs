//! Turns the search's root moves into the reports that users see.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::odds::Scale;
use super::{Bound, Line, Odds, Reply, Report, Value};
use crate::search::{Depth, RootMove, Score, Shared};

/// A tablebase win is shown as this many centipawns, less its distance in plies.
pub const TABLEBASE_CENTIPAWNS: i32 = 20_000;
/// No other score is shown as more than this.
pub const MAX_GUESSED_CENTIPAWNS: i32 = 18_000;

impl Report {
    pub(super) fn new(shared: &Shared, depth: Depth, moves: &[RootMove], confidence: Option<f64>) -> Self {
        let scale = Scale::of(&shared.root);
        Self {
            depth: depth.0 as u32,
            nodes: shared.nodes.load(Relaxed),
            tablebase_hits: shared.tablebases.hits(),
            elapsed: shared.started.elapsed(),
            hash_full: shared.hash.fullness(),
            lines: moves.iter().map(|root_move| line(root_move, shared, &scale)).collect(),
            // Rounding must not claim a certainty that is not there.
            confidence: confidence.map(|chance| if chance < 1.0 { chance.min(0.99) } else { 1.0 }),
        }
    }

    pub(super) fn of_finished_game(shared: &Shared) -> Self {
        let score = if shared.root.in_check() { Score::mated_at(0) } else { Score::DRAW };
        let ended = RootMove {
            line: Vec::new(),
            score,
            depth: Depth(0),
            since: Depth(0),
            tiebreak: (0, score),
            bound: Bound::Exact,
            deepest_ply: 0,
            nodes: 0,
            replies: Vec::new(),
        };
        Self::new(shared, Depth(0), &[ended], None)
    }
}

fn value(score: Score, scale: &Scale) -> Value {
    match (score.plies_to_tablebase(), scale.value(score)) {
        (Some(plies), _) => Value::Centipawns((TABLEBASE_CENTIPAWNS - plies) * score.0.signum()),
        (None, Value::Centipawns(guess)) => {
            Value::Centipawns(guess.clamp(-MAX_GUESSED_CENTIPAWNS, MAX_GUESSED_CENTIPAWNS))
        }
        (None, mate) => mate,
    }
}

/// Whether the game is drawn by the rules once this move is played.
fn ends_in_draw(root_move: &RootMove, shared: &Shared) -> bool {
    let ends_game = |&mv| {
        let (after, mut past) = (shared.root.after(mv), shared.past.clone());
        past.push(&shared.root);
        past.draw(&after, 0).is_some() || !after.has_moves()
    };
    root_move.score == Score::DRAW && root_move.line.first().is_none_or(ends_game)
}

fn line(root_move: &RootMove, shared: &Shared, scale: &Scale) -> Line {
    let mut seen: Vec<_> = root_move.replies.iter().collect();
    seen.sort_by_key(|reply| (Reverse(reply.score), reply.bound != Bound::Exact));
    let replies = seen.into_iter().map(|reply| Reply {
        moves: shared.root.after(root_move.mv()).referee_line(&reply.line),
        value: value(-reply.score, scale),
        bound: if reply.bound == Bound::Exact { Bound::Exact } else { Bound::Lower },
    });
    Line {
        moves: shared.root.referee_line(&root_move.line),
        value: value(root_move.score, scale),
        bound: root_move.bound,
        odds: if ends_in_draw(root_move, shared) { Odds::DRAW } else { scale.odds(root_move.score) },
        depth: root_move.depth.0 as u32,
        selective_depth: root_move.deepest_ply as u32,
        replies: replies.collect(),
    }
}
