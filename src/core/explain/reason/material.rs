//! The reasons that are about material: what a move loses, or fails to win.

use serde::Serialize;
use shakmaty::{Color, Move, Position, Role};

use super::course::{Course, exchange, lead, worth};
use super::haul::{Certainty, Haul};
use super::motif::{Motif, Name};
use super::proof::Goal;
use super::{Comparison, Facts, Kind, Reason, phrases};
use crate::engine::Value;
use crate::explain::uci_line;

/// In centipawns for each pawn: a gap so wide pays for material, and a score so high shows a lead.
const PAID: i32 = 90;
const SHOWN: i32 = 70;
/// Scores far from level flatten, so no material needs a wider gap.
const MOST_PAID: i32 = 300;
/// From this score on a game is decided, and the lines throw material about.
const DECIDED: i32 = 500;

/// The mover's, beyond equal trades.
#[derive(Clone, Debug, Serialize)]
pub struct Material {
    lost: Vec<&'static str>,
    won: Vec<&'static str>,
    /// The plies that are not counted: a capture that the best move makes too, or the move's own promotion.
    from: usize,
    pub forced: bool,
    #[serde(skip)]
    pub net: i32,
}

/// A haul that the scores bear out, and that the other line lacks.
pub struct Claim {
    pub haul: Haul,
    certainty: Certainty,
}

impl Comparison<'_> {
    /// 1 if both moves take the same piece, and the best one keeps it.
    fn shared_plies(&self) -> usize {
        let [best, own] = [&self.best, &self.own].map(|course| course.moves[0]);
        let is_kept = self.best.moves.get(1).is_none_or(|reply| reply.to() != best.to());
        usize::from(best.is_capture() && own.is_capture() && best.to() == own.to() && is_kept)
    }

    fn own_hauls(&self) -> Vec<Haul> {
        let own = self.own.moves[0];
        let is_new_piece =
            own.is_promotion() && self.own.moves.get(1).is_some_and(|reply| reply.to() != own.to());
        self.own.hauls(!self.mover, self.shared_plies().max(usize::from(is_new_piece)))
    }

    /// The shortest stretch of the line that wins `side` something, unless a longer one wins far more.
    pub(super) fn claim(&self, side: Color) -> Option<Claim> {
        if matches!(self.own_value, Value::Mate(1..)) {
            return None;
        }
        let (course, other) = self.lines_against(!side);
        let hauls =
            if side == self.mover { course.hauls(side, self.shared_plies()) } else { self.own_hauls() };
        let others = if hauls.is_empty() { Vec::new() } else { other.hauls(side, self.shared_plies()) };
        let same = others.iter().filter(|same| same.is_kept).map(|same| same.net).max().unwrap_or(0);
        let most = hauls.iter().map(|haul| haul.net).max().unwrap_or(0);
        let mut found: Option<Claim> = None;
        for haul in hauls {
            let first = found.as_ref().map(|first| first.haul.net);
            let (least, certainty) = match first {
                None => (1, Certainty::Line),
                Some(pawns @ ..3) => (pawns + 2, Certainty::Line),
                Some(piece) => (piece + 4, Certainty::Forced),
            };
            // A piece may fall on top of what both lines lose.
            let is_extra =
                most - same >= haul.net && others.iter().all(|same| same.taken.first() != haul.taken.first());
            let same = if is_extra && haul.plies <= 2 && haul.net >= 3 { 0 } else { same };
            let claim = (haul.net >= least).then(|| self.borne_out(haul, same)).flatten();
            found = claim.filter(|claim| claim.certainty >= certainty).or(found);
        }
        found
    }

    /// `same` is the most that the other line wins for that side.
    fn borne_out(&self, haul: Haul, same: i32) -> Option<Claim> {
        let (side, (course, other)) = (haul.side, self.lines_against(!haul.side));
        let ((score, other_score), gap) = (self.scores_of(side), self.gap().min(self.felt_gap()));
        let ahead = lead(&course.positions[haul.plies], side).min(8);
        let is_paid = |pawns: i32| gap >= (PAID * pawns).min(MOST_PAID);
        let (is_loss, is_decided) = (side != self.mover, other_score >= DECIDED);
        let is_at_once = is_loss && haul.plies <= 3 && haul.is_safe;
        // A best move that offers material, or throws it away later in a lost game, excuses no piece left to be taken.
        let is_apart = || {
            let half = Goal { side, lead: lead(&other.positions[haul.from], side) + (haul.net + 1) / 2 };
            let is_offer = exchange(self.game.position(), other.moves[0]) < 0 && is_paid(haul.net);
            is_offer || ((is_decided || is_paid(haul.net)) && !half.is_forced(&other.positions[1], 3))
        };
        let more = if same > 0 && is_at_once && is_apart() { haul.net } else { haul.net - same };
        let is_shown =
            score >= SHOWN * ahead && (gap >= (15 + 30 * more).min(150) || (is_decided && is_at_once));
        // A lead that the score knows nothing of has been paid for.
        let is_unfelt = score < 100 * ahead - 300 && !(is_loss && is_paid(haul.net));
        let is_hollow = haul.plies > 1 && !is_at_once && (is_unfelt || (score == 0 && ahead > 1));
        let is_gambit = !haul.is_safe && score < 100 * ahead - 50;
        let is_bound_to_promote = haul.promotes && other.promotes(side);
        let is_felt = is_paid(more) || (is_shown && (haul.is_kept || is_at_once));
        if more <= 0 || !is_felt || is_hollow || is_gambit || is_bound_to_promote {
            return None;
        }
        let certainty = course.certainty(&haul);
        let is_sure = match certainty {
            Certainty::Forced => true,
            Certainty::Half => haul.is_kept,
            // No defence scores better, so a score that shows the material speaks for them all.
            Certainty::Line => haul.is_kept && !is_decided && (is_shown || is_paid(more + 1)),
            Certainty::Gift => false,
        };
        is_sure.then_some(Claim { haul, certainty })
    }

    fn behind_in_trade(&self) -> i32 {
        self.game.just_taken().iter().fold(0, |before, &role| worth(role) - before)
    }

    /// Whether the mover is behind, on the board or in the trade under way, by about as much as the best move takes.
    fn is_owed(&self, haul: &Haul) -> bool {
        let behind = self.behind_in_trade().max(-lead(&self.best.positions[0], self.mover));
        haul.from == 0 && behind >= haul.net - i32::from(haul.net >= 3)
    }

    pub(super) fn gain(&self, Claim { haul, certainty }: &Claim) -> String {
        let verb = if *certainty == Certainty::Forced { "wins" } else { "should win" };
        format!("{verb}{} {}", if self.is_owed(haul) { " back" } else { "" }, phrases::material(haul))
    }

    /// "12. Qa4+ forks…", or "after 12. Bxf6 Qxf6, 13. Nd5 forks…".
    fn deed(&self, moves: &[Move], from: usize, Motif { ply, deed, .. }: &Motif) -> String {
        let before =
            if *ply > from { format!("after {}, ", self.words(moves, from, *ply)) } else { String::new() };
        format!("{before}{} {deed}", self.words(moves, *ply, ply + 1))
    }

    /// It speaks of the move's own line alone.
    pub(super) fn loss(&self, claim @ Claim { haul, certainty }: &Claim) -> Reason {
        let moves = &self.own.moves[..haul.plies];
        let line = self.words(moves, 1, haul.plies);
        let start = lead(self.game.position(), haul.side);
        let goal = Goal { side: haul.side, lead: start + haul.net - i32::from(haul.net >= 3) };
        if haul.promotes {
            let text = format!("Lets a pawn promote: {line}");
            return self
                .with_threat(self.against(Kind::AllowsPromotion, text, moves, Facts::default()), goal);
        }
        let motif = Motif::find(&self.own, haul.side, haul, None);
        let uncounted = moves[..haul.from].iter().filter_map(|own| own.capture()).map(worth).sum::<i32>();
        let verb = match *certainty {
            _ if uncounted - self.behind_in_trade() >= haul.net => "Gives back",
            Certainty::Forced => "Loses",
            _ => "Leads to the loss of",
        };
        let loses = format!("{verb} {}", phrases::material(haul));
        let text = match &motif {
            Some(Motif { name: Name::Hanging, deed, .. }) => format!("Leaves {deed} hanging: {line}"),
            Some(Motif { name: Name::Miscount, deed, .. }) => format!("{loses}: {line}. {deed}"),
            Some(motif) => format!("{loses}: {}", self.deed(moves, 1, motif)),
            None => format!("{loses}: {line}"),
        };
        let motif = motif.map(|motif| Motif { ply: motif.ply - 1, ..motif });
        let facts = Facts { material: Some(Material::new(claim, self.mover)), motif, ..Facts::default() };
        let mut loss = self.with_threat(self.against(Kind::LosesMaterial, text, moves, facts), goal);
        if loss.facts.threat.is_none() && haul.plies <= 3 && self.leaves_guard() {
            loss.text +=
                &format!(" The {} was guarding {}.", phrases::role_name(moves[0].role()), moves[1].to());
        }
        loss
    }

    /// Whether the moved piece guarded what the reply takes, and no longer does.
    fn leaves_guard(&self) -> bool {
        let [own, reply] = [0, 1].map(|ply| self.own.moves[ply]);
        let guards =
            |ply: usize, from| self.own.positions[ply].board().attacks_from(from).contains(reply.to());
        let is_plain = reply.is_capture() && reply.to() != own.to() && !own.is_castle();
        is_plain && own.from().is_some_and(|from| guards(0, from)) && !guards(1, own.to())
    }

    /// Adds what the best move loses too, if that is half as much or more.
    pub(super) fn with_unavoidable(&self, loss: Reason, lost: &Haul) -> Reason {
        let is_as_bad = |same: &Haul| {
            (lost.net.div_euclid(2).max(1)..lost.net).contains(&same.net)
                && same.is_kept
                && !same.promotes
                && self.best.certainty(same) == Certainty::Forced
        };
        let is_offer = exchange(self.game.position(), self.best.moves[0]) < 0;
        let same = self.best.hauls(lost.side, self.shared_plies()).into_iter().find(is_as_bad);
        let Some(same) = same.filter(|_| !lost.promotes && !is_offer) else { return loss };
        Reason {
            text: format!("{} Even {} loses {}.", loss.text, self.best_move(), phrases::material(&same)),
            better: uci_line(self.game, &self.best.moves[..same.plies]),
            is_parried: false,
            ..loss
        }
    }

    /// Material that is given at once, where the score shows play for it.
    pub(super) fn sacrifice(&self) -> Option<Reason> {
        let haul = self.own_hauls().into_iter().next().filter(|haul| haul.plies <= 3 && haul.is_kept)?;
        let ahead = lead(&self.own.positions[haul.plies], haul.side);
        let is_offer = exchange(self.game.position(), self.own.moves[0]) < 0 && !haul.promotes;
        if !is_offer || ahead <= 0 || self.scores_of(haul.side).0 >= SHOWN * ahead {
            return None;
        }
        let shown = &self.own.moves[..(haul.plies + 1).min(self.own.moves.len())];
        let line = self.words(shown, 1, shown.len());
        let text = format!("Gives up {}, with some compensation: {line}", phrases::material(&haul));
        Some(self.against(Kind::Sacrifice, text, shown, Facts::default()))
    }

    pub(super) fn missed_haul(&self, claim @ Claim { haul, .. }: &Claim) -> Reason {
        let moves = &self.best.moves[..haul.plies];
        let rest =
            if haul.plies > 1 { format!(": {}", self.words(moves, 1, haul.plies)) } else { String::new() };
        if haul.promotes {
            let deed = if moves[0].is_promotion() { "promotes" } else { "gets a pawn through" };
            let text = format!("Misses {}, which {deed}{rest}", self.best_move());
            return self.missed(Kind::MissesPromotion, text, moves, Facts::default());
        }
        let own = self.own.moves[0];
        let owed = (own.is_capture() && !self.game.just_taken().is_empty()).then(|| own.to());
        let (motif, gain) = (Motif::find(&self.best, self.mover, haul, owed), self.gain(claim));
        // After a capture, taking back is no gift.
        let takes_back = haul.plies == 1 && (self.is_owed(haul) || self.behind_in_trade() > 0);
        let deed = match &motif {
            _ if takes_back => gain,
            Some(Motif { name: Name::Hanging, deed, .. }) => format!("takes {deed} for nothing"),
            Some(Motif { ply: 0, deed, .. }) => format!("{gain}: it {deed}"),
            Some(motif) => format!("{gain}: {}", self.deed(moves, 1, motif)),
            None => format!("{gain}{rest}"),
        };
        let text = format!("Misses {}, which {deed}", self.best_move());
        let material = Some(Material::new(claim, self.mover));
        self.missed(Kind::MissesMaterial, text, moves, Facts { material, motif, ..Facts::default() })
    }

    /// A move that takes as much at once has not missed it, whatever it loses later.
    pub(super) fn missed_claim(&self) -> Option<Claim> {
        let taken = |course: &Course| course.moves[0].capture().map_or(0, worth);
        self.claim(self.mover).filter(|Claim { haul, .. }| match haul.promotes {
            true => !self.own.moves[0].is_promotion(),
            false => haul.plies > 1 || taken(&self.own) < taken(&self.best),
        })
    }
}

impl Material {
    fn new(Claim { haul, certainty }: &Claim, mover: Color) -> Self {
        let names = |roles: &[Role]| roles.iter().copied().map(phrases::role_name).collect();
        let (lost, won) =
            if haul.side == mover { (&haul.given, &haul.taken) } else { (&haul.taken, &haul.given) };
        let forced = *certainty == Certainty::Forced;
        Self { lost: names(lost), won: names(won), from: haul.from, forced, net: haul.net }
    }
}
