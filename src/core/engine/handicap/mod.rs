//! Plays down to a rating: tables of few nodes, then a chance pick among the last one's real scores.
//!
//! A rating sets four things:
//!
//! - **Nodes.** After a set number of nodes no deeper root table is begun, and one thread searches, so a rating plays
//!   alike on every machine. A tighter limit still holds, be it a clock, `Budget` or a word of `go`: the top
//!   ratings want up to some 240,000 nodes a move, so in the fastest games they fall short.
//! - **Temperature.** The move is picked by chance from the last root table, and one that scores a temperature less
//!   than another is picked 1/e times as often. So small mistakes are common, large ones rare, and games vary,
//!   even after `ucinewgame`.
//! - **Habits.** Below about 2200, while the board is nearly full and it has a minor piece to bring out, chance decides only how great
//!   an error may be. Among the moves that make at most a slightly greater one it prefers those that opening principles teach: centre pawns, knights and bishops, castling.
//! - **A second look.** From about 2200, several moves are picked that way, and an ordinary search of them alone,
//!   again of limited nodes, chooses one. It prints nothing, and is far cheaper than a deeper table.
//!
//! The temperature falls to zero over 30 moves without a capture or pawn move, so won games get finished. Against a bare
//! king it is low, so a queen mates from 800 and a rook from 1200. `make ratings` checks `DIAL`.

mod habits;

use std::ops::RangeInclusive;

use crate::board::Board;
use crate::search::RootMove;

/// Ratings between two rows take their geometric blend. `bench/ratings.py` checks the rows, which need
/// that after any change of network or search.
const DIAL: [(u32, Handicap); 6] = [
    (600, Handicap { nodes: 10, temperature: 400.0, candidates: 1, look_nodes: 5000 }),
    (1000, Handicap { nodes: 50, temperature: 200.0, candidates: 1, look_nodes: 5000 }),
    (1500, Handicap { nodes: 360, temperature: 77.0, candidates: 1, look_nodes: 5000 }),
    (2000, Handicap { nodes: 7500, temperature: 15.5, candidates: 1, look_nodes: 5000 }),
    (2500, Handicap { nodes: 24_000, temperature: 8.0, candidates: 3, look_nodes: 10_000 }),
    (2800, Handicap { nodes: 40_000, temperature: 5.0, candidates: 7, look_nodes: 28_000 }),
];

/// The ratings that the engine can play at.
pub const RATINGS: RangeInclusive<u32> = DIAL[0].0..=DIAL[DIAL.len() - 1].0;
/// The rating of a weakened engine, unless another is chosen.
pub const DEFAULT_RATING: u32 = 1500;

/// By this many plies without a capture or pawn move the pick has become the best move,
/// so that a won game is not dithered into a draw.
const PATIENCE_PLIES: f64 = 60.0;

/// Against a bare king there is little to overlook, so the temperature is at most this.
const BARE_KING_TEMPERATURE: f64 = 60.0;
/// In the opening, a move within a temperature of the one picked, but at most this, seems as good.
const MOST_HABIT_MARGIN: f64 = 80.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handicap {
    /// No table is begun after this many.
    pub nodes: u64,
    /// A move this far behind the best, in the network's units, is picked 1/e times as often.
    temperature: f64,
    /// How many moves are picked. A second look decides between several, since tables deep enough for a
    /// high rating would not fit in a fast game.
    candidates: usize,
    look_nodes: u64,
}

impl Handicap {
    /// A rating outside `RATINGS` counts as the nearest one inside.
    pub fn of(rating: u32) -> Self {
        let rating = rating.clamp(*RATINGS.start(), *RATINGS.end());
        let above = DIAL.partition_point(|row| row.0 < rating).max(1);
        let (low, high) = (DIAL[above - 1], DIAL[above]);
        let part = f64::from(rating - low.0) / f64::from(high.0 - low.0);
        let blend = |field: fn(Self) -> f64| field(low.1) * (field(high.1) / field(low.1)).powf(part);
        Self {
            nodes: blend(|row| row.nodes as f64).round() as u64,
            temperature: blend(|row| row.temperature),
            candidates: blend(|row| row.candidates as f64).round() as usize,
            look_nodes: blend(|row| row.look_nodes as f64).round() as u64,
        }
    }

    /// Where a table that has grown out of hand is abandoned.
    pub fn most_nodes(&self) -> u64 {
        5 * self.nodes
    }

    /// The nodes for one second look. They vary, so that games do.
    pub fn look_nodes(&self, dice: &mut fastrand::Rng) -> u64 {
        self.look_nodes * dice.u64(75..=125) / 100
    }

    /// The moves to choose from, of a table that is sorted best first. There is at least one.
    pub fn pick(&self, table: &[RootMove], board: &Board, dice: &mut fastrand::Rng) -> Vec<RootMove> {
        // Mates differ by single points, so noise would put one off for ever.
        if table[0].score.is_decisive() {
            return table[..1].to_vec();
        }
        let ceiling =
            if board.side(!board.turn()).more_than_one() { f64::MAX } else { BARE_KING_TEMPERATURE };
        let temperature =
            self.temperature.min(ceiling) * (1.0 - board.halfmoves() as f64 / PATIENCE_PLIES).max(0.0);
        let score = |root_move: &RootMove| f64::from(root_move.score.0);
        let playable = || table.iter().filter(|root_move| !root_move.score.is_loss());
        let mut picked = draw(playable(), score, temperature, dice);
        if self.candidates == 1 && habits::is_opening(board) {
            // The dice have said how great an error may be, and habit says which move makes no greater one.
            let least = score(picked[0]) - temperature.min(MOST_HABIT_MARGIN);
            let good_enough = playable().filter(|root_move| score(root_move) >= least);
            picked = draw(good_enough, |root_move| habits::liking(board, root_move.mv()), 1.0, dice);
        }
        picked.into_iter().take(self.candidates).cloned().collect()
    }
}

/// Ranking under Gumbel noise draws moves one by one, each weighted by exp(merit / temperature).
fn draw<'a>(
    moves: impl Iterator<Item = &'a RootMove>,
    merit: impl Fn(&RootMove) -> f64,
    temperature: f64,
    dice: &mut fastrand::Rng,
) -> Vec<&'a RootMove> {
    let mut noise = || -(-dice.f64().max(f64::MIN_POSITIVE).ln()).ln() * temperature;
    let mut ranked: Vec<_> = moves.map(|root_move| (merit(root_move) + noise(), root_move)).collect();
    ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
    ranked.into_iter().map(|(_, root_move)| root_move).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::tests::board;
    use crate::engine::{Control, Engine, Event, Limits, RootScores};
    use crate::rules::{Ending, Game, played};
    use crate::search::Score;

    /// How often each move of a table with these scores is picked, of 10,000 times.
    fn picks<const N: usize>(scores: [Score; N], halfmoves: usize) -> [u32; N] {
        let board = board(&format!("r3k3/8/8/8/8/8/8/R3K3 w - - {halfmoves} 50"));
        let table = scores.map(|score| RootMove { score, ..RootMove::new(board.legal_moves()[0]) });
        let (handicap, mut dice) =
            (Handicap { temperature: 100.0, ..Handicap::of(0) }, fastrand::Rng::with_seed(1));
        let mut counts = [0; N];
        for _ in 0..10_000 {
            let [picked] = &handicap.pick(&table, &board, &mut dice)[..] else { panic!() };
            counts[scores.iter().position(|&score| score == picked.score).unwrap()] += 1;
        }
        counts
    }

    #[test]
    fn every_point_of_rating_searches_no_less_and_errs_less() {
        let dial: Vec<_> = RATINGS.map(Handicap::of).collect();
        assert!(dial.is_sorted_by(|low, high| low.nodes <= high.nodes && low.temperature > high.temperature));
        assert_eq!((Handicap::of(0), Handicap::of(u32::MAX)), (dial[0], dial[dial.len() - 1]));
        assert!(DIAL.iter().all(|row| Handicap::of(row.0).nodes == row.1.nodes));
    }

    #[test]
    fn worse_moves_are_rarer_and_a_seen_mate_is_never_passed_or_walked_into() {
        let [best, second, mated] = picks([Score(50), Score(-50), Score::mated_at(2)], 0);
        assert!((f64::from(best) / f64::from(second) - std::f64::consts::E).abs() < 0.2 && mated == 0);
        assert_eq!(picks([Score::mate_at(1), Score::mate_at(3)], 0), [10_000, 0]);
        assert_eq!(picks([Score(50), Score(49)], 60), [10_000, 0]);
    }

    fn rated(rating: u32) -> Engine {
        let mut engine = Engine::new();
        engine.options.rating = Some(rating);
        engine.dice.seed(1);
        engine
    }

    fn choice(engine: &mut Engine, game: &Game) -> shakmaty::Move {
        engine.search(game, &Limits::default(), &Control::new(), |_| {}).best_move().unwrap()
    }

    #[test]
    fn a_beginner_mates_with_a_queen_and_a_club_player_with_a_rook_against_the_best_defence() {
        for (rating, fen) in [(800, "8/8/8/4k3/8/8/8/3QK3 w - -"), (1200, "8/8/8/4k3/8/8/8/R3K3 w - -")] {
            let (mut attacker, mut defender) = (rated(rating), Engine::new());
            let mut mates = |_: &u32| {
                let mut game = played(fen, "");
                while game.ending().is_none() {
                    game.play(choice(&mut attacker, &game));
                    let table = defender.score(&game, &Limits::default().depth(2));
                    table.iter().for_each(|table| game.play(table.lines[0].moves[0]));
                }
                matches!(game.ending(), Some(Ending::Checkmate { .. }))
            };
            assert!((0..20).filter(&mut mates).count() >= 19, "{rating}");
        }
    }

    #[test]
    fn games_open_with_the_moves_that_people_play() {
        for rating in [600, 1200] {
            let (mut engine, start) = (rated(rating), Game::default());
            let firsts: Vec<_> =
                (0..300).flat_map(|_| start.san_line(&[choice(&mut engine, &start)])).collect();
            let count =
                |moves: &str| firsts.iter().filter(|&first| moves.split(' ').any(|san| san == first)).count();
            assert!(count("e4 d4 Nf3 c4") >= 210 && count("a4 h4 Na3 Nh3 g4 f3") <= 3, "{firsts:?}");
        }
    }

    #[test]
    fn the_last_report_is_the_picked_move_with_its_score_from_the_last_table() {
        let mut engine = Engine::new();
        (engine.options.rating, engine.options.root_scores) = (Some(1500), RootScores::Off);
        engine.dice.seed(7);
        engine.set_threads(4).unwrap();
        let (mut played, mut efforts) = (HashSet::new(), HashSet::new());
        for _ in 0..100 {
            let mut reports = Vec::new();
            engine.clear();
            let outcome = engine.search(&Game::default(), &Limits::default(), &Control::new(), |event| {
                let Event::Depth(report) = event else { panic!("{event:?}") };
                reports.push(report);
            });
            let [.., table, last] = &reports[..] else { panic!("{reports:?}") };
            let [picked] = &last.lines[..] else { panic!("{last:?}") };
            assert!(table.lines.len() == 20 && table.confidence.is_some() && table.depth == last.depth);
            assert!(
                table.lines.iter().any(|line| (&line.moves, line.value) == (&picked.moves, picked.value))
            );
            assert_eq!(outcome.best_move(), Some(picked.moves[0]));
            played.insert(picked.moves[0]);
            efforts.insert(outcome.nodes);
        }
        assert!(played.len() >= 4);
        let handicap = Handicap::of(1500);
        assert_eq!(efforts.len(), 1);
        assert!(efforts.iter().all(|nodes| (handicap.nodes..=handicap.most_nodes()).contains(nodes)));
    }

    #[test]
    fn a_second_look_searches_on_within_the_limits_and_shows_the_tables_score() {
        let search = |limits: Limits| {
            let (mut engine, mut reports) = (Engine::new(), Vec::new());
            engine.options.rating = Some(2500);
            engine.options.budget = std::time::Duration::from_secs(60);
            engine.search(&Game::default(), &limits, &Control::new(), |event| {
                let Event::Depth(report) = event else { panic!("{event:?}") };
                reports.push(report);
            });
            let [.., table, last] = &reports[..] else { panic!("{reports:?}") };
            let [picked] = &last.lines[..] else { panic!("{last:?}") };
            assert!(
                table.lines.iter().any(|line| (&line.moves, line.value) == (&picked.moves, picked.value))
            );
            (table.nodes, last.nodes)
        };
        let (tables, all) = search(Limits::default());
        assert!((7500..=12_600).contains(&(all - tables)), "{tables} and {all}");
        assert!(search(Limits { nodes: Some(tables + 1000), ..Limits::default() }).1 <= tables + 1000);
        let (tables, all) = search(Limits { depth: Some(3), ..Limits::default() });
        assert_eq!(tables, all);
    }
}
