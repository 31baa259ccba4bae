//! The only caller of vampirc-uci's parser, which is lossy and can panic.
//!
//! It is only ever given one canonical line: single spaces between known words.

use vampirc_uci::UciMessage;

pub fn parse(canonical: &str) -> Option<UciMessage> {
    // The parser would read what follows a line end as a command, with none of the callers' checks.
    if canonical.contains(['\r', '\n']) {
        return None;
    }
    let messages = vampirc_uci::parse_strict(canonical.trim()).ok()?;
    <[UciMessage; 1]>::try_from(messages).ok().map(|[message]| message)
}

/// The name and the value, which keeps its inner spaces and is empty if missing.
pub fn parse_option(arguments: &str) -> Option<(String, String)> {
    let (name, value) = split_at_word(arguments, "value");
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    // The parser would split the name at any word that starts with "value".
    if name.to_ascii_lowercase().contains(" value") {
        return Some((split_first_word(&name).1.to_owned(), value.to_owned()));
    }
    let value = if value.is_empty() { String::new() } else { format!("value {value}") };
    match parse(&format!("setoption {name} {value}"))? {
        UciMessage::SetOption { name, value } => Some((name, value.unwrap_or_default())),
        _ => None,
    }
}

/// The first word and the rest, both trimmed.
pub fn split_first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// What stands before and after the first `keyword`, in any case. Without one, all is before.
pub fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let (text, mut rest) = (text.trim(), text.trim());
    while !rest.is_empty() {
        let (word, after) = split_first_word(rest);
        if word.eq_ignore_ascii_case(keyword) {
            return (text[..text.len() - rest.len()].trim_end(), after);
        }
        rest = after;
    }
    (text, "")
}
