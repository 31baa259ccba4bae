//! The head: two small hidden layers on the first layer's levels, whose result is added to the output.
//!
//! Its floats are added in one fixed order and never fused, so every processor gives the same bits.

use bytemuck::{Pod, Zeroable};

use super::network::FEATURE_UNIT;

/// Sums in the first hidden layer. Each goes on twice: clipped, and squared.
pub const SUMS: usize = 16;
pub const NEURONS: usize = 2 * SUMS;
/// What 1.0 is in a `HeadRow`.
pub const HEAD_UNIT: i32 = 128;
/// Keeps two levels times their weights within 16 bits, as the kernels need.
pub const MAX_HEAD_WEIGHT: i8 = 64;
/// Far beyond any useful weight; it keeps every sum finite.
pub const MAX_FLOAT_WEIGHT: f32 = 100.0;

/// What four neighbouring levels add to each sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct HeadRow(pub [[i8; 4]; SUMS]);

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Head {
    /// A row for each neuron of the first hidden layer.
    pub second_weights: [[f32; NEURONS]; NEURONS],
    pub second_biases: [f32; NEURONS],
    pub output_weights: [f32; NEURONS],
    pub first_biases: [f32; SUMS],
}

/// What each layer made of one position. Only training reads more than the output.
#[cfg_attr(not(feature = "insides"), expect(dead_code))]
pub struct Thought {
    pub sums: [f32; SUMS],
    pub first: [f32; NEURONS],
    pub second: [f32; NEURONS],
    pub output: f32,
}

impl Head {
    #[inline(always)]
    pub fn think(&self, products: [i32; SUMS]) -> Thought {
        const PER_UNIT: f32 = 1.0 / (FEATURE_UNIT * HEAD_UNIT) as f32;
        let sums: [f32; SUMS] = lanes(|at| products[at] as f32 * PER_UNIT + self.first_biases[at]);
        let halves: [[f32; SUMS]; 2] = [lanes(|at| clip(sums[at])), lanes(|at| clip(sums[at] * sums[at]))];
        let first: [f32; NEURONS] = bytemuck::cast(halves);
        // Two chains, or each addition would wait for the last.
        let (mut plain, mut squared) = (self.second_biases, [0.0; NEURONS]);
        for from in 0..SUMS {
            plain = lanes(|at| plain[at] + first[from] * self.second_weights[from][at]);
            squared = lanes(|at| squared[at] + first[SUMS + from] * self.second_weights[SUMS + from][at]);
        }
        let second: [f32; NEURONS] = lanes(|at| clip(plain[at] + squared[at]));
        let terms: [f32; NEURONS] = lanes(|at| second[at] * self.output_weights[at]);
        let [output] = fold::<2, 1>(fold::<4, 2>(fold::<8, 4>(fold::<16, 8>(fold::<32, 16>(terms)))));
        Thought { sums, first, second, output }
    }
}

/// `clamp` minds NaN, which costs time and cannot occur.
#[inline(always)]
fn clip(value: f32) -> f32 {
    let floored = if value > 0.0 { value } else { 0.0 };
    if floored < 1.0 { floored } else { 1.0 }
}

#[inline(always)]
fn fold<const WHOLE: usize, const HALF: usize>(terms: [f32; WHOLE]) -> [f32; HALF] {
    lanes(|at| terms[at] + terms[HALF + at])
}

/// `std::array::from_fn`, but always inlined, and so compiled for the caller's processor.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "iterators are not reliably inlined into the kernels")]
pub fn lanes<T: Copy + Default, const N: usize>(mut value: impl FnMut(usize) -> T) -> [T; N] {
    let mut array = [T::default(); N];
    for lane in 0..N {
        array[lane] = value(lane);
    }
    array
}
