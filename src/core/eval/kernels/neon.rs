//! The NEON kernel.

use std::arch::aarch64::*;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::{Block, CEILING, HeadRow, Job, Levels, project_sparsely};

#[target_feature(enable = "neon")]
pub fn run<J: Job>(job: J) -> J::Output {
    let activate = |values: &[Block], weights: &[Block], levels: &mut [Levels]| {
        let (zero, ceiling) = (vdupq_n_s16(0), vdupq_n_s16(CEILING));
        let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
        let pairs = cast_slice::<_, int16x8_t>(values).iter().zip(cast_slice(weights));
        for ((&value, &weight), level) in pairs.zip(cast_slice_mut::<_, uint8x8_t>(levels)) {
            let clipped = vminq_s16(vmaxq_s16(value, zero), ceiling);
            let weighted = vmulq_s16(clipped, weight);
            low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(clipped));
            high = vmlal_high_s16(high, weighted, clipped);
            *level = vqmovun_s16(value);
        }
        vaddvq_s32(vaddq_s32(low, high))
    };
    let nonzero_quads = |block: Levels| {
        let [low, high]: [uint32x4_t; 2] = cast(block);
        let flags = vcombine_u16(vmovn_u32(vtstq_u32(low, low)), vmovn_u32(vtstq_u32(high, high)));
        vaddvq_u16(vandq_u16(flags, cast([1_u16, 2, 4, 8, 16, 32, 64, 128]))) as u8
    };
    let add_products = |mut sums: [int32x4_t; 4], quad: u32, row: HeadRow| {
        let quads: int16x8_t = cast(vmovl_u8(cast(vdup_n_u32(quad))));
        for (sum, weights) in sums.iter_mut().zip(cast::<_, [int8x16_t; 4]>(row)) {
            let low = vmulq_s16(vmovl_s8(vget_low_s8(weights)), quads);
            let high = vmulq_s16(vmovl_high_s8(weights), quads);
            *sum = vpadalq_s16(*sum, vpaddq_s16(low, high));
        }
        sums
    };
    job.run(activate, |levels: &[Levels], weights: &[HeadRow], active: &mut [u32]| {
        project_sparsely(levels, weights, active, nonzero_quads, add_products)
    })
}
