//! What to write instead, for the mistakes that people make at a terminal. Each cure ends an error's line.

use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;

use super::adapter::split_first_word;
use super::options;
use crate::Game;
use crate::text::excerpt;

const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];
const TOOLS: [&str; 6] = ["candor", "explain", "review", "score", "epd", "serve"];

fn is_board(word: &str) -> bool {
    word.trim_matches(QUOTES).parse::<Fen>().is_ok()
}

fn is_move(word: &str) -> bool {
    word.parse::<UciMove>().is_ok() || word.parse::<SanPlus>().is_ok()
}

/// For a word that is no legal move in coordinates.
pub fn for_move(game: &Game, word: &str) -> String {
    let numbered = word.trim_start_matches(|sign: char| sign.is_ascii_digit()).strip_prefix('.');
    let bare = numbered.unwrap_or(word).trim_matches(|sign| QUOTES.contains(&sign) || ".,;".contains(sign));
    let spelt = |text: &str| game.parse_move(text).map(|meant| meant.to_uci(game.castling_mode()));
    match (spelt(bare), spelt(&format!("{bare}q"))) {
        (Ok(meant), _) => format!("; write {meant}"),
        (_, Ok(meant)) => format!("; name the promotion's piece: write {meant}"),
        _ if numbered.is_some() => "; leave out the move numbers".into(),
        _ => String::new(),
    }
}

/// For what stands between `position` and `moves`, and was refused.
pub fn for_position(start: &str) -> String {
    let unquoted = start.replace(QUOTES, "");
    let (kind, rest) = split_first_word(&unquoted);
    let fields = || rest.split_whitespace();
    let cure = match kind.to_ascii_lowercase().as_str() {
        "fen" if rest.eq_ignore_ascii_case("startpos") => "write position startpos",
        "fen" | "startpos" if unquoted != start => "leave out the quotes",
        "fen" if fields().skip(4).any(is_move) => "write the word moves before the moves",
        "startpos" if fields().any(is_move) => "write the word moves before the moves",
        _ if is_board(kind) => "write position fen before the FEN, without quotes",
        _ if kind.is_empty() || is_move(kind) => "write position startpos moves before any moves",
        _ => return String::new(),
    };
    format!("; {cure}")
}

/// For words that were meant as an option's name and perhaps its value, such as `Hash 256` or `move_overhead=50`.
pub fn for_option(words: &str) -> String {
    let is_filler = |sign: char| sign.is_whitespace() || "_-=:".contains(sign) || QUOTES.contains(&sign);
    let after = |name: &str| {
        let letters = name.chars().filter(|&sign| !is_filler(sign));
        letters.into_iter().try_fold(words, |rest, letter| {
            rest.trim_start_matches(is_filler).strip_prefix(|sign: char| sign.eq_ignore_ascii_case(&letter))
        })
    };
    let readings = options::declarations().filter_map(|option| {
        let rest = after(option.get_name()).filter(|rest| !rest.starts_with(char::is_alphabetic))?;
        Some((option.get_name().to_owned(), rest.trim_matches([' ', '\t', '=', ':', '"'])))
    });
    readings.last().map_or_else(String::new, |(name, rest)| {
        let (word, more) = split_first_word(rest);
        match if word.eq_ignore_ascii_case("value") { more } else { rest } {
            "" => format!("; write setoption name {name}"),
            value => format!("; write setoption name {name} value {}", excerpt(value)),
        }
    })
}

/// For a line that begins with no command.
pub fn for_command(text: &str) -> String {
    let word = split_first_word(text).0.to_ascii_lowercase();
    let cure = match word.as_str() {
        "exit" | "q" => "write quit",
        "depth" | "movetime" | "nodes" | "mate" | "infinite" | "perft" => "write go before it",
        "fen" | "startpos" => "write position before it",
        "moves" => "write position startpos before it",
        _ if TOOLS.contains(&word.as_str()) => "quit, and see candor --help for the commands of the shell",
        _ if is_board(split_first_word(text).0) => "write position fen before it",
        _ if is_move(split_first_word(text).0) => "write position startpos moves before it",
        _ => return Some(for_option(text)).filter(|cure| !cure.is_empty()).unwrap_or("; try help".into()),
    };
    format!("; {cure}")
}
