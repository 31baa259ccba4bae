//! What the pieces' relations add to the first hidden neurons.
//!
//! A move's effect on relations is hard to foresee, so each position's are found afresh and compared with those of a
//! position that was scored before.

use shakmaty::Color;

use super::kernels::{self, TILE_BLOCKS};
use super::network::{Block, LANES, Network, View};
use crate::board::{Board, Relation, RelationChanges, Relations};

/// The slot that stays empty.
const BLANK: usize = 0;

#[derive(Clone, Copy, Default)]
struct Slot {
    relations: Relations,
    /// How each side's squares were turned.
    flips: [u8; 2],
}

/// Keeps the last position scored at each ply.
pub struct RelationSums {
    slots: Box<[Slot]>,
    latest: usize,
    /// The slot that the latest was compared with.
    source: usize,
    /// Both sides' sums for each slot.
    sums: Box<[Block]>,
    changes: RelationChanges,
}

impl RelationSums {
    pub fn new(network: &Network, max_plies: usize) -> Self {
        let (blocks, slots) = (network.shape.relation_width / LANES, max_plies + 2);
        Self {
            slots: vec![Slot::default(); slots].into(),
            latest: BLANK,
            source: BLANK,
            sums: bytemuck::zeroed_slice_box(slots * 2 * blocks),
            changes: RelationChanges::default(),
        }
    }

    /// Lists what has changed, for `update`. `views` are Black's and White's.
    #[inline(always)]
    pub fn compare(&mut self, board: &Board, ply: usize, views: [View; 2]) {
        let now = Slot { relations: board.relations(), flips: [views[0].flip, views[1].flip] };
        (self.source, self.latest) = (self.nearest(&now, ply), ply + 1);
        now.relations.compare(&self.slots[self.source].relations, &mut self.changes);
        self.slots[self.latest] = now;
    }

    /// Brings one side's sums to the position last compared.
    #[inline(always)]
    pub fn update(&mut self, network: &Network, blocks: usize, side: Color, view: View) -> &[Block] {
        let weights = network.relation_weights.as_chunks::<TILE_BLOCKS>().0;
        let tiles = blocks / TILE_BLOCKS;
        let [source, target] = [self.source, self.latest].map(|slot| (slot * 2 + side as usize) * tiles);
        let sums = self.sums.as_chunks_mut::<TILE_BLOCKS>().0;
        let [added, removed] = self.changes.lists();
        for tile in 0..tiles {
            let weights = &weights[tile..];
            let row = |relation: &Relation| &weights[view.relation(*relation) * tiles];
            let (added, removed) = (added.iter().map(row), removed.iter().map(row));
            sums[target + tile] = kernels::combine_narrow(sums[source + tile], added, removed);
        }
        sums[target..][..tiles].as_flattened()
    }

    /// The slot most like `now`: as a rule its parent's, or a sibling's where the parent needed no score.
    #[inline(always)]
    fn nearest(&self, now: &Slot, ply: usize) -> usize {
        const TOO_FAR: usize = 16;
        // The slot rides in the low bits, so that choosing one needs no branch.
        let ranked = |index: usize| {
            let slot = &self.slots[index];
            let distance = slot.relations.differences(&now.relations).count();
            (distance + TOO_FAR * usize::from(slot.flips != now.flips)) << 16 | index
        };
        ranked(ply).min(ranked(ply + 1)).min(ranked(self.latest)).min(TOO_FAR << 16 | BLANK) & 0xffff
    }
}
