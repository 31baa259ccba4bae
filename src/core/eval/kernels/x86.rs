//! The AVX2 and AVX-512 kernels.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Block, CEILING, HeadRow, Job, Levels, project_sparsely};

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
    job.run(activate, |levels: &[Levels], weights: &[HeadRow], active: &mut [u16]| {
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
    let add_products =
        |sums, quad: u32, row: HeadRow| _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(quad as i32), cast(row));
    job.run(activate, |levels: &[Levels], weights: &[HeadRow], active: &mut [u16]| {
        project_sparsely(levels, weights, active, |block| nonzero_quads(block), add_products)
    })
}

#[inline]
#[target_feature(enable = "avx2")]
fn nonzero_quads(block: Levels) -> u8 {
    !_mm256_movemask_ps(cast(_mm256_cmpeq_epi32(cast(block), _mm256_setzero_si256()))) as u8
}
