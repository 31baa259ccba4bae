//! Scores, bounds and depths.

use std::cmp::Ordering;
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

/// No line is searched further from the root than this.
pub const MAX_PLY: usize = 160;

/// A position's worth to the side to move, in the network's units; or a proven result and its distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    pub const DRAW: Self = Self(0);
    pub const INFINITE: Self = Self(32_001);
    const MATE: Self = Self(32_000);
    /// Mates found through the hash table may lie beyond `MAX_PLY`, so each range has room to spare.
    const SLOWEST_MATE: Self = Self(31_000);
    pub const TABLEBASE_WIN: Self = Self(30_000);
    const SLOWEST_WIN: Self = Self(29_000);

    #[inline]
    pub fn mate_at(ply: usize) -> Self {
        Self::MATE - ply as i32
    }

    #[inline]
    pub fn mated_at(ply: usize) -> Self {
        -Self::mate_at(ply)
    }

    /// A mate or a tablebase win.
    #[inline]
    pub fn is_win(self) -> bool {
        self >= Self::SLOWEST_WIN
    }

    #[inline]
    pub fn is_loss(self) -> bool {
        (-self).is_win()
    }

    #[inline]
    pub fn is_decisive(self) -> bool {
        self.0.abs() >= Self::SLOWEST_WIN.0
    }

    /// Plies from the root until either side is mated.
    #[inline]
    pub fn plies_to_mate(self) -> Option<usize> {
        (self.0.abs() >= Self::SLOWEST_MATE.0).then(|| (Self::MATE.0 - self.0.abs()).max(0) as usize)
    }

    /// Plies from the root until a tablebase result, for either side.
    pub fn plies_to_tablebase(self) -> Option<i32> {
        (self.is_decisive() && self.plies_to_mate().is_none()).then(|| Self::TABLEBASE_WIN.0 - self.0.abs())
    }

    /// Moves until mate, negative for the side that is mated.
    pub fn moves_to_mate(self) -> Option<i32> {
        self.plies_to_mate().map(|plies| plies.div_ceil(2) as i32 * self.0.signum())
    }

    /// Counts a proven result's distance from `plies` further down the line (or, if negative, up it).
    #[inline]
    pub fn rebased(self, plies: i32) -> Self {
        if self.is_decisive() { self + plies * self.0.signum() } else { self }
    }

    /// Pulls a guessed cutoff score halfway back to `beta`, unless either is a proven result.
    #[inline]
    pub fn softened(self, beta: Self) -> Self {
        if self.is_decisive() || beta.is_decisive() { self } else { Self((self.0 + beta.0) / 2) }
    }

    /// The same for a searched cutoff, which is trusted more the deeper it was searched.
    #[inline]
    pub fn softened_by_depth(self, beta: Self, depth: Depth) -> Self {
        if self.is_decisive() || beta.is_decisive() { self } else { self - (self - beta) / (depth.0 + 1) }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// Plies left to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Depth(pub i32);

impl Depth {
    /// The deepest iteration, which leaves plies for extensions and quiescence.
    pub const MAX: Self = Self(127);
    pub const QUIESCENCE: Self = Self(0);
    /// Marks a hash entry that holds no search result.
    pub const UNSEARCHED: Self = Self(-1);
}

impl PartialEq<i32> for Depth {
    #[inline]
    fn eq(&self, plies: &i32) -> bool {
        self.0 == *plies
    }
}

impl PartialOrd<i32> for Depth {
    #[inline]
    fn partial_cmp(&self, plies: &i32) -> Option<Ordering> {
        self.0.partial_cmp(plies)
    }
}

macro_rules! offset_by_integers {
    ($($name:ident),*) => {$(
        impl Add<i32> for $name {
            type Output = Self;

            #[inline]
            fn add(self, offset: i32) -> Self {
                Self(self.0 + offset)
            }
        }

        impl Sub<i32> for $name {
            type Output = Self;

            #[inline]
            fn sub(self, offset: i32) -> Self {
                Self(self.0 - offset)
            }
        }

        impl AddAssign<i32> for $name {
            #[inline]
            fn add_assign(&mut self, offset: i32) {
                self.0 += offset;
            }
        }

        impl SubAssign<i32> for $name {
            #[inline]
            fn sub_assign(&mut self, offset: i32) {
                self.0 -= offset;
            }
        }
    )*};
}

offset_by_integers!(Score, Depth);

/// How a score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// The true score is at least this.
    Lower = 1,
    /// The true score is at most this.
    Upper = 2,
    /// The true score is this.
    Exact = 3,
}

impl Bound {
    /// The bound on a result of searching between `alpha` and `beta`.
    #[inline]
    pub(crate) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match (score >= beta, score > alpha) {
            (true, _) => Self::Lower,
            (false, true) => Self::Exact,
            (false, false) => Self::Upper,
        }
    }

    /// Whether `score`, so bounded, shows on which side of `threshold` the true score lies.
    #[inline]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self != if score >= threshold { Self::Upper } else { Self::Lower }
    }
}
