//! Names the tactic by which a line wins a piece. A pattern counts only if the line takes that very piece.

use serde::Serialize;
use shakmaty::attacks::{attacks, between};
use shakmaty::{Bitboard, Board, Chess, Color, Move, Position, Role, Square};

use super::course::{Course, cheapest_recapture, exchange, worth};
use super::haul::Haul;
use super::phrases::{listed, piece_on};
use crate::rules::legal_moves;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Name {
    Hanging,
    Fork,
    Pin,
    Skewer,
    DiscoveredAttack,
    Trapped,
    RemovedDefender,
    OverloadedDefender,
    BackRank,
    MateThreat,
    InBetween,
    Miscount,
}

#[derive(Clone, Debug, Serialize)]
pub struct Motif {
    pub name: Name,
    /// Which move of the line makes it.
    pub ply: usize,
    /// Of the pieces that it hits, the nearer first in a pin or skewer.
    #[serde(serialize_with = "square_names")]
    pub squares: Vec<Square>,
    /// What the move does, as in "forks the king and the rook on a8".
    #[serde(skip)]
    pub deed: String,
}

pub fn square_names<S: serde::Serializer>(squares: &[Square], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(squares.iter().map(Square::to_string))
}

/// The board just after a move of the winning side, some plies before it takes its victim.
struct Scene<'a> {
    position: &'a Chess,
    board: &'a Board,
    played: Move,
    side: Color,
    victim: Square,
    /// The piece that will take it.
    captor: Square,
    /// Where it is taken.
    end: Square,
}

type Finding = (Name, Vec<Square>, String);

impl Motif {
    pub fn pattern(course: &Course, side: Color, haul: &Haul) -> Option<Self> {
        let dearest = *haul.taken.first()?;
        let takes_it = |&ply: &usize| {
            course.positions[ply].turn() == side && course.moves[ply].capture() == Some(dearest)
        };
        (0..haul.plies).filter(takes_it).find_map(|capture| {
            let is_free = cheapest_recapture(&course.positions[capture + 1], course.moves[capture]).is_none();
            if capture < 2 {
                let square = course.moves[capture].to();
                let deed = piece_on(course.positions[capture].board(), square)?;
                let is_all = haul.plies == capture + 1 && haul.taken.len() == 1 && haul.given.is_empty();
                return (is_free && is_all && !course.moves[capture].is_en_passant()).then(|| Self {
                    name: Name::Hanging,
                    ply: capture,
                    squares: vec![square],
                    deed,
                });
            }
            [4, 2].into_iter().filter_map(|back| capture.checked_sub(back)).find_map(|ply| {
                let scene = Scene::new(course, ply, capture)?;
                let patterns = [Scene::discovery, Scene::fork, Scene::skewer, Scene::pin, Scene::trap];
                let (name, squares, deed) = patterns.into_iter().find_map(|pattern| pattern(&scene))?;
                Some(Self { name, ply, squares, deed })
            })
        })
    }
}

impl<'a> Scene<'a> {
    fn new(course: &'a Course, ply: usize, capture: usize) -> Option<Self> {
        let (position, played, taking) =
            (&course.positions[ply + 1], course.moves[ply], course.moves[capture]);
        let traced_back = |square: Square| {
            let piece = course.positions[capture].board().piece_at(square)?;
            let own = (ply + 1..capture).rev().filter(|&at| course.positions[at].turn() == piece.color);
            let mut steps = own.map(|at| course.moves[at]);
            let start =
                steps.try_fold(square, |on, step| if step.to() == on { step.from() } else { Some(on) })?;
            (position.board().piece_at(start) == Some(piece)).then_some(start)
        };
        let (victim, captor) = (traced_back(taking.to())?, traced_back(taking.from()?)?);
        let (board, side, end) = (position.board(), !position.turn(), taking.to());
        (!played.is_castle()).then_some(Self { position, board, played, side, victim, captor, end })
    }

    fn stays(&self) -> bool {
        self.end == self.victim
    }

    fn worth(&self, square: Square) -> i32 {
        self.board.role_at(square).map_or(0, worth)
    }

    fn hits(&self, from: Square) -> Bitboard {
        self.board.attacks_from(from) & self.board.by_color(!self.side)
    }

    /// Whether an attack from one square on another has to be answered.
    fn threatens(&self, from: Square, target: Square) -> bool {
        let is_loose = self.board.attacks_to(target, !self.side, self.board.occupied()).is_empty();
        self.worth(target) > self.worth(from) || (is_loose && self.worth(target) > 1)
    }

    /// The enemy piece that the one on `front` shields from the one on `from`.
    fn behind(&self, from: Square, front: Square) -> Option<Square> {
        let through = attacks(from, self.board.piece_at(from)?, self.board.occupied().without(front));
        (through & self.board.by_color(!self.side) & !self.hits(from)).first()
    }

    fn name(&self, square: Square) -> String {
        piece_on(self.board, square).unwrap_or_default()
    }

    fn fork(&self) -> Option<Finding> {
        let from = self.played.to();
        let is_target = |&square: &Square| square == self.victim || self.threatens(from, square);
        let mut targets: Vec<_> = self.hits(from).into_iter().filter(is_target).collect();
        targets.sort_by_key(|&square| -self.worth(square));
        (from == self.captor && self.stays() && targets.len() > 1 && targets.contains(&self.victim)).then(
            || {
                let deed = format!("forks {}", listed(targets.iter().map(|&square| self.name(square))));
                (Name::Fork, targets, deed)
            },
        )
    }

    fn skewer(&self) -> Option<Finding> {
        let from = self.played.to();
        let front =
            self.hits(from).into_iter().find(|&front| self.behind(from, front) == Some(self.victim))?;
        let must_move = self.worth(front) > self.worth(self.victim) && self.threatens(from, front);
        (from == self.captor && self.stays() && must_move).then(|| {
            let deed = format!("skewers {} and {}", self.name(front), self.name(self.victim));
            (Name::Skewer, vec![front, self.victim], deed)
        })
    }

    fn pin(&self) -> Option<Finding> {
        let attackers = self.board.attacks_to(self.victim, self.side, self.board.occupied());
        let (pinner, rear) = attackers.into_iter().find_map(|pinner| {
            let rear = self.behind(pinner, self.victim)?;
            (self.worth(rear) > self.worth(self.victim) && self.threatens(pinner, rear))
                .then_some((pinner, rear))
        })?;
        let (victim, shielded) = (self.name(self.victim), self.name(rear));
        let deed = match pinner == self.played.to() {
            true => format!("pins {victim} to {shielded}"),
            false => format!("attacks {victim}, which is pinned to {shielded}"),
        };
        let is_held =
            (self.stays() || self.captor == pinner || self.end == pinner) && self.worth(self.victim) > 1;
        (is_held && attackers.contains(self.played.to())).then(|| (Name::Pin, vec![self.victim, rear], deed))
    }

    fn discovery(&self) -> Option<Finding> {
        let (left, arrived) = (self.played.from()?, self.played.to());
        let sliders = (self.board.sliders() & self.board.by_color(self.side)).without(arrived);
        sliders.into_iter().find_map(|slider| {
            let target =
                self.hits(slider).into_iter().find(|&target| between(slider, target).contains(left))?;
            let is_taken = target == self.victim && slider == self.captor;
            let covers_theft = self.threatens(slider, target) && arrived == self.captor;
            let deed = match self.board.role_at(target)? {
                Role::King => format!("uncovers a check and attacks {}", self.name(self.victim)),
                _ if is_taken => format!("uncovers an attack on {}", self.name(target)),
                _ => format!(
                    "uncovers an attack on {} and attacks {}",
                    self.name(target),
                    self.name(self.victim)
                ),
            };
            let works =
                self.stays() && (is_taken || (covers_theft && self.hits(arrived).contains(self.victim)));
            works.then(|| (Name::DiscoveredAttack, vec![target], deed))
        })
    }

    fn trap(&self) -> Option<Finding> {
        let from = self.played.to();
        let is_hunted = self.hits(from).contains(self.victim) && self.threatens(from, self.victim);
        let mut flights =
            legal_moves(self.position).into_iter().filter(|flight| flight.from() == Some(self.victim));
        let is_free_to_move = !self.position.is_check() && self.worth(self.victim) > 1;
        (is_hunted && is_free_to_move && flights.all(|flight| exchange(self.position, flight) < 0))
            .then(|| (Name::Trapped, vec![self.victim], format!("traps {}", self.name(self.victim))))
    }
}
