//! Positions turned into the network's inputs and targets.

use bulletformat::{BulletFormat, ChessBoard};
use shakmaty::{Bitboard, ByColor, Color};

use crate::insides::board::{Relation, Relations};
use crate::insides::dispatch;
use crate::insides::eval::network::{Shape, View};
use crate::training::record;

/// A batch is worked in chunks of this many positions, whose slopes for one tile of neurons fit the cache.
pub const CHUNK: usize = 2048;

/// How a record's score and result become the expected game score that the network should predict.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub score_scale: f32,
    pub result_weight: f32,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub bucket: usize,
    pub target: f32,
    /// Where its pieces begin in `Chunk::inputs`, where its relations do, and where those end.
    bounds: [usize; 3],
}

/// Inputs are numbered with the relations after the pieces.
#[derive(Default)]
pub struct Chunk {
    pub samples: Vec<Sample>,
    /// As the side to move sees them, and as its opponent does.
    inputs: Vec<[u16; 2]>,
    /// Each input that occurs, with how many of `holders` are its own.
    pub counts: Vec<(u16, u16)>,
    /// Twice a sample's number, plus one for the opponent's view.
    pub holders: Vec<u16>,
}

/// Brings together the positions that use the same weights, so that those stay in the cache.
pub fn sort(records: &mut [ChessBoard], shape: &Shape) {
    records.sort_by_cached_key(|record| {
        let [one, other] = views(record, shape).map(|view| view.index() as u32 / 4);
        (bucket(record, shape) as u32) << 16 | one.min(other) << 8 | one.max(other)
    });
}

fn bucket(record: &ChessBoard, shape: &Shape) -> usize {
    shape.output_bucket(record.occ.count_ones() as usize)
}

fn views(record: &ChessBoard, shape: &Shape) -> [View; 2] {
    [Color::White, Color::Black].map(|side| shape.view(side, record::king(record, side)))
}

impl Chunk {
    pub fn fill(&mut self, records: &[ChessBoard], shape: &Shape, target: Target) {
        self.samples.clear();
        self.inputs.clear();
        for record in records {
            dispatch(
                #[inline(always)]
                || self.add(record, shape, target),
            );
        }
    }

    #[inline(always)]
    fn add(&mut self, record: &ChessBoard, shape: &Shape, target: Target) {
        let (views, start) = (views(record, shape), self.inputs.len());
        let (mut roles, mut sides) = ([Bitboard::EMPTY; 6], ByColor::<Bitboard>::default());
        for (piece, square) in record::pieces(record) {
            roles[piece.role as usize - 1].add(square);
            sides[piece.color].add(square);
            self.inputs.push([views[0].input(piece, square) as u16, views[1].input(piece, square) as u16]);
        }
        let middle = self.inputs.len();
        if shape.relation_width > 0 {
            let first = shape.inputs();
            Relations::new(roles, sides).beyond(&Relations::default(), |relation| {
                let input = |view: View| (first + view.relation(relation)) as u16;
                self.inputs.push([input(views[0]), input(views[1])]);
            });
        }
        let by_score = sigmoid(f32::from(record.score) / target.score_scale);
        self.samples.push(Sample {
            bucket: bucket(record, shape),
            target: by_score + target.result_weight * (record.result() - by_score),
            bounds: [start, middle, self.inputs.len()],
        });
    }

    /// A sample's pieces and its relations.
    #[inline(always)]
    pub fn inputs(&self, &Sample { bounds: [start, middle, end], .. }: &Sample) -> [&[[u16; 2]]; 2] {
        [&self.inputs[start..middle], &self.inputs[middle..end]]
    }

    /// Lists the samples by input, so that each input's gradient is one sum and is written once.
    pub fn invert(&mut self, shape: &Shape) {
        let mut places = vec![0_u32; shape.inputs() + Relation::COUNT];
        self.inputs.as_flattened().iter().for_each(|&input| places[usize::from(input)] += 1);
        let occurring = (0..).zip(&places).filter(|(_, count)| **count > 0);
        self.counts = occurring.map(|(input, &count)| (input, count as u16)).collect();
        let mut end = 0;
        for place in &mut places {
            (*place, end) = (end, end + *place);
        }
        self.holders.resize(end as usize, 0);
        for (number, &Sample { bounds: [start, _, end], .. }) in self.samples.iter().enumerate() {
            for pair in &self.inputs[start..end] {
                for (side, &input) in pair.iter().enumerate() {
                    let place = &mut places[usize::from(input)];
                    self.holders[*place as usize] = (2 * number + side) as u16;
                    *place += 1;
                }
            }
        }
    }
}

pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}
