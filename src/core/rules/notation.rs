//! Moves to and from text.

use std::fmt;

use shakmaty::san::{San, SanError, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Role};

use super::Game;
use super::text::excerpt;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum MoveError {
    Unreadable(String),
    Illegal(String),
    Ambiguous(String),
    Unpromoted(String),
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(it) => write!(f, "unreadable move {}", excerpt(it)),
            Self::Illegal(it) => write!(f, "illegal move {}", excerpt(it)),
            Self::Ambiguous(it) => write!(f, "ambiguous move {}", excerpt(it)),
            Self::Unpromoted(it) => {
                write!(f, "illegal move {}, which names no piece to promote to", excerpt(it))
            }
        }
    }
}

impl std::error::Error for MoveError {}

impl Game {
    /// A legal move in coordinates such as `e7e8q`, in either case.
    pub fn parse_uci_move(&self, text: &str) -> Result<Move, MoveError> {
        let uci: UciMove =
            text.to_ascii_lowercase().parse().map_err(|_| MoveError::Unreadable(text.into()))?;
        uci.to_move(self.position()).map_err(|_| MoveError::Illegal(text.into()))
    }

    /// A legal move in coordinates or SAN as people type it: `e2-e4`, `0-0`, `Nf3+!`, `NF3`, `♘f3`, `a8(Q)`.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let word = bare_move(text);
        self.read_move(&word, text).map_err(|error| match self.read_move(&format!("{word}q"), text) {
            Ok(_) => MoveError::Unpromoted(text.into()),
            Err(_) => error,
        })
    }

    /// `word` is the bare move, and `text` what an error quotes.
    fn read_move(&self, word: &str, text: &str) -> Result<Move, MoveError> {
        let (lower, upper) = (word.to_ascii_lowercase(), word.to_ascii_uppercase());
        let one_case = word == lower || word == upper;
        // `B1c3` is a bishop's move, where `b1c3` and `B1C3` are coordinates.
        if one_case || !word.starts_with('B') {
            match self.parse_uci_move(word) {
                Err(MoveError::Unreadable(_)) => {}
                read => return read.map_err(|_| MoveError::Illegal(text.into())),
            }
        }

        let spellings = if lower.starts_with(['0', 'o']) {
            vec![upper.replace('0', "O").replace('O', "-O").replacen('-', "", 1)]
        } else if one_case {
            let capitalised = upper.chars().take(1).chain(lower.chars().skip(1)).collect();
            vec![lower.clone(), capitalised]
        } else {
            vec![word.to_owned()]
        };
        let readings: Vec<_> = spellings
            .iter()
            .filter_map(|san| Some(resolve(with_equals_sign(san).parse().ok()?, self.position())))
            .collect();
        match readings[..] {
            [] => Err(MoveError::Unreadable(text.into())),
            // `BXC3` may be the pawn or the bishop, where `bxc3` is the pawn if it can be.
            [Ok(_), Ok(_)] if word != lower => Err(MoveError::Ambiguous(text.into())),
            [Ok(played), ..] | [_, Ok(played)] => Ok(played),
            _ if readings.contains(&Err(SanError::AmbiguousSan)) => Err(MoveError::Ambiguous(text.into())),
            _ => Err(MoveError::Illegal(text.into())),
        }
    }

    /// A legal line from this position in SAN.
    pub fn san_line(&self, line: &[Move]) -> Vec<String> {
        let mut position = self.position().clone();
        line.iter()
            .map(|&step| SanPlus::from_move_and_play_unchecked(&mut position, step).to_string())
            .collect()
    }
}

/// A move or result as a keyboard has it: without figurines, printers' dashes or a sentence's full stop.
pub fn as_typed(word: &str) -> String {
    let letter = |sign| match sign {
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        '‐'..='—' | '−' => '-',
        '×' => 'x',
        other => other,
    };
    let is_dropped = |sign: char| sign.is_whitespace() || matches!(sign, '♙' | '♟');
    word.trim_end_matches('.').replace('½', "1/2").replace(is_dropped, "").chars().map(letter).collect()
}

/// A move without what only adorns it: hyphens, a promotion's brackets, marks, and words for check and en passant.
pub fn bare_move(text: &str) -> String {
    let typed = as_typed(text);
    let mut word = typed.as_str();
    let is_mark = |sign| matches!(sign, '+' | '#' | '!' | '?' | '†' | '‡' | '.');
    for adornment in ["check", "ch", "(e.p.)", "(ep)", "e.p", "ep"] {
        word = word.trim_end_matches(is_mark);
        let split = word.len().checked_sub(adornment.len()).and_then(|at| word.split_at_checked(at));
        word = split.filter(|(_, end)| end.eq_ignore_ascii_case(adornment)).map_or(word, |(start, _)| start);
    }
    let word = word.trim_end_matches(is_mark).trim_end_matches(':').replace(':', "x").replace('-', "");
    // All that may stand between the last rank and the new piece.
    match word.rfind(['1', '8']).map(|rank| word.split_at(rank + 1)) {
        Some((square, role)) => square.to_owned() + &role.replace(['(', ')', '/', '='], ""),
        None => word,
    }
}

/// `a8Q` as `a8=Q`.
fn with_equals_sign(san: &str) -> String {
    match san.as_bytes() {
        [.., b'1' | b'8', role] if role.is_ascii_alphabetic() => {
            format!("{}={}", &san[..san.len() - 1], char::from(role.to_ascii_uppercase()))
        }
        _ => san.to_owned(),
    }
}

/// Forgives a piece's capture written without its `x`.
fn resolve(san: San, position: &Chess) -> Result<Move, SanError> {
    match (san.to_move(position), san) {
        (Err(SanError::IllegalSan), San::Normal { role, file, rank, to, promotion, .. })
            if role != Role::Pawn =>
        {
            San::Normal { role, file, rank, capture: true, to, promotion }.to_move(position)
        }
        (read, _) => read,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FEN: &str = "4k3/P7/8/8/8/2p5/1P1B4/R3K1NR w KQ -";

    fn read(text: &str) -> Result<String, MoveError> {
        let game = Game::from_fen(FEN, false).unwrap().0;
        game.parse_move(text).map(|played| played.to_uci(game.castling_mode()).to_string())
    }

    #[test]
    fn moves_are_read_as_people_type_them() {
        for (meant, spellings) in [
            ("g1f3", "g1f3 G1F3 g1-f3 Nf3 Nf3+! nf3 NF3 Ng1-f3 ♘f3"),
            ("e1c1", "e1c1 e1a1 O-O-O O–O–O 0-0-0 o-o-o"),
            ("a7a8q", "a7a8q a7a8Q a8=Q a8Q a8=q+ A8=Q a8(Q) a8=(Q)+ a8/Q a7-a8=Q a8♕"),
            ("b2c3", "bxc3"),
            ("d2c3", "Bxc3 Bc3 B2c3 B:c3 Bc3: Bxc3ch Bxc3†"),
            ("b2b4", "b4 B4"),
            ("d2e3", "be3 BE3"),
        ] {
            for text in spellings.split(' ') {
                assert_eq!(read(text).as_deref(), Ok(meant), "{text}");
            }
        }
    }

    #[test]
    fn a_move_is_never_guessed() {
        assert_eq!(read("BXC3"), Err(MoveError::Ambiguous("BXC3".into())));
        for text in ["b2e3", "0-0", "Nxf3", "0000", "Bb4"] {
            assert_eq!(read(text), Err(MoveError::Illegal(text.into())));
        }
        for text in ["a8", "a7a8", "a8+"] {
            assert_eq!(read(text), Err(MoveError::Unpromoted(text.into())));
        }
        for text in ["", "é", "hello", "e9"] {
            assert_eq!(read(text), Err(MoveError::Unreadable(text.into())));
        }
    }

    #[test]
    fn a_line_is_written_in_san() {
        let mut game = Game::default();
        let line = ["f2f3", "e7e5", "g2g4", "d8h4"].map(|text| {
            let played = game.parse_uci_move(text).unwrap();
            game.play(played);
            played
        });
        assert_eq!(Game::default().san_line(&line), ["f3", "e5", "g4", "Qh4#"]);
    }
}
