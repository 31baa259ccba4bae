//! Turns limits and options into rules for when tables end and when the search does.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::handicap::Handicap;
use super::{Level, Limits, Options, RootScores};
use crate::search::{Allowance, Cutoff, Depth, Score, Shared, Trend};

/// The part of a move's allowance that tables may take under `RootScores::Auto`.
const TABLE_SHARE: f64 = 0.03;
/// What stands for the allowance of `go mate`, which has none.
const MATE_TABLE_NODES: u64 = 100_000;
/// Under a clock, a mate of any length is settled at this depth.
const MOST_MATE_PLIES: i32 = 32;
/// A search under `Budget` finishes these plies however long they take.
const SURE_PLIES: Depth = Depth(3);

#[derive(Clone, Copy, Debug)]
enum Tables {
    None,
    All,
    /// Depth 1, and then those that fit.
    Within {
        time: Option<Duration>,
        nodes: Option<u64>,
    },
    /// Those that finish in this time.
    Until(Duration),
}

#[derive(Debug)]
pub struct Plan {
    pub last_depth: Depth,
    pub lines: usize,
    pub handicap: Option<Handicap>,
    tables: Tables,
    /// The limits that the user gave, which hold from depth 2.
    cutoff: Cutoff,
    /// The user's own, where `cutoff` has a handicap's too.
    given_nodes: Option<u64>,
    /// Holds beyond `SURE_PLIES`.
    budget: Option<Duration>,
    allowance: Option<Allowance>,
    mate: Option<u32>,
}

fn tighter<T: Ord>(one: Option<T>, other: Option<T>) -> Option<T> {
    one.into_iter().chain(other).min()
}

impl Plan {
    pub fn new(limits: &Limits, options: &Options) -> Self {
        let clock = limits.clock.filter(|_| !limits.infinite);
        let allowance = clock.map(|clock| {
            Allowance::new(clock.remaining, clock.increment, clock.moves_to_go, options.move_overhead)
        });
        // A limit that a GUI enforces must leave time for the answer to reach it.
        let in_time = |limit: Duration| limit - options.move_overhead.min(limit / 20);
        let strict = (clock.is_some() && options.strict_budget).then(|| in_time(options.budget));
        // Pondering reaches long depths, and finishing each on our own time would drain the clock.
        let thinking_time = allowance.map(|it| it.hard);
        let clock_time = tighter(tighter(thinking_time, strict), limits.move_time.map(in_time));
        let is_bounded = clock_time.is_some() || limits.nodes.is_some() || limits.depth.is_some();
        let is_bare = !is_bounded && limits.mate.is_none() && !limits.infinite;

        let level_depth = match options.level {
            Level::Max => None,
            Level::Hard => Some(4),
            Level::Normal => Some(2),
        };
        // Pruning hides a mate for some plies, but without a mate the search must end somewhere.
        let mate_depth =
            limits.mate.filter(|_| !is_bounded && !limits.infinite).map(|moves| 4 * moves.min(100) + 10);
        let depth = tighter(tighter(limits.depth, level_depth), mate_depth);

        let handicap = options.rating.map(Handicap::of);
        let nodes = tighter(limits.nodes, handicap.map(|handicap| handicap.most_nodes()));

        let tables = match options.root_scores {
            _ if handicap.is_some() => Tables::All,
            RootScores::Off => Tables::None,
            RootScores::Auto if options.level == Level::Max => {
                let time = tighter(allowance.map(|it| it.soft), allowance.and(clock_time));
                let nodes = limits.nodes.map(|nodes| (nodes as f64 * TABLE_SHARE) as u64);
                match (time, tighter(nodes, limits.mate.map(|_| MATE_TABLE_NODES))) {
                    (None, None) if limits.infinite => Tables::Until(options.budget),
                    (None, None) => Tables::All,
                    (time, nodes) => {
                        Tables::Within { time: time.map(|time| time.mul_f64(TABLE_SHARE)), nodes }
                    }
                }
            }
            RootScores::Auto | RootScores::All => Tables::All,
        };
        Self {
            last_depth: depth.map_or(Depth::MAX, |plies| Depth(plies.clamp(1, Depth::MAX.0 as u32) as i32)),
            lines: options.multi_pv.max(1),
            handicap,
            tables,
            cutoff: Cutoff { on_stop: true, clock_time, search_time: None, thinking_time, nodes },
            given_nodes: limits.nodes,
            budget: (is_bare || options.level == Level::Hard).then_some(options.budget),
            allowance: allowance.filter(|_| options.level == Level::Max),
            mate: limits.mate,
        }
    }

    pub fn has_tables(&self) -> bool {
        !matches!(self.tables, Tables::None)
    }

    /// What abandons a depth. Nothing abandons the first, so there is always a scored move.
    pub fn cutoff(&self, depth: Depth) -> Cutoff {
        if depth == 1 {
            return Cutoff::default();
        }
        let budget = self.budget.filter(|_| depth > SURE_PLIES);
        Cutoff { clock_time: tighter(self.cutoff.clock_time, budget), ..self.cutoff }
    }

    /// What ends a handicap's second look.
    pub fn look_cutoff(&self, depth: Depth, last_node: u64) -> Cutoff {
        let cutoff = self.cutoff(depth);
        let clock_time = tighter(cutoff.clock_time, self.allowance.map(|it| it.soft));
        Cutoff { clock_time, nodes: tighter(self.given_nodes, Some(last_node)), ..cutoff }
    }

    /// What abandons a depth's table, or `None` if that depth is not to have one.
    pub fn table_cutoff(&self, depth: Depth, shared: &Shared) -> Option<Cutoff> {
        let cutoff = self.cutoff(depth);
        match self.tables {
            Tables::None => None,
            Tables::All => Some(cutoff),
            _ if depth == 1 => Some(cutoff),
            Tables::Until(time) => Some(Cutoff { search_time: Some(time), ..cutoff }),
            Tables::Within { time, nodes } => {
                // A depth costs about as much as all before it, so one is begun only with half left.
                let fits = time.is_none_or(|time| shared.started.elapsed() <= time / 2)
                    && nodes.is_none_or(|nodes| shared.nodes.load(Relaxed) <= nodes / 2);
                fits.then(|| Cutoff { search_time: time, nodes: tighter(cutoff.nodes, nodes), ..cutoff })
            }
        }
    }

    /// Whether to answer now that `depth` is finished.
    pub fn is_satisfied(
        &self,
        depth: Depth,
        best: Score,
        trend: Trend,
        has_choice: bool,
        shared: &Shared,
    ) -> bool {
        let mate = best.moves_to_mate().map(i32::unsigned_abs);
        let found_mate = mate.zip(self.mate).is_some_and(|(found, wanted)| found <= wanted);
        let spent_enough =
            self.allowance.filter(|_| shared.clock_time().is_some()).is_some_and(|allowance| {
                // An only move needs just a score.
                let target = if has_choice { allowance.target(trend) } else { allowance.soft / 16 };
                // Time spent pondering counts, since it went into this very position.
                shared.started.elapsed() >= target
            });
        // A mate long since proven needs no more depths. They would flood the GUI with long lines,
        // even while pondering, and reading those takes time off the clock.
        let settled_mate = self.allowance.is_some()
            && mate.is_some_and(|moves| depth >= (4 * moves as i32 + 8).min(MOST_MATE_PLIES));
        let searched_enough = self.handicap.is_some_and(|it| shared.nodes.load(Relaxed) >= it.nodes);
        depth >= self.last_depth
            || searched_enough
            || found_mate
            || settled_mate
            || spent_enough
            || shared.has_reached(&self.cutoff(depth + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Clock;

    #[test]
    fn pondering_counts_towards_a_share_of_the_clock_but_not_towards_a_move_time() {
        let seconds = Duration::from_secs;
        let cutoff =
            |limits| Plan::new(&Limits { ponder: true, ..limits }, &Options::default()).cutoff(Depth(9));
        let clock = Clock { remaining: seconds(60), increment: seconds(1), moves_to_go: None };
        let clocked = cutoff(Limits { clock: Some(clock), ..Limits::default() });
        assert!(!clocked.is_out_of_time(seconds(30), None));
        assert!(clocked.is_out_of_time(seconds(30), Some(Duration::ZERO)));
        assert!(!clocked.is_out_of_time(seconds(2), Some(seconds(1))));

        let fixed = cutoff(Limits { move_time: Some(seconds(2)), ..Limits::default() });
        assert!(!fixed.is_out_of_time(seconds(30), Some(seconds(1))));
        assert!(fixed.is_out_of_time(seconds(30), Some(seconds(2))));
    }
}
