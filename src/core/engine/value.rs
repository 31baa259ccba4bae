//! A score as users see it.

use std::fmt;

/// A score, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Value {
    /// Hundredths of a pawn. A tablebase win is 20,000 less its distance in plies, and no other score passes 18,000.
    #[serde(rename = "cp")]
    Centipawns(i32),
    /// Moves until mate: negative when being mated, and 0 when mated already.
    Mate(i32),
}

/// `+0.31` in pawns, or `#3` and `#-3`. A level score has a sign only with `{:+}`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Self::Centipawns(centipawns) => {
                let has_plus = centipawns > 0 || (centipawns == 0 && f.sign_plus());
                format!("{}{}", if has_plus { "+" } else { "" }, pawns(centipawns))
            }
            Self::Mate(moves) => format!("#{moves}"),
        })
    }
}

/// Centipawns as pawns, to two places.
pub fn pawns(centipawns: i32) -> String {
    format!("{:.2}", f64::from(centipawns) / 100.0)
}

#[cfg(test)]
mod tests {
    use super::Value::{Centipawns, Mate};

    #[test]
    fn scores_are_written_in_pawns_or_moves() {
        let values = [Centipawns(31), Centipawns(0), Centipawns(-5), Mate(3), Mate(-3)];
        assert_eq!(values.map(|value| format!("{value:>5}")), ["+0.31", " 0.00", "-0.05", "   #3", "  #-3"]);
        assert_eq!(values.map(|value| format!("{value:+}")), ["+0.31", "+0.00", "-0.05", "#3", "#-3"]);
    }
}
