//! Candor's games against itself, seeded and spread over the cores.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;
use shakmaty::{Color, KnownOutcome, Position};

use crate::cli::interrupt;
use crate::files::lines::tell;
use crate::insides::board::Board;
use crate::insides::engine::odds::Scale;
use crate::insides::search::Score;
use crate::training::openings::Openings;
use crate::training::progress::bar;
use crate::{Control, Ending, Engine, Game, Limits, RootScores, Value};

/// Adjudication is in the network's units, so that the odds being replaced have no say in it.
const WON_SCORE: i32 = 1500;
const WON_PLIES: usize = 4;
const DRAWN_SCORE: i32 = 15;
const DRAWN_PLIES: usize = 16;
const EARLIEST_DRAW_PLY: usize = 60;

#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct Args {
    /// Openings, in FEN, EPD or PGN [default: random plies from the start position]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Decides every game
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Games played at once [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
}

impl Args {
    /// Gives `work` an opening for each result of two parts. The results do not depend on the
    /// threads. After Ctrl-C, those that were finished are shared out in the same proportion.
    pub fn for_openings<T: Send>(
        &self,
        (first, second): (u32, u32),
        hash_megabytes: usize,
        work: impl Fn(&mut Engine, Game, &mut Rng) -> T + Sync,
    ) -> Result<[Vec<T>; 2]> {
        let count = first + second;
        let openings = Openings::load(self.book.as_deref(), self.seed)?;
        let pool = crate::training::thread_pool(self.threads)?;
        let bar = bar(count.into(), "games");
        let new_engine = || {
            let mut engine = Engine::new();
            engine.set_hash(hash_megabytes).map(|()| engine).ok()
        };
        let one = |engine: &mut Option<Engine>, number| {
            let (opening, mut rng) = openings.start(number);
            let result = work(engine.as_mut()?, opening, &mut rng);
            bar.inc(1);
            Some(result)
        };
        let say = || tell("finishing the games under way; Ctrl-C again gives up".into());
        interrupt::catch_with_grace(Duration::MAX, say);
        let numbers = (0..count).into_par_iter().filter(|_| !interrupt::has_come());
        let results: Option<Vec<T>> = pool.install(|| numbers.map_init(new_engine, one).collect());
        bar.finish_and_clear();
        let mut results = results.context("cannot allocate a hash table for each thread")?;
        let split = results.len() * first as usize / count as usize;
        if interrupt::has_come() {
            ensure!(split > 0, "interrupted before there was anything to fit");
            tell(format!("warning: interrupted after {} of {count} games", results.len()));
        }
        let rest = results.split_off(split);
        Ok([results, rest])
    }
}

/// A position in which a move was searched for.
pub struct Turn {
    pub game: Game,
    pub score: Score,
}

/// The score behind a reported value.
pub fn internal_score(value: Value, game: &Game) -> Score {
    Scale::of(&Board::new(game.position())).score_of(value)
}

/// Plays at least one move of an unfinished game. It has no outcome if `max_plies` cut it short.
pub fn play(
    engine: &mut Engine,
    mut game: Game,
    nodes: u64,
    max_plies: usize,
) -> (Vec<Turn>, Option<KnownOutcome>) {
    engine.clear();
    engine.options.root_scores = RootScores::Off;
    let limits = Limits::default().nodes(nodes);
    let mut turns = Vec::new();
    loop {
        let searched = engine.search(&game, &limits, &Control::new(), |_| {});
        turns.push(Turn { game: game.clone(), score: internal_score(searched.best_line().value, &game) });
        let played = searched.best_move().and_then(|best| game.try_play(best).ok());
        played.expect("an unfinished game has a legal move");
        let outcome = match game.ending() {
            Some(Ending::Checkmate { winner }) => Some(KnownOutcome::Decisive { winner }),
            Some(_) => Some(KnownOutcome::Draw),
            None => adjudicate(&turns),
        };
        if outcome.is_some() || turns.len() >= max_plies {
            return (turns, outcome);
        }
    }
}

fn adjudicate(turns: &[Turn]) -> Option<KnownOutcome> {
    let has_held = |plies: usize, side: Color, holds: fn(i32) -> bool| {
        let for_side =
            |turn: &Turn| if turn.game.position().turn() == side { turn.score } else { -turn.score };
        turns.iter().rev().take_while(|turn| holds(for_side(turn).0)).count() >= plies
    };
    let winner = Color::ALL.into_iter().find(|&side| has_held(WON_PLIES, side, |score| score >= WON_SCORE));
    let is_drawn = turns.len() >= EARLIEST_DRAW_PLY
        && has_held(DRAWN_PLIES, Color::White, |score| score.abs() <= DRAWN_SCORE);
    (winner.is_some() || is_drawn).then_some(KnownOutcome::from_winner(winner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_end_by_the_rules_or_by_a_lasting_lead() {
        let play_from = |fen: &str, max_plies: usize| {
            let (turns, outcome) =
                play(&mut Engine::new(), Game::from_fen(fen, false).unwrap().0, 500, max_plies);
            (turns.len(), outcome)
        };
        let black_wins = Some(KnownOutcome::Decisive { winner: Color::Black });
        assert_eq!(play_from("r7/8/8/8/8/6k1/8/7K b - -", 99), (1, black_wins));
        assert_eq!(play_from("r3k3/8/8/8/3K4/8/8/8 w - -", 99), (WON_PLIES, black_wins));
        assert_eq!(play_from("r3k3/8/8/8/3K4/8/8/8 w - - 99 90", 99), (1, Some(KnownOutcome::Draw)));
        assert_eq!(play_from(&Game::default().fen(), 3), (3, None));
    }
}
