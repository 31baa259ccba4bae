//! The reasons that are about material: what a move loses, or fails to win.

use serde::Serialize;
use shakmaty::{Color, Move, Position, Role};

use super::course::{Course, Haul, exchange, lead, worth};
use super::motif::{Motif, Name};
use super::{Comparison, Facts, Kind, Reason, centipawns, phrases};
use crate::explain::analysis::uci_line;

/// A score gap of more centipawns for each pawn of the material, and for one more, has another cause too.
const MOST_PER_PAWN: i32 = 150;

/// The mover's, beyond equal trades.
#[derive(Clone, Debug, Serialize)]
pub struct Material {
    lost: Vec<&'static str>,
    won: Vec<&'static str>,
}

/// What the move loses and what it fails to win, beyond what the best move does.
pub struct Hauls {
    pub lost: Option<Haul>,
    pub missed: Option<Haul>,
}

impl Comparison<'_> {
    /// What both lines win or lose explains nothing.
    pub(super) fn hauls(&self) -> Hauls {
        let beyond = |course: &Course, other: &Course, side: Color| {
            let (haul, same) = (course.haul(side)?, other.haul(side));
            let is_bound_to_promote = haul.promotes && same.as_ref().is_some_and(|same| same.promotes);
            let more = haul.net - same.map_or(0, |same| same.net);
            // With much compensation the material is not the point. Scores far from level flatten, hence the cap.
            let is_felt = more > 0 && self.gap() >= (15 + 30 * more).min(MOST_PER_PAWN);
            let first_move = course.moves.get(usize::from(side != self.mover));
            let is_at_once = first_move.is_some_and(|first| first.capture() == Some(Role::Pawn));
            // A gap too wide for a pawn is put down to one only if it falls at once.
            let is_aside = haul.taken == [Role::Pawn] && !is_at_once && self.is_more_than(&haul);
            (is_felt && !is_aside && !is_bound_to_promote && !self.is_gambit(course, side, &haul))
                .then_some(haul)
        };
        // A move that takes as much at once has not missed it, whatever it loses later.
        let [own_take, best_take] =
            [&self.own, &self.best].map(|course| course.moves[0].capture().map_or(0, worth));
        let missed = beyond(&self.best, &self.own, self.mover)
            .filter(|haul| haul.promotes || haul.plies > 1 || own_take < best_take);
        Hauls { lost: beyond(&self.own, &self.best, !self.mover), missed }
    }

    pub(super) fn material(&self, Hauls { lost, missed }: &Hauls) -> Option<Reason> {
        match (lost.as_ref(), missed.as_ref()) {
            (Some(lost), Some(missed)) if lost.net > 1 && missed.net > 1 && !missed.promotes => {
                let loss = self.lost_haul(lost);
                let text = format!(
                    "{} It also misses {}, which {}.",
                    loss.text,
                    self.best_move(),
                    self.gain(missed)
                );
                Some(Reason { text, better: self.missed_haul(missed).better, ..loss })
            }
            (lost, Some(missed)) if lost.is_none_or(|lost| missed.net > lost.net) => {
                Some(self.missed_haul(missed))
            }
            (lost, _) => lost.map(|lost| self.lost_haul(lost)),
        }
    }

    /// Whether the loser could take back and merely chooses not to. If a tactic forbade it, the score would show the gain.
    fn is_gambit(&self, course: &Course, side: Color, haul: &Haul) -> bool {
        let (before, last) = (&course.positions[haul.plies - 1], course.moves[haul.plies - 1]);
        let score =
            if side == self.mover { centipawns(self.best_value) } else { -centipawns(self.own_value) };
        let shows = score >= 100 * lead(&course.positions[0], side) + 50;
        before.turn() == side && exchange(before, last) <= 0 && !shows
    }

    fn is_more_than(&self, haul: &Haul) -> bool {
        self.gap() > MOST_PER_PAWN * (haul.net + 1)
    }

    fn behind_in_trade(&self) -> i32 {
        self.game.just_taken().iter().fold(0, |before, &role| worth(role) - before)
    }

    /// Whether the mover is behind, on the board or in the trade under way, by about as much as the best move takes.
    fn is_owed(&self, haul: &Haul) -> bool {
        self.behind_in_trade().max(-lead(&self.best.positions[0], self.mover)) >= (haul.net - 1).max(1)
    }

    /// What the best move loses too, if that is half of `lost` or more.
    fn unavoidable(&self, lost: &Haul) -> Option<Haul> {
        let same = self.best.haul(!self.mover).filter(|_| self.best.haul(self.mover).is_none())?;
        (2 * same.net >= lost.net && !same.promotes).then_some(same)
    }

    fn gain(&self, haul: &Haul) -> String {
        format!("{} {}", if self.is_owed(haul) { "wins back" } else { "wins" }, phrases::material(haul))
    }

    /// A sentence on the change of standing, where less than a piece would make too little of it.
    fn beyond_material(&self, haul: &Haul) -> String {
        let turn = self.turn().filter(|_| haul.net < 3 && self.is_more_than(haul));
        turn.map(|turn| format!(". The move {turn}")).unwrap_or_default()
    }

    /// "12. Qa4+ forks…", or "after 12. Bxf6 Qxf6, 13. Nd5 forks…".
    fn deed(&self, moves: &[Move], from: usize, Motif { ply, deed, .. }: &Motif) -> String {
        let before =
            if *ply > from { format!("after {}, ", self.words(moves, from, *ply)) } else { String::new() };
        format!("{before}{} {deed}", self.words(moves, *ply, ply + 1))
    }

    /// It speaks of the move's own line alone.
    pub(super) fn loss(&self, haul: &Haul) -> Reason {
        let moves = &self.own.moves[..haul.plies];
        let line = self.words(moves, 1, haul.plies);
        if haul.promotes {
            let text = format!("Lets a pawn promote: {line}");
            return self.against(Kind::AllowsPromotion, text, moves, Facts::default());
        }
        let motif = Motif::find(&self.own, !self.mover, haul);
        let also = self.beyond_material(haul);
        let text = match &motif {
            Some(Motif { name: Name::Hanging, deed, .. }) => format!("Leaves {deed} hanging: {line}"),
            Some(motif) => format!("Loses {}: {}", phrases::material(haul), self.deed(moves, 1, motif)),
            None => format!("Loses {}: {line}", phrases::material(haul)),
        };
        let motif = motif.map(|motif| Motif { ply: motif.ply - 1, ..motif });
        let material = Some(Material::new(&haul.taken, &haul.given));
        let facts = Facts { material, motif, ..Facts::default() };
        self.against(Kind::LosesMaterial, text + &also, moves, facts)
    }

    fn lost_haul(&self, haul: &Haul) -> Reason {
        let loss = self.loss(haul);
        let Some(same) = self.unavoidable(haul).filter(|_| !haul.promotes) else { return loss };
        Reason {
            text: format!("{} Even {} loses {}.", loss.text, self.best_move(), phrases::material(&same)),
            better: uci_line(self.game, &self.best.moves[..same.plies]),
            ..loss
        }
    }

    pub(super) fn missed_haul(&self, haul: &Haul) -> Reason {
        let moves = &self.best.moves[..haul.plies];
        let rest =
            if haul.plies > 1 { format!(": {}", self.words(moves, 1, haul.plies)) } else { String::new() };
        if haul.promotes {
            let deed = if moves[0].is_promotion() { "promotes" } else { "gets a pawn through" };
            let text = format!("Misses {}, which {deed}{rest}", self.best_move());
            return self.missed(Kind::MissesPromotion, text, moves, Facts::default());
        }
        let motif = Motif::find(&self.best, self.mover, haul);
        let gain = self.gain(haul);
        let deed = match &motif {
            Some(Motif { name: Name::Hanging, deed, .. }) => format!("takes {deed} for nothing"),
            Some(Motif { ply: 0, deed, .. }) => format!("{gain}: it {deed}"),
            Some(motif) => format!("{gain}: {}", self.deed(moves, 1, motif)),
            None => format!("{gain}{rest}"),
        };
        // After a capture, taking back is no gift.
        let takes_back = haul.plies == 1 && (self.is_owed(haul) || self.behind_in_trade() > 0);
        let deed = if takes_back { gain } else { deed };
        let also = self.beyond_material(haul);
        let text = format!("Misses {}, which {deed}{also}", self.best_move());
        let material = Some(Material::new(&haul.given, &haul.taken));
        self.missed(Kind::MissesMaterial, text, moves, Facts { material, motif, ..Facts::default() })
    }
}

impl Material {
    fn new(lost: &[Role], won: &[Role]) -> Self {
        let [lost, won] = [lost, won].map(|roles| roles.iter().copied().map(phrases::role_name).collect());
        Self { lost, won }
    }
}
