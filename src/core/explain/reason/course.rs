//! A searched line played out on the board: its positions, and how it ends.

use std::cmp::Reverse;

use serde::Serialize;
use shakmaty::{Chess, Color, Move, Position, Role};

use crate::rules::{Ending, Game, legal_moves};

const MOST_DRAW_PLIES: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Draw {
    Stalemate,
    PerpetualCheck,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
}

impl Draw {
    pub fn name(self) -> &'static str {
        ["stalemate", "perpetual check", "repetition", "the fifty-move rule", "insufficient material"]
            [self as usize]
    }
}

pub struct Course<'a> {
    game: &'a Game,
    pub moves: &'a [Move],
    /// Before each move, and after the last.
    pub positions: Vec<Chess>,
}

/// In pawns. Nothing is worth a king.
pub fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][role as usize - 1]
}

/// How many pawns' worth `side` is ahead.
pub fn lead(position: &Chess, side: Color) -> i32 {
    let count = |role: Role, color: Color| position.board().by_piece(role.of(color)).count() as i32;
    Role::ALL.into_iter().map(|role| worth(role) * (count(role, side) - count(role, !side))).sum()
}

pub fn after(position: &Chess, played: Move) -> Chess {
    let mut after = position.clone();
    after.play_unchecked(played);
    after
}

pub fn is_mate(position: &Chess) -> bool {
    position.is_check() && legal_moves(position).is_empty()
}

/// What a move wins if both sides go on taking on its square for as long as that pays.
pub fn exchange(position: &Chess, played: Move) -> i32 {
    let after = after(position, played);
    let gain = lead(&after, position.turn()) - lead(position, position.turn());
    gain - cheapest_recapture(&after, played).map_or(0, |reply| exchange(&after, reply).max(0))
}

pub fn cheapest_recapture(after: &Chess, played: Move) -> Option<Move> {
    let takers = Role::ALL.into_iter().flat_map(|role| after.san_candidates(role, played.to()));
    takers.filter(|reply| reply.is_capture()).min_by_key(|reply| (reply.role(), Reverse(reply.promotion())))
}

pub fn changes_material(played: &Move) -> bool {
    played.is_capture() || played.is_promotion()
}

impl<'a> Course<'a> {
    pub fn new(game: &'a Game, moves: &'a [Move]) -> Self {
        let mut positions = vec![game.position().clone()];
        for &played in moves {
            positions.push(after(&positions[positions.len() - 1], played));
        }
        Self { game, moves, positions }
    }

    pub fn ends_in_mate(&self) -> bool {
        is_mate(&self.positions[self.moves.len()])
    }

    /// Whether no trade is under way so many plies in, as far as the line shows.
    pub fn is_quiet(&self, plies: usize) -> bool {
        let is_calm = !changes_material(self.moves.get(plies).unwrap_or(&self.moves[plies - 1]));
        is_calm && !self.positions[plies].is_check()
    }

    /// The plies below `end` at which `side` moves.
    pub fn turns(&self, side: Color, end: usize) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        (usize::from(self.positions[0].turn() != side)..end.min(self.moves.len())).step_by(2)
    }

    /// How the line is drawn, and its moves that far. Only the checks of `saved` make a perpetual.
    pub fn draw(&self, saved: Color) -> Option<(Draw, Vec<Move>)> {
        let mut game = self.game.clone();
        let mut moves = self.moves[..self.moves.len().min(MOST_DRAW_PLIES)].to_vec();
        for (ply, &played) in moves.iter().enumerate() {
            game.play(played);
            let draw = match game.ending() {
                _ if self.closes_checks(ply + 1, game.position(), saved) => Draw::PerpetualCheck,
                Some(Ending::Stalemate) => Draw::Stalemate,
                Some(Ending::Threefold) => Draw::Repetition,
                Some(Ending::FiftyMoves) => Draw::FiftyMoves,
                Some(Ending::DeadPosition) => Draw::InsufficientMaterial,
                Some(Ending::Checkmate { .. }) | None => continue,
            };
            return Some((draw, moves[..=ply].to_vec()));
        }
        // The search ends a line as soon as a repetition is one move away.
        let closes =
            |&closing: &Move| self.closes_checks(moves.len() + 1, &after(game.position(), closing), saved);
        let closing = legal_moves(game.position()).into_iter().find(closes)?;
        moves.push(closing);
        Some((Draw::PerpetualCheck, moves))
    }

    /// Whether `position`, so many plies in, stood before, and `checker` has given only checks since.
    fn closes_checks(&self, plies: usize, position: &Chess, checker: Color) -> bool {
        let earlier = &self.positions[..plies];
        earlier.iter().rposition(|other| other == position).is_some_and(|first| {
            earlier[first..].iter().all(|between| between.turn() == checker || between.is_check())
        })
    }
}
