//! Reads the large network of Stockfish 17.1.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;

use crate::insides::HugeSlice;
use crate::insides::eval::head::{HeadRow, NEURONS, SUMS};

pub const WIDTH: usize = 3072;
/// Ten kinds of piece, and one more for both kings.
pub const KING_INPUTS: usize = 11 * 64;
const INPUTS: usize = 32 * KING_INPUTS;
pub const STACKS: usize = 8;

const FORMAT: u32 = 0x7af3_2f20;
/// Sums up the kinds and sizes of all layers.
const ARCHITECTURE: u32 = 0x1c10_20f2;
const PACKED: &[u8] = b"COMPRESSED_LEB128";
/// Three bytes for each weight, which none needs.
const MAX_BYTES: u64 = 3 * (WIDTH * INPUTS) as u64;
const CUT_OFF: &str = "it is cut off";

/// The small layers for one range of piece counts.
pub struct Stack {
    pub first_biases: [i32; SUMS],
    pub first_weights: Vec<HeadRow>,
    pub second_biases: [i32; NEURONS],
    pub second_weights: [[i8; NEURONS]; NEURONS],
    pub output_bias: i32,
    pub output_weights: [i8; NEURONS],
}

pub struct Weights {
    /// The file's name and CRC-32.
    pub name: String,
    pub biases: Vec<i16>,
    /// Reading these is most of the work, so each is cut to a byte. `excess` has what that loses.
    pub rows: HugeSlice<i8>,
    pub excess: Vec<Box<[(u16, i16)]>>,
    /// What each input adds to each stack's result directly.
    pub linear: Vec<[i32; STACKS]>,
    pub stacks: Vec<Stack>,
}

impl Weights {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            let (mut file, mut bytes) = (File::open(path)?.take(12), Vec::new());
            file.read_to_end(&mut bytes)?;
            let mut header = Cursor(&bytes);
            ensure!(header.word().ok() == Some(FORMAT), "it is not a Stockfish network");
            ensure!(
                header.word()? == ARCHITECTURE,
                "its layers are not those of Stockfish 17.1's large network, nn-1c0000000000.nnue"
            );
            file.set_limit(MAX_BYTES);
            file.read_to_end(&mut bytes)?;
            let name = path.file_name().unwrap_or_default().display();
            Self::parse(Cursor(&bytes[8..]), format!("{name}, CRC-32 {:08x}", crc32fast::hash(&bytes)))
        };
        read().with_context(|| format!("cannot read the teacher {}", path.display()))
    }

    fn parse(mut file: Cursor, name: String) -> Result<Self> {
        let description_bytes = file.word()? as usize;
        // A part begins with a digest of its layers, which `ARCHITECTURE` covers.
        file.take(description_bytes)?;
        file.word()?;
        let mut biases = vec![0; WIDTH];
        file.packed(WIDTH, |at, bias| biases[at] = bias as i16)?;
        let (mut rows, mut excess) = (HugeSlice::zeroed(INPUTS * WIDTH), vec![Vec::new(); INPUTS]);
        let narrow: &mut [i8] = &mut rows;
        file.packed(INPUTS * WIDTH, |at, weight| {
            narrow[at] = weight as i8;
            if i8::try_from(weight).is_err() {
                excess[at / WIDTH].push(((at % WIDTH) as u16, (weight - i32::from(weight as i8)) as i16));
            }
        })?;
        let mut linear = vec![[0; STACKS]; INPUTS];
        file.packed(INPUTS * STACKS, |at, weight| linear[at / STACKS][at % STACKS] = weight)?;
        let stacks = (0..STACKS).map(|_| file.stack()).collect::<Result<_>>()?;
        ensure!(file.0.is_empty(), "it goes on past its last layer");
        Ok(Self { name, biases, rows, excess: excess.into_iter().map(Vec::into).collect(), linear, stacks })
    }
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn take(&mut self, bytes: usize) -> Result<&'a [u8]> {
        self.0.split_off(..bytes).context(CUT_OFF)
    }

    fn plain<T: bytemuck::Pod>(&mut self) -> Result<T> {
        Ok(bytemuck::pod_read_unaligned(self.take(size_of::<T>())?))
    }

    fn word(&mut self) -> Result<u32> {
        Ok(u32::from_le(self.plain()?))
    }

    fn words<const N: usize>(&mut self) -> Result<[i32; N]> {
        Ok(self.plain::<[i32; N]>()?.map(i32::from_le))
    }

    /// A section of `count` numbers in signed LEB128.
    fn packed(&mut self, count: usize, mut store: impl FnMut(usize, i32)) -> Result<()> {
        ensure!(self.take(PACKED.len())? == PACKED, "it is corrupt, or its weights are not in LEB128");
        let length = self.word()? as usize;
        let bytes = self.take(length)?;
        let is_last = |byte: &u8| *byte < 0x80;
        let is_whole = bytes.iter().filter(|byte| is_last(byte)).count() == count;
        ensure!(is_whole && bytes.last().is_some_and(is_last), "it is corrupt: a layer has the wrong size");
        for (at, number) in bytes.split_inclusive(is_last).enumerate() {
            let (&top, lower) = number.split_last().expect("no part is empty");
            let signed = i32::from((top << 1) as i8 >> 1);
            store(at, lower.iter().rfold(signed, |value, byte| value << 7 | i32::from(byte & 0x7f)));
        }
        Ok(())
    }

    fn stack(&mut self) -> Result<Stack> {
        self.word()?;
        let (first_biases, mut first_weights) = (self.words()?, vec![HeadRow::zeroed(); WIDTH / 4]);
        for sum in 0..SUMS {
            first_weights.iter_mut().try_for_each(|row| self.plain().map(|quad| row.0[sum] = quad))?;
        }
        let (second_biases, second_weights) = (self.words()?, self.plain()?);
        let ([output_bias], output_weights) = (self.words()?, self.plain()?);
        Ok(Stack { first_biases, first_weights, second_biases, second_weights, output_bias, output_weights })
    }
}
