//! Works through stdin with the Rust library and prints nothing, so that other interfaces can be timed beside it.
//!
//! Usage: `library search|table|explain|review DEPTH`. A line is a FEN, or for a review a game's moves.

use anyhow::{Result, bail};
use candor::explain::Analysis;
use candor::review::{Detail, Effort, Reviewer};
use candor::{Control, Engine, Game, Limits, RootScores, pgn};

fn main() -> Result<()> {
    candor::platform::spawn(work)?.join().expect("no panic")
}

fn work() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, feature, depth] = &arguments[..] else { bail!("usage: library FEATURE DEPTH") };
    let (mut engines, control, depth) = ([Engine::new()], Control::new(), depth.parse()?);
    let limits = Limits::default().depth(depth);
    for line in std::io::stdin().lines() {
        let (line, engine) = (line?, &mut engines[0]);
        let game = || Game::from_fen(&line, false).map(|(game, _)| game);
        match feature.as_str() {
            "search" => {
                engine.clear();
                engine.options.root_scores = RootScores::Off;
                engine.search(&game()?, &limits, &control, |_| {});
            }
            "table" => drop(engine.score(&game()?, &limits)?),
            "explain" => {
                engine.clear();
                Analysis::search(engine, &game()?, &limits, &control);
            }
            "review" => {
                let effort = Effort { depth: Some(depth), ..Effort::default() };
                let mut record = pgn::Record::parse(line.as_bytes())?;
                Reviewer::new(&mut engines, effort, Detail::Verdicts).review(
                    1,
                    &mut record,
                    &control,
                    &|_| {},
                );
            }
            _ => bail!("there is no feature {feature}"),
        }
    }
    Ok(())
}
