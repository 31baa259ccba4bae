//! The transposition table (TT), here called the hash table, which all threads share without locks.

use std::io;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::score::{Bound, Depth, Score};
use crate::board::Move;
use crate::platform::{HugeSlice, OwnLine, prefetch};

const SLOTS: usize = 3;
const CHECK_BITS: usize = 21;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;
const AGES: u8 = 32;
/// Past this many clusters, clearing each alone saves little beside the search that wrote them.
const JOURNAL_CLUSTERS: usize = 1 << 15;
/// A sparing view would rather repeat a search of this depth than lose a deeper result for it.
const SPARED_PLIES: i32 = 4;
const NO_EVALUATION: i16 = i16::MIN;

/// Three entries, then one word with 21 bits of each one's key: half a cache line.
///
/// Racing writers can pair an entry with another's key. That is as harmless as a key collision, and rarer.
type Cluster = [AtomicU64; SLOTS + 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// May be illegal, after a collision.
    pub best_move: Option<Move>,
    pub score: Score,
    /// None if the entry holds no score.
    pub bound: Option<Bound>,
    pub depth: Depth,
    pub evaluation: Option<Score>,
    /// The position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    pub const EMPTY: Self = Self {
        best_move: None,
        score: Score::DRAW,
        bound: None,
        depth: Depth::UNSEARCHED,
        evaluation: None,
        was_pv: false,
    };

    #[inline]
    pub fn settles(&self, threshold: Score) -> bool {
        self.bound.is_some_and(|bound| bound.settles(self.score, threshold))
    }

    /// The true score is at least `score`.
    #[inline]
    pub fn is_floor(&self) -> bool {
        matches!(self.bound, Some(Bound::Lower | Bound::Exact))
    }

    #[inline]
    fn pack(self, ply: usize, age: u8) -> u64 {
        let flags = self.bound.map_or(0, |bound| bound as u8) | u8::from(self.was_pv) << 2 | age << 3;
        u64::from(self.best_move.map_or(0, Move::bits))
            | u64::from(self.score.rebased(ply as i32).0 as u16) << 16
            | u64::from(self.evaluation.map_or(NO_EVALUATION, |score| score.0 as i16) as u16) << 32
            | u64::from(stored_depth(self.depth)) << 48
            | u64::from(flags) << 56
    }

    #[inline]
    fn unpack(word: u64, ply: usize) -> Self {
        let evaluation = (word >> 32) as i16;
        Self {
            best_move: Move::from_bits(word as u16),
            score: Score(((word >> 16) as i16).into()).rebased(-(ply as i32)),
            bound: [None, Some(Bound::Lower), Some(Bound::Upper), Some(Bound::Exact)]
                [(word >> 56 & 3) as usize],
            depth: Depth(depth_of(word) - 2),
            evaluation: (evaluation != NO_EVALUATION).then_some(Score(evaluation.into())),
            was_pv: was_pv(word),
        }
    }
}

/// Never 0, which marks an empty slot.
#[inline]
fn stored_depth(depth: Depth) -> u8 {
    (depth.0 + 2).min(255) as u8
}

#[inline]
fn depth_of(word: u64) -> i32 {
    i32::from((word >> 48) as u8)
}

#[inline]
fn was_pv(word: u64) -> bool {
    word >> 58 & 1 != 0
}

/// The clusters written since the last clearing. A shallow search takes less time than clearing them all would.
struct Journal {
    clusters: Box<[AtomicUsize]>,
    /// At `JOURNAL_CLUSTERS` or more, any cluster may have been written.
    count: OwnLine<AtomicUsize>,
}

impl Journal {
    #[inline]
    fn has_room(&self) -> bool {
        self.count.load(Relaxed) < JOURNAL_CLUSTERS
    }

    #[inline]
    fn note(&self, cluster: usize) {
        if let Some(place) = self.clusters.get(self.count.fetch_add(1, Relaxed)) {
            place.store(cluster, Relaxed);
        }
    }
}

/// Owns the hash table between searches.
pub struct HashMemory {
    clusters: HugeSlice<Cluster>,
    journal: Journal,
    age: u8,
}

impl HashMemory {
    /// Reserves the memory; the system provides it when it is first written, as by `clear`.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let clusters = HugeSlice::try_zeroed(megabytes.saturating_mul((1 << 20) / size_of::<Cluster>()))?;
        let noted = (0..JOURNAL_CLUSTERS).map(|_| AtomicUsize::new(0)).collect();
        Ok(Self {
            clusters,
            journal: Journal { clusters: noted, count: OwnLine(JOURNAL_CLUSTERS.into()) },
            age: 0,
        })
    }

    #[cfg(any(test, feature = "insides"))]
    pub fn clear(&mut self) {
        self.clear_in_parts(1).for_each(Stale::clear);
    }

    /// Clears it but for the parts that it returns, at most `count`, which are worth a thread each.
    pub fn clear_in_parts(&mut self, count: usize) -> impl Iterator<Item = Stale<'_>> {
        let (is_noted, noted) = (self.journal.has_room(), std::mem::take(self.journal.count.0.get_mut()));
        for index in &self.journal.clusters[..if is_noted { noted } else { 0 }] {
            self.clusters[index.load(Relaxed)] = Cluster::default();
        }
        self.age = 0;
        let each = self.clusters.len().div_ceil(count);
        self.clusters.chunks_mut(each).filter(move |_| !is_noted).map(Stale)
    }

    /// Lends the hash table to one search, to which earlier entries count as older.
    pub fn next_search(&mut self) -> HashView<'_> {
        self.age = (self.age + 1) % AGES;
        HashView { clusters: &self.clusters, journal: &self.journal, age: self.age, is_sparing: false }
    }
}

/// A part of the hash table that is still to be cleared.
pub struct Stale<'a>(&'a mut [Cluster]);

impl Stale<'_> {
    pub fn clear(self) {
        bytemuck::fill_zeroes(self.0);
    }
}

#[derive(Clone, Copy)]
pub struct HashView<'a> {
    clusters: &'a [Cluster],
    journal: &'a Journal,
    age: u8,
    is_sparing: bool,
}

impl HashView<'_> {
    /// A view for searching moves that are not expected to be best. It marks no position as being on a
    /// principal variation, and leaves the deeper results of earlier searches, which the best line needs.
    pub fn sparing(self) -> Self {
        Self { is_sparing: true, ..self }
    }

    /// The key's high bits choose the cluster, and its low bits are the check.
    #[inline]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.clusters.len() as u128) >> 64) as usize
    }

    #[inline]
    fn staleness(&self, word: u64) -> i32 {
        i32::from(self.age.wrapping_sub((word >> 59) as u8) % AGES)
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.clusters.as_ptr().wrapping_add(self.index(key)));
    }

    #[inline]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let cluster = &self.clusters[self.index(key)];
        let word = cluster[matching_slot(cluster[SLOTS].load(Relaxed), key)?].load(Relaxed);
        (word != 0).then(|| Entry::unpack(word, ply))
    }

    #[inline]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        let cluster = &self.clusters[self.index(key)];
        let checks = cluster[SLOTS].load(Relaxed);
        if self.journal.has_room() && checks == 0 {
            self.journal.note(self.index(key));
        }
        if let Some(slot) = matching_slot(checks, key) {
            let old = cluster[slot].load(Relaxed);
            let (old_move, shortfall) =
                (Move::from_bits(old as u16), depth_of(old) - i32::from(stored_depth(entry.depth)));
            let replaces = match self.staleness(old) {
                0 => shortfall < 4 + 2 * i32::from(entry.was_pv),
                _ => shortfall <= 0 || !self.is_sparing,
            };
            let word = if replaces || self.is_outdated(old, ply, &entry) {
                entry.was_pv &= !self.is_sparing || was_pv(old);
                entry.best_move = entry.best_move.or(old_move);
                entry.pack(ply, self.age)
            } else {
                old | u64::from(entry.best_move.filter(|_| old_move.is_none()).map_or(0, Move::bits))
            };
            return cluster[slot].store(word, Relaxed);
        }
        let value = |slot: usize| {
            let word = cluster[slot].load(Relaxed);
            if word == 0 { -1024 } else { depth_of(word) - 4 * self.staleness(word) }
        };
        // The slot rides in the low bits, so that choosing one needs no branch.
        let slot = ((value(0) << 2).min(value(1) << 2 | 1).min(value(2) << 2 | 2) & 3) as usize;
        let shift = slot * CHECK_BITS;
        entry.was_pv &= !self.is_sparing;
        cluster[slot].store(entry.pack(ply, self.age), Relaxed);
        cluster[SLOTS].store(checks & !(CHECK_MASK << shift) | (key & CHECK_MASK) << shift, Relaxed);
    }

    /// Whether a deeper entry cannot answer what has just been searched. Were it kept, that search would be repeated at
    /// every transposition, which in a pawn ending whose score has moved is nearly everywhere.
    #[inline]
    fn is_outdated(&self, old: u64, ply: usize, new: &Entry) -> bool {
        let question = match new.bound {
            Some(Bound::Lower) => new.score,
            Some(Bound::Upper) => new.score + 1,
            _ => return false,
        };
        new.depth > SPARED_PLIES * i32::from(self.is_sparing) && !Entry::unpack(old, ply).settles(question)
    }

    /// How much of the hash table this search has written, in thousandths, from a sample.
    pub fn fullness(&self) -> u16 {
        let words = self.clusters.iter().flat_map(|cluster| &cluster[..SLOTS]).map(|slot| slot.load(Relaxed));
        words.take(1000).filter(|&word| word != 0 && self.staleness(word) == 0).count() as u16
    }
}

#[inline]
fn matching_slot(checks: u64, key: u64) -> Option<usize> {
    let matches = |slot: usize| u32::from((checks >> (slot * CHECK_BITS) ^ key) & CHECK_MASK == 0) << slot;
    let found = matches(0) | matches(1) | matches(2);
    (found != 0).then(|| found.trailing_zeros() as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn searched(depth: i32, score: Score) -> Entry {
        let (best_move, evaluation) = (Move::from_bits(0x123), Some(Score(-7)));
        Entry { best_move, score, bound: Some(Bound::Lower), depth: Depth(depth), evaluation, was_pv: true }
    }

    #[test]
    fn an_entry_comes_back_with_its_mate_counted_from_the_new_ply() {
        let mut memory = HashMemory::new(1).unwrap();
        let hash = memory.next_search();
        hash.store(99, 4, searched(9, Score::mated_at(10)));
        assert_eq!(hash.probe(99, 2), Some(searched(9, Score::mated_at(8))));
        assert_eq!(hash.probe(98, 2), None);
        assert_eq!(hash.probe(0, 2), None);
    }

    #[test]
    fn clearing_leaves_no_byte_however_many_clusters_were_written() {
        let (mut memory, mut rng) = (HashMemory::new(4).unwrap(), fastrand::Rng::with_seed(1));
        for count in [10, 10, JOURNAL_CLUSTERS - 1, 3 * JOURNAL_CLUSTERS, 1000] {
            let hash = memory.next_search();
            // A key whose check is 0 matches an empty slot.
            let keys = (0..count).map(|number| rng.u64(..) << (CHECK_BITS * (number % 2)));
            keys.for_each(|key| hash.store(key, 0, searched(3, Score(5))));
            memory.clear();
            assert!(memory.clusters.iter().flatten().all(|slot| slot.load(Relaxed) == 0), "{count}");
        }
    }

    #[test]
    fn a_full_cluster_loses_its_shallowest_entry_and_an_update_keeps_the_move() {
        let mut memory = HashMemory::new(1).unwrap();
        let hash = memory.next_search();
        for (key, depth) in [(1, 8), (2, 3), (3, 9), (4, 1)] {
            hash.store(key, 0, searched(depth, Score(5)));
        }
        assert_eq!([1, 2, 3, 4].map(|key| hash.probe(key, 0).is_some()), [true, false, true, true]);
        hash.store(1, 0, Entry { best_move: None, ..searched(10, Score(6)) });
        assert_eq!(hash.probe(1, 0), Some(searched(10, Score(6))));
    }

    #[test]
    fn an_exact_score_from_quiescence_leaves_a_deep_entry_and_its_move() {
        let mut memory = HashMemory::new(1).unwrap();
        let hash = memory.next_search();
        hash.store(1, 0, searched(12, Score(5)));
        let (best_move, bound) = (Move::from_bits(0x321), Some(Bound::Exact));
        hash.store(1, 0, Entry { best_move, bound, ..searched(0, Score(90)) });
        assert_eq!(hash.probe(1, 0), Some(searched(12, Score(5))));
    }

    #[test]
    fn a_deep_bound_gives_way_to_a_shallow_one_that_it_does_not_imply() {
        for (bound, score, depth) in [(Bound::Lower, 0, 20), (Bound::Lower, 90, 2), (Bound::Upper, 90, 2)] {
            let mut memory = HashMemory::new(1).unwrap();
            let hash = memory.next_search();
            hash.store(1, 0, searched(20, Score(5)));
            hash.store(1, 0, Entry { bound: Some(bound), ..searched(2, Score(score)) });
            assert_eq!(hash.probe(1, 0).unwrap().depth, depth);
        }
    }

    #[test]
    fn a_sparing_view_keeps_the_last_searchs_depth_and_marks_no_variation() {
        let mut memory = HashMemory::new(1).unwrap();
        memory.next_search().store(1, 0, searched(6, Score(5)));
        let hash = memory.next_search().sparing();
        hash.store(1, 0, searched(4, Score(90)));
        assert_eq!(hash.probe(1, 0), Some(searched(6, Score(5))));
        for (key, was_pv) in [(1, true), (2, false), (2, false)] {
            hash.store(key, 0, searched(7, Score(8)));
            assert_eq!(hash.probe(key, 0), Some(Entry { was_pv, ..searched(7, Score(8)) }));
        }
    }
}
