//! Threats, found by passing the move: what the opponent had in store, and what a move brings with it.

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position, Role};

use super::course::{after, exchange, is_mate, lead};
use super::phrases::piece_on;
use super::proof::{Goal, MATE};
use super::{Comparison, Reason};
use crate::explain::Step;
use crate::explain::side_name;
use crate::rules::{Game, after_null_move, legal_moves};

/// In pawns. Less is hardly a threat, and is more often poisoned.
const LEAST_THREAT: i32 = 2;

pub fn mating_move(position: &Chess) -> Option<Move> {
    legal_moves(position).into_iter().find(|&played| is_mate(&after(position, played)))
}

/// Whether two moves go the same way, whatever they take.
fn is_like(one: Move, other: Move) -> bool {
    (one.from(), one.to()) == (other.from(), other.to())
}

/// Whether a move reaches `goal` against any defence, with so many more moves of its side at most.
fn works(position: &Chess, played: Move, goal: Goal, more: i32) -> bool {
    position.is_legal(played) && (0..=more).any(|moves| goal.is_forced(&after(position, played), 2 * moves))
}

/// What a move threatens that could not be played at once: "mate with Qxh7#".
pub fn made_by(before: &Chess, played: Move) -> Option<String> {
    let (passed, side) = (after_null_move(&after(before, played))?, before.turn());
    let moves = legal_moves(&passed);
    let san = |threat: Move| SanPlus::from_move(passed.clone(), threat);
    let is_new = |threat: Move, goal: Goal, more: i32| {
        works(&passed, threat, goal, more) && !works(before, threat, goal, more)
    };
    let checks: Vec<_> = moves.iter().copied().filter(|&check| after(&passed, check).is_check()).collect();
    let mate =
        |more: i32| checks.iter().copied().find(|&check| is_new(check, Goal { side, lead: MATE }, more));
    if let Some(mate) = mate(0).or_else(|| mate(1)) {
        return Some(format!("mate with {}", san(mate)));
    }
    let gain = Goal { side, lead: lead(&passed, side) + LEAST_THREAT };
    let captures = moves.iter().copied().filter(|threat| threat.is_capture() && !threat.is_promotion());
    let grabs = captures.filter(|&grab| is_new(grab, gain, 0) && gain.is_forced(&after(&passed, grab), 3));
    if let Some(grab) = grabs.max_by_key(|&grab| exchange(&passed, grab)) {
        return Some(match exchange(&passed, grab) >= LEAST_THREAT {
            true => piece_on(passed.board(), grab.to())?,
            false => format!("to win material with {}", san(grab)),
        });
    }
    let mut blows =
        moves.iter().copied().filter(|&blow| checks.contains(&blow) || blow.role() <= Role::Knight);
    let blow = blows.find(|&blow| is_new(blow, gain, 1) && gain.is_forced(&after(&passed, blow), 4))?;
    Some(format!("to {} with {}", if blow.is_promotion() { "promote" } else { "win material" }, san(blow)))
}

impl Comparison<'_> {
    /// Says so if the refutation's first move would reach `goal` even after a pass.
    pub(super) fn with_threat(&self, mut loss: Reason, goal: Goal) -> Reason {
        let (own, passed) = (self.own.moves[0], after_null_move(self.game.position()));
        let Some((&reply, passed)) = self.own.moves.get(1).zip(passed) else { return loss };
        let more = (loss.refutation.len() as i32 / 2).min(2);
        if !works(&passed, reply, goal, more) {
            return loss;
        }
        let is_check = after(&passed, reply).is_check();
        let threat = Step::new(&Game::from_position(passed), reply);
        let tries = (own.role() == Role::King && is_check)
            || self.own.positions[1].board().attacks_from(own.to()).contains(reply.to());
        let verb = if tries { "does not stop" } else { "ignores" };
        loss.text += &format!(" The move {verb} {}'s threat of {}.", side_name(!self.mover), threat.san);
        let parried = &self.best.positions[1];
        let comes_anyway = self.best.moves.iter().skip(1).step_by(2).take(2).any(|&it| is_like(it, reply));
        loss.is_parried = !parried.is_check() && !comes_anyway && !works(parried, reply, goal, more);
        loss.facts.threat = Some(threat);
        loss
    }

    /// Whether the best move makes the reply impossible or losing, without a check, a capture or an attack.
    pub(super) fn prevents_reply(&self) -> bool {
        let (best, position) = (self.best.moves[0], &self.best.positions[1]);
        let Some((&reply, passed)) = self.own.moves.get(1).zip(after_null_move(self.game.position())) else {
            return false;
        };
        let is_playable = |position: &Chess| {
            legal_moves(position).into_iter().any(|it| is_like(it, reply) && exchange(position, it) >= 0)
        };
        let is_quiet = !best.is_capture() && !position.is_check() && !reply.is_capture();
        is_quiet && is_playable(&passed) && is_playable(&self.own.positions[1]) && !is_playable(position)
    }
}
