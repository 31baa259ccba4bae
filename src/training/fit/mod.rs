//! `candor fit`: fits the win odds and the confidence to Candor's own play.

mod calibration;
mod confidence;
mod matches;
mod minimise;
mod odds;
mod self_play;

use anyhow::Result;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Fit the odds of a win, a draw and a loss by score and material
    Odds(odds::Args),
    /// Fit the chance that a table's leading move holds six plies deeper
    Confidence(confidence::Args),
}

pub fn run(command: Command) -> Result<()> {
    let report = match command {
        Command::Odds(args) => odds::run(&args),
        Command::Confidence(args) => confidence::run(&args),
    };
    super::progress::say(report?);
    Ok(())
}

/// Each part beside the model that was fitted to the other, so that every case is held out once.
fn crossed<Case, Model>(parts: &[Vec<Case>; 2], fit: fn(&[Case]) -> Model) -> [(Model, &[Case]); 2] {
    [0, 1].map(|at| (fit(&parts[1 - at]), &parts[at][..]))
}

/// To the four figures that are printed.
fn rounded(coefficient: f64) -> f64 {
    format!("{coefficient:.3e}").parse().expect("a number reads back")
}

fn source_line(file: &str, coefficients: &[f64]) -> String {
    format!("For src/core/engine/{file}:\n    pub const FITTED: Self = Self({coefficients:?});")
}
