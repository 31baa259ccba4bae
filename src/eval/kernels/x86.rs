//! The AVX2 and AVX-512 kernels.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use super::{CEILING, Job};

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn run_avx2(job: impl Job) -> i32 {
    job.run(|values, weights| {
        let (zero, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(CEILING));
        let mut sums = zero;
        for (&value, &weight) in cast_slice::<_, __m256i>(values).iter().zip(cast_slice(weights)) {
            let clipped = _mm256_min_epi16(_mm256_max_epi16(value, zero), ceiling);
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weight), clipped));
        }
        cast::<_, [i32; 8]>(sums).into_iter().fold(0, i32::wrapping_add)
    })
}

#[target_feature(enable = "avx512bw,bmi1,bmi2,lzcnt,popcnt")]
pub fn run_avx512(job: impl Job) -> i32 {
    job.run(|values, weights| {
        let (zero, ceiling) = (_mm512_setzero_si512(), _mm512_set1_epi16(CEILING));
        let mut sums = zero;
        for (&value, &weight) in values.iter().zip(weights) {
            let clipped = _mm512_min_epi16(_mm512_max_epi16(cast(value), zero), ceiling);
            let weighted = _mm512_mullo_epi16(clipped, cast(weight));
            sums = _mm512_add_epi32(sums, _mm512_madd_epi16(weighted, clipped));
        }
        _mm512_reduce_add_epi32(sums)
    })
}
