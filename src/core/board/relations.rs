//! Which kind of piece bears on which piece: the network's second set of inputs (threat inputs).
//!
//! Each names a side, a kind, a target and the target's square. The attacker's square is left out, so all of a kind are
//! found at once. They cost a third of the search's speed, and gained 29 Elo (7 to 51) in 333 games.
//!
//! | Kind | Targets |
//! | --- | --- |
//! | 0 to 4 | What the side's pawns, knights, bishops, rooks or queens attack or defend: any piece but their own king, and empty squares beside the enemy king. |
//! | 5 | The pieces beside its king. |
//! | 6 | Its passed pawns, and the pieces on the files in front of them. |
//! | 7 | Its pawns, and enemy knights and bishops on its first five ranks, where it has no pawn on a neighbouring file that is level with them or behind. |

use shakmaty::{Bitboard, ByColor, Color};

use super::position::{around, knight_strikes, pawn_strikes, sideways};
use super::rays::Rays;

/// What each of a side's six roles attacks or defends, its passed pawns' paths, and what its pawns cannot guard.
const KINDS: usize = 8;
const SETS: usize = 2 * KINDS;
/// A friend or a foe of each role.
const TARGETS: usize = 12;

/// A kind, a target, the side whose relation it is, and the target's square; numbered as White sees them.
#[derive(Clone, Copy, Debug)]
pub struct Relation(u16);

impl Relation {
    pub const COUNT: usize = SETS * TARGETS * 64;

    /// Its number as `side` sees it, whose squares are turned by `flip`.
    #[inline(always)]
    pub fn input(self, side: Color, flip: u8) -> usize {
        usize::from(self.0 ^ (side.fold_wb(0, 64) | u16::from(flip)))
    }
}

/// The default is an empty board's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Relations {
    /// The targets of each kind of relation, White's and then Black's.
    sets: [u64; SETS],
    /// White's pieces and Black's.
    sides: [u64; 2],
    /// The three bits of each square's role, from 1 for a pawn. Kings and empty squares are 0.
    role_bits: [u64; 3],
}

impl Relations {
    /// `roles` runs from pawns to kings.
    #[inline(always)]
    pub fn new(roles: [Bitboard; 6], sides: ByColor<Bitboard>) -> Self {
        let [pawns, knights, bishops, rooks, queens, _] = roles;
        let sets = [targets(Color::White, roles, sides), targets(Color::Black, roles, sides)];
        let role_bits = [(pawns | bishops | queens).0, (knights | bishops).0, (rooks | queens).0];
        Self { sets: bytemuck::cast(sets), sides: [sides.white.0, sides.black.0], role_bits }
    }

    /// The squares that hold different things.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> Bitboard {
        let by_side = |place: usize| self.sides[place] ^ other.sides[place];
        let by_role = |bit: usize| self.role_bits[bit] ^ other.role_bits[bit];
        Bitboard(by_side(0) | by_side(1) | by_role(0) | by_role(1) | by_role(2))
    }

    /// What turns `then` into these.
    #[inline(always)]
    pub fn changes<'a>(&'a self, then: &'a Self) -> Changes<'a> {
        let same = !self.differences(then).0;
        Changes { added: Walk::new(self, then, same), removed: Walk::new(then, self, same) }
    }
}

/// Yields a relation that was added and one that was removed, each with whether it is real, until neither is.
///
/// That makes one loop of it all, since the end of each loop is mispredicted.
pub struct Changes<'a> {
    added: Walk<'a>,
    removed: Walk<'a>,
}

impl Iterator for Changes<'_> {
    type Item = [(Relation, bool); 2];

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.added.unfinished | self.removed.unfinished == 0 {
            return None;
        }
        Some([self.added.step(), self.removed.step()])
    }
}

/// Goes through the relations of one position that another lacks.
struct Walk<'a> {
    own: &'a Relations,
    sets: [u64; SETS],
    /// A bit for each set that is not empty.
    unfinished: u32,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn new(own: &'a Relations, other: &Relations, same_squares: u64) -> Self {
        let (mut sets, mut unfinished) = (own.sets, 0_u16);
        for (index, set) in sets.iter_mut().enumerate() {
            *set &= !(other.sets[index] & same_squares);
            unfinished |= u16::from(*set != 0) << index;
        }
        Self { own, sets, unfinished: unfinished.into() }
    }

    /// The next relation and true, or past the last any relation and false.
    #[inline(always)]
    fn step(&mut self) -> (Relation, bool) {
        let own = self.own;
        let (index, found) = (self.unfinished.trailing_zeros() as usize % SETS, self.unfinished != 0);
        let set = self.sets[index];
        self.sets[index] = set & set.wrapping_sub(1);
        self.unfinished &= self.unfinished.wrapping_sub(u32::from(self.sets[index] == 0));
        let square = set.trailing_zeros() as usize % 64;
        let bit = |set: u64| (set >> square & 1) as usize;
        let role = bit(own.role_bits[0]) + 2 * bit(own.role_bits[1]) + 4 * bit(own.role_bits[2]);
        let (side, kind) = (index / KINDS, index % KINDS);
        let target = 2 * role + bit(own.sides[side]);
        (Relation((((kind * TARGETS + target) * 2 + side) * 64 + square) as u16), found)
    }
}

/// One side's targets in each kind of relation.
#[inline(always)]
fn targets(side: Color, roles: [Bitboard; 6], sides: ByColor<Bitboard>) -> [u64; KINDS] {
    let [pawns, knights, bishops, rooks, queens, kings] = roles;
    let (own, other, occupied) = (sides[side], sides[!side], sides.white | sides.black);
    let attackable = occupied & !(own & kings) | around(other & kings);
    let [left, right] = pawn_strikes(side, own & pawns);
    let sliders = Rays::new(own & rooks, own & bishops, occupied);
    let stopped = ahead(!side, other & pawns);
    let passed = own & pawns & !(stopped | sideways(stopped));
    let guardable = sideways(ahead(side, own & pawns) | own & pawns);
    let intruders = other & (knights | bishops) & Bitboard(side.fold_wb(!0 >> 24, !0 << 24));
    [
        ((left | right) & attackable).0,
        (knight_strikes(own & knights) & attackable).0,
        (sliders.diagonal() & attackable).0,
        (sliders.straight() & attackable).0,
        (Rays::new(own & queens, own & queens, occupied).all() & attackable).0,
        (around(own & kings) & attackable & occupied).0,
        ((passed | ahead(side, passed)) & occupied).0,
        ((own & pawns | intruders) & !guardable).0,
    ]
}

/// The squares in front of `pawns`, up to the last rank.
#[inline(always)]
fn ahead(side: Color, Bitboard(pawns): Bitboard) -> Bitboard {
    let step = |set: u64, by: u32| side.fold_wb(set << by, set >> by);
    let mut set = step(pawns, 8);
    set |= step(set, 8);
    set |= step(set, 16);
    Bitboard(set | step(set, 32))
}
