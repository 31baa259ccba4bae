//! Where the pieces stand, and what they attack.

use shakmaty::attacks::{self, king_attacks, knight_attacks, pawn_attacks};
use shakmaty::{
    Bitboard, ByColor, CastlingMode, Chess, Color, EnPassantMode, FromSetup, Piece, Position, PositionError,
    Role, Setup, Square,
};

use super::rays::{NOT_A, NOT_H, Rays, bishop_attacks, lines_through, rook_attacks};
use super::{Move, Relations, keys};

/// A position that is cheap to copy: the search makes a move on a copy and never unmakes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    roles: [Bitboard; 6],
    sides: [Bitboard; 2],
    squares: [Option<Role>; 64],
    pub(super) key: u64,
    pawn_key: u64,
    piece_keys: [u64; 2],
    pub(super) castling_rooks: Bitboard,
    pub(super) checkers: Bitboard,
    /// The pieces of the side to move that shield their king.
    pub(super) pinned: Bitboard,
    /// What the waiting side attacks, looking through the king of the side to move.
    pub(super) threats: Bitboard,
    pub(super) kings: [Square; 2],
    /// Set only if the capture is legal, so that equal keys mean a repetition by the rules.
    pub(super) en_passant: Option<Square>,
    pub(super) turn: Color,
    pub(super) halfmoves: u8,
    piece_count: u8,
}

/// A distinct number below 12 for each piece.
#[inline]
pub fn piece_index(piece: Piece) -> usize {
    piece.color as usize * 6 + piece.role as usize - 1
}

/// The squares attacked by pawns towards the a-file, and towards the h-file.
#[inline]
pub(super) fn pawn_strikes(side: Color, pawns: Bitboard) -> [Bitboard; 2] {
    let ahead = advance(side, pawns).0;
    [Bitboard(ahead >> 1 & 0x7f7f_7f7f_7f7f_7f7f), Bitboard(ahead << 1 & 0xfefe_fefe_fefe_fefe)]
}

/// Pawns never stand on a back rank, so a rotation moves either colour's without a branch.
#[inline]
pub(super) fn advance(side: Color, pawns: Bitboard) -> Bitboard {
    Bitboard(pawns.0.rotate_left(side.fold_wb(8, 56)))
}

/// The squares to the left and right.
#[inline(always)]
pub fn sideways(Bitboard(squares): Bitboard) -> Bitboard {
    Bitboard(squares >> 1 & NOT_H | squares << 1 & NOT_A)
}

/// The squares, and their neighbours.
#[inline(always)]
pub fn around(squares: Bitboard) -> Bitboard {
    let wide = squares | sideways(squares);
    wide | wide.shift(8) | wide.shift(-8)
}

impl Board {
    pub fn new(position: &Chess) -> Self {
        let mut board = Self {
            roles: [Bitboard::EMPTY; 6],
            sides: [Bitboard::EMPTY; 2],
            squares: [None; 64],
            key: 0,
            pawn_key: 0,
            piece_keys: [0; 2],
            castling_rooks: position.castles().castling_rights(),
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            threats: Bitboard::EMPTY,
            kings: [Square::A1; 2],
            en_passant: position.ep_square(EnPassantMode::Legal),
            turn: position.turn(),
            halfmoves: position.halfmoves().try_into().unwrap_or(u8::MAX),
            piece_count: 0,
        };
        for (square, piece) in position.board() {
            board.put(piece, square);
            if piece.role == Role::King {
                board.kings[piece.color as usize] = square;
            }
        }
        board.key ^= keys::castling(board.castling_rooks)
            ^ keys::en_passant(board.en_passant)
            ^ board.turn.fold_wb(0, keys::TURN);
        board.survey();
        board
    }

    pub fn to_referee(self) -> Option<Chess> {
        Chess::from_setup(self.to_setup(), CastlingMode::Chess960)
            .or_else(PositionError::ignore_too_much_material)
            .or_else(PositionError::ignore_impossible_check)
            .ok()
    }

    pub fn to_setup(self) -> Setup {
        let mut setup = Setup::empty();
        for (square, piece) in self.placements() {
            setup.board.set_piece_at(square, piece);
        }
        setup.turn = self.turn;
        setup.castling_rights = self.castling_rooks;
        setup.ep_square = self.en_passant;
        setup.halfmoves = self.halfmoves.into();
        setup
    }

    #[inline]
    pub fn turn(&self) -> Color {
        self.turn
    }

    #[inline]
    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline]
    pub fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    /// Hashes one side's pieces other than pawns.
    #[inline]
    pub fn piece_key(&self, side: Color) -> u64 {
        self.piece_keys[side as usize]
    }

    /// Hashes the squares on which the side to move has a piece under attack.
    #[inline]
    pub fn threat_key(&self) -> u64 {
        (self.threats & self.side(self.turn)).0.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(14)
    }

    /// Plies since the last capture or pawn move.
    #[inline]
    pub fn halfmoves(&self) -> usize {
        self.halfmoves.into()
    }

    #[inline]
    pub fn piece_count(&self) -> usize {
        self.piece_count.into()
    }

    #[inline]
    pub fn can_castle(&self) -> bool {
        self.castling_rooks.any()
    }

    #[inline]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    #[inline]
    pub fn is_threatened(&self, square: Square) -> bool {
        self.threats.contains(square)
    }

    #[inline]
    pub fn role(&self, role: Role) -> Bitboard {
        self.roles[role as usize - 1]
    }

    #[inline]
    pub fn side(&self, side: Color) -> Bitboard {
        self.sides[side as usize]
    }

    #[inline]
    pub fn pieces(&self, side: Color, role: Role) -> Bitboard {
        self.side(side) & self.role(role)
    }

    /// One side's knights, bishops, rooks and queens.
    #[inline]
    pub fn officers(&self, side: Color) -> Bitboard {
        self.side(side) & !(self.role(Role::Pawn) | self.role(Role::King))
    }

    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.sides[0] | self.sides[1]
    }

    #[inline]
    pub fn king(&self, side: Color) -> Square {
        self.kings[side as usize]
    }

    #[inline]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.squares[square as usize]
    }

    #[inline(always)]
    pub fn relations(&self) -> Relations {
        Relations::new(self.roles, ByColor { white: self.side(Color::White), black: self.side(Color::Black) })
    }

    pub fn placements(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| {
            let color = Color::from_white(self.side(Color::White).contains(square));
            Some((square, self.role_at(square)?.of(color)))
        })
    }

    /// The piece that a legal move moves.
    #[inline]
    pub fn mover(&self, mv: Move) -> Piece {
        self.role_at(mv.from()).unwrap_or(Role::Pawn).of(self.turn)
    }

    /// What a legal move captures.
    #[inline]
    pub fn victim(&self, mv: Move) -> Option<Role> {
        // En passant lands on an empty square.
        mv.is_capture().then(|| self.role_at(mv.to()).unwrap_or(Role::Pawn))
    }

    #[inline]
    pub(super) fn diagonal_sliders(&self) -> Bitboard {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    #[inline]
    pub fn straight_sliders(&self) -> Bitboard {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    /// Both sides' attackers of a square, with sliders blocked by `occupied`.
    #[inline(always)]
    pub(super) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        pawn_attacks(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | pawn_attacks(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | knight_attacks(square) & self.role(Role::Knight)
            | king_attacks(square) & self.role(Role::King)
            | bishop_attacks(square, occupied) & self.diagonal_sliders()
            | rook_attacks(square, occupied) & self.straight_sliders()
    }

    /// For each role from pawn to king, the squares from which it would check the waiting side.
    #[inline(always)]
    pub fn checking_squares(&self) -> [Bitboard; 6] {
        let king = self.king(!self.turn);
        let (diagonal, straight) =
            (bishop_attacks(king, self.occupied()), rook_attacks(king, self.occupied()));
        let (pawn, knight) = (pawn_attacks(!self.turn, king), knight_attacks(king));
        [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY]
    }

    /// Whether the moved piece itself gives check.
    #[inline]
    pub fn checks_directly(&self, mv: Move) -> bool {
        let king = self.king(!self.turn);
        let [straight, diagonal] = lines_through(king);
        let (pawn, knight) = (pawn_attacks(!self.turn, king), knight_attacks(king));
        let aims = [pawn, knight, diagonal, straight, diagonal | straight, Bitboard::EMPTY];
        aims[self.mover(mv).role as usize - 1].contains(mv.to())
            && attacks::between(mv.to(), king).is_disjoint(self.occupied())
    }

    #[inline]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.squares[square as usize] = Some(piece.role);
        self.piece_count += 1;
        self.toggle(piece, square);
    }

    #[inline]
    pub(super) fn lift(&mut self, piece: Piece, square: Square) {
        self.squares[square as usize] = None;
        self.piece_count -= 1;
        self.toggle(piece, square);
    }

    #[inline]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.roles[piece.role as usize - 1].toggle(square);
        self.sides[piece.color as usize].toggle(square);
        let key = keys::piece(piece, square);
        let pawn_part = if piece.role == Role::Pawn { key } else { 0 };
        self.key ^= key;
        self.pawn_key ^= pawn_part;
        self.piece_keys[piece.color as usize] ^= key ^ pawn_part;
    }

    /// Finds the checks, pins and threats that make move generation legal.
    #[inline(always)]
    pub(super) fn survey(&mut self) {
        let (king, theirs) = (self.king(self.turn), self.side(!self.turn));
        let (pawns, knights) = (theirs & self.role(Role::Pawn), theirs & self.role(Role::Knight));
        let (diagonal, straight) = (theirs & self.diagonal_sliders(), theirs & self.straight_sliders());
        let occupied = self.occupied().without(king);

        self.checkers = pawn_attacks(self.turn, king) & pawns | knight_attacks(king) & knights;
        self.pinned = Bitboard::EMPTY;
        let [straight_lines, diagonal_lines] = lines_through(king);
        for slider in straight_lines & straight | diagonal_lines & diagonal {
            let shields = attacks::between(king, slider) & occupied;
            if shields.is_empty() {
                self.checkers.add(slider);
            } else if !shields.more_than_one() {
                self.pinned |= shields & !theirs;
            }
        }

        let [left, right] = pawn_strikes(!self.turn, pawns);
        let steps = left | right | king_attacks(self.king(!self.turn)) | knight_strikes(knights);
        self.threats = steps | Rays::new(straight, diagonal, occupied).all();
    }
}

/// All knights at once, which spares a loop of unpredictable length.
#[inline]
pub(super) fn knight_strikes(Bitboard(knights): Bitboard) -> Bitboard {
    let one_file = knights >> 1 & 0x7f7f_7f7f_7f7f_7f7f | knights << 1 & 0xfefe_fefe_fefe_fefe;
    let two_files = knights >> 2 & 0x3f3f_3f3f_3f3f_3f3f | knights << 2 & 0xfcfc_fcfc_fcfc_fcfc;
    Bitboard(one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8)
}
