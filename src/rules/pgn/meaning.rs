//! What pgn-reader makes of one tag or one word.

use std::ops::ControlFlow::{self, Continue};

use pgn_reader::{Nag, Outcome, RawTag, Reader, SanPlus, Visitor};
use shakmaty::san::San;

use super::to_text;
use crate::rules::notation::as_typed;

#[derive(Debug, Default, PartialEq)]
pub struct Meaning {
    pub tag: Option<(String, String)>,
    /// The last move that the reader saw, having skipped whatever it could not read.
    pub san: Option<San>,
    pub glyphs: Vec<u8>,
    outcome: Option<Outcome>,
}

impl Meaning {
    pub fn of(text: &[u8]) -> Self {
        let mut meaning = Self::default();
        // The reader wants a space to end a token. What it fails on simply has no meaning.
        let _ = Reader::new(&[text, b" \n"].concat()[..]).read_game(&mut meaning);
        meaning
    }
}

/// A word without the move number before it: nothing is left of `12.`, and `e4` of `1.e4`.
pub fn unnumbered(word: &[u8]) -> &[u8] {
    let digits = word.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut rest = &word[digits..];
    while let Some(after) = rest.strip_prefix(b".").or_else(|| rest.strip_prefix("…".as_bytes())) {
        rest = after;
    }
    let had_dots = digits + rest.len() < word.len();
    if had_dots || rest.first().is_none_or(u8::is_ascii_alphabetic) { rest } else { word }
}

/// The result that the whole of a word stands for.
pub fn outcome_of(word: &[u8]) -> Option<Outcome> {
    let typed = as_typed(&to_text(unnumbered(word)));
    let typed = if typed == "1/2" { "1/2-1/2" } else { &typed };
    Meaning::of(typed.as_bytes()).outcome.filter(|outcome| outcome.to_string() == typed)
}

impl Visitor for Meaning {
    type Tags = ();
    type Movetext = ();
    type Output = ();

    fn begin_tags(&mut self) -> ControlFlow<()> {
        Continue(())
    }

    fn tag(&mut self, (): &mut (), name: &[u8], value: RawTag<'_>) -> ControlFlow<()> {
        self.tag = Some((to_text(name.trim_ascii()), to_text(&value.decode())));
        ControlFlow::Break(())
    }

    fn begin_movetext(&mut self, (): ()) -> ControlFlow<()> {
        Continue(())
    }

    fn san(&mut self, (): &mut (), read: SanPlus) -> ControlFlow<()> {
        self.san = Some(read.san);
        Continue(())
    }

    fn nag(&mut self, (): &mut (), Nag(glyph): Nag) -> ControlFlow<()> {
        self.glyphs.push(glyph);
        Continue(())
    }

    fn outcome(&mut self, (): &mut (), outcome: Outcome) -> ControlFlow<()> {
        self.outcome = Some(outcome);
        Continue(())
    }

    fn end_game(&mut self, (): ()) {}
}
