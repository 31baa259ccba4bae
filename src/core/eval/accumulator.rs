//! The NNUE accumulator: the hidden layer's sums along the line being searched.

use std::sync::Arc;

use shakmaty::{Bitboard, Color, Role};

use super::endgame;
use super::kernels::{self, Activate, Job, Kernel, Levels, Project};
use super::network::{
    Block, FEATURE_UNIT, LANES, NarrowBlock, Network, OUTPUT_UNIT, SCORE_SCALE, USUAL_BLOCKS, USUAL_RELATED,
    View, Weights,
};
use super::relation_sums::RelationSums;
use crate::board::{Board, Change, Placement};

/// The pieces behind a cached sum, so that a refresh applies only the difference.
#[derive(Clone, Copy, Default)]
struct Pieces {
    roles: [Bitboard; 6],
    sides: [Bitboard; 2],
}

pub struct Evaluator {
    network: Arc<Network>,
    kernel: Kernel,
    /// Blocks in one side's sums.
    blocks: usize,
    top: usize,
    /// Both sides' sums for each ply.
    sums: Box<[Block]>,
    /// The last sums that each view was refreshed to.
    cached_sums: Box<[Block]>,
    cached_pieces: Box<[Pieces]>,
    relations: RelationSums,
    /// Room for one side's sums with its relations added.
    joined: Box<[Block]>,
    /// Room for both sides' clipped sums, and for the list of those that are not zero.
    levels: Box<[Levels]>,
    active: Box<[u32]>,
    /// Each position that the network has scored, with that score, if a trainer wants them.
    #[cfg(feature = "insides")]
    pub noted: Option<Vec<(Board, i32)>>,
}

impl Evaluator {
    /// Follows lines of up to `max_plies` moves.
    pub fn new(network: Arc<Network>, kernel: Kernel, max_plies: usize) -> Self {
        let (blocks, views) = (network.shape.blocks(), network.shape.views());
        Self {
            kernel,
            blocks,
            top: 0,
            sums: bytemuck::zeroed_slice_box((max_plies + 1) * 2 * blocks),
            cached_sums: network.feature_biases.repeat(views).into(),
            cached_pieces: vec![Pieces::default(); views].into(),
            relations: RelationSums::new(&network, max_plies),
            joined: bytemuck::zeroed_slice_box(network.shape.relation_width / LANES),
            levels: bytemuck::zeroed_slice_box(2 * blocks),
            active: kernels::room_for_active(2 * blocks),
            #[cfg(feature = "insides")]
            noted: None,
            network,
        }
    }

    /// Starts a new line from `root`.
    pub fn reset(&mut self, root: &Board) {
        self.top = 0;
        self.kernel.run(Update { evaluator: self, board: root, change: None });
    }

    /// The network's score for a position that no moves lead to.
    pub fn score_afresh(&mut self, board: &Board) -> i32 {
        self.reset(board);
        self.network_score(board)
    }

    /// Follows the move that led to `board`. Not every position needs a score, but this work hides the wait for its
    /// hash entry.
    #[inline]
    pub fn push(&mut self, board: &Board, change: &Change) {
        self.top += 1;
        self.kernel.run(Update { evaluator: self, board, change: Some(change) });
    }

    #[inline]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// The score for the side to move. `board` is the position that the pushed moves lead to.
    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        endgame::bare_king(board).unwrap_or_else(|| endgame::temper(board, self.network_score(board)))
    }

    /// The network's own opinion, without the endgame terms.
    #[inline]
    pub fn network_score(&mut self, board: &Board) -> i32 {
        let score = self.kernel.run(Forward { evaluator: self, board });
        #[cfg(feature = "insides")]
        if let Some(noted) = &mut self.noted {
            noted.push((*board, score));
        }
        score
    }

    #[inline(always)]
    fn update<W: Weights>(&mut self, board: &Board, change: Option<&Change>, blocks: usize) {
        for side in Color::ALL {
            let view = self.network.shape.view(side, board.king(side));
            let keeps_view = |Change { lifted, .. }: &&Change| {
                lifted.piece != Role::King.of(side) || self.network.shape.view(side, lifted.square) == view
            };
            match change.filter(keeps_view) {
                Some(change) => self.advance::<W>(change, blocks, side, view),
                None => self.refresh::<W>(board, blocks, side, view),
            }
        }
    }

    #[inline(always)]
    fn advance<W: Weights>(&mut self, change: &Change, blocks: usize, side: Color, view: View) {
        let (source_at, target_at) = (offset(self.top - 1, side) * blocks, offset(self.top, side) * blocks);
        let (earlier, later) = self.sums.split_at_mut(target_at);
        let (source, target) = (&earlier[source_at..][..blocks], &mut later[..blocks]);
        let weights = W::of_pieces(&self.network);
        let row = |Placement { piece, square }| &weights[view.input(piece, square) * blocks..][..blocks];
        let (landed, lifted) = (row(change.landed), row(change.lifted));
        match (change.also_lifted, change.also_landed) {
            (None, _) => kernels::combine(target, source, [landed], [lifted]),
            (Some(victim), None) => kernels::combine(target, source, [landed], [lifted, row(victim)]),
            (Some(from), Some(to)) => {
                kernels::combine(target, source, [landed, row(to)], [lifted, row(from)])
            }
        }
    }

    #[inline(always)]
    fn refresh<W: Weights>(&mut self, board: &Board, blocks: usize, side: Color, view: View) {
        let target_at = offset(self.top, side) * blocks;
        let cached = &mut self.cached_sums[view.index() * blocks..][..blocks];
        let now = Pieces {
            roles: Role::ALL.map(|role| board.role(role)),
            sides: [board.side(Color::Black), board.side(Color::White)],
        };
        let then = std::mem::replace(&mut self.cached_pieces[view.index()], now);
        let mut changed = then.sides[0] ^ now.sides[0] | then.sides[1] ^ now.sides[1];
        changed |= (0..6).fold(Bitboard::EMPTY, |all, role| all | then.roles[role] ^ now.roles[role]);

        let weights = W::of_pieces(&self.network);
        let row = |pieces: &Pieces, square| {
            let index =
                (0..6).map(|role| role * usize::from(pieces.roles[role].contains(square))).sum::<usize>();
            let piece = Role::ALL[index].of(Color::from_white(pieces.sides[1].contains(square)));
            &weights[view.input(piece, square) * blocks..][..blocks]
        };
        let (lifted, landed) = (changed & (then.sides[0] | then.sides[1]), changed & board.occupied());
        let landed = landed.into_iter().map(|square| row(&now, square));
        kernels::exchange(cached, landed, lifted.into_iter().map(|square| row(&then, square)));
        self.sums[target_at..][..blocks].copy_from_slice(cached);
    }
}

#[inline(always)]
fn offset(ply: usize, side: Color) -> usize {
    ply * 2 + side as usize
}

struct Update<'a> {
    evaluator: &'a mut Evaluator,
    board: &'a Board,
    change: Option<&'a Change>,
}

impl Job for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Activate, _: impl Project) {
        let Self { evaluator, board, change } = self;
        match (evaluator.network.shape.is_narrow, evaluator.blocks) {
            (true, USUAL_BLOCKS) => evaluator.update::<NarrowBlock>(board, change, USUAL_BLOCKS),
            (true, blocks) => evaluator.update::<NarrowBlock>(board, change, blocks),
            (false, USUAL_BLOCKS) => evaluator.update::<Block>(board, change, USUAL_BLOCKS),
            (false, blocks) => evaluator.update::<Block>(board, change, blocks),
        }
    }
}

/// The relations, the activation and the output.
struct Forward<'a> {
    evaluator: &'a mut Evaluator,
    board: &'a Board,
}

impl Job for Forward<'_> {
    type Output = i32;

    #[inline(always)]
    fn run(self, activate: impl Activate, project: impl Project) -> i32 {
        match (self.evaluator.blocks, self.evaluator.joined.len()) {
            (USUAL_BLOCKS, USUAL_RELATED) => self.score(USUAL_BLOCKS, USUAL_RELATED, activate, project),
            (blocks, related) => self.score(blocks, related, activate, project),
        }
    }
}

impl Forward<'_> {
    #[inline(always)]
    fn score(self, blocks: usize, related: usize, activate: impl Activate, project: impl Project) -> i32 {
        let Self { evaluator, board } = self;
        let bucket = evaluator.network.shape.output_bucket(board.piece_count());
        let view = |side| evaluator.network.shape.view(side, board.king(side));
        let views = [view(Color::Black), view(Color::White)];
        let relations = match related {
            0 => &[],
            _ => evaluator.relations.update(
                &evaluator.network.relation_weights,
                related,
                board,
                evaluator.top,
                views,
            ),
        };
        let mut total = 0;
        for side in Color::ALL {
            let sums = &evaluator.sums[offset(evaluator.top, side) * blocks..][..blocks];
            let first = usize::from(side != board.turn()) * blocks;
            let weights = evaluator.network.output_rows(bucket)[first..][..blocks].split_at(related);
            let levels = evaluator.levels[first..][..blocks].split_at_mut(related);
            let relations = &relations[side as usize * related..][..related];
            let joined = &mut evaluator.joined[..related];
            kernels::combine(joined, &sums[..related], [relations], []);
            total += i64::from(activate(joined, weights.0, levels.0));
            total += i64::from(activate(&sums[related..], weights.1, levels.1));
        }
        let network = &*evaluator.network;
        let output = total / i64::from(FEATURE_UNIT) + i64::from(network.output_biases[bucket]);
        let direct = (output * i64::from(SCORE_SCALE) / i64::from(FEATURE_UNIT * OUTPUT_UNIT)) as i32;
        let Some(head) = network.heads.get(bucket) else { return direct };
        let sums = project(&evaluator.levels[..2 * blocks], network.head_rows(bucket), &mut evaluator.active);
        direct + (head.think(sums).output * SCORE_SCALE as f32) as i32
    }
}
