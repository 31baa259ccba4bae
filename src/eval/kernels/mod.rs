//! Vector code (SIMD), chosen at run time. The scalar kernel defines the answer.
//!
//! All sums wrap, so the order of additions cannot make kernels differ.

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::network::{Block, FEATURE_UNIT, LANES, NarrowBlock, RELATION_LANES};

const CEILING: i16 = FEATURE_UNIT as i16;
pub const TILE_BLOCKS: usize = RELATION_LANES / LANES;

type Tile = [Block; TILE_BLOCKS];
type NarrowTile = [NarrowBlock; TILE_BLOCKS];

/// Work to be compiled once for each kernel, so that its plain loops use that kernel's vectors too.
pub trait Job {
    /// `activate` sums each value, clipped and squared, times its weight.
    fn run(self, activate: impl Fn(&[Block], &[Block]) -> i32) -> i32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// A kernel that this processor can run: only `available` makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Instructions);

impl Kernel {
    /// Slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            (Instructions::Scalar, true),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, crate::hardware::is_modern()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, crate::hardware::is_modern() && is_x86_feature_detected!("avx512bw")),
            #[cfg(target_arch = "aarch64")]
            (Instructions::Neon, std::arch::is_aarch64_feature_detected!("neon")),
        ]
        .into_iter()
        .filter_map(|(instructions, detected)| detected.then_some(Self(instructions)))
    }

    pub fn fastest() -> Self {
        Self::available().last().unwrap_or(Self(Instructions::Scalar))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => "AVX-512",
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => "NEON",
        }
    }

    #[inline]
    pub fn run(self, job: impl Job) -> i32 {
        match self.0 {
            Instructions::Scalar => run_scalar(job),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` made this kernel only after detecting AVX2 and the bit instructions.
            Instructions::Avx2 => unsafe { x86::run_avx2(job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` made this kernel only after detecting those and AVX-512BW.
            Instructions::Avx512 => unsafe { x86::run_avx512(job) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: `available` made this kernel only after detecting NEON.
            Instructions::Neon => unsafe { neon::run(job) },
        }
    }
}

#[inline(never)]
fn run_scalar(job: impl Job) -> i32 {
    job.run(|values, weights| {
        let (values, weights): (&[i16], &[i16]) =
            (bytemuck::cast_slice(values), bytemuck::cast_slice(weights));
        values.iter().zip(weights).fold(0, |sum: i32, (&value, &weight)| {
            let clipped = value.clamp(0, CEILING);
            sum.wrapping_add(i32::from(clipped * weight) * i32::from(clipped))
        })
    })
}

/// Writes `source` plus the `added` rows minus the `removed` rows, in one pass.
#[inline(always)]
pub fn combine<const ADDED: usize, const REMOVED: usize>(
    target: &mut [Block],
    source: &[Block],
    added: [&[Block]; ADDED],
    removed: [&[Block]; REMOVED],
) {
    let length = target.len();
    // Checked once here, so that the loop needs no bounds checks.
    assert!(source.len() == length && added.iter().chain(&removed).all(|row| row.len() == length));
    for index in 0..length {
        let mut sum = source[index];
        for row in added {
            sum = lanewise(sum, row[index], i16::wrapping_add);
        }
        for row in removed {
            sum = lanewise(sum, row[index], i16::wrapping_sub);
        }
        target[index] = sum;
    }
}

/// The same for any number of narrow rows, in a tile small enough to stay in registers.
#[inline(always)]
pub fn combine_narrow<'a>(
    mut sums: Tile,
    added: impl Iterator<Item = &'a NarrowTile>,
    removed: impl Iterator<Item = &'a NarrowTile>,
) -> Tile {
    for row in added {
        sums = tilewise(sums, row, i16::wrapping_add);
    }
    for row in removed {
        sums = tilewise(sums, row, i16::wrapping_sub);
    }
    sums
}

/// Written out, since a loop would keep the sums in memory.
#[inline(always)]
fn tilewise([a, b, c, d]: Tile, row: &NarrowTile, operation: impl Fn(i16, i16) -> i16 + Copy) -> Tile {
    [
        lanewise(a, widen(&row[0]), operation),
        lanewise(b, widen(&row[1]), operation),
        lanewise(c, widen(&row[2]), operation),
        lanewise(d, widen(&row[3]), operation),
    ]
}

#[inline(always)]
fn widen(narrow: &NarrowBlock) -> Block {
    let mut wide = Block([0; LANES]);
    for (lane, &weight) in wide.0.iter_mut().zip(narrow) {
        *lane = weight.into();
    }
    wide
}

/// Applies one row to `target` in place.
#[inline(always)]
pub fn apply(target: &mut [Block], row: &[Block], operation: impl Fn(i16, i16) -> i16 + Copy) {
    for (sum, &weights) in target.iter_mut().zip(row) {
        *sum = lanewise(*sum, weights, operation);
    }
}

/// Adds one row to `target` and takes another away, in place.
#[inline(always)]
pub fn exchange(target: &mut [Block], added: &[Block], removed: &[Block]) {
    for ((sum, &added), &removed) in target.iter_mut().zip(added).zip(removed) {
        *sum = lanewise(lanewise(*sum, added, i16::wrapping_add), removed, i16::wrapping_sub);
    }
}

#[inline(always)]
fn lanewise(mut left: Block, right: Block, operation: impl Fn(i16, i16) -> i16) -> Block {
    for (lane, other) in left.0.iter_mut().zip(right.0) {
        *lane = operation(*lane, other);
    }
    left
}
