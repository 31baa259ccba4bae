//! The AVX2 and AVX-512 kernels.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::super::head::{SUMS, lanes};
use super::{Block, CEILING, HeadRow, Job, Levels, QUADS, project_sparsely};

pub fn has_vnni() -> bool {
    is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn run_avx2<J: Job>(job: J) -> J::Output {
    let activate = |values: &[Block], weights: &[Block], levels: &mut [Levels]| {
        let (zero, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(CEILING));
        let mut sums = zero;
        for ((&value, &weight), level) in values.iter().zip(weights).zip(levels) {
            let (value, weight): ([__m256i; 2], [__m256i; 2]) = (cast(value), cast(weight));
            for half in 0..2 {
                let clipped = _mm256_min_epi16(_mm256_max_epi16(value[half], zero), ceiling);
                let weighted = _mm256_mullo_epi16(clipped, weight[half]);
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(weighted, clipped));
            }
            // Packing clips too, but interleaves its two inputs.
            *level = cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(value[0], value[1])));
        }
        cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
    };
    let add_products = |sums: [__m256i; 2], quad: u32, row: HeadRow| {
        let (quads, row): (_, [__m256i; 2]) = (_mm256_set1_epi32(quad as i32), cast(row));
        let products =
            |weights| _mm256_madd_epi16(_mm256_maddubs_epi16(quads, weights), _mm256_set1_epi16(1));
        [_mm256_add_epi32(sums[0], products(row[0])), _mm256_add_epi32(sums[1], products(row[1]))]
    };
    job.run(activate, |levels: &[Levels], weights: &[HeadRow], active: &mut [u32]| {
        project_sparsely(levels, weights, active, |block| nonzero_quads(block), add_products)
    })
}

#[target_feature(enable = "avx512bw,avx512vnni,bmi1,bmi2,lzcnt,popcnt")]
pub fn run_avx512<J: Job>(job: J) -> J::Output {
    let activate = |values: &[Block], weights: &[Block], levels: &mut [Levels]| {
        let (zero, ceiling) = (_mm512_setzero_si512(), _mm512_set1_epi16(CEILING));
        let mut sums = zero;
        for ((&value, &weight), level) in values.iter().zip(weights).zip(levels) {
            let clipped = _mm512_min_epi16(_mm512_max_epi16(cast(value), zero), ceiling);
            let weighted = _mm512_mullo_epi16(clipped, cast(weight));
            sums = _mm512_add_epi32(sums, _mm512_madd_epi16(weighted, clipped));
            *level = cast(_mm512_cvtepi16_epi8(clipped));
        }
        _mm512_reduce_add_epi32(sums)
    };
    job.run(activate, |levels: &[Levels], weights: &[HeadRow], room: &mut [u32]| {
        project_compressed(levels, weights, room)
    })
}

/// `project_sparsely`, with instructions that make the lists.
#[inline]
#[target_feature(enable = "avx512bw,avx512vnni,popcnt")]
fn project_compressed(levels: &[Levels], weights: &[HeadRow], room: &mut [u32]) -> [i32; SUMS] {
    const WIDE: usize = 2 * QUADS;
    let weights = &weights[..levels.len() * QUADS];
    let (quads, offsets) = room[..2 * (weights.len() + WIDE)].split_at_mut(weights.len() + WIDE);
    let write = |list: &mut [u32], at: usize, vector: __m512i| {
        list[at..at + WIDE].copy_from_slice(&cast::<_, [u32; WIDE]>(vector))
    };
    let mut places: __m512i = cast(lanes::<_, WIDE>(|at| (at * size_of::<HeadRow>()) as u32));
    let (mut count, zero) = (0, _mm512_setzero_si512());
    for &pair in levels.as_chunks::<2>().0 {
        let is_on = _mm512_test_epi32_mask(cast(pair), cast(pair));
        write(quads, count, _mm512_maskz_compress_epi32(is_on, cast(pair)));
        write(offsets, count, _mm512_maskz_compress_epi32(is_on, places));
        places = _mm512_add_epi32(places, _mm512_set1_epi32(size_of::<[HeadRow; WIDE]>() as i32));
        count += is_on.count_ones() as usize;
    }
    write(quads, count, zero);
    write(offsets, count, zero);
    let mut chains = [zero; QUADS];
    for (quads, offsets) in
        quads.as_chunks::<WIDE>().0.iter().zip(offsets.as_chunks::<WIDE>().0).take(count.div_ceil(WIDE))
    {
        for at in 0..WIDE {
            // SAFETY: each offset up to here has just been written, and is zero or that of one of the levels' rows.
            let row = unsafe { *weights.as_ptr().byte_add(offsets[at] as usize) };
            chains[at % QUADS] =
                _mm512_dpbusd_epi32(chains[at % QUADS], _mm512_set1_epi32(quads[at] as i32), cast(row));
        }
    }
    cast(chains.into_iter().fold(zero, |sum, chain| _mm512_add_epi32(sum, chain)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn nonzero_quads(block: Levels) -> u8 {
    !_mm256_movemask_ps(cast(_mm256_cmpeq_epi32(cast(block), _mm256_setzero_si256()))) as u8
}
