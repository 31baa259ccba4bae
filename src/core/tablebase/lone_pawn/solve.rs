//! Part of the build script: works back from the safe promotions, for all squares of the bare king at once.

use shakmaty::attacks::{king_attacks, pawn_attacks};
use shakmaty::{Bitboard, Color, Rank, Square};

use super::pawn_layout::placement;
use super::solve::beside;

const PLACEMENTS: usize = 48 * 64;

/// For each placement and square of the bare king, in how many moves White, to move, promotes safely. 0 is never.
pub fn moves_to_promote() -> Vec<u8> {
    let pawns = (!Bitboard::BACKRANKS).into_iter();
    let all: Vec<_> =
        pawns.flat_map(|pawn| (!Bitboard::from(pawn)).into_iter().map(move |king| (pawn, king))).collect();
    let mut distances = vec![0; PLACEMENTS * 64];
    let (mut won, mut lost) = (vec![Bitboard::EMPTY; PLACEMENTS], vec![Bitboard::EMPTY; PLACEMENTS]);
    for moves in 1.. {
        let before = won.clone();
        for &(pawn, king) in &all {
            let at = placement(pawn, king);
            for prey in won_squares(pawn, king, &lost) & !won[at] {
                distances[at * 64 + prey as usize] = moves;
                won[at].add(prey);
            }
        }
        if won == before {
            break;
        }
        for &(pawn, king) in &all {
            let (at, open) = (placement(pawn, king), !attacked(pawn, king));
            lost[at] = beside(open) & !beside(open & !won[at]) & !king_attacks(king).with(king).with(pawn);
        }
    }
    distances
}

fn attacked(pawn: Square, king: Square) -> Bitboard {
    king_attacks(king) | pawn_attacks(Color::White, pawn)
}

/// Where the bare king stands if a move leaves it lost. A stalemate by promotion can always be avoided.
fn won_squares(pawn: Square, king: Square, lost: &[Bitboard]) -> Bitboard {
    let steps = king_attacks(king).without(pawn).into_iter();
    let mut won = steps.fold(Bitboard::EMPTY, |won, to| won | lost[placement(pawn, to)]);
    let ahead = |square: Square| square.offset(8).filter(|&ahead| ahead != king);
    if let Some(step) = ahead(pawn) {
        let by_step = match pawn.rank() {
            Rank::Seventh if king.distance(step) == 1 => Bitboard::FULL,
            Rank::Seventh => !king_attacks(step),
            Rank::Second => {
                lost[placement(step, king)]
                    | ahead(step).map_or(Bitboard::EMPTY, |leap| lost[placement(leap, king)])
            }
            _ => lost[placement(step, king)],
        };
        won |= by_step.without(step);
    }
    won & !attacked(pawn, king).with(king).with(pawn)
}
