//! The NNUE accumulator: the hidden layer's sums along the line being searched, brought up to date only when needed.

use std::sync::Arc;

use shakmaty::{Bitboard, Color, Role};

use super::endgame;
use super::kernels::{self, Activate, Job, Kernel, Levels, Project};
use super::network::{Block, FEATURE_UNIT, LANES, Network, OUTPUT_UNIT, SCORE_SCALE, View};
use super::relation_sums::RelationSums;
use crate::board::{Board, Change, Placement};

#[derive(Clone, Copy)]
struct Frame {
    /// The move that led here; none at the root.
    change: Option<Change>,
    is_current: [bool; 2],
}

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
    frames: Box<[Frame]>,
    top: usize,
    /// Both sides' sums for each frame.
    sums: Box<[Block]>,
    /// The last sums that each view was refreshed to.
    cached_sums: Box<[Block]>,
    cached_pieces: Box<[Pieces]>,
    relations: RelationSums,
    /// Room for one side's sums with its relations added.
    joined: Box<[Block]>,
    /// Room for both sides' clipped sums, and for the list of those that are not zero.
    levels: Box<[Levels]>,
    active: Box<[u16]>,
}

impl Evaluator {
    /// Follows lines of up to `max_plies` moves.
    pub fn new(network: Arc<Network>, kernel: Kernel, max_plies: usize) -> Self {
        let (blocks, views) = (network.shape.blocks(), network.shape.views());
        Self {
            kernel,
            blocks,
            frames: vec![Frame { change: None, is_current: [false; 2] }; max_plies + 1].into(),
            top: 0,
            sums: bytemuck::zeroed_slice_box((max_plies + 1) * 2 * blocks),
            cached_sums: network.feature_biases.repeat(views).into(),
            cached_pieces: vec![Pieces::default(); views].into(),
            relations: RelationSums::new(&network, max_plies),
            joined: bytemuck::zeroed_slice_box(network.shape.relation_width / LANES),
            levels: bytemuck::zeroed_slice_box(2 * blocks),
            active: kernels::room_for_active(2 * blocks),
            network,
        }
    }

    /// Starts a new line from `root`, and returns its network score.
    pub fn reset(&mut self, root: &Board) -> i32 {
        self.top = 0;
        self.frames[0].is_current = [false; 2];
        self.network_score(root)
    }

    #[inline]
    pub fn push(&mut self, change: Change) {
        self.top += 1;
        self.frames[self.top] = Frame { change: Some(change), is_current: [false; 2] };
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
        self.kernel.run(Forward { evaluator: self, board })
    }

    #[inline(always)]
    fn offset(&self, frame: usize, side: Color) -> usize {
        (frame * 2 + side as usize) * self.blocks
    }

    #[inline(always)]
    fn catch_up(&mut self, board: &Board, side: Color, view: View) {
        let mut known = self.top;
        while !self.frames[known].is_current[side as usize] {
            let keeps_view = |Change { lifted, .. }| {
                lifted.piece != Role::King.of(side) || self.network.shape.view(side, lifted.square) == view
            };
            if !self.frames[known].change.is_some_and(keeps_view) {
                return self.refresh(board, side, view);
            }
            known -= 1;
        }
        for frame in known + 1..self.top + 1 {
            self.advance(frame, side, view);
        }
    }

    #[inline(always)]
    fn advance(&mut self, frame: usize, side: Color, view: View) {
        let Some(change) = self.frames[frame].change else { return };
        let (blocks, source_at, target_at) =
            (self.blocks, self.offset(frame - 1, side), self.offset(frame, side));
        let (earlier, later) = self.sums.split_at_mut(target_at);
        let (source, target) = (&earlier[source_at..][..blocks], &mut later[..blocks]);
        let weights = &*self.network.feature_weights;
        let row = |Placement { piece, square }| &weights[view.input(piece, square) * blocks..][..blocks];
        let (landed, lifted) = (row(change.landed), row(change.lifted));
        match (change.also_lifted, change.also_landed) {
            (None, _) => kernels::combine(target, source, [landed], [lifted]),
            (Some(victim), None) => kernels::combine(target, source, [landed], [lifted, row(victim)]),
            (Some(from), Some(to)) => {
                kernels::combine(target, source, [landed, row(to)], [lifted, row(from)])
            }
        }
        self.frames[frame].is_current[side as usize] = true;
    }

    #[inline(always)]
    fn refresh(&mut self, board: &Board, side: Color, view: View) {
        let (blocks, target_at) = (self.blocks, self.offset(self.top, side));
        let cached = &mut self.cached_sums[view.index() * blocks..][..blocks];
        let now = Pieces {
            roles: Role::ALL.map(|role| board.role(role)),
            sides: [board.side(Color::Black), board.side(Color::White)],
        };
        let then = std::mem::replace(&mut self.cached_pieces[view.index()], now);
        let mut changed = then.sides[0] ^ now.sides[0] | then.sides[1] ^ now.sides[1];
        changed |= (0..6).fold(Bitboard::EMPTY, |all, role| all | then.roles[role] ^ now.roles[role]);

        let weights = &*self.network.feature_weights;
        let row = |pieces: &Pieces, square| {
            let index =
                (0..6).map(|role| role * usize::from(pieces.roles[role].contains(square))).sum::<usize>();
            let piece = Role::ALL[index].of(Color::from_white(pieces.sides[1].contains(square)));
            &weights[view.input(piece, square) * blocks..][..blocks]
        };
        let (mut lifted, mut landed) =
            (changed & (then.sides[0] | then.sides[1]), changed & board.occupied());
        // Two rows at a time wait for memory together.
        while let (Some(from), Some(to)) = (lifted.first(), landed.first()) {
            kernels::exchange(cached, row(&now, to), row(&then, from));
            lifted.discard_first();
            landed.discard_first();
        }
        for square in lifted {
            kernels::apply(cached, row(&then, square), i16::wrapping_sub);
        }
        for square in landed {
            kernels::apply(cached, row(&now, square), i16::wrapping_add);
        }
        self.sums[target_at..][..blocks].copy_from_slice(cached);
        self.frames[self.top].is_current[side as usize] = true;
    }
}

/// One whole evaluation: updates, activation and output.
struct Forward<'a> {
    evaluator: &'a mut Evaluator,
    board: &'a Board,
}

impl Job for Forward<'_> {
    type Output = i32;

    #[inline(always)]
    fn run(self, activate: impl Activate, project: impl Project) -> i32 {
        let Self { evaluator, board } = self;
        let (blocks, bucket) = (evaluator.blocks, evaluator.network.shape.output_bucket(board.piece_count()));
        let view = |side| evaluator.network.shape.view(side, board.king(side));
        let views = [view(Color::Black), view(Color::White)];
        let related = evaluator.joined.len();
        if related > 0 {
            evaluator.relations.compare(board, evaluator.top, views);
        }
        let mut total = 0;
        for side in Color::ALL {
            evaluator.catch_up(board, side, views[side as usize]);
            let sums = &evaluator.sums[evaluator.offset(evaluator.top, side)..][..blocks];
            let first = usize::from(side != board.turn()) * blocks;
            let weights = evaluator.network.output_rows(bucket)[first..][..blocks].split_at(related);
            let levels = evaluator.levels[first..][..blocks].split_at_mut(related);
            let relations = evaluator.relations.update(&evaluator.network, side, views[side as usize]);
            kernels::combine(&mut evaluator.joined, &sums[..related], [relations], []);
            total += i64::from(activate(&evaluator.joined, weights.0, levels.0));
            total += i64::from(activate(&sums[related..], weights.1, levels.1));
        }
        let network = &*evaluator.network;
        let output = total / i64::from(FEATURE_UNIT) + i64::from(network.output_biases[bucket]);
        let direct = (output * i64::from(SCORE_SCALE) / i64::from(FEATURE_UNIT * OUTPUT_UNIT)) as i32;
        let Some(head) = network.heads.get(bucket) else { return direct };
        let sums = project(&evaluator.levels, network.head_rows(bucket), &mut evaluator.active);
        direct + (head.think(sums).output * SCORE_SCALE as f32) as i32
    }
}
