//! The pages' [requests](crate::requests) as JSON in and JSON out, for the server and the browser's build alike. This
//! is the feature `api`.
//!
//! ```
//! use candor::api::{Reply, Route};
//!
//! let Reply::Ready(json) = Route::named("game").unwrap().accept(br#"{"moves": ["e4"]}"#.into())? else { panic!() };
//! assert!(String::from_utf8(json).unwrap().contains(r#""turn":"black""#));
//! # Ok::<(), candor::requests::Refusal>(())
//! ```

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::requests::{
    self, AnalyseRequest, Analysing, Refusal, ReviewRequest, Reviewing, SearchRequest, Searching,
};
use crate::review::{Coaching, Packer};
use crate::{Control, Engine};

/// What can be asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the manual describes each")]
pub enum Route {
    Game,
    Import,
    Games,
    Opening,
    Merge,
    Search,
    Analyse,
    Review,
}

/// What an accepted request gets.
pub enum Reply {
    /// All of its JSON.
    Ready(Vec<u8>),
    /// Work that takes a while.
    Later(Box<Work>),
}

/// A request that has been checked, and is still to be answered.
pub struct Work(Kind);

enum Kind {
    Games(Vec<u8>),
    Search(Searching),
    Analyse(Analysing),
    Review(Reviewing),
}

/// Packs data as deflated JSON in base64.
pub struct Deflate;

impl Packer for Deflate {
    fn pack(&self, data: &impl Serialize) -> String {
        BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(&to_json(data), 6))
    }
}

impl Route {
    /// By its name in lower case.
    pub fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.into()).ok()
    }

    /// Checks a request, and answers it if that needs no engine and little time.
    pub fn accept(self, body: Vec<u8>) -> Result<Reply, Refusal> {
        let later = |kind| Reply::Later(Box::new(Work(kind)));
        Ok(match self {
            Self::Game => Reply::Ready(game(&body)?),
            Self::Import => Reply::Ready(verdict(requests::import(&parsed(&body)?))),
            Self::Opening => {
                Reply::Ready(to_json(&json!({ "opening": requests::opening(&parsed(&body)?)? })))
            }
            Self::Merge => Reply::Ready(to_json(&requests::merge(&parsed(&body)?)?)),
            Self::Games => later(Kind::Games(body)),
            Self::Search => later(Kind::Search(parsed::<SearchRequest>(&body)?.accept()?)),
            Self::Analyse => later(Kind::Analyse(parsed::<AnalyseRequest>(&body)?.accept()?)),
            Self::Review => later(Kind::Review(parsed::<ReviewRequest>(&body)?.accept()?)),
        })
    }
}

impl Work {
    /// The time that it has asked for, which a host may shorten. For a review, that is for each move.
    pub fn budget(&mut self) -> Option<&mut Duration> {
        match &mut self.0 {
            Kind::Games(_) => None,
            Kind::Search(Searching { budget, .. })
            | Kind::Analyse(Analysing { budget, .. })
            | Kind::Review(Reviewing { budget, .. }) => Some(budget),
        }
    }

    /// Hands `send` the answer, in pieces that end where JSON allows a space. For `analyse` and `review`, each is a line.
    /// A review uses all of `engines`, `games` none, and the others the first.
    pub fn run(self, engines: &mut [Engine], control: &Control, send: &(dyn Fn(Vec<u8>) + Sync)) {
        match (self.0, engines) {
            (Kind::Games(pgn), _) => games(&pgn, control, send),
            (_, []) => send(failure("there is no engine")),
            (Kind::Search(search), [engine, ..]) => send(to_json(&search.answer(engine, control))),
            (Kind::Analyse(analysis), [engine, ..]) => {
                analysis.answer(engine, control, |news| send(line(&news)))
            }
            (Kind::Review(review), engines) => {
                match review.answer(engines, control, |done| send(line(&json!({ "progress": done })))) {
                    Ok((mut review, game)) => {
                        review.judgements_mut().for_each(|judgement| judgement.pack_table(&Deflate));
                        let coaching = Coaching::of_sides(&review);
                        send(line(
                            &json!({ "review": review, "coaching": coaching, "game": game, "done": true }),
                        ));
                    }
                    Err(cause) => send(failure(format_args!("the review failed: {cause}"))),
                }
            }
        }
    }
}

/// The route `game` by itself, which brings nothing but the rules into a program.
pub fn game(body: &[u8]) -> Result<Vec<u8>, Refusal> {
    Ok(verdict(requests::game(&parsed(body)?)))
}

/// The route `games`: one object of JSON, sent a game at a time so that only one is ever held.
fn games(pgn: &[u8], control: &Control, send: &dyn Fn(Vec<u8>)) {
    let mut is_open = false;
    let read = requests::games(pgn, control, |game| {
        let mut part = Vec::from(if std::mem::replace(&mut is_open, true) { "," } else { r#"{"games":["# });
        serde_json::to_writer(&mut part, game).expect("plain data");
        send(part);
    });
    let (key, value) = match read {
        Ok(warnings) => ("warnings", json!(warnings)),
        Err(error) => ("error", json!(error.0)),
    };
    send(format!("{}\"{key}\":{value}}}", if is_open { "]," } else { "{" }).into());
}

/// The line that tells of a fault.
pub fn failure(cause: impl std::fmt::Display) -> Vec<u8> {
    line(&json!({ "error": cause.to_string() }))
}

/// That a FEN or a move is wrong is an answer like any other, and no failure of the request.
fn verdict(state: Result<impl Serialize, Refusal>) -> Vec<u8> {
    state.map_or_else(failure, |state| to_json(&state))
}

fn parsed<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    let bad = |cause: String| Refusal(format!("bad JSON: {cause}"));
    // serde would take a list for the keys' values in their order.
    if body.trim_ascii_start().starts_with(b"[") {
        return Err(bad("expected an object".into()));
    }
    serde_json::from_slice(body).map_err(|error| bad(error.to_string()))
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("answers are plain data")
}

fn line(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = to_json(value);
    bytes.push(b'\n');
    bytes
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn games_are_sent_one_by_one_and_a_stop_ends_the_reading() {
        let (control, parts) = (Control::new(), Cell::new(0));
        games("1. e4 (1. d4) *\n\n".repeat(50).as_bytes(), &control, &|_| {
            if parts.replace(parts.get() + 1) == 1 {
                control.stop();
            }
        });
        assert_eq!(parts.get(), 3);
    }
}
