//! A searched line played out on the board: what material it wins once it settles, and how it ends.

use std::cmp::Reverse;

use shakmaty::{Chess, Color, Move, Position, Role};

use super::Draw;
use crate::rules::{Ending, Game, legal_moves};

/// By when a pawn, two pawns, or a piece must fall to be the point. The far end of a line is the least certain.
const MOST_PLIES: [usize; 3] = [7, 10, 12];
/// Material counts as won only if the line keeps it for so long, or to its end.
const KEPT_PLIES: usize = 8;
const MOST_DRAW_PLIES: usize = 14;

pub struct Course<'a> {
    game: &'a Game,
    pub moves: &'a [Move],
    /// Before each move, and after the last.
    pub positions: Vec<Chess>,
}

/// What one side has won some way into a line. Equal trades are left out.
pub struct Haul {
    /// Up to the last capture or promotion that counts.
    pub plies: usize,
    /// In pawns.
    pub net: i32,
    /// The dearest first.
    pub taken: Vec<Role>,
    pub given: Vec<Role>,
    /// Whether the gain is a new piece that stays on the board.
    pub promotes: bool,
}

/// In pawns. Nothing is worth a king.
pub fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][role as usize - 1]
}

/// How many pawns' worth `side` is ahead.
pub fn lead(position: &Chess, side: Color) -> i32 {
    position
        .board()
        .iter()
        .map(|(_, piece)| worth(piece.role) * if piece.color == side { 1 } else { -1 })
        .sum()
}

/// What a move wins if both sides go on taking on its square for as long as that pays.
pub fn exchange(position: &Chess, played: Move) -> i32 {
    let mut after = position.clone();
    after.play_unchecked(played);
    let gain = lead(&after, position.turn()) - lead(position, position.turn());
    gain - cheapest_recapture(&after, played).map_or(0, |reply| exchange(&after, reply).max(0))
}

pub fn cheapest_recapture(after: &Chess, played: Move) -> Option<Move> {
    let takers = Role::ALL.into_iter().flat_map(|role| after.san_candidates(role, played.to()));
    takers.filter(|reply| reply.is_capture()).min_by_key(|reply| (reply.role(), Reverse(reply.promotion())))
}

fn changes_material(played: &Move) -> bool {
    played.is_capture() || played.is_promotion()
}

impl<'a> Course<'a> {
    pub fn new(game: &'a Game, moves: &'a [Move]) -> Self {
        let mut positions = vec![game.position().clone()];
        for &played in moves {
            let mut next = positions[positions.len() - 1].clone();
            next.play_unchecked(played);
            positions.push(next);
        }
        Self { game, moves, positions }
    }

    /// The first lasting gain of `side`, or a later one that is greater by more than a pawn.
    pub fn haul(&self, side: Color) -> Option<Haul> {
        let start = lead(&self.positions[0], side);
        let last = self.moves.len().min(MOST_PLIES[2] + KEPT_PLIES);
        let net = |plies: usize| lead(&self.positions[plies], side) - start;
        let settled: Vec<_> = (1..=last).filter(|&plies| self.is_settled(plies)).collect();
        // A line may break off in the middle of a trade.
        let at_end =
            || net(last) + self.loose(last) * if self.positions[last].turn() == side { 1 } else { -1 };
        let lasts = |plies: usize| {
            let later = settled.iter().filter(|&later| (plies..=plies + KEPT_PLIES).contains(later));
            let mut nets = later.map(|&later| net(later)).chain((last <= plies + KEPT_PLIES).then(at_end));
            nets.all(|kept| kept >= (net(plies) - 1).max(1))
        };
        let is_near = |plies: usize| plies <= MOST_PLIES[net(plies).clamp(1, 3) as usize - 1];
        let gains = settled.iter().copied().filter(|&plies| net(plies) > 0 && is_near(plies) && lasts(plies));
        let plies = gains.reduce(|first, later| if net(later) > net(first) + 1 { later } else { first })?;
        let plies = 1 + self.moves[..plies].iter().rposition(changes_material)?;
        Some(self.count(side, plies, net(plies)))
    }

    fn is_settled(&self, plies: usize) -> bool {
        let (position, last) = (&self.positions[plies], self.moves[plies - 1]);
        let is_owed =
            || cheapest_recapture(position, last).is_some_and(|reply| exchange(position, reply) > 0);
        match self.moves.get(plies) {
            Some(next) => {
                !(changes_material(next) || position.is_check() || (changes_material(&last) && is_owed()))
            }
            None => self.loose(plies) == 0,
        }
    }

    /// The most that the side to move wins by one exchange.
    fn loose(&self, plies: usize) -> i32 {
        let position = &self.positions[plies];
        let grabs = legal_moves(position).into_iter().filter(changes_material);
        grabs.map(|grab| exchange(position, grab)).fold(0, i32::max)
    }

    fn count(&self, side: Color, plies: usize, net: i32) -> Haul {
        let fewer = |color: Color, role: Role| {
            let [before, after] =
                [0, plies].map(|at| self.positions[at].board().by_piece(role.of(color)).count());
            before as i32 - after as i32
        };
        let mut surplus = Role::ALL.map(|role| fewer(!side, role) - fewer(side, role));
        let [_, knights, bishops, ..] = &mut surplus;
        while *knights * *bishops < 0 {
            (*knights, *bishops) = (*knights - knights.signum(), *bishops - bishops.signum());
        }
        let roles = |sign: i32| {
            let counts = Role::ALL.into_iter().zip(surplus).rev();
            counts.flat_map(|(role, count)| vec![role; (sign * count).max(0) as usize]).collect()
        };
        let promotes =
            Role::ALL.into_iter().any(|role| fewer(side, role) < 0 && surplus[role as usize - 1] > 0);
        Haul { plies, net, taken: roles(1), given: roles(-1), promotes }
    }

    pub fn ends_in_mate(&self) -> bool {
        let end = &self.positions[self.moves.len()];
        end.is_check() && legal_moves(end).is_empty()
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
        let closes = |&closing: &Move| {
            let mut after = game.position().clone();
            after.play_unchecked(closing);
            self.closes_checks(moves.len() + 1, &after, saved)
        };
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
