//! Time management: when a search is abandoned, and how much of a game clock one move may take.

use std::time::Duration;

use super::params;

/// The increment is spent in full only while the clock holds this many of them.
const INCREMENTS_KEPT: u32 = 10;
/// A clock that is down to its reserve is planned as if it held only one of this many parts.
const LOW_CLOCK_PARTS: u32 = 8;

/// Over so many moves, the opening's caution falls to about a third.
const OPENING_MOVES: f64 = 18.0;

/// What abandons a piece of searching before it is finished.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cutoff {
    /// Heed `Control::stop`.
    pub on_stop: bool,
    /// Time on our own clock, which does not run while pondering.
    pub clock_time: Option<Duration>,
    /// Time since the search began.
    pub search_time: Option<Duration>,
    /// Time since the search began, which holds only once our own clock runs.
    pub thinking_time: Option<Duration>,
    pub nodes: Option<u64>,
}

impl Cutoff {
    /// The same, but after `share` of its time on the clock and its nodes.
    pub fn part(self, share: f64) -> Self {
        let clock_time = self.clock_time.map(|time| time.mul_f64(share));
        Self { clock_time, nodes: self.nodes.map(|nodes| (nodes as f64 * share) as u64), ..self }
    }

    /// `on_clock` is the part of `searched` that was ours, and `None` while pondering.
    pub fn is_out_of_time(&self, searched: Duration, on_clock: Option<Duration>) -> bool {
        let is_past = |limit: Option<Duration>, time| limit.is_some_and(|most| time >= most);
        is_past(self.search_time, searched)
            || on_clock
                .is_some_and(|own| is_past(self.clock_time, own) || is_past(self.thinking_time, searched))
    }
}

/// One move's share of the game clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    /// No new depth starts after this, in a position of ordinary difficulty.
    pub soft: Duration,
    pub hard: Duration,
}

/// What the finished depths say about how hard the choice is.
#[derive(Clone, Copy, Debug)]
pub struct Trend {
    /// Depths in a row that kept the best move.
    pub stability: u32,
    /// Depths in a row whose score was near this one.
    pub steadiness: u32,
    /// How often the best move changed, with each depth counting half as much as the next.
    pub changes: f64,
    /// The part of all nodes that went to the best move.
    pub node_share: f64,
    /// How far the score lies below that of the last few depths.
    pub score_drop: i32,
    /// How far it lies below that of the last move.
    pub game_drop: i32,
}

impl Allowance {
    pub fn new(
        remaining: Duration,
        increment: Duration,
        moves_to_go: Option<u32>,
        overhead: Duration,
        move_number: u32,
    ) -> Self {
        // Early in a game more moves are still to come.
        let early = f64::from(params::time_opening_moves()) * (-f64::from(move_number) / OPENING_MOVES).exp();
        let usual_moves = params::time_moves_left() as u32 + early as u32;
        let moves = moves_to_go.map_or(usual_moves, |moves| moves.clamp(1, usual_moves + 8));
        let usable = remaining.saturating_sub(overhead);
        // A reserve for a stalling machine. Without an increment, nothing makes good what a stall took.
        let overheads_kept = if increment.is_zero() { 8 } else { 4 };
        let reserve = (overhead * overheads_kept).min(usable - usable / LOW_CLOCK_PARTS);
        // In sudden death the clock must last however long the game runs.
        let stretch = if moves_to_go.is_none() && increment.is_zero() { 1.4 } else { 1.0 };
        let share = ((usable - reserve) / moves).div_f64(stretch);
        // A low clock counts on less than its increment, and so fills up again.
        let income = increment.min((usable - reserve) / INCREMENTS_KEPT);
        let soft = share + income.mul_f64(percent(params::time_increment_percent()));
        // The increment arrives only after the move, so both limits stay within what is on the clock.
        // Even a move in trouble leaves half the reserve.
        let most = (usable - reserve / 2).mul_f64(if moves == 1 {
            0.8
        } else {
            percent(params::time_most_percent())
        });
        Self {
            soft: soft.min(most.mul_f64(0.6)),
            hard: soft.mul_f64(percent(params::time_hard_percent())).min(most),
        }
    }

    /// The time after which no new depth starts.
    pub fn target(&self, trend: Trend) -> Duration {
        let contested = (percent(params::time_node_share_base()) - trend.node_share)
            * percent(params::time_node_share_scale());
        let settled = params::time_stability_step() * trend.stability.min(8) as i32;
        let unstable = percent(params::time_unstable_percent() - settled);
        let unsteady = 1.0 + percent(params::time_steady_percent() * (3 - trend.steadiness.min(6) as i32));
        let wavering = 1.0 + trend.changes * percent(params::time_change_percent());
        let drop = trend.score_drop * params::time_falling_per_mille()
            + trend.game_drop * params::time_fallen_per_mille();
        let falling = (1.0 + f64::from(drop) / 1000.0).clamp(0.8, 1.6);
        self.soft.mul_f64(contested * unstable * unsteady * wavering * falling).min(self.hard)
    }
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(20);

    #[test]
    fn no_allowance_spends_the_overhead_or_an_increment_not_yet_received() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..10_000 {
            let [remaining, increment] =
                [(); 2].map(|()| Duration::from_millis(rng.u64(..) >> rng.u32(20..64)));
            let moves_to_go = rng.bool().then(|| rng.u32(..100));
            let allowance = Allowance::new(remaining, increment, moves_to_go, OVERHEAD, 40);
            assert!(allowance.soft <= allowance.hard && allowance.hard <= remaining.saturating_sub(OVERHEAD));
        }
    }

    #[test]
    fn a_long_game_of_hard_moves_keeps_several_increments_on_the_clock() {
        let (mut clock, increment) = (Duration::from_secs(3), Duration::from_millis(50));
        for _ in 0..300 {
            clock = clock - Allowance::new(clock, increment, None, OVERHEAD, 40).soft * 2 + increment;
        }
        assert!(clock > 5 * increment, "{clock:?}");
    }

    #[test]
    fn a_long_game_without_an_increment_can_still_survive_a_stall() {
        for (start, period) in [(Duration::from_secs(3), None), (Duration::from_secs(1), Some(40))] {
            let mut clock = start;
            for played in 0..200 {
                let moves_to_go = period.map(|period| period - played % period);
                let allowance = Allowance::new(clock, Duration::ZERO, moves_to_go, OVERHEAD, 40);
                assert!(clock - allowance.hard > 4 * OVERHEAD, "{clock:?} at move {played} of {period:?}");
                clock -= allowance.soft.mul_f64(1.5).min(allowance.hard);
                if moves_to_go == Some(1) {
                    clock += start;
                }
            }
        }
    }

    #[test]
    fn sudden_death_keeps_over_half_of_the_clock_after_twenty_moves() {
        let spend =
            |clock, number| clock - Allowance::new(clock, Duration::ZERO, None, OVERHEAD, number).soft;
        let left = (1..=20).fold(Duration::from_secs(100), spend);
        assert!((55..70).contains(&left.as_secs()), "{left:?}");
    }

    #[test]
    fn a_hard_choice_gets_more_time_than_an_easy_one() {
        let allowance = Allowance::new(Duration::from_secs(60), Duration::ZERO, None, OVERHEAD, 40);
        let easy = Trend {
            stability: 9,
            steadiness: 9,
            changes: 0.0,
            node_share: 0.95,
            score_drop: 0,
            game_drop: 0,
        };
        assert!(allowance.target(easy) < allowance.soft);
        for hard in [
            Trend { stability: 0, ..easy },
            Trend { steadiness: 0, ..easy },
            Trend { node_share: 0.3, ..easy },
            Trend { changes: 1.5, ..easy },
            Trend { score_drop: 60, ..easy },
            Trend { game_drop: 60, ..easy },
        ] {
            assert!(allowance.target(hard) > allowance.target(easy));
        }
    }
}
