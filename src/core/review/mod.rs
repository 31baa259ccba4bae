//! Judges the moves of games, and writes the judgements into their notes.
//!
//! ```
//! use candor::review::{Detail, Effort, Mark, Reviewer};
//! use candor::{Control, Engine, pgn};
//!
//! let mut game = pgn::Record::parse(b"1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0")?;
//! let (mut engines, effort) = ([Engine::new()], Effort { depth: Some(6), ..Effort::default() });
//! let review = Reviewer::new(&mut engines, effort, Detail::Verdicts).review(1, &mut game, &Control::new(), &|_| {});
//! assert_eq!(review.moves[5].judgement.as_ref().unwrap().mark, Some(Mark::Blunder));
//! assert!(String::from_utf8(game.to_pgn())?.contains("Nf6 $4"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod accuracy;
mod annotate;
mod coaching;
mod findings;
#[cfg(feature = "insides")]
#[doc(hidden)]
pub mod fuzz;
mod game;
mod judgement;
mod mark;
mod near;
mod notes;
mod page;
mod phase;
mod puzzle;
mod reviewer;
mod summary;
mod tally;
mod tree;

pub use accuracy::{chances, tenths};
pub use coaching::Coaching;
pub use game::{GameReview, ReviewedMove, Sides, VERSION, side_of};
pub use judgement::{Choice, Judgement, Moves, Packer, Row, Standing};
pub use mark::Mark;
pub use notes::Noted;
pub use page::PageParts;
pub use phase::Phase;
pub use reviewer::{Detail, Effort, Reviewer};
pub use summary::Summary;
