//! One search from start to end: uniform tables first, then graded ones or the best lines alone.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::confidence::Evidence;
use super::endgame::Verdicts;
use super::grading::{Grading, least_depth};
use super::plan::{Focus, Plan, SURE_PLIES};
use super::reporter::{Aside, Reporter};
use super::tabling::{Crew, NODES_WORTH_SHARING};
use super::{Event, RootScores, voting};
use crate::board::Move;
use crate::platform::Pool;
use crate::search::{Bound, Cutoff, Depth, Listener, Memory, RootMove, Score, Shared, Trend, Worker};

/// Scores this close, about a tenth of a pawn, count as the same when time is planned.
const STEADY: i32 = 24;

pub struct Run<'a> {
    shared: &'a Shared<'a>,
    plan: &'a Plan,
    /// Present if the root is in the tablebases.
    verdicts: Option<&'a Verdicts>,
    reporter: &'a Reporter<'a>,
    /// Best first.
    moves: Vec<RootMove>,
    /// The depth to show next.
    depth: Depth,
    /// The best move and score of each depth.
    leaders: Vec<(Move, Score)>,
    /// See `Trend::changes`.
    changes: f64,
}

impl<'a> Run<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        plan: &'a Plan,
        moves: &[Move],
        verdicts: Option<&'a Verdicts>,
        reporter: &'a Reporter<'a>,
    ) -> Self {
        let moves = moves.iter().copied().map(RootMove::new).collect();
        Self { shared, plan, verdicts, reporter, moves, depth: Depth(1), leaders: Vec::new(), changes: 0.0 }
    }

    /// Searches until the plan is met, and returns the best score.
    pub fn deepen(
        mut self,
        memories: &'a mut [Memory],
        pool: &'a mut Pool,
        dice: &mut fastrand::Rng,
    ) -> Option<Score> {
        let threads = memories.len().min(self.plan.most_threads());
        let (memories, listener) = (&mut memories[..threads], self.reporter);
        let crew = &mut Crew { shared: self.shared, memories, pool, verdicts: self.verdicts, listener };
        if self.moves.is_empty() {
            self.reporter.show_finished_game();
        } else if let Some(handicap) = self.plan.handicap {
            let _ = self.deepen_tables(crew);
            let candidates = handicap.pick(&self.moves, &self.shared.root, dice);
            let chosen = self.look_again(&mut crew.memories[0], candidates, handicap.look_nodes(dice));
            self.moves.retain(|root_move| root_move.mv() == chosen);
            self.reporter.show(self.reporter.depth(), &self.moves, None);
        } else if self.deepen_tables(crew).is_continue() {
            self.deepen_lines_on_all_threads(crew);
        }
        self.reporter.conclude();
        self.moves.first().map(|best| best.score)
    }

    /// The best of `candidates`, by an ordinary search of them alone that goes on from the last table's depth.
    fn look_again(&self, memory: &mut Memory, mut candidates: Vec<RootMove>, nodes: u64) -> Move {
        let (last_node, superseded) = (self.shared.nodes.load(Relaxed) + nodes, AtomicBool::new(false));
        if candidates.len() > 1 {
            (self.depth.0..=self.plan.last_depth.0).map(Depth).try_for_each(|depth| {
                let cutoff = self.plan.look_cutoff(depth, last_node);
                let worker = Worker::new(self.shared, memory, cutoff, &superseded);
                worker.heard_by(Some(&Aside)).deepen(&mut candidates, 1, depth)
            });
        }
        candidates[0].mv()
    }

    fn deepen_tables(&mut self, crew: &mut Crew) -> ControlFlow<()> {
        while let Some(cutoff) = self.plan.uniform_cutoff(self.depth, self.shared)
            && self.score_all(crew, cutoff).is_continue()
        {
            if self.plan.focus == Focus::Table
                && self.plan.uniform_cutoff(self.depth + 1, self.shared).is_none()
                && self.is_contest()
            {
                return self.grade(crew);
            }
            self.finish_depth(true)?;
        }
        if self.shared.has_reached(&self.plan.cutoff(self.depth)) {
            return Break(());
        }
        if !self.plan.is_graded && self.plan.root_scores != RootScores::Off {
            self.reporter.emit(Event::TablesEnded { depth: self.reporter.depth().0 as u32 });
        }
        // Tables spread their nodes over all moves, which says nothing of how hard the choice is.
        self.moves.iter_mut().for_each(|root_move| root_move.nodes = 0);
        // With a line for every move, scoring each alone is far cheaper than repeated exclusion.
        // Verdicts may prefer any move, so they need a table, even if none is shown.
        let needs_table =
            self.plan.is_graded || self.verdicts.is_some() || (self.plan.lines > 1 && !self.is_contest());
        while needs_table && (self.depth == 1 || !self.is_contest()) {
            self.score_all(crew, self.plan.cutoff(self.depth))?;
            self.finish_depth(self.plan.is_graded)?;
        }
        if needs_table {
            self.depth = self.reporter.depth();
            return self.grade(crew);
        }
        Continue(())
    }

    fn is_contest(&self) -> bool {
        self.plan.lines < self.moves.len()
    }

    /// Improves the table of `self.depth` to the end of the search. Each depth is shown at its best: just before the
    /// step that may take it deeper or, where the table is the focus, just as that has.
    fn grade(&mut self, crew: &mut Crew) -> ControlFlow<()> {
        let counted =
            if self.plan.root_scores == RootScores::All { self.moves.len() } else { self.plan.lines };
        let mut grading = Grading::new(crew, self.plan, self.moves.clone());
        while !self.is_satisfied() {
            if self.plan.focus == Focus::Lines && grading.is_turn_of_lines() {
                self.show_graded();
            }
            let Some(table) = grading.improve() else { break };
            let table = self.as_proven(&table);
            while self.depth < least_depth(&table[..counted]) {
                self.show_graded();
                self.depth += 1;
                self.moves.clone_from(&table);
            }
            self.moves = table;
            self.reporter.leads(&self.moves[0]);
        }
        self.show_graded();
        if let Some(favourite) = grading.favourite.filter(|_| self.plan.focus == Focus::Lines) {
            self.show_late_change(favourite);
        }
        Break(())
    }

    /// Unless it has been shown with the same best line.
    fn show_graded(&mut self) {
        let best = (self.moves[0].mv(), self.moves[0].score);
        if self.reporter.depth() < self.depth || self.leaders.last() != Some(&best) {
            self.show_depth(self.depth, self.moves.clone(), self.plan.is_graded);
        }
    }

    /// A mate holds at any depth and deepens for nothing, so it is shown with the depth that proved it, but no
    /// shallower than the other moves or than what has been shown.
    fn as_proven(&self, moves: &[RootMove]) -> Vec<RootMove> {
        let is_mate =
            |root_move: &&RootMove| !self.plan.shows_every_depth && root_move.score.plies_to_mate().is_some();
        let others =
            moves.iter().filter(|root_move| !is_mate(root_move)).map(|root_move| root_move.depth).min();
        let last_proof = || moves.iter().map(|root_move| root_move.since).max();
        let least =
            others.or_else(last_proof).unwrap_or(SURE_PLIES).max(SURE_PLIES).max(self.reporter.depth());
        let shown = |root_move: &RootMove| match is_mate(&root_move) {
            true => RootMove { depth: root_move.depth.min(root_move.since.max(least)), ..root_move.clone() },
            false => root_move.clone(),
        };
        moves.iter().map(shown).collect()
    }

    fn score_all(&mut self, crew: &mut Crew, cutoff: Cutoff) -> ControlFlow<()> {
        let (mut table, depth) = (self.moves.clone(), self.depth);
        let score = |worker: Worker, last: &RootMove| worker.sparing().score_alone(last, depth);
        if crew.revise(&mut table, &Vec::from_iter(0..self.moves.len()), cutoff, score).is_none() {
            return Break(());
        }
        self.moves = table;
        Continue(())
    }

    /// Helpers search the same position unseen. They help through what they leave in the hash table, and vote.
    fn deepen_lines_on_all_threads(&mut self, Crew { memories, pool, .. }: &mut Crew) {
        let Some((own, others)) = memories.split_first_mut() else { return };
        let (shared, plan, lines, finished) =
            (self.shared, self.plan, self.plan.lines, &AtomicBool::new(false));
        while shared.nodes.load(Relaxed) < NODES_WORTH_SHARING {
            if self.deepen_lines(own, lines, finished).is_break() {
                return;
            }
        }
        let (moves, first_depth, mut ballots) = (self.moves.clone(), self.depth, vec![None; others.len()]);
        let help = |(memory, ballot): (&mut Memory, &mut Option<RootMove>)| {
            // They heed the limits themselves, since the leader may be the last to get a core.
            let (mut moves, cutoff) = (moves.clone(), plan.cutoff(Depth::MAX));
            let mut worker = Worker::new(shared, memory, cutoff, finished);
            (first_depth.0..=Depth::MAX.0).try_for_each(|depth| {
                worker.deepen(&mut moves, lines, Depth(depth))?;
                *ballot = Some(moves[0].clone());
                Some(())
            });
        };
        pool.run(others.iter_mut().zip(&mut ballots), help, || {
            let _finishing = SetOnDrop(finished);
            while self.deepen_lines(own, lines, finished).is_continue() {}
        });
        if lines == 1 {
            self.heed_vote(ballots.into_iter().flatten().collect());
        }
    }

    /// A helper's line keeps within the depth asked for. It never displaces a table, nor a deeper line unless it wins.
    fn heed_vote(&mut self, mut ballots: Vec<RootMove>) {
        ballots.retain(|ballot| ballot.depth <= self.plan.last_depth);
        let shown = self.reporter.depth();
        if let Some(winner) = voting::overruling(&self.moves[0], &ballots)
            && (winner.depth >= shown || winner.score.is_win())
            && self.reporter.last().confidence.is_none()
        {
            self.moves = self.as_proven(std::slice::from_ref(winner));
            self.reporter.show(self.moves[0].depth.max(shown), &self.moves, None);
        }
    }

    fn deepen_lines(&mut self, memory: &mut Memory, lines: usize, finished: &AtomicBool) -> ControlFlow<()> {
        let cutoff = self.plan.cutoff(self.depth);
        let mut worker = Worker::new(self.shared, memory, cutoff, finished).heard_by(Some(self.reporter));
        let result = worker.deepen(&mut self.moves, lines, self.depth);
        // With more lines, most takeovers are for a lesser place.
        if lines == 1 {
            self.changes = self.changes / 2.0 + f64::from(worker.takeovers);
        }
        // Hands in its last nodes.
        drop(worker);
        if result.is_some() {
            return self.finish_depth(false);
        }
        self.show_late_change(self.moves[0].clone());
        Break(())
    }

    /// Even an unfinished depth may have shown that another move beats the last best one.
    fn show_late_change(&self, leader: RootMove) {
        if self.plan.lines == 1 && leader.bound != Bound::Upper && self.reporter.leader() != Some(leader.mv())
        {
            self.reporter.show(
                self.reporter.depth() + 1,
                &[RootMove { bound: Bound::Lower, ..leader }],
                None,
            );
        }
    }

    fn finish_depth(&mut self, is_table: bool) -> ControlFlow<()> {
        let is_satisfied = self.is_satisfied();
        let shown = self.as_proven(&self.moves[..if is_table { self.moves.len() } else { self.plan.lines }]);
        if least_depth(&shown) > self.reporter.depth() {
            self.show_depth(least_depth(&shown), shown, is_table);
        }
        self.depth += 1;
        if is_satisfied { Break(()) } else { Continue(()) }
    }

    fn is_satisfied(&self) -> bool {
        let best = self.moves[0].score;
        let is_won = best.is_win() && self.verdicts.is_some_and(Verdicts::are_complete);
        let has_choice = self.moves.len() > 1 && !is_won;
        self.plan.is_satisfied(self.depth, best, self.trend(), has_choice, self.shared)
    }

    fn show_depth(&mut self, depth: Depth, moves: Vec<RootMove>, is_table: bool) {
        let evidence = Evidence {
            depth: moves[0].depth,
            lag: (moves[0].depth.0 - least_depth(&moves).0) as u32,
            best: moves[0].score,
            second: moves.get(1).map(|second| second.score),
            // A lead counts as held only for as many depths as the other moves were searched.
            stability: self.trend().stability.min(least_depth(&moves).0 as u32 - 1),
        };
        let shown = if is_table { &moves } else { &moves[..self.plan.lines] };
        self.reporter.show(depth, shown, is_table.then(|| evidence.confidence()));
        self.leaders.push((moves[0].mv(), evidence.best));
    }

    fn trend(&self) -> Trend {
        let best = &self.moves[0];
        let earlier = || self.leaders.iter().rev();
        let recent_peak = earlier().take(3).map(|&(_, score)| score).max().unwrap_or(best.score);
        let all_nodes: u64 = self.moves.iter().map(|root_move| root_move.nodes).sum();
        // When every move is scored exactly, the nodes say nothing, and an ordinary share stands in.
        let all_exact = self.moves.iter().all(|root_move| root_move.bound == Bound::Exact);
        Trend {
            stability: earlier().take_while(|&&(mv, _)| mv == best.mv()).count() as u32,
            steadiness: earlier().take_while(|&&(_, score)| (score - best.score).abs() <= STEADY).count()
                as u32,
            changes: self.changes,
            node_share: if all_exact { 0.8 } else { best.nodes as f64 / all_nodes.max(1) as f64 },
            score_drop: (recent_peak - best.score).clamp(-1000, 1000),
            game_drop: self.plan.last_score.map_or(0, |last| (last - best.score).clamp(-1000, 1000)),
        }
    }
}

/// Ends the helpers' work even if the leader's ends in a panic of its watcher.
struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
