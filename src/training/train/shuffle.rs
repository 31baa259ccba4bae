//! A seeded order for each epoch that takes no memory and can be entered at any point.

use std::ops::Range;

use fastrand::Rng;

/// A permutation of `0..length` that keeps runs of neighbours together.
pub struct Shuffle {
    length: usize,
    run_length: usize,
    /// Moves the cuts between runs from one epoch to the next.
    offset: usize,
    runs: u64,
    bits: u32,
    keys: [u64; 4],
}

impl Shuffle {
    pub fn new(length: usize, run_length: usize, seed: u64, epoch: u64) -> Self {
        let mut rng = Rng::with_seed(Rng::with_seed(seed).u64(..) ^ epoch);
        let runs = (length / run_length) as u64;
        let (bits, offset) = (runs.next_power_of_two().ilog2().max(2), rng.u64(..length as u64) as usize);
        Self { length, run_length, offset, runs, bits, keys: std::array::from_fn(|_| rng.u64(..)) }
    }

    /// The numbers at a range of places.
    pub fn at(&self, places: Range<usize>) -> Vec<usize> {
        let mut numbers = Vec::with_capacity(places.len());
        self.stretches(places).for_each(|stretch| numbers.extend(stretch));
        numbers
    }

    /// The same, as ranges of neighbours.
    pub fn stretches(&self, places: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        (places.start / self.run_length..places.end.div_ceil(self.run_length)).flat_map(move |run| {
            let (from, to) = (run * self.run_length, self.moved(run as u64) as usize * self.run_length);
            let [start, end] = [from.max(places.start), places.end.min(from + self.run_length)]
                .map(|place| place - from + to + self.offset);
            let wrapped = start.saturating_sub(self.length)..end.saturating_sub(self.length);
            [start..end.min(self.length), wrapped].into_iter().filter(|stretch| !stretch.is_empty())
        })
    }

    /// Each round permutes the numbers of `bits` bits; repeating until the result is in range
    /// narrows that to a permutation of the range. A short last run stays where it is.
    fn moved(&self, mut run: u64) -> u64 {
        if run == self.runs {
            return run;
        }
        loop {
            for key in self.keys {
                run = run.wrapping_mul(key | 1).wrapping_add(key >> 32) & ((1 << self.bits) - 1);
                run ^= run >> (self.bits / 2);
            }
            if run < self.runs {
                return run;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(length: usize, run_length: usize, epoch: u64) -> Vec<usize> {
        let shuffle = Shuffle::new(length, run_length, 1, epoch);
        (0..length).step_by(10).flat_map(|start| shuffle.at(start..length.min(start + 10))).collect()
    }

    #[test]
    fn every_position_is_seen_once_an_epoch() {
        for length in [1, 2, 3, 64, 65, 1000] {
            for run_length in [1, 3, 8] {
                let mut seen = order(length, run_length, 0);
                seen.sort_unstable();
                assert!(seen.into_iter().eq(0..length), "{length} in runs of {run_length}");
            }
        }
    }

    #[test]
    fn runs_stay_together() {
        let is_in_order = |run: &[usize]| run.windows(2).all(|pair| (pair[0] + 1) % 1003 == pair[1]);
        assert!(order(1003, 8, 0).chunks(8).all(is_in_order));
    }

    #[test]
    fn neighbours_are_parted_and_epochs_differ() {
        let first = order(10_000, 1, 0);
        // Two uniform draws lie a third of the range apart on average.
        let mean_gap = first.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum::<usize>() / first.len();
        assert!((3200..3470).contains(&mean_gap), "{mean_gap}");
        assert!(first.iter().zip(order(10_000, 1, 1)).filter(|(one, other)| *one == other).count() < 10);
    }
}
