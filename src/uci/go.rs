//! Reads the arguments of `go`.

use std::collections::BTreeMap;
use std::num::IntErrorKind;
use std::time::Duration;

use shakmaty::ByColor;

use crate::Limits;
use crate::text::excerpt;

const MAX_NUMBER: i64 = 999_999_999_999;
/// The largest `depth`, `mate` and `movestogo`.
const MAX_COUNT: i64 = 255;
const FLAGS: [&str; 3] = ["ponder", "infinite", "searchmoves"];
/// Each word that takes a number, with the range that the number is clamped to.
const NUMBERS: [(&str, i64, i64); 9] = [
    ("wtime", 0, MAX_NUMBER),
    ("btime", 0, MAX_NUMBER),
    ("winc", 0, MAX_NUMBER),
    ("binc", 0, MAX_NUMBER),
    ("movestogo", 0, MAX_COUNT),
    ("movetime", 0, MAX_NUMBER),
    ("depth", 1, MAX_COUNT),
    ("nodes", 1, MAX_NUMBER),
    ("mate", 1, MAX_COUNT),
];

/// A search as asked for, before its position is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    /// Everything but `clock` and `moves`, which the other fields decide.
    pub limits: Limits,
    pub remaining: ByColor<Option<Duration>>,
    pub increment: ByColor<Duration>,
    pub moves_to_go: Option<u32>,
    pub search_moves: Vec<String>,
}

/// The search, and what was ignored or changed to get it.
pub fn parse(arguments: &str) -> (Go, Vec<String>) {
    let (mut go, mut warnings, mut unknown) = (Go::default(), Vec::new(), Vec::new());
    let mut numbers = BTreeMap::new();
    let mut words = arguments.split_whitespace().peekable();
    while let Some(word) = words.next() {
        let lower = word.to_ascii_lowercase();
        if let Some(&(name, least, most)) = NUMBERS.iter().find(|number| number.0 == lower) {
            let text = words.next_if(|word| !is_keyword(word)).unwrap_or_default();
            let whole = whole_number(text);
            let Some(number) = whole.or_else(|| truncated_number(text)) else {
                warnings
                    .push(format!("ignored {name}, which needs a whole number, not \"{}\"", excerpt(text)));
                continue;
            };
            // A clock may well run below zero, but a count cannot.
            if whole.is_none() || least > 0 && number < least {
                warnings.push(format!(
                    "{name} {} is read as {name} {}",
                    excerpt(text),
                    number.clamp(least, most)
                ));
            }
            let tightest = numbers.entry(name).or_insert(most);
            *tightest = number.clamp(least, *tightest);
            continue;
        }
        match lower.as_str() {
            "ponder" => go.limits.ponder = true,
            "infinite" => go.limits.infinite = true,
            "searchmoves" => {
                let moves = std::iter::from_fn(|| words.next_if(|word| !is_keyword(word)));
                go.search_moves.extend(moves.map(str::to_owned));
            }
            _ => unknown.push(word),
        }
    }
    warnings.truncate(NUMBERS.len());
    if !unknown.is_empty() {
        warnings.push(format!(
            "ignored what go does not know: {}; write limits as in go depth 10 or go movetime 500",
            excerpt(&unknown.join(" "))
        ));
    }

    let number = |name| numbers.get(name).map(|&number| number as u64);
    let count = |name| number(name).map(|number| number as u32);
    let time = |name| number(name).map(Duration::from_millis);
    go.remaining = ByColor { white: "wtime", black: "btime" }.map(time);
    go.increment = ByColor { white: "winc", black: "binc" }.map(|name| time(name).unwrap_or_default());
    go.moves_to_go = count("movestogo").filter(|&moves| moves > 0);
    (go.limits.move_time, go.limits.nodes) = (time("movetime"), number("nodes"));
    (go.limits.depth, go.limits.mate) = (count("depth"), count("mate"));
    (go, warnings)
}

fn is_keyword(word: &str) -> bool {
    FLAGS.into_iter().chain(NUMBERS.map(|number| number.0)).any(|keyword| word.eq_ignore_ascii_case(keyword))
}

fn whole_number(text: &str) -> Option<i64> {
    text.parse::<i64>().map_or_else(
        |error| match error.kind() {
            IntErrorKind::PosOverflow => Some(i64::MAX),
            IntErrorKind::NegOverflow => Some(i64::MIN),
            _ => None,
        },
        Some,
    )
}

/// Scripts send `59999.5` and `1e6`, and ignoring a clock written so would lose on time.
fn truncated_number(text: &str) -> Option<i64> {
    text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number as i64)
}
