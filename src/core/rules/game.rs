//! A position with as much of its past as the rules care about.

use std::fmt;

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, CastlingSide, Chess, Color, EnPassantMode, Move, Position, Role, Square};

use super::fen::{self, FenError, FenWarning};
use crate::board::{Board, Draw, Past};

/// Well past the fifty-move rule, so older positions no longer matter.
const REMEMBERED_PLIES: usize = 256;

/// A position, and the play that led to it. The default is the start position.
#[derive(Clone, Debug, Default)]
pub struct Game {
    position: Chess,
    earlier: Vec<Chess>,
    just_taken: Vec<Role>,
}

/// How a game ends by the rules. It displays as a phrase, such as "draw by stalemate".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The side to move is mated.
    Checkmate {
        /// The other side.
        winner: Color,
    },
    /// The side to move has no move, and is not in check.
    Stalemate,
    /// The position has stood three times.
    Threefold,
    /// Fifty moves have passed without a capture or a pawn's move.
    FiftyMoves,
    /// Neither side has the material to mate.
    DeadPosition,
}

impl Ending {
    /// As PGN writes it, such as `1-0`.
    pub fn result(self) -> &'static str {
        if let Self::Checkmate { winner } = self { winner.fold_wb("1-0", "0-1") } else { "1/2-1/2" }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checkmate { winner } => {
                winner.fold_wb("White wins by checkmate", "Black wins by checkmate")
            }
            Self::Stalemate => "draw by stalemate",
            Self::Threefold => "draw by threefold repetition",
            Self::FiftyMoves => "draw by the fifty-move rule",
            Self::DeadPosition => "draw by insufficient material",
        })
    }
}

impl Game {
    /// Reads a FEN as people write it, and says what had to be dropped from it. Without `chess960`, its castling
    /// rights say which game it is.
    pub fn from_fen(text: &str, chess960: bool) -> Result<(Self, Vec<FenWarning>), FenError> {
        Self::from_fen_in(text, chess960.then_some(CastlingMode::Chess960))
    }

    /// `mode` is the game that the user has named, if any.
    pub fn from_fen_in(text: &str, mode: Option<CastlingMode>) -> Result<(Self, Vec<FenWarning>), FenError> {
        fen::parse(text, mode).map(|(position, warnings)| (Self::from_position(position), warnings))
    }

    pub(crate) fn from_position(position: Chess) -> Self {
        Self { position, earlier: Vec::new(), just_taken: Vec::new() }
    }

    /// A game that starts where this one stands.
    #[must_use]
    pub fn without_past(self) -> Self {
        Self::from_position(self.position)
    }

    /// The position after the last move.
    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// Unlike shakmaty's, this list has room for any position.
    pub fn legal_moves(&self) -> Vec<Move> {
        legal_moves(&self.position)
    }

    /// What the last moves took, as far back as each of them captured. The latest comes last.
    pub(crate) fn just_taken(&self) -> &[Role] {
        &self.just_taken
    }

    /// How castling is written in this game's UCI moves.
    pub fn castling_mode(&self) -> CastlingMode {
        self.position.castles().mode()
    }

    /// The position as a FEN.
    pub fn fen(&self) -> String {
        Fen::from_position(&self.position, EnPassantMode::Legal).to_string()
    }

    /// Sets the halfmove clock and the move number, as the operations of an EPD record do.
    pub fn set_clocks(&mut self, halfmoves: Option<u32>, fullmoves: Option<std::num::NonZeroU32>) {
        let mut setup = self.position.to_setup(EnPassantMode::Legal);
        setup.halfmoves = halfmoves.unwrap_or(setup.halfmoves);
        setup.fullmoves = fullmoves.unwrap_or(setup.fullmoves);
        self.position = fen::playable(setup, self.castling_mode()).expect("clocks make no position illegal");
    }

    /// Plays a move, which must be legal.
    pub(crate) fn play(&mut self, played: Move) {
        debug_assert!(self.position.is_legal(played));
        match played.capture() {
            Some(role) => self.just_taken.push(role),
            None => self.just_taken.clear(),
        }
        if played.is_zeroing() {
            self.earlier.clear();
        } else {
            if self.earlier.len() == 2 * REMEMBERED_PLIES {
                self.earlier.drain(..REMEMBERED_PLIES);
            }
            self.earlier.push(self.position.clone());
        }
        self.position.play_unchecked(played);
    }

    /// Plays a move or, for `None`, a null move, across which no position repeats. Says whether the rules allow it;
    /// if they do not, as for a pass in check, the game stays as it was.
    pub fn take_turn(&mut self, played: Option<Move>) -> bool {
        match played {
            Some(played) => self.position.is_legal(played).then(|| self.play(played)),
            None => after_null_move(&self.position).map(|passed| *self = Self::from_position(passed)),
        }
        .is_some()
    }

    /// How the game has ended, or could be claimed to have.
    pub fn ending(&self) -> Option<Ending> {
        let board = Board::new(&self.position);
        if !board.has_moves() {
            let mate = Ending::Checkmate { winner: !board.turn() };
            return Some(if board.in_check() { mate } else { Ending::Stalemate });
        }
        self.past().draw(&board, 0).map(|draw| match draw {
            Draw::DeadPosition => Ending::DeadPosition,
            Draw::FiftyMoves => Ending::FiftyMoves,
            Draw::Repetition => Ending::Threefold,
        })
    }

    pub(crate) fn past(&self) -> Past {
        let mut past = Past::default();
        self.earlier.iter().for_each(|position| past.push(&Board::new(position)));
        past
    }
}

/// The position after a null move, which annotators use to show a threat. In check there is none.
pub fn after_null_move(position: &Chess) -> Option<Chess> {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    setup.fullmoves = setup.fullmoves.saturating_add(u32::from(setup.turn.is_black()));
    setup.halfmoves = setup.halfmoves.saturating_add(1);
    setup.swap_turn();
    fen::playable(setup, position.castles().mode()).ok()
}

/// Use this, not shakmaty's `legal_moves`, `is_stalemate` or `outcome`: they panic past 270 moves.
pub fn legal_moves(position: &Chess) -> Vec<Move> {
    const MOST_MOVES: [usize; 6] = [12, 8, 13, 14, 27, 10];
    let most: usize =
        Role::ALL.iter().zip(MOST_MOVES).map(|(&role, most)| position.our(role).count() * most).sum();
    if most <= shakmaty::MoveList::new().capacity() {
        return position.legal_moves().to_vec();
    }
    let arrivals = Role::ALL.into_iter().flat_map(|role| Square::ALL.map(|to| (role, to)));
    arrivals
        .flat_map(|(role, to)| position.san_candidates(role, to))
        .chain(CastlingSide::ALL.into_iter().flat_map(|side| position.castling_moves(side)))
        .collect()
}

/// The game after `moves`, for tests.
#[cfg(test)]
pub fn played(fen: &str, moves: &str) -> Game {
    let mut game = Game::from_fen(fen, false).unwrap().0;
    moves.split_whitespace().for_each(|word| game.play(game.parse_move(word).unwrap()));
    game
}

#[cfg(test)]
mod tests {
    use super::{played as game, *};

    #[test]
    fn each_ending_is_recognised() {
        let rook = "7k/8/6K1/8/8/8/8/R7 w - -";
        let shuffle = "Rb1 Kg8 Ra1 Kh8 ";
        assert_eq!(game(rook, shuffle).ending(), None);
        assert_eq!(game(rook, &shuffle.repeat(2)).ending(), Some(Ending::Threefold));
        assert_eq!(game(&format!("{rook} 99 80"), "Rb1").ending(), Some(Ending::FiftyMoves));
        let mate = Ending::Checkmate { winner: Color::White };
        assert_eq!(game(&format!("{rook} 99 80"), "Ra8").ending(), Some(mate));
        assert_eq!(game("7k/5Q2/6K1/8/8/8/8/8 b - -", "").ending(), Some(Ending::Stalemate));
        assert_eq!(game("7k/8/6K1/8/8/8/8/B7 b - -", "").ending(), Some(Ending::DeadPosition));
    }

    #[test]
    fn an_en_passant_square_that_cannot_be_used_does_not_hide_a_repetition() {
        let moves = "e4 Kd8 Kd1 Ke8 Ke1 Kd8 Kd1 Ke8 Ke1";
        assert_eq!(game("4k3/8/8/8/8/8/4P3/4K3 w - -", moves).ending(), Some(Ending::Threefold));
        assert_eq!(game("4k3/8/8/8/3p4/8/4P3/4K3 w - -", moves).ending(), None);
    }

    #[test]
    fn the_past_is_kept_since_the_last_pawn_move_and_stays_bounded() {
        let start = Game::default().fen();
        assert_eq!(game(&start, "Nf3 e5 Ng1 Nc6").earlier.len(), 2);
        let kept = game(&start, &"Nf3 Nf6 Ng1 Ng8 ".repeat(500)).earlier.len();
        assert!((REMEMBERED_PLIES..=2 * REMEMBERED_PLIES).contains(&kept));
    }

    #[test]
    fn crowds_of_queens_have_their_moves_listed_piece_by_piece() {
        let record = game("3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -", "");
        assert_eq!(legal_moves(record.position()).len(), 218);
        let castling = game("7k/1P4pp/8/3pP3/QQQQ4/QQQQQ3/8/R3K2R w KQ d6", "");
        let (ours, theirs) = (legal_moves(castling.position()), castling.position().legal_moves());
        assert!(ours.len() == theirs.len() && theirs.iter().all(|played| ours.contains(played)));
    }
}
