//! The reasons that win no material: a weakness that one line leaves and the other does not, or a move's idea.

use serde::Serialize;
use shakmaty::{Chess, Color, Position, Square};

use super::course::{Course, exchange, lead};
use super::features::{Name, besiegers};
use super::motif::square_names;
use super::threat::{self, mating_move};
use super::{Comparison, Facts, Kind, Reason, phrases};
use crate::explain::side_name;
use crate::rules::after_null_move;

/// A weakness must arise within the first of these plies, an attack or a trade within the second, and last to the third.
const AT_ONCE: usize = 4;
const SOON: usize = 6;
const HORIZON: usize = 10;
/// In centipawns: a smaller gap needs no cause, and a wider one has a graver cause than a file or a weak pawn.
const LEAST_GAP: i32 = 30;
const MOST_SLIGHT_GAP: i32 = 220;
/// In centipawns: an ending is won from the first, and drawn up to the second.
const WON: i32 = 200;
const DRAWN: i32 = 40;
/// An attack on the king shows in the attacker's score.
const ATTACKING_SCORE: i32 = 70;

#[derive(Clone, Debug, Serialize)]
pub struct Feature {
    pub name: Name,
    #[serde(serialize_with = "square_names")]
    squares: Vec<Square>,
    /// How far the line must go to show it.
    #[serde(skip)]
    plies: usize,
    #[serde(skip)]
    deed: String,
}

impl Course<'_> {
    fn quiet_plies(&self) -> Vec<usize> {
        (1..=self.moves.len().min(HORIZON)).filter(|&plies| self.is_quiet(plies)).collect()
    }

    /// A weakness of `side` that this line makes and keeps, and that `other` ends without.
    fn weakness(&self, other: &Course, side: Color, name: Name) -> Option<Feature> {
        let start = name.squares(&self.positions[0], side);
        let count = |course: &Course, plies: usize| name.squares(&course.positions[plies], side).count();
        let (own, others) = (self.quiet_plies(), other.quiet_plies());
        let level = start.count().max(count(other, *others.last()?));
        let plies = *own.iter().rev().take_while(|&&plies| count(self, plies) > level).last()?;
        let squares = name.squares(&self.positions[plies], side);
        // What a side does to itself later on is its own choice, and not this move's doing.
        let cause = (0..plies).rfind(|&ply| count(self, ply) <= level)?;
        let is_recapture =
            || self.moves[cause].is_capture() && self.moves[cause].to() == self.moves[cause - 1].to();
        let is_imposed = cause == 0 || self.positions[cause].turn() != side || is_recapture();
        let is_even =
            |at: usize| (lead(&self.positions[at], side) - lead(&self.positions[0], side)).abs() <= 1;
        let stays_home =
            || self.positions[0].board().king_of(side) == self.positions[plies].board().king_of(side);
        let is_fair = cause < AT_ONCE
            && plies <= SOON
            && is_imposed
            && (is_even(plies) || name.is_grave())
            && (name != Name::KingShelter || stays_home())
            && other.moves.len() >= plies
            && others.iter().all(|&at| at < plies || count(other, at) < squares.count())
            && (name != Name::Castling || self.positions[0].castles().has_color(side));
        // A pawn that only moved up is not the new one.
        let is_new = |square: &Square| !start.into_iter().any(|old| old.file() == square.file());
        let new = squares.into_iter().find(is_new).or((squares & !start).first()).filter(|_| is_fair)?;
        let deed = name.deed(self.positions[plies].board(), side, squares, new);
        Some(Feature { name, squares: squares.into_iter().collect(), plies, deed })
    }

    /// How soon two pieces or more bear on the king of `side`, after two checks or threats of mate, or three after one.
    fn attack(&self, side: Color) -> Option<usize> {
        let mut blows = 0;
        let at_first = besiegers(self.positions[0].board(), side).count();
        self.turns(!side, SOON).map(|ply| ply + 1).find(|&plies| {
            let (position, board) = (&self.positions[plies], self.positions[plies].board());
            let attackers = besiegers(board, side);
            let threatens_mate =
                || after_null_move(position).is_some_and(|passed| mating_move(&passed).is_some());
            blows += usize::from(position.is_check() || (attackers.more_than_one() && threatens_mate()));
            let is_massed = attackers.count() > at_first.max(2) && (attackers & board.queens()).any();
            let has_force =
                (board.by_color(!side) & !board.pawns()).count() > 3 || board.by_piece((!side).queen()).any();
            has_force && attackers.more_than_one() && (blows >= 2 || (is_massed && blows > 0))
        })
    }

    /// How soon both queens are gone.
    fn queen_trade(&self, within: usize) -> Option<usize> {
        let queens = |plies: usize, side: Color| self.positions[plies].board().by_piece(side.queen()).count();
        let is_traded = |&plies: &usize| {
            Color::ALL.into_iter().all(|side| (queens(0, side), queens(plies, side)) == (1, 0))
        };
        (1..=self.moves.len().min(within)).find(is_traded)
    }

    /// Whether the move at `ply` offers a piece or the exchange, and the line takes it.
    fn offers(&self, ply: usize) -> bool {
        self.moves.get(ply + 1).is_some_and(|answer| answer.to() == self.moves[ply].to())
            && exchange(&self.positions[ply], self.moves[ply]) <= -2
    }

    /// How soon even trades bring a simpler kind of ending, and what it is called.
    fn simplification(&self) -> Option<(usize, &'static str)> {
        let start = &self.positions[0];
        let is_simpler = |&plies: &usize| ending(&self.positions[plies]).0 > ending(start).0;
        let plies = self.quiet_plies().into_iter().filter(|&plies| plies < SOON).find(is_simpler)?;
        let is_even = (lead(&self.positions[plies], start.turn()) - lead(start, start.turn())).abs() <= 1;
        is_even.then(|| (plies, ending(&self.positions[plies]).1))
    }
}

/// How simple a position is, and its name as an ending.
fn ending(position: &Chess) -> (u8, &'static str) {
    let board = position.board();
    let pieces = board.occupied() & !board.pawns() & !board.kings();
    match pieces.count() {
        0 => (3, "pawn ending"),
        _ if board.queens().any() => (0, ""),
        1..=2 if pieces == board.rooks() => (2, "rook ending"),
        1..=2 => (2, "ending"),
        3..=6 => (1, "ending"),
        _ => (1, "position without queens"),
    }
}

impl Comparison<'_> {
    /// The worst that `side` suffers in its worse line and not in its better one.
    fn feature(&self, side: Color) -> Option<Feature> {
        let (course, other) = self.lines_against(side);
        let (score, other_score) = self.scores_of(!side);
        let whole = |name, plies, deed| Feature { name, squares: Vec::new(), plies, deed };
        let trade = || {
            let (plies, name) = course.simplification().filter(|_| other.simplification().is_none())?;
            let verdict = match side == self.mover {
                true if score >= WON && other_score < WON - DRAWN => "lost",
                true if score.abs() <= DRAWN && other_score <= -WON => "drawn",
                false if score >= WON && other_score < WON - DRAWN => "won",
                _ => return None,
            };
            Some(whole(Name::Ending, plies, format!("trades into a {verdict} {name}")))
        };
        let attack = || {
            let plies = (score >= ATTACKING_SCORE).then(|| course.attack(side))??;
            let deed = format!("gives {} an attack on the king", side_name(!side));
            other.attack(side).is_none().then(|| whole(Name::KingAttack, plies, deed))
        };
        let mut names =
            Name::LASTING.into_iter().filter(|name| name.is_grave() || self.gap() <= MOST_SLIGHT_GAP);
        (self.gap() >= LEAST_GAP).then_some(())?;
        let queens = || {
            let plies = course.queen_trade(AT_ONCE).filter(|_| other.queen_trade(HORIZON).is_none())?;
            (other.moves.len() >= SOON)
                .then(|| whole(Name::QueenTrade, plies, "leads to a trade of queens".into()))
        };
        trade()
            .or_else(attack)
            .or_else(|| names.find_map(|name| course.weakness(other, side, name)))
            .or_else(queens)
    }

    fn rest(&self, course: &Course, plies: usize) -> String {
        if plies > 1 { format!(": {}", self.words(course.moves, 1, plies)) } else { String::new() }
    }

    /// What the move gives away, short of material.
    pub(super) fn concession(&self) -> Option<Reason> {
        let feature = self.feature(self.mover)?;
        let text = phrases::capitalised(&feature.deed) + &self.rest(&self.own, feature.plies);
        let shown = &self.own.moves[..feature.plies.max(2).min(self.own.moves.len())];
        Some(self.against(
            Kind::Positional,
            text,
            shown,
            Facts { feature: Some(feature), ..Facts::default() },
        ))
    }

    /// The reply is a sacrifice that works.
    pub(super) fn allowed_sacrifice(&self) -> Option<Reason> {
        let is_new = self.own.offers(1) && self.best.moves.get(1) != self.own.moves.get(1);
        let shown = &self.own.moves[..self.own.moves.len().min(SOON)];
        (is_new && self.gap() >= LEAST_GAP && self.scores_of(!self.mover).0 != 0).then(|| {
            let text = format!("Allows a sacrifice: {}", self.words(shown, 1, shown.len()));
            self.against(Kind::AllowsThreat, text, shown, Facts::default())
        })
    }

    /// The reply comes with a threat, and so gains time.
    pub(super) fn lost_time(&self) -> Option<Reason> {
        let reply = *self.own.moves.get(1).filter(|reply| !reply.is_capture() && self.gap() >= LEAST_GAP)?;
        let threat = threat::made_by(&self.own.positions[1], reply)?;
        let text = format!("Allows {}, which threatens {threat}", self.words(self.own.moves, 1, 2));
        (self.best.moves.get(1) != Some(&reply))
            .then(|| self.against(Kind::AllowsThreat, text, &self.own.moves[..2], Facts::default()))
    }

    /// What the best move threatens, gains or prevents.
    pub(super) fn idea(&self) -> Option<Reason> {
        (self.gap() >= LEAST_GAP).then_some(())?;
        let said = |deed: String, plies: usize, feature| {
            let text = format!("Misses {}, which {deed}", self.best_move());
            self.missed(
                Kind::MissesIdea,
                text,
                &self.best.moves[..plies],
                Facts { feature, ..Facts::default() },
            )
        };
        let gains = |feature: Feature| {
            said(feature.deed.clone() + &self.rest(&self.best, feature.plies), feature.plies, Some(feature))
        };
        let threatens = || {
            let [best, own] = [&self.best, &self.own].map(|course| course.moves[0]);
            // What a capture threatens is beside the point while it can be taken back.
            let is_taken = self.best.moves.get(1).is_some_and(|reply| reply.to() == best.to());
            let threat = (!is_taken).then(|| threat::made_by(self.game.position(), best))??;
            let is_shared = threat::made_by(self.game.position(), own).is_some_and(|same| same == threat);
            (!is_shared).then(|| said(format!("threatens {threat}"), 1, None))
        };
        let prevents = || {
            self.prevents_reply()
                .then(|| said(format!("prevents {}", self.words(self.own.moves, 1, 2)), 1, None))
        };
        let offers = || {
            let plies = self.best.moves.len().min(SOON - 1);
            self.best
                .offers(0)
                .then(|| said(format!("is a sacrifice{}", self.rest(&self.best, plies)), plies, None))
        };
        let feature = self.feature(!self.mover);
        (feature.clone().filter(|feature| feature.name.is_grave()).map(gains))
            .or_else(offers)
            .or_else(threatens)
            .or_else(prevents)
            .or_else(|| feature.map(gains))
    }
}
