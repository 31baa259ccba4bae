//! What the pieces' relations add to the first hidden neurons.
//!
//! A move's effect on relations is hard to foresee, so each position's are found afresh and compared with those of a
//! position that was scored before.

use std::hint::select_unpredictable;

use super::kernels;
use super::network::{Block, LANES, MAX_WIDTH, NarrowBlock, Network, USUAL_RELATED, View};
use crate::board::{Board, Changes, Relations};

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
    /// Both sides' sums for each slot.
    sums: Box<[Block]>,
}

impl RelationSums {
    pub fn new(network: &Network, max_plies: usize) -> Self {
        let (blocks, slots) = (network.shape.relation_width / LANES, max_plies + 2);
        Self {
            slots: vec![Slot::default(); slots].into(),
            latest: BLANK,
            sums: bytemuck::zeroed_slice_box(slots * 2 * blocks),
        }
    }

    /// Both sides' sums, of `blocks` each. They and `views` are Black's and then White's.
    #[inline(always)]
    pub fn update(
        &mut self,
        weights: &[NarrowBlock],
        blocks: usize,
        board: &Board,
        ply: usize,
        views: [View; 2],
    ) -> &[Block] {
        let now = Slot { relations: board.relations(), flips: [views[0].flip, views[1].flip] };
        let source = self.nearest(&now, ply);
        self.latest = ply + 1;
        let changes = now.relations.changes(&self.slots[source].relations);
        let (from, to) = (source * 2 * blocks, self.latest * 2 * blocks);
        if blocks == USUAL_RELATED {
            // A copy of its own can stay in registers.
            let mut sums: [Block; 2 * USUAL_RELATED] =
                *self.sums[from..].first_chunk().expect("a whole slot");
            follow(&mut sums, weights, changes, views);
            self.sums[to..][..2 * blocks].copy_from_slice(&sums);
        } else {
            self.sums.copy_within(from..from + 2 * blocks, to);
            follow(&mut self.sums[to..][..2 * blocks], weights, changes, views);
        }
        self.slots[self.latest] = now;
        &self.sums[to..][..2 * blocks]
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

#[inline(always)]
fn follow(sums: &mut [Block], weights: &[NarrowBlock], changes: Changes, views: [View; 2]) {
    static NOTHING: [NarrowBlock; MAX_WIDTH / LANES] = [[0; LANES]; _];
    let blocks = sums.len() / 2;
    let (blacks, whites) = sums.split_at_mut(blocks);
    for [added, removed] in changes {
        let row = |view: View, (relation, is_real)| {
            select_unpredictable(
                is_real,
                &weights[view.relation(relation) * blocks..][..blocks],
                &NOTHING[..blocks],
            )
        };
        kernels::replace(blacks, row(views[0], added), row(views[0], removed));
        kernels::replace(whites, row(views[1], added), row(views[1], removed));
    }
}
