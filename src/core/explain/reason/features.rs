//! The lasting weaknesses that a position can have for one side, each as the squares that show it.

use serde::Serialize;
use shakmaty::attacks::{king_attacks, pawn_attacks};
use shakmaty::{Bitboard, Board, Chess, Color, File, Position, Rank, Role, Square};

use super::phrases::{listed, role_name};
use crate::board::{around, sideways};
use crate::explain::side_name;

/// An isolated pawn there seldom decides anything.
const RIM: Bitboard = Bitboard(0x8181_8181_8181_8181);
const LAST_DEVELOPING_MOVE: u32 = 16;

/// In the order in which a coach would name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Name {
    Ending,
    KingAttack,
    AdvancedPawn,
    Castling,
    KingShelter,
    PassedPawn,
    ActiveKing,
    ShutIn,
    SeventhRank,
    Outpost,
    DoubledPawns,
    IsolatedPawn,
    BishopPair,
    OpenFile,
    Development,
    QueenTrade,
}

fn gather(squares: Bitboard, holds: impl Fn(Square) -> bool) -> Bitboard {
    squares.into_iter().filter(|&square| holds(square)).collect()
}

fn file_of(square: Square) -> Bitboard {
    square.file().into()
}

/// The ranks beyond a square, as `side` looks.
fn ahead(side: Color, square: Square) -> Bitboard {
    let is_beyond = |rank: &Rank| side.relative_rank(*rank) > side.relative_rank(square.rank());
    Rank::ALL.into_iter().filter(is_beyond).fold(Bitboard::EMPTY, |all, rank| all | rank)
}

fn passed_pawns(board: &Board, side: Color, from: Rank) -> Bitboard {
    gather(board.by_piece(side.pawn()), |pawn| {
        let stoppers =
            (file_of(pawn) & board.pawns()) | (sideways(file_of(pawn)) & board.by_piece((!side).pawn()));
        side.relative_rank(pawn.rank()) >= from && (stoppers & ahead(side, pawn)).is_empty()
    })
}

/// The pieces that bear on a king or the squares next to it.
pub fn besiegers(board: &Board, side: Color) -> Bitboard {
    let zone = around(board.by_piece(side.king()));
    gather(board.by_color(!side) & !board.pawns() & !board.kings(), |piece| {
        (board.attacks_from(piece) & zone).any()
    })
}

impl Name {
    pub const LASTING: [Self; 13] = [
        Self::AdvancedPawn,
        Self::Castling,
        Self::KingShelter,
        Self::PassedPawn,
        Self::ActiveKing,
        Self::ShutIn,
        Self::SeventhRank,
        Self::Outpost,
        Self::DoubledPawns,
        Self::IsolatedPawn,
        Self::BishopPair,
        Self::OpenFile,
        Self::Development,
    ];

    /// Whether it alone can decide a game.
    pub fn is_grave(self) -> bool {
        self <= Self::ShutIn
    }

    /// The more squares, the more `side` suffers from it.
    pub fn squares(self, position: &Chess, side: Color) -> Bitboard {
        let (board, enemy) = (position.board(), !side);
        let [own, theirs] = [side, enemy].map(|color| move |role: Role| board.by_piece(role.of(color)));
        let (pawns, has_queen) = (own(Role::Pawn), theirs(Role::Queen).any());
        let their_rank = |square: Square| enemy.relative_rank(square.rank());
        let only_if = |holds: bool, squares: Bitboard| if holds { squares } else { Bitboard::EMPTY };
        let king = board.king_of(side).expect("a legal position");
        match self {
            Self::Ending | Self::KingAttack | Self::QueenTrade => Bitboard::EMPTY,
            Self::AdvancedPawn => passed_pawns(board, enemy, Rank::Sixth),
            Self::PassedPawn => passed_pawns(board, enemy, Rank::Third),
            Self::Castling => {
                let is_tucked =
                    their_rank(king) == Rank::Eighth && !(File::D..=File::F).contains(&king.file());
                only_if(has_queen && !position.castles().has_color(side) && !is_tucked, king.into())
            }
            Self::KingShelter => {
                let cover = pawns & around(king_attacks(king)) & ahead(side, king);
                let front = king_attacks(king) & ahead(side, king);
                let has_left = !position.castles().has_color(side);
                only_if(has_queen && has_left, gather(front, |square| (cover & file_of(square)).is_empty()))
            }
            Self::ActiveKing => {
                let is_ending = (board.occupied() & !board.pawns()).count() <= 6 && board.queens().is_empty();
                let is_among_pawns = |king: Square| (around(king_attacks(king)) & pawns).any();
                only_if(
                    is_ending,
                    gather(theirs(Role::King), |king| {
                        their_rank(king) >= Rank::Fifth && is_among_pawns(king)
                    }),
                )
            }
            Self::ShutIn => {
                let watched = theirs(Role::Pawn)
                    .into_iter()
                    .fold(Bitboard::EMPTY, |all, pawn| all | pawn_attacks(enemy, pawn));
                // A piece of its own can step aside, so only pawns shut one in.
                gather(own(Role::Bishop) | own(Role::Knight), |piece| {
                    let reach = shakmaty::attacks::attacks(
                        piece,
                        board.piece_at(piece).expect("a piece"),
                        board.pawns(),
                    );
                    (reach & !pawns & !watched).is_empty()
                })
            }
            Self::SeventhRank => gather(theirs(Role::Rook), |rook| {
                their_rank(rook) == Rank::Seventh
                    && (their_rank(king) == Rank::Eighth || (pawns & rook.rank()).any())
            }),
            Self::Outpost => gather(theirs(Role::Knight), |knight| {
                (Rank::Fifth..=Rank::Sixth).contains(&their_rank(knight))
                    && (File::B..=File::G).contains(&knight.file())
                    && (pawn_attacks(side, knight) & theirs(Role::Pawn)).any()
                    && (sideways(file_of(knight)) & ahead(enemy, knight) & pawns).is_empty()
            }),
            Self::IsolatedPawn => only_if(
                pawns.count() >= 4,
                gather(pawns & !passed_pawns(board, side, Rank::First) & !RIM, |pawn| {
                    (sideways(file_of(pawn)) & pawns).is_empty()
                }),
            ),
            Self::DoubledPawns => gather(pawns, |pawn| (file_of(pawn) & ahead(enemy, pawn) & pawns).any()),
            Self::BishopPair => only_if(
                own(Role::Bishop).count() < 2 && theirs(Role::Bishop).count() >= 2,
                theirs(Role::Bishop),
            ),
            Self::OpenFile => gather(theirs(Role::Rook), |rook| {
                let rivals = board.pawns() | own(Role::Rook) | own(Role::Queen);
                pawns.count() >= 4 && own(Role::Rook).any() && (file_of(rook) & rivals).is_empty()
            }),
            Self::Development => {
                let at_home = |color: Color| {
                    (board.knights() | board.bishops()) & board.by_color(color) & color.backrank()
                };
                let is_behind = at_home(side).count() >= at_home(enemy).count() + 2;
                only_if(is_behind && position.fullmoves().get() <= LAST_DEVELOPING_MOVE, at_home(side))
            }
        }
    }

    /// What a line does that leaves `side` with these squares, of which `new` is one that it did not have.
    pub fn deed(self, board: &Board, side: Color, squares: Bitboard, new: Square) -> String {
        let (own, enemy) = (side_name(side), side_name(!side));
        match self {
            Self::Ending | Self::KingAttack | Self::QueenTrade => unreachable!("only a line shows it"),
            Self::AdvancedPawn => format!("gets {enemy} a passed pawn as far as {new}"),
            Self::PassedPawn => format!("gives {enemy} a passed pawn on {new}"),
            Self::Castling => format!("costs {own} the right to castle"),
            Self::KingShelter => {
                let files = listed(squares.into_iter().map(|square| format!("{}-", square.file())));
                let plural = if squares.more_than_one() { "s" } else { "" };
                format!("leaves {own}'s king without pawn cover on the {files}file{plural}")
            }
            Self::ActiveKing => format!("lets {enemy}'s king in on {new}"),
            Self::ShutIn => {
                format!("shuts in {own}'s {} on {new}", board.role_at(new).map_or("piece", role_name))
            }
            Self::SeventhRank => format!("gives {enemy} a rook on the seventh rank, at {new}"),
            Self::Outpost => format!("gives {enemy}'s knight an outpost on {new}"),
            Self::IsolatedPawn => format!("leaves {own} with an isolated pawn on {new}"),
            Self::DoubledPawns => format!("doubles {own}'s pawns on the {}-file", new.file()),
            Self::BishopPair => format!("leaves {enemy} alone with the bishop pair"),
            Self::OpenFile => format!("gives {enemy} the open {}-file", new.file()),
            Self::Development => format!("leaves {own} behind in development"),
        }
    }
}
