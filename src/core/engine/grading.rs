//! The graded table: every move keeps a full-window score, and the better its chances the deeper that goes.
//!
//! Three kinds of step take turns. `advance` takes the best lines a ply further by ordinary alpha-beta, `widen`
//! deepens the other moves, and `verify` deepens any move that would be among the best on a shallower search.

use std::sync::Mutex;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::plan::{Focus, Plan};
use super::tabling::Crew;
use crate::search::{Bound, Cutoff, Depth, RootMove, Score, Worker, params};

/// Where the best lines are the focus, the other moves get one of so many parts of the nodes.
const TABLE_PARTS: u64 = 12;
/// Otherwise the lines get half, and a further quarter of the first nodes, since a short search errs most in them.
const FIRST_NODES: u64 = 160_000;
/// For the table's sake, the best lines leave the end of the budget for verifying what they found.
const LINE_BUDGET: f64 = 0.94;

pub struct Grading<'a, 'c> {
    crew: &'a mut Crew<'c>,
    plan: &'a Plan,
    cutoff: Cutoff,
    /// Best first.
    moves: Vec<RootMove>,
    /// Spent in `advance`: in all, and the last time.
    line_nodes: u64,
    last_line_nodes: u64,
    /// The best move of the last `advance`, which the cutoff may have kept out of the table.
    pub favourite: Option<RootMove>,
}

/// The depth that every move has reached.
pub fn least_depth(moves: &[RootMove]) -> Depth {
    moves.iter().map(|root_move| root_move.depth).min().unwrap_or(Depth(0))
}

impl<'a, 'c> Grading<'a, 'c> {
    pub fn new(crew: &'a mut Crew<'c>, plan: &'a Plan, moves: Vec<RootMove>) -> Self {
        let cutoff = plan.cutoff(least_depth(&moves) + 1);
        Self { crew, plan, cutoff, moves, line_nodes: 0, last_line_nodes: 0, favourite: None }
    }

    /// The table after one more step, or `None` if the cutoff came first or no move can go deeper.
    pub fn improve(&mut self) -> Option<Vec<RootMove>> {
        self.favourite = None;
        if least_depth(&self.moves) >= self.plan.last_depth {
            return None;
        }
        if self.is_turn_of_lines() {
            self.advance();
        } else {
            self.widen();
        }
        self.verify()?;
        self.favourite.take_if(|favourite| favourite.bound == Bound::Exact);
        Some(self.moves.clone())
    }

    fn nodes(&self) -> u64 {
        self.crew.shared.nodes.load(Relaxed)
    }

    pub fn is_turn_of_lines(&self) -> bool {
        let nodes = self.nodes();
        let is_due = match self.plan.focus {
            Focus::Lines => self.line_nodes < nodes - nodes / TABLE_PARTS,
            Focus::Table => {
                // The next ply costs about as much as the whole last one.
                let growth = 1.0 + self.last_line_nodes as f64 / nodes as f64;
                self.line_nodes < nodes / 2 + nodes.min(FIRST_NODES) / 4
                    && self.crew.shared.progress(&self.cutoff) * growth < LINE_BUDGET
            }
        };
        self.is_level() || (is_due && self.moves[0].depth < self.plan.last_depth)
    }

    /// Whether every move is as deep as the leader, which leaves none to widen.
    fn is_level(&self) -> bool {
        least_depth(&self.moves) == self.moves[0].depth
    }

    /// Scores the best lines a ply deeper, and at that depth every move that a null window shows to beat one.
    fn advance(&mut self) {
        let (before, depth) = (self.nodes(), self.moves[0].depth + 1);
        let is_thrifty = self.plan.focus == Focus::Table && !self.is_level();
        let cutoff = if is_thrifty { self.cutoff.part(LINE_BUDGET) } else { self.cutoff };
        let lines = Vec::from_iter(0..self.plan.lines);
        let deeper = |mut worker: Worker, last: &RootMove| worker.score_alone(last, depth);
        if self.crew.revise(&mut self.moves, &lines, cutoff, deeper).is_some() {
            self.challenge(depth, cutoff);
        }
        self.last_line_nodes = self.nodes() - before;
        self.line_nodes += self.last_line_nodes;
    }

    fn challenge(&mut self, depth: Depth, cutoff: Cutoff) {
        // The search chooses only among the moves that keep a tablebase result, and by its own scores.
        let (shared, has_verdicts) = (self.crew.shared, self.crew.verdicts.is_some());
        let searched = |line: &RootMove| if has_verdicts { line.tiebreak.1 } else { line.score };
        let (best, others): (Vec<_>, Vec<_>) =
            (0..self.moves.len()).partition(|&rank| self.moves[rank].depth == depth);
        let last_line = &self.moves[best[best.len() - 1]];
        let may_beat =
            |&rank: &usize| !has_verdicts || self.moves[rank].score.0.signum() >= last_line.score.0.signum();
        let rivals = Vec::from_iter(others.into_iter().filter(may_beat));
        let bar = AtomicI32::new(searched(last_line).0);
        let favourite = Mutex::new(self.moves[best[0]].clone());
        self.crew.revise(&mut self.moves, &rivals, cutoff, |mut worker, rival| {
            worker.moves_before = best.len() + rivals.partition_point(|&rank| rank < worker.moves_before);
            let least = Score(bar.load(Relaxed));
            if !worker.beats(rival.mv(), depth, least)? {
                return Some(rival.clone());
            }
            let scored = worker.score_alone(rival, depth);
            let unfinished =
                RootMove { line: vec![rival.mv()], score: least + 1, bound: Bound::Lower, ..rival.clone() };
            let known = scored.clone().or(shared.has_reached(&cutoff).then_some(unfinished))?;
            if best.len() == 1 && known.score.0 > bar.fetch_max(known.score.0, Relaxed) {
                worker.announce(&known);
                *favourite.lock().ok()? = known;
            }
            scored
        });
        self.favourite = favourite.into_inner().ok().filter(|_| !has_verdicts);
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
        waiting.truncate(2 * self.crew.memories.len() - 1);
        self.deepen(&waiting);
    }

    /// Deepens the moves that stand among the best lines on a shallower search, until they fall back or are as deep.
    fn verify(&mut self) -> Option<()> {
        let deepest = self.moves.iter().map(|root_move| root_move.depth).max()?;
        while least_depth(&self.moves[..self.plan.lines]) < deepest {
            let shallow = (0..self.moves.len()).filter(|&rank| self.moves[rank].depth < deepest);
            self.deepen(&Vec::from_iter(shallow.take(self.crew.memories.len())))?;
        }
        Some(())
    }

    fn deepen(&mut self, ranks: &[usize]) -> Option<()> {
        self.crew.revise(&mut self.moves, ranks, self.cutoff, |worker, last| {
            worker.sparing().score_alone(last, last.depth + 1)
        })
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
    use crate::engine::{Control, Engine, Event, Limits, Report, RootScores, Value};
    use crate::rules::played;

    const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    const FRIED_LIVER: &str = "e2e4 e7e5 g1f3 b8c6 f1c4 g8f6 f3g5 d7d5 e4d5 f6d5 g5f7";

    /// A limit of nodes grades a table as time does, and repeats.
    fn tables(fen: &str, moves: &str, threads: usize, limits: &Limits) -> Vec<Report> {
        let (mut engine, mut tables) = (Engine::new(), Vec::new());
        engine.options.root_scores = RootScores::All;
        engine.set_threads(threads).unwrap();
        engine.search(&played(fen, moves), limits, &Control::new(), |event| {
            if let Event::Depth(table) = event {
                tables.push(table);
            }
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
                let is_mate = matches!(table.lines[0].value, Value::Mate(_));
                let deepest = if is_mate { u32::MAX } else { table.lines[0].depth };
                let depths = || table.lines.iter().map(|line| line.depth);
                assert_eq!((table.depth, table.lines.len()), (depth, tables[0].lines.len()));
                assert!(depths().all(|own| (depth..=deepest).contains(&own)), "{table:?}");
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
