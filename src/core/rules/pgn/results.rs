//! A game's result, as people write it.

use crate::rules::notation::as_typed;
use crate::rules::text::to_text;

/// A result in PGN's spelling. Arbiters also award `0-0`, `1/2-0` and `0-1/2`.
pub fn result_of(word: &[u8]) -> Option<String> {
    result_in(&to_text(word))
}

/// The same of text. It needs no code page, whose tables would double the site's first download.
pub fn result_in(word: &str) -> Option<String> {
    let points = |text| match text {
        "0" | "1" | "1/2" => Some(text),
        "0.5" | "0,5" | ".5" => Some("1/2"),
        _ => None,
    };
    let typed = as_typed(word);
    match typed.trim_end_matches(',') {
        "*" => Some("*".into()),
        "1/2" => Some("1/2-1/2".into()),
        typed => {
            let (white, black) = typed.split_once(['-', ':'])?;
            let (white, black) = (points(white)?, points(black)?);
            (white == "0" || black == "0" || (white, black) == ("1/2", "1/2"))
                .then(|| format!("{white}-{black}"))
        }
    }
}
