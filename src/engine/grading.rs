//! The graded table: every move keeps a full-window score, and the better its chances the deeper that goes.
//!
//! Three kinds of step take turns. `advance` takes the best line a ply further by ordinary alpha-beta, `widen`
//! deepens the other moves, and `verify` deepens any move that would lead on a shallower search.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::tabling::share_out;
use crate::search::{Cutoff, Depth, Memory, RootMove, Score, Shared, Worker, params};

/// One ply of the best line is put off once that line has this many times the other moves' nodes.
const MOST_LINE_LEAD: u64 = 6;
/// A short search errs most in its best move, so the best line gets a further quarter of the first nodes.
const FIRST_NODES: u64 = 160_000;
/// The best line leaves the end of the budget for verifying what it found.
const LINE_BUDGET: f64 = 0.94;

pub struct Grading<'a> {
    shared: &'a Shared<'a>,
    memories: &'a mut [Memory],
    cutoff: Cutoff,
    last_depth: Depth,
    /// Best first.
    moves: Vec<RootMove>,
    /// Spent in `advance`: in all, and the last time.
    line_nodes: u64,
    last_line_nodes: u64,
}

/// The depth that every move has reached.
pub fn least_depth(moves: &[RootMove]) -> Depth {
    moves.iter().map(|root_move| root_move.depth).min().unwrap_or(Depth(0))
}

impl<'a> Grading<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        memories: &'a mut [Memory],
        moves: Vec<RootMove>,
        last_depth: Depth,
        cutoff: Cutoff,
    ) -> Self {
        Self { shared, memories, cutoff, last_depth, moves, line_nodes: 0, last_line_nodes: 0 }
    }

    /// The table after one more step, or `None` if the cutoff left its leader unverified.
    pub fn improve(&mut self) -> Option<Vec<RootMove>> {
        if self.is_turn_of_line() {
            self.advance()
        } else {
            self.widen()
        }
        self.verify()?;
        Some(self.moves.clone())
    }

    fn nodes(&self) -> u64 {
        self.shared.nodes.load(Relaxed)
    }

    fn is_turn_of_line(&self) -> bool {
        let (nodes, depth) = (self.nodes(), self.moves[0].depth);
        let share = nodes * params::graded_line_percent() as u64 / 100 + nodes.min(FIRST_NODES) / 4;
        let is_due = self.line_nodes < share;
        // The leader's own search, which is the least that counts, costs about as much as the whole last ply.
        let finish = self.shared.progress(&self.cutoff) * (1.0 + self.last_line_nodes as f64 / nodes as f64);
        self.is_level() || (depth < self.last_depth && is_due && finish < LINE_BUDGET)
    }

    /// Whether every move is as deep as the leader, which leaves none to widen.
    fn is_level(&self) -> bool {
        least_depth(&self.moves) == self.moves[0].depth
    }

    /// Scores the leader a ply deeper, and at that depth every move that a null window shows to beat it.
    fn advance(&mut self) {
        let (before, depth) = (self.nodes(), self.moves[0].depth + 1);
        let cutoff = match self.is_level() {
            true => self.cutoff,
            false => self.cutoff.part(LINE_BUDGET).at_most((before - self.line_nodes) * (1 + MOST_LINE_LEAD)),
        };
        self.search(&[0], cutoff, |mut worker, _, leader| worker.score_alone(leader, depth));
        if let Some(leader) = self.moves.iter().find(|root_move| root_move.depth == depth) {
            let bar = AtomicI32::new(leader.score.0);
            let others: Vec<_> = (0..self.moves.len()).filter(|&at| self.moves[at].depth < depth).collect();
            self.search(&others, cutoff, |mut worker, rank, rival| {
                if !worker.beats(rival, rank + 1, depth, Score(bar.load(Relaxed)))? {
                    return Some(rival.clone());
                }
                worker.score_alone(rival, depth).inspect(|scored| _ = bar.fetch_max(scored.score.0, Relaxed))
            });
        }
        self.last_line_nodes = self.nodes() - before;
        self.line_nodes += self.last_line_nodes;
    }

    /// Deepens the moves that are furthest behind the depth that their place deserves.
    fn widen(&mut self) {
        let leader = &self.moves[0];
        let mut waiting: Vec<_> =
            (0..self.moves.len()).filter(|&at| self.moves[at].depth < leader.depth).collect();
        waiting.sort_by_key(|&rank| {
            let RootMove { depth, score, .. } = self.moves[rank];
            (depth - head_start(rank, leader.score - score), depth)
        });
        // A thread that finishes early finds another move, and one thread alone chooses afresh each time.
        waiting.truncate(2 * self.memories.len() - 1);
        self.deepen(&waiting);
    }

    /// Deepens the moves that stand above every deepest one, until they fall back or are as deep.
    fn verify(&mut self) -> Option<()> {
        let deepest = self.moves.iter().map(|root_move| root_move.depth).max()?;
        while self.moves[0].depth < deepest {
            if self.shared.has_reached(&self.cutoff) {
                return None;
            }
            self.deepen(&Vec::from_iter((0..).take_while(|&rank| self.moves[rank].depth < deepest)));
        }
        Some(())
    }

    fn deepen(&mut self, ranks: &[usize]) {
        self.search(ranks, self.cutoff, |worker, _, last| worker.sparing().score_alone(last, last.depth + 1));
    }

    /// Replaces the moves at `ranks` with what `search` makes of them, as far as the cutoff allows.
    fn search(
        &mut self,
        ranks: &[usize],
        cutoff: Cutoff,
        search: impl Fn(Worker, usize, &RootMove) -> Option<RootMove> + Sync,
    ) {
        let moves = &self.moves;
        let results = share_out(self.shared, self.memories, ranks.len(), cutoff, |worker, task| {
            search(worker, task, &moves[ranks[task]])
        });
        for (&rank, result) in ranks.iter().zip(results) {
            if let Some(scored) = result {
                self.moves[rank] = scored;
            }
        }
        self.moves.sort_by_key(RootMove::rank);
    }
}

/// How many plies a move is kept ahead of the hopeless ones: one fewer for each doubling of its rank or its gap.
fn head_start(rank: usize, gap: i32) -> i32 {
    let doublings = rank.max(gap as usize / params::graded_gap() as usize).max(1).ilog2();
    (params::graded_head_start() - doublings as i32).max(0)
}

#[cfg(test)]
mod tests {
    use crate::board::tests::KIWIPETE;
    use crate::engine::{Control, Engine, Event, Limits, Report, RootScores};
    use crate::rules::played;

    const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    const FRIED_LIVER: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 f3g5 d7d5 e4d5 f6d5 g5f7";

    /// A limit of nodes grades a table as time does, and repeats.
    fn tables(fen: &str, moves: &str, threads: usize, limits: &Limits) -> Vec<Report> {
        let (mut engine, mut tables) = (Engine::new(), Vec::new());
        engine.options.root_scores = RootScores::All;
        engine.set_threads(threads).unwrap();
        engine.search(&played(fen, moves), limits, &Control::new(), |event| {
            let Event::Depth(table) = event else { panic!("{event:?}") };
            tables.push(table);
        });
        tables
    }

    fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    #[test]
    fn wherever_it_is_cut_off_each_depth_is_shown_once_and_led_by_its_deepest_move() {
        let mut rng = fastrand::Rng::with_seed(1);
        let two_moves = "7k/7p/8/8/8/8/r7/K5R1 w - - 0 1";
        for (fen, moves) in [(START, ""), (START, FRIED_LIVER), (KIWIPETE, ""), (two_moves, "")].repeat(4) {
            let tables = tables(fen, moves, rng.usize(1..=3), &nodes(rng.u64(1..40_000)));
            for (depth, table) in (1..).zip(&tables) {
                let depths = || table.lines.iter().map(|line| line.depth);
                assert_eq!((table.depth, table.lines.len()), (depth, tables[0].lines.len()));
                assert!(depths().all(|own| (depth..=table.lines[0].depth).contains(&own)), "{table:?}");
            }
            assert!(tables.is_sorted_by_key(|table| table.lines[0].depth));
        }
    }

    #[test]
    fn the_leader_goes_furthest_and_no_nodes_are_left_over() {
        let last = tables(START, "", 1, &nodes(200_000)).pop().unwrap();
        assert!(last.lines[0].depth >= last.depth + 4 && last.lines[1].depth >= last.depth + 2, "{last:?}");
        assert_eq!(last.nodes, 200_000);
    }

    #[test]
    fn a_move_that_shows_its_worth_only_at_depth_takes_the_lead() {
        let last = tables(START, FRIED_LIVER, 1, &nodes(400_000)).pop().unwrap();
        assert_eq!(last.lines[0].moves[0].to_uci(shakmaty::CastlingMode::Standard).to_string(), "e8f7");
    }

    #[test]
    fn a_depth_that_is_reached_is_every_moves_depth() {
        for nodes in [None, Some(10_000_000)] {
            let last = tables(KIWIPETE, "", 1, &Limits { depth: Some(5), nodes, ..Limits::default() })
                .pop()
                .unwrap();
            assert!(last.depth == 5 && last.lines.iter().all(|line| line.depth == 5));
        }
    }
}
