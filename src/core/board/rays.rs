//! What sliding pieces attack, without large tables: the network's weights would push those out of the cache.
//!
//! Whole sets of sliders use Kogge-Stone fills, and a single one uses obstruction difference.

use shakmaty::{Bitboard, Square};

/// Steps towards h8 along a file, a rank and the two diagonals. Each fills a lane of one vector.
const STEPS: [u64; 4] = [8, 1, 9, 7];
pub(super) const NOT_A: u64 = 0xfefe_fefe_fefe_fefe;
pub(super) const NOT_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;
/// Where each step can land without leaving the board's side, and where its opposite can.
const LANDINGS: [[u64; 4]; 2] = [[!0, NOT_A, NOT_A, NOT_H], [!0, NOT_H, NOT_H, NOT_A]];

/// The squares that a set of sliders attacks in each direction. No two of them share a square in one direction.
pub struct Rays([[u64; 4]; 2]);

impl Rays {
    #[inline(always)]
    pub fn new(straight: Bitboard, diagonal: Bitboard, occupied: Bitboard) -> Self {
        #[cfg(target_arch = "x86_64")]
        if crate::platform::is_modern() {
            // SAFETY: AVX2 has been detected.
            return Self(unsafe { fill_with_avx2(straight.0, diagonal.0, !occupied.0) });
        }
        Self(fill(straight.0, diagonal.0, !occupied.0))
    }

    #[inline(always)]
    pub fn straight(&self) -> Bitboard {
        Bitboard(self.line(0) | self.line(1))
    }

    #[inline(always)]
    pub fn diagonal(&self) -> Bitboard {
        Bitboard(self.line(2) | self.line(3))
    }

    #[inline(always)]
    pub fn all(&self) -> Bitboard {
        self.straight() | self.diagonal()
    }

    /// The number of the sliders' moves onto `targets`.
    #[inline(always)]
    pub fn count(&self, targets: Bitboard) -> usize {
        let mut count = 0;
        for set in self.0.as_flattened() {
            count += (set & targets.0).count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    fn line(&self, lane: usize) -> u64 {
        self.0[0][lane] | self.0[1][lane]
    }
}

#[cfg_attr(target_arch = "x86_64", inline(never))]
#[cfg_attr(not(target_arch = "x86_64"), inline(always))]
fn fill(straight: u64, diagonal: u64, empty: u64) -> [[u64; 4]; 2] {
    let mut rays = [[0; 4]; 2];
    for side in 0..2 {
        for lane in 0..4 {
            let (mut reached, mut open) = ([straight, diagonal][lane / 2], empty & LANDINGS[side][lane]);
            for steps in [1, 2, 4] {
                reached |= open & shift(reached, side, steps * STEPS[lane]);
                open &= shift(open, side, steps * STEPS[lane]);
            }
            rays[side][lane] = shift(reached, side, STEPS[lane]) & LANDINGS[side][lane];
        }
    }
    rays
}

const fn shift(set: u64, side: usize, by: u64) -> u64 {
    if side == 0 { set << by } else { set >> by }
}

/// `fill`, which the compiler vectorises only in part.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn fill_with_avx2(straight: u64, diagonal: u64, empty: u64) -> [[u64; 4]; 2] {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    let (sliders, empty): (__m256i, __m256i) =
        (cast([straight, straight, diagonal, diagonal]), cast([empty; 4]));
    let mut rays = [[0; 4]; 2];
    for side in 0..2 {
        let shift = |set, by| if side == 0 { _mm256_sllv_epi64(set, by) } else { _mm256_srlv_epi64(set, by) };
        let (mut reached, mut open, mut by) =
            (sliders, _mm256_and_si256(empty, cast(LANDINGS[side])), cast(STEPS));
        for _ in 0..3 {
            reached = _mm256_or_si256(reached, _mm256_and_si256(open, shift(reached, by)));
            open = _mm256_and_si256(open, shift(open, by));
            by = _mm256_add_epi64(by, by);
        }
        rays[side] = cast(_mm256_and_si256(shift(reached, cast(STEPS)), cast(LANDINGS[side])));
    }
    rays
}

/// For each square and each of `STEPS`, the squares of that line above it and below it.
#[repr(align(64))]
struct HalfLines([[[u64; 2]; 4]; 64]);

static HALF_LINES: HalfLines = {
    let mut lines = [[[0; 2]; 4]; 64];
    let mut index = 0;
    while index < 64 * 4 * 2 {
        let (square, lane, side) = (index / 8, index / 2 % 4, index % 2);
        let mut reached = 1 << square;
        while reached != 0 {
            reached = shift(reached, side, STEPS[lane]) & LANDINGS[side][lane];
            lines[square][lane][side] |= reached;
        }
        index += 1;
    }
    HalfLines(lines)
};

#[inline(always)]
fn along(lane: usize, from: Square, occupied: Bitboard) -> u64 {
    let [above, below] = HALF_LINES.0[from as usize][lane];
    let (blockers_above, nearest_below) = (above & occupied.0, 1 << (below & occupied.0 | 1).ilog2());
    // The borrow runs from the nearest blocker below to the nearest above.
    (blockers_above ^ blockers_above.wrapping_sub(nearest_below)) & (above | below)
}

#[inline(always)]
pub fn rook_attacks(from: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(along(0, from, occupied) | along(1, from, occupied))
}

#[inline(always)]
pub fn bishop_attacks(from: Square, occupied: Bitboard) -> Bitboard {
    Bitboard(along(2, from, occupied) | along(3, from, occupied))
}

/// The squares that share a file or a rank with `square`, and those that share a diagonal.
#[inline(always)]
pub fn lines_through(square: Square) -> [Bitboard; 2] {
    let [file, rank, rising, falling] = &HALF_LINES.0[square as usize];
    [
        Bitboard(file[0] | file[1] | rank[0] | rank[1]),
        Bitboard(rising[0] | rising[1] | falling[0] | falling[1]),
    ]
}

#[cfg(test)]
mod tests {
    use shakmaty::attacks;

    use super::*;

    #[test]
    fn single_sliders_and_sets_of_them_attack_what_the_referees_do() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..2000 {
            let mut sparse = |thinning| Bitboard((0..thinning).fold(!0, |set, _| set & rng.u64(..)));
            let (occupied, targets) = (sparse(1 + round % 4), sparse(1));
            let (straight, diagonal) = (occupied & sparse(2), occupied & sparse(2));
            for square in Square::ALL {
                assert_eq!(rook_attacks(square, occupied), attacks::rook_attacks(square, occupied));
                assert_eq!(bishop_attacks(square, occupied), attacks::bishop_attacks(square, occupied));
                assert_eq!(
                    lines_through(square),
                    [rook_attacks, bishop_attacks].map(|on| on(square, Bitboard(0)))
                );
            }
            let rooks = straight.into_iter().map(|from| rook_attacks(from, occupied));
            let bishops = diagonal.into_iter().map(|from| bishop_attacks(from, occupied));
            let rays = Rays::new(straight, diagonal, occupied);
            assert_eq!(rays.0, fill(straight.0, diagonal.0, !occupied.0));
            assert_eq!(rays.straight(), rooks.clone().fold(Bitboard(0), |all, set| all | set));
            assert_eq!(rays.diagonal(), bishops.clone().fold(Bitboard(0), |all, set| all | set));
            assert_eq!(
                rays.count(targets),
                rooks.chain(bishops).map(|set| (set & targets).count()).sum::<usize>()
            );
        }
    }
}
