//! The kernel for WebAssembly's vectors (SIMD128); a build chooses it, since a module cannot ask.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{Block, CEILING, HeadRow, Job, Levels, project_sparsely};

#[inline(never)]
pub fn run<J: Job>(job: J) -> J::Output {
    let activate = |values: &[Block], weights: &[Block], levels: &mut [Levels]| {
        let (zero, ceiling) = (i16x8_splat(0), i16x8_splat(CEILING));
        let mut sums = zero;
        for ((&value, &weight), level) in values.iter().zip(weights).zip(levels) {
            let (value, weight): ([v128; 4], [v128; 4]) = (cast(value), cast(weight));
            for part in 0..4 {
                let clipped = i16x8_min(i16x8_max(value[part], zero), ceiling);
                sums = i32x4_add(sums, i32x4_dot_i16x8(i16x8_mul(clipped, weight[part]), clipped));
            }
            *level = cast([u8x16_narrow_i16x8(value[0], value[1]), u8x16_narrow_i16x8(value[2], value[3])]);
        }
        cast::<_, [i32; 4]>(sums).into_iter().fold(0, i32::wrapping_add)
    };
    let nonzero_quads = |block: Levels| {
        let [low, high] =
            cast::<_, [v128; 2]>(block).map(|half| i32x4_bitmask(i32x4_ne(half, i32x4_splat(0))));
        low | high << 4
    };
    let add_products = |mut sums: [v128; 4], quad: u32, row: HeadRow| {
        let quads = u16x8_extend_low_u8x16(u32x4_splat(quad));
        for (sum, weights) in sums.iter_mut().zip(cast::<_, [v128; 4]>(row)) {
            let low = i32x4_dot_i16x8(i16x8_extend_low_i8x16(weights), quads);
            let high = i32x4_dot_i16x8(i16x8_extend_high_i8x16(weights), quads);
            *sum = i32x4_add(*sum, i32x4_extadd_pairwise_i16x8(i16x8_narrow_i32x4(low, high)));
        }
        sums
    };
    job.run(activate, |levels: &[Levels], weights: &[HeadRow], active: &mut [u32]| {
        project_sparsely(levels, weights, active, nonzero_quads, add_products)
    })
}
