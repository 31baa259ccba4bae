//! `candor fit confidence`: how often a table's leading move holds.

use anyhow::Result;
use clap::value_parser;

use super::calibration::Calibration;
use super::minimise::{most_likely, surprise};
use super::self_play::{self, internal_score};
use super::{crossed, rounded, source_line};
use crate::insides::engine::confidence::{Evidence, Model};
use crate::insides::search::Depth;
use crate::{Control, DEFAULT_HASH_MEGABYTES, Engine, Event, Game, Limits, Report, RootScores};

const PLIES_DEEPER: u32 = 6;
/// Each position ends a quick game of its own, of up to this many plies.
const MAX_GAME_PLIES: usize = 100;
const GAME_NODES: u64 = 300;
/// A position's tables mostly share one fate, so about this many count as one observation.
const TABLES_PER_OBSERVATION: f64 = 3.0;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Positions in the first of two parts, each of which tests a fit to the other
    #[arg(long, default_value_t = 350, value_parser = value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// Positions in the second part
    #[arg(long, value_name = "POSITIONS", default_value_t = 500, value_parser = value_parser!(u32).range(1..=1_000_000))]
    held_out: u32,
    /// Nodes for the graded tables
    #[arg(long, default_value_t = 200_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The deepest table that gives every move one depth
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u32).range(1..=100))]
    depth: u32,
    #[command(flatten)]
    self_play: self_play::Args,
}

#[derive(Clone, Copy)]
struct Case {
    evidence: Evidence,
    held: bool,
}

pub fn run(args: &Args) -> Result<String> {
    let counts = (args.positions, args.held_out);
    let parts = args.self_play.for_openings(counts, DEFAULT_HASH_MEGABYTES, |engine, opening, rng| {
        let (turns, _) =
            self_play::play(engine, opening, GAME_NODES, rng.u32(1..=MAX_GAME_PLIES as u32) as usize);
        observe(engine, &turns[turns.len() - 1].game, args.depth, args.nodes)
    })?;
    let positions = parts.iter().map(Vec::len).sum::<usize>();
    let parts = parts.map(|positions| positions.concat());

    let mut forecasts = Vec::new();
    for (model, cases) in crossed(&parts, fit) {
        forecasts.extend(cases.iter().map(|case| (model.confidence(&case.evidence), case.held)));
    }
    forecasts.sort_by(|one, other| one.0.total_cmp(&other.0));
    let [low, high] = [1, 9].map(|tenths| forecasts[forecasts.len() * tenths / 10].0);
    let calibration: Calibration = forecasts.into_iter().collect();
    Ok(format!(
        "{}\n\nOn {positions} held-out positions, with tables of depths 1 to {} and graded ones of {} nodes:\n{calibration}\n\
         calibration error {:.3}; 10th percentile {low:.2}, 90th {high:.2}",
        source_line("confidence.rs", &fit(&parts.concat()).0),
        args.depth,
        args.nodes,
        calibration.error(),
    ))
}

/// One search gives the tables of one depth, and a second the graded ones. A third gives the deeper choices as in
/// play, without tables. None knows anything of the others.
fn observe(engine: &mut Engine, game: &Game, depth: u32, nodes: u64) -> Vec<Case> {
    let to_depth = |depth| Limits::default().depth(depth);
    // A proven result deepens for nothing, where the search without tables may not.
    let graded = to_depth(2 * depth).nodes(nodes);
    let searches = [to_depth(depth), graded].map(|limits| search(engine, game, &limits, RootScores::All));
    let deepest = searches.iter().flatten().map(|table| table.lines[0].depth).max().unwrap_or(depth);
    let choices = search(engine, game, &to_depth(deepest + PLIES_DEEPER), RootScores::Off);
    let leader = |report: &Report| report.lines[0].moves[0];
    let case = |tables: &[Report]| {
        let (table, earlier) = tables.split_last()?;
        let score = |rank: usize| table.lines.get(rank).map(|line| internal_score(line.value, game));
        let own_depth = table.lines[0].depth;
        let evidence = Evidence {
            depth: Depth(own_depth as i32),
            lag: own_depth - table.depth,
            best: score(0)?,
            second: score(1),
            stability: earlier.iter().rev().take_while(|it| leader(it) == leader(table)).count() as u32,
        };
        let deeper = choices.iter().find(|choice| choice.depth == own_depth + PLIES_DEEPER)?;
        Some(Case { evidence, held: leader(table) == leader(deeper) })
    };
    let prefixes = searches.iter().flat_map(|tables| (1..=tables.len()).map(|count| &tables[..count]));
    prefixes.filter_map(case).collect()
}

/// The report of each depth from 1.
fn search(engine: &mut Engine, game: &Game, limits: &Limits, root_scores: RootScores) -> Vec<Report> {
    engine.clear();
    engine.options.root_scores = root_scores;
    let mut reports = Vec::new();
    engine.search(game, limits, &Control::new(), |event| {
        if let Event::Depth(report) = event {
            reports.push(report);
        }
    });
    reports
}

fn fit(cases: &[Case]) -> Model {
    let coefficients = most_likely(Model::FITTED.0, |coefficients| {
        let model = Model(coefficients);
        let chance = |case: &Case| (f64::from(u8::from(!case.held)) - model.confidence(&case.evidence)).abs();
        cases.iter().map(|case| surprise(chance(case))).sum::<f64>() / TABLES_PER_OBSERVATION
    });
    Model(coefficients.map(rounded))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::insides::search::Score;

    #[test]
    fn the_chances_behind_simulated_outcomes_are_recovered() {
        let truth = Model([8.0, 0.7, 0.6, 0.1, 15.0, 0.2, 0.5, 0.3]);
        let mut rng = fastrand::Rng::with_seed(1);
        let simulate = |_| {
            let (depth, best, gap) = (rng.u32(1..=10), Score(rng.i32(-400..400)), rng.i32(0..20).pow(2));
            let (stability, lag) = (rng.u32(..depth), rng.u32(..depth));
            let evidence =
                Evidence { depth: Depth(depth as i32), lag, best, second: Some(best - gap), stability };
            Case { evidence, held: rng.f64() < truth.confidence(&evidence) }
        };
        let cases: Vec<Case> = (0..24_000).map(simulate).collect();
        let model = fit(&cases);
        let miss = |case: &Case| (model.confidence(&case.evidence) - truth.confidence(&case.evidence)).abs();
        assert!(cases.iter().map(miss).sum::<f64>() < 0.015 * cases.len() as f64, "{:?}", model.0);
    }

    #[test]
    fn the_evidence_is_what_the_engine_had_and_a_free_queen_holds() {
        let engine = &mut Engine::new();
        let game = Game::from_fen("r1b1k2r/ppp2ppp/8/3q4/4P3/8/PPP2PPP/R1B1K2R w - -", false).unwrap().0;
        assert!(observe(engine, &game, 3, 2000).iter().all(|case| case.held));
        for game in [game, Game::default()] {
            let uniform = Limits::default().depth(4);
            let graded = Limits::default().depth(8).nodes(5000);
            let tables =
                [uniform, graded].map(|limits| search(engine, &game, &limits, RootScores::All)).concat();
            let cases = observe(engine, &game, 4, 5000);
            assert!(cases.len() == tables.len() && cases.iter().any(|case| case.evidence.lag > 0));
            for (case, table) in cases.iter().zip(tables) {
                assert!((case.evidence.confidence() - table.confidence.unwrap()).abs() < 0.06);
            }
        }
    }
}
