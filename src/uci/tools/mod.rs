//! The tools that are both UCI commands and subcommands. Each yields its output line by line.

pub mod bench;
pub mod genfens;
pub mod perft;

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::text::excerpt;

fn parse_depth<T: Display + FromStr + PartialOrd>(
    command: &str,
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    text.parse().ok().filter(|depth| range.contains(depth)).ok_or_else(|| {
        format!(
            "{command} needs a depth from {} to {}, not \"{}\"",
            range.start(),
            range.end(),
            excerpt(text)
        )
    })
}
