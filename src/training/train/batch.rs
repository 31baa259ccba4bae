//! Positions turned into the network's inputs and targets.
//!
//! Neighbours in a shard differ by a move or two. So they form a family, whose common pieces are
//! summed once, and each member lists only how it differs.

use bulletformat::{BulletFormat, ChessBoard};
use shakmaty::{Bitboard, ByColor, Color, Square};

use crate::board::{Relation, Relations};
use crate::eval::network::{Shape, View};
use crate::hardware::specialised;
use crate::training::record;

/// A position whose occupied squares differ from a family's in more places is cheaper alone.
const MAX_FAMILY_DISTANCE: u32 = 10;
const EMPTY: u8 = u8::MAX;

/// How a record's score and result become the expected game score that the network should predict.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub score_scale: f32,
    pub result_weight: f32,
}

/// An input for a family's first side, and for its second.
pub type InputPair = [u16; 2];

/// Two inputs in which a member differs from its family.
#[derive(Clone, Copy)]
pub struct Change {
    pub added: InputPair,
    pub removed: InputPair,
}

#[derive(Clone, Copy)]
pub struct Sample {
    /// The row of output weights for the family's first side. Its second side has row `output ^ 1`.
    pub output: u8,
    pub target: f32,
}

impl Sample {
    pub fn output_bucket(&self) -> usize {
        usize::from(self.output / 2)
    }
}

#[derive(Clone, Copy)]
pub struct Family {
    pub inputs: u16,
    pub members: u8,
}

/// Each family takes the next of `common`, and each member its count of `changes`.
#[derive(Default)]
pub struct Inputs {
    pub families: Vec<Family>,
    pub common: Vec<InputPair>,
    pub counts: Vec<u16>,
    pub changes: Vec<Change>,
}

impl Inputs {
    fn add_family(&mut self, common: &[InputPair], members: usize) {
        self.families.push(Family { inputs: common.len() as u16, members: members as u8 });
        self.common.extend(common);
    }

    fn add_member(&mut self, added: &[InputPair], removed: &[InputPair], none: InputPair) {
        let count = added.len().max(removed.len());
        let at = |list: &[InputPair], index: usize| list.get(index).copied().unwrap_or(none);
        self.counts.push(count as u16);
        self.changes.extend((0..count).map(|it| Change { added: at(added, it), removed: at(removed, it) }));
    }
}

#[derive(Default)]
pub struct Batch {
    pub samples: Vec<Sample>,
    pub pieces: Inputs,
    /// The pieces and the relations. Empty for a shape without relations.
    pub with_relations: Inputs,
}

impl Batch {
    /// Families are sought within each `run_length` records.
    pub fn new(records: &[ChessBoard], run_length: u8, shape: &Shape, target: Target) -> Self {
        let mut batch = Self { samples: Vec::with_capacity(records.len()), ..Self::default() };
        let mut runs: Vec<_> = records.chunks(run_length.into()).collect();
        // Like kings in a row keep their weights in the cache, and like piece counts let the processor
        // predict where the kernels' loops end.
        runs.sort_by_cached_key(|run| {
            let [one, other] = Seen::new(&run[0], shape).homes.map(|home| home / 4);
            (one.min(other), one.max(other), run[0].occ.count_ones())
        });
        let (mut waiting, mut members, mut lists) = (Vec::new(), Vec::new(), Default::default());
        for run in runs {
            waiting.extend(run.iter().map(|record| Seen::new(record, shape)));
            while let Some(&head) = waiting.first() {
                members.clear();
                waiting.retain(|seen| seen.like(&head).map(|member| members.push(member)).is_none());
                specialised!(batch.add_family(&members, shape, target, &mut lists));
            }
        }
        batch
    }

    /// `lists` is only room to work in.
    #[inline(always)]
    fn add_family(
        &mut self,
        members: &[Seen],
        shape: &Shape,
        target: Target,
        lists: &mut [Vec<InputPair>; 2],
    ) {
        let (views, first) = (members[0].views(shape), members[0].squares());
        let common = match members {
            // Two of any three squares agree, mostly, with the position that all three came from.
            [_, second, third, ..] => {
                let (second, third) = (second.squares(), third.squares());
                std::array::from_fn(|at| if second[at] == third[at] { second[at] } else { first[at] })
            }
            _ => first,
        };
        let list_pieces = |list: &mut Vec<InputPair>, codes: &Squares, among: Bitboard| {
            list.clear();
            for square in among {
                let piece = record::piece(codes[square as usize]);
                list.push([views[0].input(piece, square) as u16, views[1].input(piece, square) as u16]);
            }
        };
        let first_relation = first_relation(shape);
        let inputs_of = |relation: Relation| {
            let input = |view: View| (first_relation + view.relation(relation)) as u16;
            [input(views[0]), input(views[1])]
        };
        let ([added, removed], none) = (lists, [no_input(shape); 2]);
        let occupied = differences(&common, &[EMPTY; 64]);
        list_pieces(added, &common, occupied);
        self.pieces.add_family(added, members.len());
        let common_relations = (shape.relation_width > 0).then(
            #[inline(always)]
            || relations(&common, occupied),
        );
        if let Some(common_relations) = &common_relations {
            common_relations.beyond(&Relations::default(), |relation| added.push(inputs_of(relation)));
            self.with_relations.add_family(added, members.len());
        }

        for (index, member) in members.iter().enumerate() {
            let squares = if index == 0 { first } else { member.squares() };
            let changed = differences(&common, &squares);
            list_pieces(added, &squares, changed & member.occupied);
            list_pieces(removed, &common, changed & occupied);
            self.pieces.add_member(added, removed, none);
            if let Some(common_relations) = &common_relations {
                // The lists still hold the pieces.
                let own = relations(&squares, member.occupied);
                own.beyond(common_relations, |relation| added.push(inputs_of(relation)));
                common_relations.beyond(&own, |relation| removed.push(inputs_of(relation)));
                self.with_relations.add_member(added, removed, none);
            }
            let by_score = sigmoid(f32::from(member.record.score) / target.score_scale);
            self.samples.push(Sample {
                output: 2 * shape.output_bucket(member.occupied.count()) as u8 + u8::from(member.is_turned),
                target: by_score + target.result_weight * (member.record.result() - by_score),
            });
        }
    }
}

/// The row, after the inputs and the biases, that stands for no piece at all.
fn no_input(shape: &Shape) -> u16 {
    shape.inputs() as u16 + 1
}

pub fn first_relation(shape: &Shape) -> usize {
    usize::from(no_input(shape)) + 1
}

/// bulletformat's piece code on each square, or `EMPTY`.
type Squares = [u8; 64];

#[inline(always)]
fn relations(codes: &Squares, occupied: Bitboard) -> Relations {
    let (mut roles, mut white) = ([Bitboard::EMPTY; 6], 0);
    for square in occupied {
        let code = codes[square as usize];
        roles[usize::from(code & 7)].add(square);
        white |= u64::from(code < 8) << square as u32;
    }
    Relations::new(roles, ByColor { white: Bitboard(white), black: occupied ^ Bitboard(white) })
}

fn differences(one: &Squares, other: &Squares) -> Bitboard {
    const LOW_SEVEN: u64 = u64::from_ne_bytes([0x7f; 8]);
    /// Multiplying by this gathers each byte's top bit into the top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    let ranks = one.as_chunks().0.iter().zip(other.as_chunks().0).rev();
    Bitboard(ranks.fold(0, |set, (&one, &other)| {
        let differing = u64::from_le_bytes(one) ^ u64::from_le_bytes(other);
        let flags = (((differing & LOW_SEVEN) + LOW_SEVEN) | differing) & !LOW_SEVEN;
        set << 8 | flags.wrapping_mul(GATHER) >> 56
    }))
}

/// A record as its side to move sees it or, once turned, as the opponent does.
#[derive(Clone, Copy)]
struct Seen<'a> {
    record: &'a ChessBoard,
    is_turned: bool,
    occupied: Bitboard,
    /// Each side's king bucket and mirroring.
    homes: [u8; 2],
}

impl<'a> Seen<'a> {
    fn new(record: &'a ChessBoard, shape: &Shape) -> Self {
        let homes = [record.ksq, record.opp_ksq]
            .map(|king| shape.view(Color::White, Square::new(u32::from(king & 63))).index() as u8);
        Self { record, is_turned: false, occupied: Bitboard(record.occ), homes }
    }

    /// This position the way round in which it belongs to `head`'s family, if there is one.
    fn like(self, head: &Self) -> Option<Self> {
        let turned = Self {
            is_turned: true,
            occupied: self.occupied.flip_vertical(),
            homes: [self.homes[1], self.homes[0]],
            ..self
        };
        let distance = |seen: &Self| (seen.occupied ^ head.occupied).count() as u32;
        let nearer = if distance(&turned) < distance(&self) { turned } else { self };
        (nearer.homes == head.homes && distance(&nearer) <= MAX_FAMILY_DISTANCE).then_some(nearer)
    }

    /// Only for a family's head, which is never turned.
    fn views(&self, shape: &Shape) -> [View; 2] {
        [Color::White, Color::Black].map(|side| shape.view(side, record::king(self.record, side)))
    }

    fn squares(&self) -> Squares {
        let (other_side, other_end) = if self.is_turned { (8, 56) } else { (0, 0) };
        let mut squares = [EMPTY; 64];
        let mut codes = u128::from_le_bytes(self.record.pcs);
        for square in Bitboard(self.record.occ) {
            squares[(square as usize ^ other_end) % 64] = (codes as u8 & 15) ^ other_side;
            codes >>= 4;
        }
        squares
    }
}

pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}
