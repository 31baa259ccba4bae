//! Turns limits and options into rules for when tables end and when the search does.
//!
//! A search begins with tables of one depth for every move. Once those have had their share, it either grades the
//! table or deepens the best lines without one.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::handicap::Handicap;
use super::{Level, Limits, MAX_THREADS, Options, RootScores};
use crate::search::{Allowance, Cutoff, Depth, Score, Shared, Trend};

/// The part of a move's allowance that tables may take under `RootScores::Auto`.
const TABLE_SHARE: f64 = 0.03;
/// What stands for that share under `go mate`, which has no allowance.
const MATE_TABLE_NODES: u64 = 100_000;
/// Under `go depth`, every move gets the same depth for these plies, and then within these nodes.
const UNIFORM_PLIES: Depth = Depth(12);
const UNIFORM_NODES: u64 = 40_000;
/// Under a clock, a mate of any length is settled at this depth.
const MOST_MATE_PLIES: i32 = 32;
/// A search under `Budget` finishes these plies however long they take.
pub const SURE_PLIES: Depth = Depth(3);
/// Under a limit of nodes, each thread is to have so many. With fewer, all would spend them on the same first plies.
const NODES_FOR_A_THREAD: u64 = 50_000;
/// Times are multiplied, for which `Duration::MAX` leaves no room.
const LONGEST: Duration = Duration::from_secs(u32::MAX as u64);
/// What an only move may take of the clock, for the sake of its score.
const ONLY_MOVE_TIME: Duration = Duration::from_millis(2);

/// How long every move gets the same depth: for `plies`, and then within a time and some nodes, if either is given.
#[derive(Clone, Copy, Debug)]
struct Uniform {
    plies: Depth,
    time: Option<Duration>,
    nodes: Option<u64>,
}

/// What a graded search is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    /// The best lines, which get nearly all the work, and are shown as soon as they are deeper.
    Lines,
    /// The table, which gets about half.
    Table,
}

#[derive(Debug)]
pub struct Plan {
    pub last_depth: Depth,
    pub lines: usize,
    pub handicap: Option<Handicap>,
    /// Whether the tables go on, graded, after the uniform ones.
    pub is_graded: bool,
    pub focus: Focus,
    pub root_scores: RootScores,
    /// Even beyond the one that proved a mate. Such a search ends soon enough by itself.
    pub shows_every_depth: bool,
    /// What the same side's last move in this game scored.
    pub last_score: Option<Score>,
    uniform: Uniform,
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
    pub fn new(
        limits: &Limits,
        options: &Options,
        moves: usize,
        move_number: u32,
        last_score: Option<Score>,
    ) -> Self {
        let clock = limits.clock.filter(|_| !limits.infinite);
        let allowance = clock.map(|clock| {
            let [remaining, increment, overhead] =
                [clock.remaining, clock.increment, options.move_overhead].map(|time| time.min(LONGEST));
            Allowance::new(remaining, increment, clock.moves_to_go, overhead, move_number)
        });
        // A limit that a GUI enforces must leave time for the answer to reach it.
        let in_time = |limit: Duration| (limit - options.move_overhead.min(limit / 20)).min(LONGEST);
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

        let is_full_strength = options.level == Level::Max && handicap.is_none();
        let is_open_in_depth = is_bare || limits.infinite || clock_time.is_some() || limits.nodes.is_some();
        let is_play = clock.is_some() || limits.nodes.is_some() || limits.mate.is_some();
        let root_scores = match options.root_scores {
            RootScores::Off if handicap.is_none() => RootScores::Off,
            RootScores::Auto if is_full_strength => RootScores::Auto,
            _ => RootScores::All,
        };
        let through = |plies| Uniform { plies, time: None, nodes: None };
        let time = tighter(allowance.map(|it| it.soft), clock_time).map(|time| time.mul_f64(TABLE_SHARE));
        let uniform = match (root_scores, limits.depth) {
            (RootScores::Off, _) => through(Depth(0)),
            (RootScores::All, _) if is_full_strength && is_open_in_depth => through(SURE_PLIES),
            (RootScores::All, _) => through(Depth::MAX),
            _ if is_play => {
                let nodes = limits.nodes.map(|nodes| (nodes as f64 * TABLE_SHARE) as u64);
                Uniform {
                    plies: Depth(1),
                    time,
                    nodes: tighter(nodes, limits.mate.map(|_| MATE_TABLE_NODES)),
                }
            }
            // Beside a time, a great depth is only a ceiling.
            (_, Some(plies)) if time.is_some() && UNIFORM_PLIES < plies as i32 => {
                Uniform { time, ..through(Depth(1)) }
            }
            (_, Some(_)) => Uniform { nodes: Some(UNIFORM_NODES), ..through(UNIFORM_PLIES) },
            (_, None) => through(if is_bare { SURE_PLIES } else { Depth(1) }),
        };
        Self {
            last_depth: depth.map_or(Depth::MAX, |plies| Depth(plies.clamp(1, Depth::MAX.0 as u32) as i32)),
            lines: options.multi_pv.min(moves).max(1),
            handicap,
            is_graded: root_scores == RootScores::All || (root_scores == RootScores::Auto && !is_play),
            focus: if root_scores == RootScores::All || (is_bare && root_scores == RootScores::Auto) {
                Focus::Table
            } else {
                Focus::Lines
            },
            root_scores,
            shows_every_depth: limits.depth.is_some() || clock.is_some() || !is_full_strength,
            last_score,
            uniform,
            cutoff: Cutoff { on_stop: true, clock_time, search_time: None, thinking_time, nodes },
            given_nodes: limits.nodes,
            budget: (is_bare || options.level == Level::Hard).then_some(options.budget.min(LONGEST)),
            allowance: allowance.filter(|_| options.level == Level::Max),
            mate: limits.mate,
        }
    }

    pub fn most_threads(&self) -> usize {
        match (self.handicap, self.given_nodes) {
            // On more threads the same nodes would reach another rating.
            (Some(_), _) => 1,
            (None, nodes) => nodes.map_or(MAX_THREADS, |nodes| {
                (nodes / NODES_FOR_A_THREAD).clamp(1, MAX_THREADS as u64) as usize
            }),
        }
    }

    /// What abandons a depth. Nothing abandons the first, so there is always a scored move.
    pub fn cutoff(&self, depth: Depth) -> Cutoff {
        if depth == 1 {
            return Cutoff::default();
        }
        let budget = self.budget.filter(|_| depth > SURE_PLIES);
        Cutoff { clock_time: tighter(self.cutoff.clock_time, budget), ..self.cutoff }
    }

    /// What ends the following of tablebases for a line. It searches no node, and takes little of a clock.
    pub fn line_cutoff(&self) -> Cutoff {
        let cutoff = self.cutoff(Depth::MAX);
        Cutoff {
            clock_time: tighter(cutoff.clock_time, self.allowance.map(|it| it.soft / 2)),
            nodes: None,
            ..cutoff
        }
    }

    /// What ends a handicap's second look.
    pub fn look_cutoff(&self, depth: Depth, last_node: u64) -> Cutoff {
        let cutoff = self.cutoff(depth);
        let clock_time = tighter(cutoff.clock_time, self.allowance.map(|it| it.soft));
        Cutoff { clock_time, nodes: tighter(self.given_nodes, Some(last_node)), ..cutoff }
    }

    /// What abandons a depth's uniform table, or `None` if that depth is not to have one.
    pub fn uniform_cutoff(&self, depth: Depth, shared: &Shared) -> Option<Cutoff> {
        let (cutoff, Uniform { plies, time, nodes }) = (self.cutoff(depth), self.uniform);
        if depth <= plies {
            return Some(cutoff);
        }
        // A depth costs about as much as all before it, so one is begun only with half left.
        // The time of the first few is mostly page faults, and foretells nothing.
        let parts = if depth > SURE_PLIES { 2 } else { 1 };
        let fits = (time.is_some() || nodes.is_some())
            && time.is_none_or(|time| shared.started.elapsed() <= time / parts)
            && nodes.is_none_or(|nodes| shared.nodes.load(Relaxed) <= nodes / 2);
        fits.then(|| Cutoff { search_time: time, nodes: tighter(cutoff.nodes, nodes), ..cutoff })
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
                let target = if has_choice {
                    allowance.target(trend)
                } else {
                    ONLY_MOVE_TIME.min(allowance.soft / 16)
                };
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
        let cutoff = |limits| {
            Plan::new(&Limits { ponder: true, ..limits }, &Options::default(), 20, 1, None).cutoff(Depth(9))
        };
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
