//! `candor perft --suite`: checks known counts.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use crate::files::input;
use crate::files::operations::split;
use crate::files::records::Record;
use crate::measure::perft;
use crate::text::excerpt;
use crate::uci::tools::perft::parse_depth;

/// Checks every count up to `max_depth`, printing a line for each position checked and then the tally.
pub fn check(path: &Path, max_depth: u8, print: &mut dyn FnMut(String) -> Result<()>) -> Result<()> {
    let (mut checked, mut wrong) = (0, 0);
    for record in input::open_records(path)? {
        let Record { line, game, warnings, operations } = record?;
        let counts = parse_counts(&operations).with_context(|| format!("{}: line {line}", path.display()))?;
        warnings.iter().try_for_each(|warning| print(format!("warning: line {line}: {warning}")))?;
        let (checked_before, wrong_before) = (checked, wrong);
        for (depth, expected) in counts.into_iter().filter(|&(depth, _)| depth <= max_depth) {
            let found = perft(&game, depth);
            checked += 1;
            if found != expected {
                wrong += 1;
                print(format!("WRONG line {line}, depth {depth}: {found} where the suite has {expected}"))?;
            }
        }
        if checked > checked_before && wrong == wrong_before {
            print(format!("ok {}", game.fen()))?;
        }
    }
    print(format!("{} of {checked} counts correct", checked - wrong))?;
    ensure!(checked > 0, "the suite has no count of depth {max_depth} or less");
    ensure!(wrong == 0, "wrong counts: {wrong}");
    Ok(())
}

/// Reads `;D1 20 ;D2 400`, passing over comments and other operations such as `id`.
fn parse_counts(operations: &str) -> Result<Vec<(u8, u64)>> {
    let mut counts = Vec::new();
    for (opcode, count) in split(operations)? {
        let Some(depth) =
            opcode.strip_prefix(['D', 'd']).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        else {
            continue;
        };
        let count = count.parse().map_err(|_| {
            anyhow!("unreadable count \"{opcode} {}\"", excerpt(count), opcode = excerpt(opcode))
        })?;
        counts.push((parse_depth(depth).map_err(anyhow::Error::msg)?, count));
    }
    ensure!(!counts.is_empty(), "no counts such as \";D1 20\" follow the position");
    Ok(counts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_referee_agrees_with_the_smaller_counts_of_our_suite() {
        for record in crate::files::records::read(&include_bytes!("../../perft/suite.epd")[..]) {
            let Record { game, operations, .. } = record.unwrap();
            for (depth, count) in
                parse_counts(&operations).unwrap().into_iter().filter(|count| count.1 < 300_000)
            {
                assert_eq!(shakmaty::perft(game.position(), depth.into()), count, "{}", game.fen());
            }
        }
    }

    #[test]
    fn counts_are_read_strictly() {
        for operations in [
            "; D1 20; d2\t400 ;id \"x\";",
            ";D1 20 ;D2 400 # was ;D2 401",
            "id \"a; D3 1\"; D1 20; D2 400 // the start",
        ] {
            assert_eq!(parse_counts(operations).unwrap(), [(1, 20), (2, 400)], "{operations}");
        }
        for operations in ["", "bm e4;", ";D1", ";D2 1,000", ";D1 20 D2 400", ";D99 1"] {
            assert!(parse_counts(operations).is_err(), "{operations}");
        }
    }
}
