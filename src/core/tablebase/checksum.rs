//! The checksum that ends every Syzygy file. The format defines it as CityHash128 of the contents'
//! CityHashCrc256, both as in version 1.0.3 of Pike and Alakuijala's hash. Crates offer that version of
//! the first, but not of the second.

use std::array;
use std::num::Wrapping;

use cityhash_rs::cityhash_103_128;

type Word = Wrapping<u64>;

const K0: Word = Wrapping(0xc3a5_c85c_97cb_3127);
const LANES: usize = 5;
const STRIPE_BYTES: usize = 8 * LANES;
/// Six stripes, to which shorter contents are padded.
const ROUND_BYTES: usize = 6 * STRIPE_BYTES;

/// Whether a file ends with the checksum of the rest. Holds for files of up to 16 MiB, which are hashed whole.
pub fn is_intact(file: &[u8]) -> bool {
    file.split_last_chunk::<16>().is_some_and(|(contents, stored)| {
        let digest = digest(contents).map(|word| word.0.to_le_bytes());
        // The crate returns the two halves in the other order.
        cityhash_103_128(digest.as_flattened()).rotate_left(64).to_le_bytes() == *stored
    })
}

fn digest(contents: &[u8]) -> [Word; 4] {
    let mut bytes = contents.to_vec();
    bytes.resize(contents.len().max(ROUND_BYTES), 0);
    let seed = Wrapping(if contents.len() < ROUND_BYTES { u64::from(!(contents.len() as u32)) } else { 0 });
    let length = Wrapping(bytes.len() as u64);
    let starts = [pair(word(&bytes, 96) + K0, length), word(&bytes, 120) * K0 + length];
    let mut lanes =
        [word(&bytes, 56) + K0, word(&bytes, 96) + K0, starts[0], starts[1], word(&bytes, 184) + seed];
    let mut carried = starts[0] + starts[1];
    let mut crcs = [seed.0 as u32, 0, 0, 0, 0];

    for offset in (0..bytes.len()).step_by(STRIPE_BYTES) {
        // The last stripe overlaps the one before it.
        let stripe = &bytes[offset.min(bytes.len() - STRIPE_BYTES)..];
        let is_light = offset % (2 * STRIPE_BYTES) == 0 && offset < bytes.len() / ROUND_BYTES * ROUND_BYTES;
        let feeds = [lanes[1], lanes[2], lanes[3], lanes[4], carried];
        carried = lanes[0];
        lanes = array::from_fn(|lane| {
            let turned =
                Wrapping(feeds[lane].0.rotate_right([41, 27, 41, 33, 25][lane] ^ u32::from(is_light)));
            word(stripe, 8 * lane) + if is_light { turned } else { turned * K0 }
        });
        crcs = array::from_fn(|lane| crc32c(crcs[lane], lanes[lane]));
    }
    finish(starts, lanes, carried, crcs.map(|crc| Wrapping(u64::from(crc))))
}

fn finish(starts: [Word; 2], lanes: [Word; LANES], carried: Word, crcs: [Word; LANES]) -> [Word; 4] {
    let (low, high) = (crcs[2] + (crcs[1] << 32), crcs[4] + (crcs[3] << 32));
    let folded = [
        pair(lanes[0], high),
        lanes[1] + low,
        pair(lanes[2], crcs[0]) + crcs[3],
        pair(lanes[3], lanes[4] + starts[0]),
    ];
    let tail = high + lanes[4];
    let crossed = [
        pair(folded[0], folded[3]) + tail,
        pair(folded[1], folded[2]) + folded[0],
        pair(tail, crcs[3] + pair(low, carried)) + folded[2],
    ];
    let first = stir(folded[0] + crossed[2], K0) + folded[1];
    let second = stir(first, K0) + folded[2];
    let mut sum = Wrapping(0);
    [crossed.iter().sum::<Word>() + low, starts[1] + first, second, stir(second + crossed[0], K0)].map(
        |term| {
            sum += term;
            sum
        },
    )
}

fn word(bytes: &[u8], offset: usize) -> Word {
    Wrapping(u64::from_le_bytes(array::from_fn(|index| bytes[offset + index])))
}

fn spread(value: Word) -> Word {
    value ^ value >> 47
}

fn stir(value: Word, factor: Word) -> Word {
    spread(value * factor) * factor
}

/// Hashes two words into one.
fn pair(low: Word, high: Word) -> Word {
    const FACTOR: Word = Wrapping(0x9ddf_ea08_eb38_2d69);
    stir(high ^ spread((low ^ high) * FACTOR), FACTOR)
}

/// Castagnoli's CRC, without the usual inversions.
fn crc32c(crc: u32, value: Word) -> u32 {
    const REMAINDERS: [u32; 256] = {
        let mut table = [0; 256];
        let mut step = 0;
        while step < 8 * 256 {
            let last = if step % 8 == 0 { step as u32 / 8 } else { table[step / 8] };
            table[step / 8] = last >> 1 ^ (0x82f6_3b78 * (last & 1));
            step += 1;
        }
        table
    };
    value.0.to_le_bytes().iter().fold(crc, |crc, &byte| crc >> 8 ^ REMAINDERS[usize::from(crc as u8 ^ byte)])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `KNvK.rtbw`, which only says that every position is drawn.
    fn smallest_table() -> Vec<u8> {
        let mut file = [113, 232, 35, 93, 49, 0, 238, 102, 34, 0, 128, 2, 128, 2].to_vec();
        file.resize(64, 0);
        file.extend(0xb9eccbff19c677158e928b1b641248b7_u128.to_be_bytes());
        file
    }

    #[test]
    fn a_real_table_passes_and_any_flipped_bit_fails() {
        assert!(is_intact(&smallest_table()));
        for bit in 0..8 * 80 {
            let mut file = smallest_table();
            file[bit / 8] ^= 1 << (bit % 8);
            assert!(!is_intact(&file), "bit {bit}");
        }
        assert!(!is_intact(&[]) && !is_intact(&[0; 16]));
    }
}
