//! One search from start to end: depths with a table first, then depths for the best lines alone.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use super::confidence::Evidence;
use super::endgame::Verdicts;
use super::grading::{Grading, least_depth};
use super::plan::{Plan, SURE_PLIES};
use super::threads::spawn_helper;
use super::{Event, Odds, Report, Value, tabling, voting};
use crate::board::Move;
use crate::search::{Bound, Cutoff, Depth, Memory, RootMove, Score, Shared, Trend, Worker};

pub struct Run<'a> {
    shared: &'a Shared<'a>,
    plan: &'a Plan,
    /// Present if the root is in the tablebases.
    verdicts: Option<Verdicts>,
    emit: &'a mut dyn FnMut(Event),
    /// Best first.
    moves: Vec<RootMove>,
    /// The depth to search next.
    depth: Depth,
    /// The best move and score of each depth shown.
    leaders: Vec<(Move, Score)>,
    /// See `Trend::changes`.
    changes: f64,
    report: Report,
    has_warned: bool,
}

impl<'a> Run<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        plan: &'a Plan,
        allowed: &[Move],
        verdicts: Option<Verdicts>,
        emit: &'a mut dyn FnMut(Event),
    ) -> Self {
        let legal = shared.root.legal_moves().into_iter();
        let moves =
            legal.filter(|mv| allowed.is_empty() || allowed.contains(mv)).map(RootMove::new).collect();
        Self {
            shared,
            plan,
            verdicts,
            emit,
            moves,
            depth: Depth(1),
            leaders: Vec::new(),
            changes: 0.0,
            report: Report::default(),
            has_warned: false,
        }
    }

    /// Searches until the plan is met, and returns the last report with its best score.
    pub fn deepen(mut self, memories: &mut [Memory], dice: &mut fastrand::Rng) -> (Report, Option<Score>) {
        if self.moves.is_empty() {
            self.publish(Report::of_finished_game(self.shared));
        } else if let Some(handicap) = self.plan.handicap {
            // On more threads the same nodes would reach another strength.
            let _ = self.deepen_tables(&mut memories[..1]);
            let candidates = handicap.pick(&self.moves, &self.shared.root, dice);
            let chosen = self.look_again(&mut memories[0], candidates, handicap.look_nodes(dice));
            self.moves.retain(|root_move| root_move.mv() == chosen);
            self.publish(Report::new(self.shared, self.depth - 1, &self.moves, None));
        } else if self.deepen_tables(memories).is_continue() {
            self.deepen_lines_on_all_threads(memories);
        }
        (self.report, self.moves.first().map(|best| best.score))
    }

    /// The best of `candidates`, by an ordinary search of them alone that goes on from the last table's depth.
    fn look_again(&self, memory: &mut Memory, mut candidates: Vec<RootMove>, nodes: u64) -> Move {
        let (last_node, superseded) = (self.shared.nodes.load(Relaxed) + nodes, AtomicBool::new(false));
        if candidates.len() > 1 {
            (self.depth.0..=self.plan.last_depth.0).map(Depth).try_for_each(|depth| {
                let cutoff = self.plan.look_cutoff(depth, last_node);
                Worker::new(self.shared, memory, cutoff, &superseded).deepen(&mut candidates, 1, depth)
            });
        }
        candidates[0].mv()
    }

    fn deepen_tables(&mut self, memories: &mut [Memory]) -> ControlFlow<()> {
        while let Some(cutoff) = self.plan.table_cutoff(self.depth, self.shared)
            && self.score_all(memories, cutoff).is_continue()
        {
            // Without tables, one move or moves ranked by their verdicts would be searched just the same.
            let is_contest = self.verdicts.is_none() && self.moves.len() > 1;
            if is_contest && self.plan.is_graded && self.depth == SURE_PLIES {
                self.grade(memories);
                return Break(());
            }
            if is_contest
                && self.plan.is_held_up(self.shared)
                && !std::mem::replace(&mut self.has_warned, true)
            {
                (self.emit)(Event::TablesAreSlow);
            }
            self.finish_depth(true)?;
        }
        if self.shared.has_reached(&self.plan.cutoff(self.depth)) {
            return Break(());
        }
        if self.plan.has_tables() {
            (self.emit)(Event::TablesEnded { depth: self.report.depth });
        }
        // Tables spread their nodes over all moves, which says nothing of how hard the choice is.
        self.moves.iter_mut().for_each(|root_move| root_move.nodes = 0);
        // With a line for every move, scoring each alone is far cheaper than repeated exclusion.
        // Verdicts need it too, since the move they prefer may be any.
        while self.plan.lines >= self.moves.len().max(2) || self.verdicts.is_some() {
            self.score_all(memories, self.plan.cutoff(self.depth))?;
            self.finish_depth(false)?;
        }
        Continue(())
    }

    /// Improves the table to the end of the search. Each depth is shown once, at its best: just as its last
    /// move goes deeper, or when the time is up.
    fn grade(&mut self, memories: &mut [Memory]) {
        let cutoff = self.plan.cutoff(self.depth + 1);
        let mut grading =
            Grading::new(self.shared, memories, self.moves.clone(), self.plan.last_depth, cutoff);
        while !self.is_satisfied()
            && let Some(table) = grading.improve()
        {
            while self.depth < least_depth(&table) {
                self.show_depth(true);
                self.depth += 1;
                self.moves.clone_from(&table);
            }
            self.moves = table;
        }
        self.show_depth(true);
    }

    fn score_all(&mut self, memories: &mut [Memory], cutoff: Cutoff) -> ControlFlow<()> {
        let Some(table) = tabling::score_all(self.shared, memories, &self.moves, self.depth, cutoff) else {
            return Break(());
        };
        self.moves = table;
        if let Some(verdicts) = &self.verdicts {
            verdicts.overrule(&mut self.moves);
        }
        Continue(())
    }

    /// Helpers search the same position unseen. They help through what they leave in the hash table, and vote.
    fn deepen_lines_on_all_threads(&mut self, memories: &mut [Memory]) {
        let Some((own, others)) = memories.split_first_mut() else { return };
        let (shared, first_depth, finished) = (self.shared, self.depth, &AtomicBool::new(false));
        let lines = self.plan.lines.min(self.moves.len());
        let mut ballots = vec![None; others.len()];
        thread::scope(|scope| {
            for (memory, ballot) in others.iter_mut().zip(&mut ballots) {
                let mut moves = self.moves.clone();
                spawn_helper(scope, move || {
                    let mut worker = Worker::new(shared, memory, Cutoff::default(), finished);
                    (first_depth.0..=Depth::MAX.0).try_for_each(|depth| {
                        worker.deepen(&mut moves, lines, Depth(depth))?;
                        *ballot = Some(moves[0].clone());
                        Some(())
                    });
                });
            }
            while self.deepen_lines(own, lines, finished).is_continue() {}
            finished.store(true, Relaxed);
        });
        if lines == 1 {
            self.heed_vote(ballots.into_iter().flatten().collect());
        }
    }

    /// A helper's line keeps within the depth asked for. It never displaces a table, nor a deeper line unless it wins.
    fn heed_vote(&mut self, mut ballots: Vec<RootMove>) {
        ballots.retain(|ballot| ballot.depth <= self.plan.last_depth);
        let shown = Depth(self.report.depth as i32);
        if let Some(winner) = voting::overruling(&self.moves[0], &ballots)
            && (winner.depth >= shown || winner.score.is_win())
            && self.report.confidence.is_none()
        {
            self.moves = vec![winner.clone()];
            self.publish(Report::new(self.shared, winner.depth.max(shown), &self.moves, None));
        }
    }

    fn deepen_lines(&mut self, memory: &mut Memory, lines: usize, finished: &AtomicBool) -> ControlFlow<()> {
        let cutoff = self.plan.cutoff(self.depth);
        let mut worker = Worker::new(self.shared, memory, cutoff, finished);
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
        // Even an unfinished depth may have shown that another move beats the last best one.
        let leader = &mut self.moves[0];
        if lines == 1
            && leader.bound != Bound::Upper
            && self.leaders.last().is_some_and(|last| last.0 != leader.mv())
        {
            leader.bound = Bound::Lower;
            self.publish(Report::new(self.shared, self.depth, &self.moves[..1], None));
        }
        Break(())
    }

    fn finish_depth(&mut self, is_table: bool) -> ControlFlow<()> {
        let is_satisfied = self.is_satisfied();
        self.show_depth(is_table);
        self.depth += 1;
        if is_satisfied { Break(()) } else { Continue(()) }
    }

    fn is_satisfied(&self) -> bool {
        let best = self.moves[0].score;
        let is_won = best.is_win() && self.verdicts.as_ref().is_some_and(Verdicts::are_complete);
        let has_choice = self.moves.len() > 1 && !is_won;
        self.plan.is_satisfied(self.depth, best, self.trend(), has_choice, self.shared)
    }

    fn show_depth(&mut self, is_table: bool) {
        let shown = if is_table { self.moves.len() } else { self.plan.lines.min(self.moves.len()) };
        let evidence = Evidence {
            depth: self.moves[0].depth,
            lag: (self.moves[0].depth.0 - self.depth.0).max(0) as u32,
            best: self.moves[0].score,
            second: self.moves.get(1).map(|second| second.score),
            stability: self.trend().stability,
        };
        let confidence = is_table.then(|| evidence.confidence());
        self.publish(Report::new(self.shared, self.depth, &self.moves[..shown], confidence));
        self.leaders.push((self.moves[0].mv(), evidence.best));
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
            changes: self.changes,
            node_share: if all_exact { 0.8 } else { best.nodes as f64 / all_nodes.max(1) as f64 },
            score_drop: (recent_peak - best.score).clamp(-1000, 1000),
            game_drop: self.plan.last_score.map_or(0, |last| (last - best.score).clamp(-1000, 1000)),
        }
    }

    fn publish(&mut self, mut report: Report) {
        if self.verdicts.is_some() {
            let drawn = report.lines.iter_mut().filter(|line| line.value == Value::Centipawns(0));
            drawn.for_each(|line| line.odds = Odds::DRAW);
        }
        (self.emit)(Event::Depth(report.clone()));
        self.report = report;
    }
}
