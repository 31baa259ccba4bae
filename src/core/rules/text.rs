//! Text from outside: decoded, recognised, and quoted back safely.

use encoding_rs::WINDOWS_1252;

/// Whether it is LF or CR.
pub fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Text from UTF-8, or else from Windows-1252, which ChessBase and Word write, and which holds the Latin-1 of the
/// PGN standard.
pub fn to_text(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0.into(), Into::into)
}

/// A string of PGN or EPD without the backslashes that escape a quote or a backslash.
pub fn unescaped(text: &str) -> String {
    text.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

/// A user's text for a one-line message: short, and without control characters.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 100;
    let printable = |c: char| if c.is_control() || c.is_whitespace() { ' ' } else { c };
    let more = if text.chars().nth(SHOWN).is_some() { "..." } else { "" };
    text.chars().take(SHOWN).map(printable).chain(more.chars()).collect()
}

/// Whether the text starts with what was meant as a FEN, even a damaged one.
pub fn starts_like_fen(text: &str) -> bool {
    let mut words = text.split_whitespace();
    let board = words.next().unwrap_or_default();
    !board.starts_with('[')
        && (is_board(board) || board.contains('/') && matches!(words.next(), Some("w" | "b" | "W" | "B")))
}

/// Whether a word has the slashes of a FEN's board.
pub fn is_board(word: &str) -> bool {
    word.matches('/').count() >= 4 && !word.contains("://")
}
