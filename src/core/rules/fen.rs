//! Reads a FEN: what can be meant is used, what cannot be is dropped or refused.

use std::fmt;

use shakmaty::fen::{Fen, ParseFenError};
use shakmaty::{
    Bitboard, Castles, CastlingMode, Chess, Color, FromSetup, PositionError, PositionErrorKinds, Setup,
    Square,
};

const MAX_PIECES: usize = 16;

#[derive(Clone, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum FenError {
    Malformed(ParseFenError),
    Variant,
    MissingKing(Color),
    ExtraKing(Color),
    TooManyPieces(Color),
    PawnOnBackRank,
    OpponentInCheck,
}

impl fmt::Display for FenError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(it) => write!(f, "malformed FEN: {it}"),
            Self::Variant => write!(f, "the FEN is for a chess variant, with pockets or counted checks"),
            Self::MissingKing(it) => write!(f, "the {it} king is missing"),
            Self::ExtraKing(it) => write!(f, "{it} has more than one king"),
            Self::TooManyPieces(it) => write!(f, "{it} has more than {MAX_PIECES} pieces"),
            Self::PawnOnBackRank => write!(f, "a pawn stands on a back rank"),
            Self::OpponentInCheck => write!(f, "the side not to move is in check"),
        }
    }
}

impl std::error::Error for FenError {}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it is")]
pub enum FenWarning {
    Short(usize),
    Castling(Bitboard),
    EnPassant(Square),
}

impl fmt::Display for FenWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Short(it) => {
                write!(f, "the FEN has only {it} of its first 4 fields; the rest is taken from \"w - -\"")
            }
            Self::Castling(it) => write!(
                f,
                "dropped the castling right on {}, for lack of its king or rook at home",
                names(*it)
            ),
            Self::EnPassant(it) => {
                write!(f, "dropped the en-passant square {it}, which the last move cannot have left")
            }
        }
    }
}

fn names(squares: Bitboard) -> String {
    squares.into_iter().map(|square| square.to_string()).collect::<Vec<_>>().join(" and ")
}

/// Without a `mode` from the user, castling rights that only Chess960 allows make the game one of Chess960.
pub fn parse(text: &str, mode: Option<CastlingMode>) -> Result<(Chess, Vec<FenWarning>), FenError> {
    let mut fields: Vec<String> = text
        .split(|c: char| c.is_whitespace() || matches!(c, '_' | '\u{feff}'))
        .filter(|field| !field.is_empty())
        .map(|field| field.replace(['–', '—'], "-"))
        .collect();
    // Only the side to move and the en-passant square mean the same in either case.
    fields.iter_mut().skip(1).step_by(2).for_each(|field| field.make_ascii_lowercase());
    let mut setup = fields.join(" ").parse::<Fen>().map_err(FenError::Malformed)?.into_setup();
    check_pieces(&setup)?;

    let mut warnings = Vec::new();
    if fields.len() < 4 {
        warnings.push(FenWarning::Short(fields.len()));
    }
    let mode = mode.unwrap_or_else(|| CastlingMode::detect(&setup));
    if let Err(possible) = Castles::from_setup(&setup, mode) {
        let dropped = setup.castling_rights & !possible.castling_rights();
        warnings.push(FenWarning::Castling(dropped));
        setup.castling_rights = possible.castling_rights();
    }
    let blames_last_move = PositionErrorKinds::INVALID_EP_SQUARE | PositionErrorKinds::IMPOSSIBLE_CHECK;
    if Chess::from_setup(setup.clone(), mode).is_err_and(|error| error.kinds().intersects(blames_last_move)) {
        warnings.extend(setup.ep_square.take().map(FenWarning::EnPassant));
    }
    Ok((playable(setup, mode)?, warnings))
}

/// Composed positions need not be reachable to be playable.
pub fn playable(setup: Setup, mode: CastlingMode) -> Result<Chess, FenError> {
    Chess::from_setup(setup, mode)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| match error.kinds() {
            kinds if kinds.contains(PositionErrorKinds::PAWNS_ON_BACKRANK) => FenError::PawnOnBackRank,
            kinds if kinds.contains(PositionErrorKinds::OPPOSITE_CHECK) => FenError::OpponentInCheck,
            _ => FenError::Variant,
        })
}

fn check_pieces(setup: &Setup) -> Result<(), FenError> {
    if setup.pockets.is_some() || setup.remaining_checks.is_some() {
        return Err(FenError::Variant);
    }
    for side in Color::ALL {
        let pieces = setup.board.by_color(side);
        match (pieces & setup.board.kings()).count() {
            0 => return Err(FenError::MissingKing(side)),
            1 if pieces.count() > MAX_PIECES => return Err(FenError::TooManyPieces(side)),
            1 => {}
            _ => return Err(FenError::ExtraKing(side)),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::rules::Game;

    fn read(fen: &str) -> (String, String) {
        let (game, warnings) = Game::from_fen(fen, false).unwrap();
        (game.fen(), warnings.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn untidy_fens_are_read_as_meant() {
        let clean = "r3k2r/8/8/8/3pP3/8/8/R3K2R b KQkq e3 0 1";
        for fen in [
            "r3k2r/8/8/8/3pP3/8/8/R3K2R b KQkq e3",
            "r3k2r/8/8/8/3pP3/8/8/R3K2R b KQkq e3 0",
            "r3k2r/8/8/8/3pP3/8/8/R3K2R b HAha e3 0 0",
            "\u{feff} r3k2r/8/8/8/3pP3/8/8/R3K2R\tB  KQkq E3 0 1\r\n",
        ] {
            assert_eq!(read(fen), (clean.into(), String::new()), "{fen}");
        }
    }

    #[test]
    fn a_word_processors_dashes_are_hyphens() {
        assert_eq!(read("4k3/8/8/8/8/8/8/4K2R w – —"), read("4k3/8/8/8/8/8/8/4K2R w - -"));
    }

    #[test]
    fn chess960_rights_survive_without_the_option() {
        for rights in ["GB", "KQ"] {
            let (game, warnings) =
                Game::from_fen(&format!("4k3/8/8/8/8/8/8/1R3KR1 w {rights} -"), false).unwrap();
            assert!(warnings.is_empty() && game.castling_mode().is_chess960());
            assert_eq!(game.fen(), "4k3/8/8/8/8/8/8/1R3KR1 w KQ - 0 1");
        }
    }

    #[test]
    fn in_standard_chess_a_right_that_only_chess960_allows_is_dropped() {
        for (fen, kept) in [
            ("3k4/8/8/8/8/8/1r5P/R5K1 w Q -", "w -"),
            ("4k3/8/8/8/8/8/8/1R2K2R w KQ -", "w K"),
            ("r3k1r1/8/8/8/8/8/8/R3K2R b HAga -", "b KQq"),
        ] {
            let (game, warnings) = Game::from_fen_in(fen, Some(shakmaty::CastlingMode::Standard)).unwrap();
            assert!(game.fen().ends_with(&format!("{kept} - 0 1")) && game.castling_mode().is_standard());
            assert!(matches!(warnings[..], [super::FenWarning::Castling(_)]), "{fen}");
        }
    }

    #[test]
    fn what_cannot_be_is_dropped_with_a_warning() {
        for (fen, kept, cause) in [
            ("4k3/8/8/8/8/8/8/4K2R w KQ -", "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "castling right on a1"),
            ("4k3/8/8/8/8/8/8/4K2R w KQkq -", "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "on a1 and a8 and h8,"),
            ("4k3/8/8/8/8/8/8/4K2R w K e6", "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "en-passant square e6"),
            ("4k3/8/8/3Pp3/8/8/8/r3K3 w - e6", "4k3/8/8/3Pp3/8/8/8/r3K3 w - - 0 1", "en-passant square e6"),
            ("4k3/8/8/8/8/8/8/4K2R b", "4k3/8/8/8/8/8/8/4K2R b - - 0 1", "only 2"),
        ] {
            let (read, warning) = read(fen);
            assert_eq!(read, kept);
            assert!(warning.contains(cause), "{warning}");
        }
    }

    #[test]
    fn unplayable_positions_are_refused_by_cause() {
        for (fen, cause) in [
            ("", "malformed"),
            ("4k3/8/8/8/8/8/4K3 w - -", "malformed"),
            ("4k3/8/8/8/8/8/8/4K3 x - -", "malformed"),
            ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "malformed"),
            ("4k3/8/8/8/8/8/8/4K3[Q] w - -", "variant"),
            ("4k3/8/8/8/8/8/8/8 w - -", "white king is missing"),
            ("3kk3/8/8/8/8/8/8/4K3 w - -", "black has more than one king"),
            ("P3k3/8/8/8/8/8/8/4K3 w - -", "back rank"),
            ("4k3/8/8/8/8/8/4R3/4K3 w - -", "not to move is in check"),
            ("4k3/8/8/8/8/PPPPPPPP/PPPPPPPP/4K3 w - -", "more than 16"),
        ] {
            let error = Game::from_fen(fen, false).unwrap_err().to_string();
            assert!(error.contains(cause), "{fen}: {error}");
        }
    }
}
