//! `candor fit odds`: the odds of each result, by score and material.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;
use shakmaty::{KnownOutcome, Position};

use super::calibration::Calibration;
use super::minimise::{most_likely, surprise};
use super::self_play::{self, Turn};
use super::{crossed, matches, rounded, source_line};
use crate::insides::board::Board;
use crate::insides::engine::odds::{Model, material};
use crate::insides::search::Score;

const HASH_MEGABYTES: usize = 2;
/// A game's positions share one result, so about this many of them count as one observation.
const POSITIONS_PER_OBSERVATION: f64 = 20.0;
/// Scores are fitted in steps of this, which makes many cases alike.
const SCORE_STEP: i32 = 4;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Matches that this build played, with its scores in the comments, in place of new games
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["games", "held_out", "nodes", "book", "seed"])]
    pgn: Vec<PathBuf>,
    /// Read only this player's scores from the matches, since another engine's are on another scale
    #[arg(long, value_name = "NAME", requires = "pgn")]
    player: Option<String>,
    /// Games in the first of two parts, each of which tests a fit to the other
    #[arg(long, default_value_t = 1500, value_parser = value_parser!(u32).range(1..=1_000_000))]
    games: u32,
    /// Games in the second part
    #[arg(long, value_name = "GAMES", default_value_t = 1500, value_parser = value_parser!(u32).range(1..=1_000_000))]
    held_out: u32,
    /// Nodes for each move
    #[arg(long, default_value_t = 2000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    self_play: self_play::Args,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Win,
    Draw,
    Loss,
}

/// A position, and what became of its side to move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Case {
    material: u32,
    score: Score,
    fate: Fate,
}

impl Case {
    fn chance(&self, model: &Model, fate: Fate) -> f64 {
        let scale = model.scale(self.material);
        match fate {
            Fate::Win => scale.win_chance(self.score),
            Fate::Draw => 1.0 - scale.win_chance(self.score) - scale.win_chance(-self.score),
            Fate::Loss => scale.win_chance(-self.score),
        }
    }
}

fn cases((turns, outcome): (Vec<Turn>, Option<KnownOutcome>)) -> Vec<Case> {
    let case = |Turn { game, score }| {
        let fate = match outcome?.winner() {
            Some(winner) if winner == game.position().turn() => Fate::Win,
            Some(_) => Fate::Loss,
            None => Fate::Draw,
        };
        (!score.is_decisive()).then(|| Case { material: material(&Board::new(game.position())), score, fate })
    };
    turns.into_iter().filter_map(case).collect()
}

pub fn run(args: &Args) -> Result<String> {
    let (parts, origin) = if args.pgn.is_empty() {
        let games = args.self_play.for_openings(
            (args.games, args.held_out),
            HASH_MEGABYTES,
            |engine, opening, _| cases(self_play::play(engine, opening, args.nodes, usize::MAX)),
        )?;
        (games, format!("at {} nodes a move", args.nodes))
    } else {
        let mut halves = [Vec::new(), Vec::new()];
        for path in &args.pgn {
            // The two games of an opening stay together.
            matches::read(path, args.player.as_deref(), |number, game| {
                halves[number / 2 % 2].push(cases(game))
            })?;
        }
        if let Some(name) = &args.player {
            let has_scores = halves.iter().flatten().any(|game| !game.is_empty());
            ensure!(has_scores, "no finished game holds a score by a player named {name:?}");
        }
        (halves, "of matches".into())
    };
    let games = parts.iter().map(Vec::len).sum::<usize>();
    let parts = parts.map(|games| games.concat());
    ensure!(parts.iter().all(|cases| !cases.is_empty()), "too few games hold a score other than a mate");

    let checks = crossed(&parts, fit);
    let (wins, draws) = (calibrate(&checks, &[Fate::Win, Fate::Loss]), calibrate(&checks, &[Fate::Draw]));
    Ok(format!(
        "{}\n\nOn {games} held-out games {origin}.\nA win, for either side:\n{wins}\nA draw:\n{draws}\n\
         worst gap: {:.1} points for a win, {:.1} for a draw",
        source_line("odds.rs", &fit(&parts.concat()).0),
        100.0 * wins.worst_gap(),
        100.0 * draws.worst_gap(),
    ))
}

fn fit(cases: &[Case]) -> Model {
    let mut counts = BTreeMap::new();
    for case in cases {
        let score =
            Score((f64::from(case.score.0) / f64::from(SCORE_STEP)).round_ties_even() as i32 * SCORE_STEP);
        *counts.entry(Case { score, ..*case }).or_insert(0.0) += 1.0 / POSITIONS_PER_OBSERVATION;
    }
    let coefficients = most_likely(Model::FITTED.0, |coefficients| {
        let model = Model(coefficients);
        counts.iter().map(|(case, count)| count * surprise(case.chance(&model, case.fate))).sum()
    });
    Model(coefficients.map(rounded))
}

fn calibrate(checks: &[(Model, &[Case])], fates: &[Fate]) -> Calibration {
    let cases = checks.iter().flat_map(|(model, cases)| cases.iter().map(move |case| (model, case)));
    cases
        .flat_map(|(model, case)| {
            fates.iter().map(move |&fate| (case.chance(model, fate), case.fate == fate))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_odds_behind_simulated_results_are_recovered() {
        let truth = Model([400.0, 300.0, 220.0, 180.0, 70.0, 90.0, 130.0, 150.0, 2.0]);
        let mut rng = fastrand::Rng::with_seed(1);
        let simulate = |_| {
            let (material, score) = ([6, 26, 52, 78][rng.usize(..4)], Score(20 * rng.i32(-40..=40)));
            let (case, luck) = (Case { material, score, fate: Fate::Draw }, rng.f64());
            let wins = (luck < case.chance(&truth, Fate::Win)).then_some(Fate::Win);
            let loses = (1.0 - luck < case.chance(&truth, Fate::Loss)).then_some(Fate::Loss);
            Case { fate: wins.or(loses).unwrap_or(Fate::Draw), ..case }
        };
        let cases: Vec<Case> = (0..200_000).map(simulate).collect();
        let (fitting, held_out) = cases.split_at(100_000);
        let model = fit(fitting);
        assert!(
            model.0.iter().zip(truth.0).all(|(found, real)| (found / real - 1.0).abs() < 0.06),
            "{:?}",
            model.0
        );
        assert!(calibrate(&[(model, held_out)], &[Fate::Win, Fate::Loss]).worst_gap() < 0.02);
    }
}
