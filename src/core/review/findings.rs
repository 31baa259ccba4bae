//! What the searches of a game's positions add up to, by minimax from its last move backward.
//!
//! A search looks only at the moves that were not played. The played move is worth what the next position is,
//! so all that is learned later counts for it, and a score changes only by what a move gives away.

use shakmaty::Move;

use super::accuracy::chances;
use super::mark::{FAULT_POINTS, ONLY_MOVE_POINTS};
use crate::engine::{Bound, Line, Odds, Report, Value};
use crate::explain::reason::centipawns;
use crate::rules::{Ending, Game};

/// A line that follows the game is cut here.
const MOST_PLIES: usize = 40;
/// Even a sure fault deserves time, for the sake of its reason and its better line.
const FAULT_DOUBT: f64 = 0.3;
/// Praise matters less than blame.
const PRAISE_DOUBT: f64 = 0.15;

/// A position of the game.
pub struct Stop {
    pub game: Game,
    /// `None` at the end, and before a null move.
    pub played: Option<Move>,
}

#[derive(Default)]
pub struct Finding {
    /// The best move other than the played one, if there is any.
    pub rival: Option<Line>,
    /// Whether the played move simply takes something, or a look of one ply already picks it.
    pub is_obvious: bool,
    /// The share of one move's effort that the search had.
    pub share: f64,
    /// Every move, by a shorter search.
    pub table: Option<Vec<Line>>,
    /// Each depth of that search, with its trace.
    pub traces: Vec<Report>,
}

pub struct Verdict {
    pub best: Line,
    pub played: Option<Line>,
    /// The position whose search gave `best` its score, unless the rules did.
    source: Option<usize>,
    played_source: Option<usize>,
}

pub fn back_up(stops: &[Stop], findings: &[Finding]) -> Vec<Verdict> {
    let mut verdicts: Vec<Verdict> = Vec::new();
    for (index, (stop, finding)) in stops.iter().zip(findings).enumerate().rev() {
        let played = stop.played.zip(verdicts.last()).map(|(played, next)| {
            let depth = 1 + findings[index + 1].rival.as_ref().unwrap_or(&next.best).depth;
            let line = Line { depth, ..preceded(played, &next.best) };
            match stops[index + 1].game.ending() {
                None | Some(Ending::Checkmate { .. }) => (line, next.source),
                // The game may go on, but the draw was there to be claimed.
                Some(_) => (
                    Line { moves: vec![played], value: Value::Centipawns(0), odds: Odds::DRAW, ..line },
                    None,
                ),
            }
        });
        let rival = finding.rival.clone().map(|rival| (rival, Some(index)));
        // Of equals the last is taken, which is the played move.
        let best = rival.into_iter().chain(played.clone()).max_by_key(|(line, _)| centipawns(line.value));
        let (best, source) = best.expect("a search without a played move leaves none out");
        let (played, played_source) = played.unzip();
        verdicts.push(Verdict { best, played, source, played_source: played_source.flatten() });
    }
    verdicts.reverse();
    verdicts
}

fn preceded(played: Move, next: &Line) -> Line {
    Line {
        moves: std::iter::once(played).chain(next.moves.iter().copied()).take(MOST_PLIES).collect(),
        value: match next.value {
            Value::Centipawns(centipawns) => Value::Centipawns(-centipawns),
            Value::Mate(moves) => Value::Mate(i32::from(moves <= 0) - moves),
        },
        bound: Bound::Exact,
        odds: Odds { win: next.odds.loss, draw: next.odds.draw, loss: next.odds.win },
        ..next.clone()
    }
}

/// For each position, how likely a deeper search of it is to change a mark. A mark rests on two searches, the
/// rival's and the one behind the played move, and both get its doubt.
pub fn doubts(findings: &[Finding], verdicts: &[Verdict]) -> Vec<f64> {
    let mut doubts = vec![0.0; findings.len()];
    for (index, (finding, verdict)) in findings.iter().zip(verdicts).enumerate() {
        let (Some(rival), Some(played)) = (&finding.rival, &verdict.played) else { continue };
        let lost = chances(rival.value) - chances(played.value);
        // The error of a search grows with the loss that it finds, and is now and then far larger.
        let near = |edge: f64| 1.0 / (1.0 + ((lost - edge) / (2.0 + 0.15 * lost.abs())).powi(2));
        let floor = match lost >= FAULT_POINTS[0] {
            true => FAULT_DOUBT,
            false if finding.is_obvious => 0.0,
            false => PRAISE_DOUBT * near(-ONLY_MOVE_POINTS),
        };
        let doubt = FAULT_POINTS.map(near).into_iter().fold(floor, f64::max);
        verdict.played_source.into_iter().chain([index]).for_each(|source| doubts[source] += doubt);
    }
    doubts
}
