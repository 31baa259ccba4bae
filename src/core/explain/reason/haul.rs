//! What material a line wins, how soon, and whether any other defence would have kept it.

use shakmaty::{Color, Position, Role};

use super::course::{Course, changes_material, cheapest_recapture, exchange, lead};
use super::proof::Goal;
use crate::rules::legal_moves;

/// By when a pawn, two pawns, or a piece must fall to be the point. The far end of a line is the least certain.
const MOST_PLIES: [usize; 3] = [7, 9, 12];
/// Material counts as kept if the line keeps it for so long, or to its end.
const KEPT_PLIES: usize = 8;
/// A line that ends sooner after a capture does not show that the gain is kept.
const TELLING_PLIES: usize = 4;

/// What one side has won some way into a line. Equal trades are left out.
#[derive(Clone)]
pub struct Haul {
    pub side: Color,
    /// The plies whose captures are not counted.
    pub from: usize,
    /// Up to the last capture or promotion that counts.
    pub plies: usize,
    /// In pawns.
    pub net: i32,
    /// The dearest first.
    pub taken: Vec<Role>,
    pub given: Vec<Role>,
    /// Whether the gain is a new piece that stays on the board.
    pub promotes: bool,
    /// Whether the line goes on to keep it.
    pub is_kept: bool,
    /// Whether no capture takes it straight back.
    pub is_safe: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The loser gives it up, where the board shows no need to.
    Gift,
    /// It is lost in this line, and the other defences are beyond the proof.
    Line,
    /// Every defence loses half of it or more.
    Half,
    /// Every defence loses it, give or take a pawn of a piece.
    Forced,
}

impl Course<'_> {
    /// Each point at which `side` stands with a gain that it keeps, the earliest first.
    pub fn hauls(&self, side: Color, from: usize) -> Vec<Haul> {
        let ends = from + 1..=self.moves.len().min(MOST_PLIES[2]);
        let ends = ends.filter(|&plies| changes_material(&self.moves[plies - 1]));
        ends.filter_map(|plies| self.haul(side, from, plies)).collect()
    }

    fn haul(&self, side: Color, from: usize, plies: usize) -> Option<Haul> {
        let (position, last) = (&self.positions[plies], self.moves[plies - 1]);
        let now = lead(position, side);
        let net = now - lead(&self.positions[from], side);
        let size = net.max(if last.capture() > Some(Role::Pawn) { 2 } else { 1 });
        if net <= 0 || plies > MOST_PLIES[size.min(3) as usize - 1] {
            return None;
        }
        let is_answered = self.moves.get(plies).is_some_and(changes_material);
        let is_losers_turn = position.turn() != side;
        if is_answered && self.moves[plies].to() == last.to() {
            return None;
        }
        let is_open = is_answered || cheapest_recapture(position, last).is_some();
        let most = Goal { side, lead: now - i32::from(net >= 3) };
        let goal = if is_open { Goal { side, lead: now } } else { most };
        let is_safe =
            goal.is_forced(position, 0) || (is_losers_turn && !is_answered && goal.is_forced(position, 2));
        if !is_safe && (is_answered || plies == self.moves.len()) {
            return None;
        }
        let least = Goal { side, lead: now - i32::from(net >= 2) };
        let end = self.moves.len().min(plies + KEPT_PLIES);
        let holds = |later: usize| match later == self.moves.len() {
            true => least.is_forced(&self.positions[later], 0),
            false => !self.is_quiet(later) || lead(&self.positions[later], side) >= least.lead,
        };
        let is_kept = (plies + 1..=end).all(holds);
        let cannot_come_back = || most.is_forced(position, if is_losers_turn { 3 } else { 2 });
        let is_shown = is_kept && end >= plies + TELLING_PLIES;
        (is_shown || cannot_come_back()).then(|| Haul {
            is_kept,
            is_safe,
            ..self.count(side, from, plies, net)
        })
    }

    pub fn certainty(&self, haul: &Haul) -> Certainty {
        let defences = self.turns(!haul.side, haul.plies).filter(|&ply| ply > 0);
        let survives = |ply: usize, slack: i32| {
            let goal = Goal { side: haul.side, lead: lead(&self.positions[haul.plies], haul.side) - slack };
            goal.survives_other_defences(&self.positions[ply], self.moves[ply])
        };
        let (pawn, half) = (i32::from(haul.net >= 3), haul.net / 2);
        let of_defence = |ply: usize| match () {
            () if survives(ply, pawn) => Certainty::Forced,
            () if half > pawn && survives(ply, half) => Certainty::Half,
            () if exchange(&self.positions[ply], self.moves[ply]) < 0 && self.has_safe_move(ply) => {
                Certainty::Gift
            }
            () => Certainty::Line,
        };
        let most = if haul.is_safe { Certainty::Forced } else { Certainty::Line };
        defences.map(of_defence).fold(most, Certainty::min)
    }

    fn has_safe_move(&self, ply: usize) -> bool {
        legal_moves(&self.positions[ply]).into_iter().any(|other| exchange(&self.positions[ply], other) >= 0)
    }

    pub fn promotes(&self, side: Color) -> bool {
        self.turns(side, usize::MAX).any(|ply| self.moves[ply].is_promotion())
    }

    fn count(&self, side: Color, from: usize, plies: usize, net: i32) -> Haul {
        let fewer = |color: Color, role: Role| {
            let [before, after] =
                [from, plies].map(|at| self.positions[at].board().by_piece(role.of(color)).count());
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
        Haul {
            side,
            from,
            plies,
            net,
            taken: roles(1),
            given: roles(-1),
            promotes,
            is_kept: true,
            is_safe: true,
        }
    }
}
