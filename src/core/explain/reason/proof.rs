//! A small search that knows only material and mate. A searched line shows one defence; this tries the others.

use arrayvec::ArrayVec;
use shakmaty::attacks::ray;
use shakmaty::{Chess, Color, Position, Role};

use super::course::{lead, worth};
use crate::board::{Board, MAX_MOVES, Move, MoveList, Stage};
use crate::platform::specialised;

/// A lead that only mate reaches.
pub const MATE: i32 = 1000;
/// A question that needs more is answered with no.
const MOST_NODES: u32 = 20_000;
const MOST_CAPTURES: i32 = 8;

/// That one side gets a lead of so many pawns, or mates.
#[derive(Clone, Copy)]
pub struct Goal {
    pub side: Color,
    pub lead: i32,
}

struct Search {
    goal: Goal,
    nodes_left: u32,
}

impl Goal {
    /// Whether it is forced if any move may be played for so many plies, and after them only captures.
    pub fn is_forced(self, position: &Chess, plies: i32) -> bool {
        let mut search = Search { goal: self, nodes_left: MOST_NODES };
        search.succeeds(&Board::new(position), lead(position, self.side), plies)
    }

    /// Whether each move but `line` lets the side reach it within two moves of its own.
    pub fn survives_other_defences(self, position: &Chess, line: shakmaty::Move) -> bool {
        let mut search = Search { goal: self, nodes_left: 4 * MOST_NODES };
        let (board, lead) = (Board::new(position), lead(position, self.side));
        debug_assert_ne!(position.turn(), self.side);
        board.legal_moves().into_iter().filter(|&other| other != Move::from_referee(line)).all(|other| {
            let (after, lead) = (board.after(other), lead - gain(&board, other));
            [1, 3].into_iter().any(|plies| search.succeeds(&after, lead, plies))
        })
    }
}

fn gain(board: &Board, played: Move) -> i32 {
    board.victim(played).map_or(0, worth) + played.promotion().map_or(0, |role| worth(role) - 1)
}

impl Search {
    fn succeeds(&mut self, board: &Board, lead: i32, plies: i32) -> bool {
        specialised!(self.try_moves(board, lead, plies))
    }

    #[inline(always)]
    fn try_moves(&mut self, board: &Board, lead: i32, plies: i32) -> bool {
        let Some(nodes_left) = self.nodes_left.checked_sub(1) else { return false };
        self.nodes_left = nodes_left;
        let (is_ours, goal) = (board.turn() == self.goal.side, self.goal.lead);
        let suits_mover = |lead: i32| (lead >= goal) == is_ours;
        let may_stand = plies <= 0 && !board.in_check();
        if (may_stand && suits_mover(lead)) || plies < -MOST_CAPTURES {
            return lead >= goal;
        }
        if !board.has_moves() {
            return board.in_check() && !is_ours;
        }
        let mut moves = MoveList::new();
        board.generate(if may_stand { Stage::Noisy } else { Stage::All }, &mut moves);
        let sliders = board.side(board.turn()) & (board.straight_sliders() | board.role(Role::Bishop));
        let (checks, king) = (board.checking_squares(), board.king(!board.turn()));
        let lead_after = |gain: i32| if is_ours { lead + gain } else { lead - gain };
        // The other side may stand on what it has, unless it is in check.
        let is_futile = |gain: i32| plies <= 1 && !suits_mover(lead_after(gain));
        let mut tries = ArrayVec::<_, MAX_MOVES>::new();
        for &played in &moves {
            let (gain, role) = (gain(board, played), board.mover(played).role);
            let is_check = checks[played.promotion().unwrap_or(role) as usize - 1].contains(played.to());
            let may_uncover = ray(king, played.from()).without(played.from()).intersects(sliders);
            if !is_futile(gain) || is_check || may_uncover {
                tries.push((role as i8 - 8 * i8::from(is_check), gain as i8, played));
            }
        }
        tries.sort_unstable_by_key(|&(order, gain, _)| i32::from(order) - 16 * i32::from(gain));
        for &(_, gain, played) in &tries {
            let (after, gain) = (board.after(played), i32::from(gain));
            if (after.in_check() || !is_futile(gain))
                && self.succeeds(&after, lead_after(gain), plies - 1) == is_ours
            {
                return is_ours;
            }
        }
        !is_ours
    }
}
