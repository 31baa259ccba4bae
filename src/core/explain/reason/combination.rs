//! The tactics that lie in the order of a line's moves, and not in one move's pattern.

use shakmaty::attacks::king_attacks;
use shakmaty::{Bitboard, Chess, Color, Move, Position, Role, Square};

use super::course::{Course, after, cheapest_recapture, exchange, is_mate, worth};
use super::haul::Haul;
use super::motif::{Motif, Name};
use super::phrases::piece_on;
use super::threat::mating_move;
use crate::rules::after_null_move;

impl Motif {
    /// `owed` is a square on which `side` could take back before the line starts.
    pub fn find(course: &Course, side: Color, haul: &Haul, owed: Option<Square>) -> Option<Self> {
        (in_between(course, side, haul, owed))
            .or_else(|| back_rank(course, side, haul))
            .or_else(|| Self::pattern(course, side, haul))
            .or_else(|| lost_defender(course, side, haul))
            .or_else(|| mate_threat(course, side, haul))
            .or_else(|| miscount(course, side, haul))
    }
}

/// Whether a rook or queen has mated a king that its own men hold on the back rank.
pub fn is_back_rank_mate(position: &Chess) -> bool {
    let (board, side) = (position.board(), position.turn());
    let back_rank = Bitboard::from(side.backrank());
    let Some(king) = board.king_of(side).filter(|&king| back_rank.contains(king)) else { return false };
    let walls = king_attacks(king) & !back_rank & board.by_color(side);
    (position.checkers() & back_rank & !king_attacks(king)).any() && walls.count() >= 2 && is_mate(position)
}

/// The winner checks or captures elsewhere before taking back.
fn in_between(course: &Course, side: Color, haul: &Haul, owed: Option<Square>) -> Option<Motif> {
    let ply = course.turns(side, haul.plies).next()?;
    let square = if ply == 0 { owed? } else { course.moves[0].capture().map(|_| course.moves[0].to())? };
    let (position, first) = (&course.positions[ply], course.moves[ply]);
    let could_take = Role::ALL.into_iter().any(|role| !position.san_candidates(role, square).is_empty());
    let is_forcing = first.to() != square && (first.is_capture() || course.positions[ply + 1].is_check());
    let takes_later = ply + 2 < haul.plies
        && course.moves[ply + 2].to() == square
        && course.moves[ply + 2].is_capture()
        && course.moves[ply + 1].to() != square;
    let deed = format!("comes in between, before the capture on {square}");
    (could_take && is_forcing && takes_later).then(|| Motif {
        name: Name::InBetween,
        ply,
        squares: vec![square],
        deed,
    })
}

/// A piece of the winner's cannot be taken, for a mate on the back rank.
fn back_rank(course: &Course, side: Color, haul: &Haul) -> Option<Motif> {
    course.turns(side, haul.plies).take(2).find_map(|ply| {
        let position = &course.positions[ply + 1];
        let taken = after(position, cheapest_recapture(position, course.moves[ply])?);
        let mated = after(&taken, mating_move(&taken)?);
        let squares = mated.board().king_of(!side).into_iter().collect();
        let deed = "cannot be taken, for mate on the back rank".into();
        is_back_rank_mate(&mated).then_some(Motif { name: Name::BackRank, ply, squares, deed })
    })
}

/// A guard is taken, driven off or needed elsewhere, and what it guarded falls on the next move.
fn lost_defender(course: &Course, side: Color, haul: &Haul) -> Option<Motif> {
    course.turns(side, haul.plies.saturating_sub(2)).find_map(|ply| {
        let [first, answer, capture] = [0, 1, 2].map(|later| course.moves[ply + later]);
        let (before, then, target) = (&course.positions[ply], &course.positions[ply + 2], capture.to());
        let guards =
            |position: &Chess| position.board().attacks_to(target, !side, position.board().occupied());
        let stays = capture.is_capture()
            && first.to() != target
            && before.board().piece_at(target) == then.board().piece_at(target);
        let was_held = !before.is_legal(capture) || exchange(before, capture) < exchange(then, capture);
        if !stays
            || !was_held
            || exchange(then, capture) < haul.net.min(3)
            || guards(then).count() >= guards(before).count()
        {
            return None;
        }
        let guard =
            [first.to(), answer.from()?].into_iter().find(|&square| guards(before).contains(square))?;
        let (defender, victim) = (piece_on(before.board(), guard)?, piece_on(before.board(), target)?);
        let (name, deed) = match () {
            () if guard == first.to() => {
                (Name::RemovedDefender, format!("removes {defender}, which guards {victim}"))
            }
            () if answer.to() == first.to() => {
                (Name::OverloadedDefender, format!("overloads {defender}, which also guards {victim}"))
            }
            () if hits(&course.positions[ply + 1], first, guard) => {
                (Name::RemovedDefender, format!("drives off {defender}, which guards {victim}"))
            }
            () => return None,
        };
        Some(Motif { name, ply, squares: vec![guard, target], deed })
    })
}

fn hits(position: &Chess, played: Move, square: Square) -> bool {
    position.board().attacks_from(played.to()).contains(square)
}

/// The material is the price of stopping a mate.
fn mate_threat(course: &Course, side: Color, haul: &Haul) -> Option<Motif> {
    course.turns(side, haul.plies.saturating_sub(2)).rev().take(2).find_map(|ply| {
        let (position, passed) = (&course.positions[ply + 1], after_null_move(&course.positions[ply + 1])?);
        let mate = mating_move(&passed)?;
        let (first, capture) = (course.moves[ply], course.moves[ply + 2]);
        let is_double =
            capture.is_capture() && capture.from() == Some(first.to()) && hits(position, first, capture.to());
        let victim = piece_on(position.board(), capture.to()).filter(|_| is_double);
        let also = victim.map(|victim| format!(" and attacks {victim}")).unwrap_or_default();
        let deed = format!("threatens mate on {}{also}", mate.to());
        Some(Motif { name: Name::MateThreat, ply, squares: vec![mate.to()], deed })
    })
}

/// The loser starts a run of captures on one square, and comes out of it behind.
fn miscount(course: &Course, side: Color, haul: &Haul) -> Option<Motif> {
    let (first, square) = (course.moves[0], course.moves[0].to());
    let is_run = course.moves[..haul.plies].iter().all(|step| step.is_capture() && step.to() == square);
    let is_plausible = haul.plies > 2 || first.capture().is_some_and(|role| worth(role) > 1);
    (course.positions[0].turn() != side && is_run && is_plausible).then(|| Motif {
        name: Name::Miscount,
        ply: 1,
        squares: vec![square],
        deed: format!("The captures on {square} do not add up."),
    })
}
