//! Vector code (SIMD), chosen at run time. The scalar kernel defines the answer.
//!
//! All sums wrap, so the order of additions cannot make kernels differ.

#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};

use super::head::{HeadRow, SUMS};
use super::network::{Block, FEATURE_UNIT, LANES, USUAL_RELATED, Weights};

const CEILING: i16 = FEATURE_UNIT as i16;

/// A block of sums, clipped to `0..=FEATURE_UNIT`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Levels(pub [u8; LANES]);

/// Clips sums into levels, and adds up each level's square times its weight.
pub trait Activate: Fn(&[Block], &[Block], &mut [Levels]) -> i32 {}
impl<F: Fn(&[Block], &[Block], &mut [Levels]) -> i32> Activate for F {}

/// Multiplies an even number of blocks of levels by a matrix, with `room_for_active` to work in. Two products must fit
/// 16 bits together.
pub trait Project: Fn(&[Levels], &[HeadRow], &mut [u32]) -> [i32; SUMS] {}
impl<F: Fn(&[Levels], &[HeadRow], &mut [u32]) -> [i32; SUMS]> Project for F {}

/// Work to be compiled once for each kernel, so that its plain loops use that kernel's vectors too.
pub trait Job {
    type Output;

    fn run(self, activate: impl Activate, project: impl Project) -> Self::Output;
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
    #[cfg(target_feature = "simd128")]
    Simd128,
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
            (Instructions::Avx2, crate::platform::is_modern()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, crate::platform::is_modern() && x86::has_vnni()),
            #[cfg(target_arch = "aarch64")]
            (Instructions::Neon, std::arch::is_aarch64_feature_detected!("neon")),
            #[cfg(target_feature = "simd128")]
            (Instructions::Simd128, true),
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
            Instructions::Avx512 => "AVX-512 VNNI",
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => "NEON",
            #[cfg(target_feature = "simd128")]
            Instructions::Simd128 => "SIMD128",
        }
    }

    #[inline]
    pub fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            Instructions::Scalar => run_scalar(job),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` made this kernel only after detecting AVX2 and the bit instructions.
            Instructions::Avx2 => unsafe { x86::run_avx2(job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `available` made this kernel only after detecting those, AVX-512BW and VNNI.
            Instructions::Avx512 => unsafe { x86::run_avx512(job) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: `available` made this kernel only after detecting NEON.
            Instructions::Neon => unsafe { neon::run(job) },
            #[cfg(target_feature = "simd128")]
            Instructions::Simd128 => wasm::run(job),
        }
    }
}

#[inline(never)]
fn run_scalar<J: Job>(job: J) -> J::Output {
    let activate = |values: &[Block], weights: &[Block], levels: &mut [Levels]| {
        let [values, weights] = [values, weights].map(bytemuck::cast_slice::<_, i16>);
        let levels: &mut [u8] = bytemuck::cast_slice_mut(levels);
        values.iter().zip(weights).zip(levels).fold(0, |sum: i32, ((&value, &weight), level)| {
            let clipped = value.clamp(0, CEILING);
            *level = clipped as u8;
            sum.wrapping_add(i32::from(clipped * weight) * i32::from(clipped))
        })
    };
    job.run(activate, |levels: &[Levels], weights: &[HeadRow], _: &mut [u32]| {
        let mut sums = [0; SUMS];
        let quads = bytemuck::cast_slice::<_, [u8; 4]>(levels).iter().zip(weights);
        for (quad, row) in quads.filter(|(quad, _)| **quad != [0; 4]) {
            for (sum, weights) in sums.iter_mut().zip(row.0) {
                *sum += (0..4).map(|at| i32::from(quad[at]) * i32::from(weights[at])).sum::<i32>();
            }
        }
        sums
    })
}

/// Levels are multiplied four at a time, and a block has this many fours.
const QUADS: usize = LANES / 4;

pub fn room_for_active(blocks: usize) -> Box<[u32]> {
    // AVX-512 lists each four beside its place, and ends both lists with a vector of zeros.
    vec![0; 2 * (blocks + 2) * QUADS].into()
}

/// `Project` for vectors: most levels are zero, so it lists the fours that are not, and multiplies only those.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
#[inline(always)]
fn project_sparsely<Sums: Pod>(
    levels: &[Levels],
    weights: &[HeadRow],
    active: &mut [u32],
    nonzero_quads: impl Fn(Levels) -> u8,
    add_products: impl Fn(Sums, u32, HeadRow) -> Sums,
) -> [i32; SUMS] {
    static SET_BITS: [[u16; QUADS]; 256] = {
        let (mut table, mut entry) = ([[0; QUADS]; 256], 0_usize);
        while entry < 256 * QUADS {
            let (mask, bit) = (entry / QUADS, entry % QUADS);
            table[mask][(mask % (1 << bit)).count_ones() as usize] = bit as u16;
            entry += 1;
        }
        table
    };
    let active: &mut [u16] = bytemuck::cast_slice_mut(active);
    let (mut count, mut first) = (0, [0_u16; QUADS]);
    for &block in levels {
        let mask = nonzero_quads(block);
        let mut found = SET_BITS[usize::from(mask)];
        for lane in 0..QUADS {
            found[lane] += first[lane];
            first[lane] += QUADS as u16;
        }
        active[count..count + QUADS].copy_from_slice(&found);
        count += mask.count_ones() as usize;
    }
    let quads: &[u32] = bytemuck::cast_slice(levels);
    let weights = &weights[..quads.len()];
    // Four chains, or each product would wait for the last.
    let [mut a, mut b, mut c, mut d] = [Sums::zeroed(); 4];
    let (fours, rest) = active[..count].as_chunks::<4>();
    for four in fours {
        let at = |chain: usize| usize::from(four[chain]);
        a = add_products(a, quads[at(0)], weights[at(0)]);
        b = add_products(b, quads[at(1)], weights[at(1)]);
        c = add_products(c, quads[at(2)], weights[at(2)]);
        d = add_products(d, quads[at(3)], weights[at(3)]);
    }
    for &at in rest {
        a = add_products(a, quads[usize::from(at)], weights[usize::from(at)]);
    }
    let [mut sums, b, c, d]: [[i32; SUMS]; 4] = bytemuck::cast([a, b, c, d]);
    for lane in 0..SUMS {
        sums[lane] += b[lane] + c[lane] + d[lane];
    }
    sums
}

/// Writes `source` plus the `added` rows minus the `removed` rows, in one pass.
#[inline(always)]
pub fn combine<W: Weights, const ADDED: usize, const REMOVED: usize>(
    target: &mut [Block],
    source: &[Block],
    added: [&[W]; ADDED],
    removed: [&[W]; REMOVED],
) {
    let length = target.len();
    // Checked once here, so that the loop needs no bounds checks.
    assert!(source.len() == length && added.iter().chain(&removed).all(|row| row.len() == length));
    for index in 0..length {
        let mut sum = source[index];
        for row in added {
            sum = lanewise(sum, row[index].widened(), i16::wrapping_add);
        }
        for row in removed {
            sum = lanewise(sum, row[index].widened(), i16::wrapping_sub);
        }
        target[index] = sum;
    }
}

/// Adds rows to `target` and takes others away, in place.
#[inline(always)]
pub fn exchange<'a, W: Weights + 'a>(
    target: &mut [Block],
    mut added: impl Iterator<Item = &'a [W]>,
    mut removed: impl Iterator<Item = &'a [W]>,
) {
    loop {
        match (added.next(), removed.next()) {
            // Two rows at a time wait for memory together.
            (Some(added), Some(removed)) => replace(target, added, removed),
            (Some(row), None) => apply(target, row, i16::wrapping_add),
            (None, Some(row)) => apply(target, row, i16::wrapping_sub),
            (None, None) => return,
        }
    }
}

/// Adds one row to `target` and takes another away, in place.
#[inline(always)]
pub fn replace<W: Weights>(target: &mut [Block], added: &[W], removed: &[W]) {
    let (added, removed) = (&added[..target.len()], &removed[..target.len()]);
    for_each_block(
        target.len(),
        #[inline(always)]
        |at| {
            let more = lanewise(target[at], added[at].widened(), i16::wrapping_add);
            target[at] = lanewise(more, removed[at].widened(), i16::wrapping_sub);
        },
    );
}

/// Written out for the usual relations, since a loop would keep their sums in memory.
#[inline(always)]
fn for_each_block(count: usize, mut work: impl FnMut(usize)) {
    if count == USUAL_RELATED {
        let _: [(); USUAL_RELATED] = [work(0), work(1), work(2), work(3), work(4), work(5), work(6), work(7)];
    } else {
        for at in 0..count {
            work(at);
        }
    }
}

#[inline(always)]
fn apply(target: &mut [Block], row: &[impl Weights], operation: impl Fn(i16, i16) -> i16 + Copy) {
    for (sum, weights) in target.iter_mut().zip(row) {
        *sum = lanewise(*sum, weights.widened(), operation);
    }
}

#[inline(always)]
fn lanewise(mut left: Block, right: Block, operation: impl Fn(i16, i16) -> i16) -> Block {
    for (lane, other) in left.0.iter_mut().zip(right.0) {
        *lane = operation(*lane, other);
    }
    left
}
