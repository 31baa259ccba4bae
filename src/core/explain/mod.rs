//! Says what a search found: its tables as data, and why a move is worse than the best.
//!
//! ```
//! use candor::explain::{Analysis, Kind};
//! use candor::{Control, Engine, Game, Limits};
//!
//! let (game, _) = Game::from_fen("3r2k1/5ppp/8/8/8/8/5PPP/3R2K1 w - -", false)?;
//! let (analysis, _) = Analysis::search(&mut Engine::new(), &game, &Limits::default().depth(4), &Control::new());
//! let table = analysis.depths.last().unwrap();
//! assert_eq!(table.best().step.san, "Rxd8#");
//! let reason = table.find("g1h1").unwrap().reason.as_ref().unwrap();
//! assert_eq!(reason.kind, Kind::AllowsMate);
//! println!("{}", reason.text);
//! # Ok::<(), candor::FenError>(())
//! ```

mod analysis;
pub(crate) mod merge;
mod openings;
pub(crate) mod reason;
mod wording;

pub use analysis::{Analysis, Candidate, Certainty, Depth, Reply, rounded_confidence};
pub use openings::Opening;
pub use reason::{Kind, Reason};
pub use wording::{Step, numbered, side_name, uci_line};

pub use crate::engine::pawns;
