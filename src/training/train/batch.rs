//! Positions turned into the network's inputs and targets.
//!
//! A position that closely resembles an earlier one, its kin, lists only the inputs in which the two differ.

use bulletformat::{BulletFormat, ChessBoard};
use shakmaty::{Bitboard, ByColor, Color, Piece, Square};

use crate::insides::board::{Relation, Relations};
use crate::insides::dispatch;
use crate::insides::eval::network::{Shape, View};
use crate::training::record;

/// A batch is worked in chunks of this many positions, whose slopes for one tile of neurons fit the cache.
pub const CHUNK: usize = 2048;
/// Samples go forward and back this many at a time, so that their levels stay in the cache. Kin share a run.
pub const RUN: usize = 64;
/// Kin is sought among so many positions, and differs on fewer than so many squares.
const LOOK_BACK: usize = 12;
const STRANGER: usize = 13;
/// A side whose view has changed needs all its inputs, so such kin counts as this much further off.
const OTHER_VIEW: usize = 3;
/// Marks the holder of an input that was taken away.
pub const REMOVED: u16 = 1 << 15;

/// How a record's score and result become the expected game score that the network should predict.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub score_scale: f32,
    pub result_weight: f32,
    /// The share of its kin's error that a position one move away is excused.
    pub kinship: f32,
    /// The loss for each unit of level in four neighbouring neurons that are all faint.
    pub sparsity: f32,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub bucket: usize,
    pub target: f32,
    /// Its kin's number in the run, and the share of that one's error that it is excused: negative for the other turn.
    pub kin: Option<(usize, f32)>,
    /// The side to move, and its opponent.
    pub sides: [Side; 2],
}

#[derive(Clone, Copy)]
pub struct Side {
    /// The side whose sums this one starts from, numbered from 0 in each run. Without one it starts from the biases.
    pub source: Option<u8>,
    /// Of its lists in `Chunk::inputs`.
    bounds: [u32; 5],
}

/// Inputs are numbered with the relations after the pieces.
#[derive(Default)]
pub struct Chunk {
    pub samples: Vec<Sample>,
    inputs: Vec<u16>,
    /// Room for the relations that a side adds, and for those that it removes.
    changes: [Vec<Relation>; 2],
    /// Each input that occurs, with how many of `holders` are its own.
    pub counts: Vec<(u16, u16)>,
    /// Twice a sample's number, plus one for the opponent's side, plus perhaps `REMOVED`.
    pub holders: Vec<u16>,
}

/// Brings together the groups of positions that use the same weights, so that those stay in the cache.
pub fn sort<const GROUP: usize>(mut records: Vec<ChessBoard>, shape: &Shape) -> Vec<ChessBoard> {
    records.as_chunks_mut::<GROUP>().0.sort_by_cached_key(|group| {
        let record = &group[GROUP / 2];
        let [one, other] = Color::ALL.map(|side| shape.view(side, record::king(record, side)).index() / 4);
        (bucket(record, shape) << 16 | one.min(other) << 8 | one.max(other)) as u32
    });
    records
}

fn bucket(record: &ChessBoard, shape: &Shape) -> usize {
    shape.output_bucket(record.occ.count_ones() as usize)
}

/// A record's position. Records all have White to move, so some are turned back to match their kin.
struct Position {
    turn: Color,
    occupied: Bitboard,
    pieces: [Piece; 64],
    relations: Relations,
    views: ByColor<View>,
}

impl Position {
    #[inline(always)]
    fn new(record: &ChessBoard, shape: &Shape, near: Bitboard) -> Self {
        let as_stored = Bitboard(record.occ);
        let is_turned = (as_stored.flip_vertical() ^ near).count() < (as_stored ^ near).count();
        let (turn, flip) = if is_turned { (Color::Black, Square::A8) } else { (Color::White, Square::A1) };
        let (mut roles, mut sides) = ([Bitboard::EMPTY; 6], ByColor::<Bitboard>::default());
        let mut pieces = [Color::White.pawn(); 64];
        for (piece, square) in record::pieces(record) {
            let (piece, square) = (piece.role.of(piece.color ^ is_turned), square.xor(flip));
            roles[piece.role as usize - 1].add(square);
            sides[piece.color].add(square);
            pieces[square as usize] = piece;
        }
        let view = |side: Color| shape.view(side, record::king(record, side ^ is_turned).xor(flip));
        let views = ByColor { white: view(Color::White), black: view(Color::Black) };
        let occupied = sides.white | sides.black;
        Self { turn, occupied, pieces, relations: Relations::new(roles, sides), views }
    }

    /// The number of the nearest of `earlier`, and on how many squares it differs.
    #[inline(always)]
    fn kin(&self, earlier: &[Self]) -> Option<(usize, usize)> {
        let mut nearest = usize::MAX;
        for (number, other) in earlier.iter().enumerate().rev().take(LOOK_BACK) {
            let squares = self.relations.differences(&other.relations).count();
            let distance = squares + OTHER_VIEW * usize::from(other.views != self.views);
            nearest = nearest.min(distance << 16 | squares << 8 | number);
        }
        Some((nearest & 0xff, nearest >> 8 & 0xff)).filter(|(_, squares)| *squares < STRANGER)
    }
}

impl Chunk {
    pub fn fill(&mut self, records: &[ChessBoard], shape: &Shape, target: Target) {
        self.samples.clear();
        self.inputs.clear();
        let (mut earlier, first_relation) = (Vec::with_capacity(RUN), shape.inputs());
        let excused: [f32; STRANGER] = std::array::from_fn(|it| target.kinship.powf(it.max(2) as f32 / 2.0));
        for run in records.chunks(RUN) {
            earlier.clear();
            for record in run {
                let (kin, sides) = dispatch(
                    #[inline(always)]
                    || self.add(record, shape, first_relation, &mut earlier),
                );
                let by_score = sigmoid(f32::from(record.score) / target.score_scale);
                self.samples.push(Sample {
                    bucket: bucket(record, shape),
                    target: by_score + target.result_weight * (record.result() - by_score),
                    kin: kin.map(|(number, squares)| {
                        let is_turn_alike = earlier[number].turn == earlier[earlier.len() - 1].turn;
                        (number, if is_turn_alike { excused[squares] } else { -excused[squares] })
                    }),
                    sides,
                });
            }
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        record: &ChessBoard,
        shape: &Shape,
        first_relation: usize,
        earlier: &mut Vec<Position>,
    ) -> (Option<(usize, usize)>, [Side; 2]) {
        let now = Position::new(record, shape, earlier.last().map_or(Bitboard::EMPTY, |last| last.occupied));
        let kin = now.kin(earlier);
        let mut listed_from = None;
        let mut sides = [Side { source: None, bounds: [0; 5] }; 2];
        for (side, color) in sides.iter_mut().zip([now.turn, !now.turn]) {
            let view = now.views[color];
            let source = kin.map(|(number, _)| number).filter(|&number| earlier[number].views[color] == view);
            let then = source.map(|number| &earlier[number]);
            if shape.relation_width > 0 && listed_from.replace(source) != Some(source) {
                self.changes.iter_mut().for_each(Vec::clear);
                for pair in now.relations.changes(then.map_or(&Relations::default(), |it| &it.relations)) {
                    for (list, (relation, is_real)) in self.changes.iter_mut().zip(pair) {
                        list.push(relation);
                        list.truncate(list.len() - usize::from(!is_real));
                    }
                }
            }
            side.source = source.map(|number| 2 * number as u8 + u8::from(earlier[number].turn != color));
            side.bounds[0] = self.inputs.len() as u32;
            let changed = then.map_or(Bitboard::FULL, |then| now.relations.differences(&then.relations));
            for (list, position) in [Some(&now), then].into_iter().enumerate() {
                if let Some(Position { occupied, pieces, .. }) = position {
                    let input = |square: Square| view.input(pieces[square as usize], square) as u16;
                    self.inputs.extend((changed & *occupied).into_iter().map(input));
                }
                side.bounds[1 + list] = self.inputs.len() as u32;
            }
            for (list, relations) in self.changes.iter().enumerate() {
                self.inputs.extend(relations.iter().map(|&it| (first_relation + view.relation(it)) as u16));
                side.bounds[3 + list] = self.inputs.len() as u32;
            }
        }
        earlier.push(now);
        (kin, sides)
    }

    /// The pieces that a side adds to its source and those that it removes, and then the relations likewise.
    #[inline(always)]
    pub fn inputs(&self, side: &Side) -> [&[u16]; 4] {
        let list = |at: usize| &self.inputs[side.bounds[at] as usize..side.bounds[at + 1] as usize];
        [list(0), list(1), list(2), list(3)]
    }

    /// Lists the samples by input, so that each input's gradient is one sum and is written once.
    pub fn invert(&mut self, shape: &Shape) {
        let mut places = vec![0_u32; shape.inputs() + Relation::COUNT];
        self.inputs.iter().for_each(|&input| places[usize::from(input)] += 1);
        let occurring = (0..).zip(&places).filter(|(_, count)| **count > 0);
        self.counts = occurring.map(|(input, &count)| (input, count as u16)).collect();
        let mut end = 0;
        for place in &mut places {
            (*place, end) = (end, end + *place);
        }
        self.holders.resize(end as usize, 0);
        for (number, Side { bounds, .. }) in (0..).zip(self.samples.iter().flat_map(|sample| &sample.sides)) {
            for at in bounds[0]..bounds[4] {
                let is_removed = (at >= bounds[1]) ^ (at >= bounds[2]) ^ (at >= bounds[3]);
                let place = &mut places[usize::from(self.inputs[at as usize])];
                self.holders[*place as usize] = number + REMOVED * u16::from(is_removed);
                *place += 1;
            }
        }
    }
}

pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}
