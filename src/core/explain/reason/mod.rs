//! Why a move is worse than the best, in a sentence and as a claim that a program can check.
//!
//! A fact is named only if the searched lines show it on the board and the scores bear it out. Where there is
//! none, the sentence gives the reply and no more.

mod combination;
mod course;
mod features;
mod haul;
mod material;
mod motif;
mod parts;
mod phrases;
mod positional;
mod proof;
#[cfg(test)]
pub mod replay;
#[cfg(test)]
mod tests;
mod threat;

use std::fmt;

use serde::Serialize;
use shakmaty::{Color, Move, Position};

use super::openings::Opening;
use super::wording::{Step, numbered, side_name, uci_line};
use crate::engine::{Line, Value, pawns};
use crate::rules::pgn::ply_of;
use crate::rules::{Game, legal_moves};
pub use course::exchange;
use course::{Course, Draw, after};
use material::{Claim, Material};
use motif::Motif;
use parts::Parts;
use positional::Feature;
use proof::{Goal, MATE};

/// A longer mate is beyond most players, and the material that goes first tells them more.
pub const SHORT_MATE: i32 = 5;
/// Scores that differ by no more than so many centipawns are as good as each other.
const NOISE: i32 = 15;
/// A draw is worth naming if the other line is so many centipawns from it.
const DRAW_MARGIN: i32 = 100;
/// What stands for a mate among centipawns.
const DECISIVE: i32 = 30_000;
/// A greater lead, in centipawns, says no more about material.
const OVERWHELMING: i32 = 1500;
/// A book move is sound if it scores the first or more, and is no further behind the best than the second.
const SOUND_SCORE: i32 = -100;
const SOUND_GAP: i32 = 160;
/// A gap of more centipawns has another cause than a pawn.
const MOST_FOR_A_PAWN: i32 = 250;

/// What speaks against a move, or for it.
#[derive(Clone, Debug, Serialize)]
pub struct Reason {
    /// A sentence or two.
    pub text: String,
    /// What the sentence claims.
    pub kind: Kind,
    /// The answer to the move, in UCI, as far as the claim needs it.
    pub refutation: Vec<String>,
    /// The line that was missed, likewise.
    pub better: Vec<String>,
    #[serde(flatten)]
    facts: Facts,
    #[serde(flatten)]
    parts: Parts,
    /// Whether the best move stops the threat.
    #[serde(skip)]
    is_parried: bool,
}

/// The kinds of reason, which the manual describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Kind {
    Best,
    OnlyMove,
    Equal,
    Book,
    Standing,
    Sacrifice,
    Positional,
    AllowsThreat,
    MissesIdea,
    AllowsMate,
    MissesMate,
    LosesMaterial,
    MissesMaterial,
    AllowsPromotion,
    MissesPromotion,
    AllowsDraw,
    MissesDraw,
}

#[derive(Clone, Debug, Default, Serialize)]
struct Facts {
    #[serde(skip_serializing_if = "Option::is_none")]
    mate: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    material: Option<Material>,
    #[serde(skip_serializing_if = "Option::is_none")]
    draw: Option<Draw>,
    #[serde(skip_serializing_if = "Option::is_none")]
    motif: Option<Motif>,
    #[serde(skip_serializing_if = "Option::is_none")]
    feature: Option<Feature>,
    #[serde(skip_serializing_if = "Option::is_none")]
    threat: Option<Step>,
}

/// Two lines from one position.
struct Comparison<'a> {
    game: &'a Game,
    mover: Color,
    best: Course<'a>,
    own: Course<'a>,
    best_value: Value,
    own_value: Value,
}

/// Orders scores, with a nearer mate further from zero.
pub fn centipawns(value: Value) -> i32 {
    match value {
        Value::Centipawns(centipawns) => centipawns,
        Value::Mate(moves @ 1..) => DECISIVE - moves,
        Value::Mate(moves) => -DECISIVE - moves,
    }
}

impl Reason {
    /// Both lines start with a move of the game's position, and `best` scores no less than `own`.
    pub(crate) fn new(game: &Game, best: &Line, own: &Line) -> Self {
        let lines = Comparison::new(game, best, own);
        if best.moves[0] == own.moves[0] {
            return lines.praise();
        }
        lines.equal().or_else(|| lines.book()).unwrap_or_else(|| lines.fault())
    }

    /// Whether the move gives away a piece or more by force, which deserves a word whatever the score.
    pub(crate) fn hangs_a_piece(&self) -> bool {
        let is_piece =
            self.facts.material.as_ref().is_some_and(|material| material.forced && material.net >= 3);
        [Kind::LosesMaterial, Kind::AllowsMate].contains(&self.kind) && is_piece && self.refutation.len() <= 3
    }

    /// The name of the tactic or the weakness, as the JSON has it.
    pub fn theme(&self) -> Option<String> {
        let Facts { motif, feature, .. } = &self.facts;
        let motif = motif.as_ref().map(|motif| fmt::from_fn(|f| motif.name.serialize(f)).to_string());
        motif.or_else(|| {
            feature.as_ref().map(|feature| fmt::from_fn(|f| feature.name.serialize(f)).to_string())
        })
    }

    pub(crate) fn ignores_a_threat(&self) -> bool {
        self.facts.threat.is_some()
    }

    /// Goes on with a second reason, whose sentence starts with "Misses".
    fn and_misses(self, miss: &Reason) -> Self {
        let text = format!("{} It also m{}", self.text, &miss.text[1..]);
        Self { text, better: miss.better.clone(), ..self }
    }

    /// For a move of which a search showed only that it does not beat `rival`.
    pub(crate) fn no_better(game: &Game, best: &Line, rival: &Line) -> Self {
        let lines = Comparison::new(game, best, rival);
        let text = format!("No better than {}, and perhaps worse", lines.words(&rival.moves, 0, 1));
        Self { refutation: Vec::new(), ..lines.plain(Kind::Standing, text) }
    }

    /// For a move that is far better than `second`, the next best.
    pub(crate) fn only_move(game: &Game, own: &Line, second: &Line) -> Self {
        let lines = Comparison::new(game, own, second);
        let text = format!(
            "The only good move: after the next best, {}, the position is {}.",
            lines.words(&second.moves, 0, 1),
            phrases::standing(centipawns(second.value)),
        );
        Self {
            text,
            kind: Kind::OnlyMove,
            refutation: Vec::new(),
            better: Vec::new(),
            facts: Facts::default(),
            parts: Parts::default(),
            is_parried: false,
        }
    }
}

impl<'a> Comparison<'a> {
    fn new(game: &'a Game, best: &'a Line, own: &'a Line) -> Self {
        Self {
            game,
            mover: game.position().turn(),
            best: Course::new(game, &best.moves),
            own: Course::new(game, &own.moves),
            best_value: best.value,
            own_value: own.value,
        }
    }

    fn gap(&self) -> i32 {
        centipawns(self.best_value) - centipawns(self.own_value)
    }

    /// The gap, without what lies beyond any material.
    fn felt_gap(&self) -> i32 {
        let [best, own] = [self.best_value, self.own_value]
            .map(|value| centipawns(value).clamp(-OVERWHELMING, OVERWHELMING));
        best - own
    }

    /// The line that is worse for `side`, and the other.
    fn lines_against(&self, side: Color) -> (&Course<'a>, &Course<'a>) {
        if side == self.mover { (&self.own, &self.best) } else { (&self.best, &self.own) }
    }

    /// The centipawns of `side` in the line that is better for it, and in the other.
    fn scores_of(&self, side: Color) -> (i32, i32) {
        let (best, own) = (centipawns(self.best_value), centipawns(self.own_value));
        if side == self.mover { (best, own) } else { (-own, -best) }
    }

    /// What the move loses comes before what it misses, and in each a mate before material, and that before the rest.
    fn fault(&self) -> Reason {
        let (lost, missed) = (self.claim(!self.mover), self.missed_claim());
        let miss = (self.missed_mate(missed.as_ref()))
            .or_else(|| self.missed_draw())
            .or_else(|| missed.as_ref().map(|missed| self.missed_haul(missed)));
        let decisive = self.allowed_mate(lost.as_ref()).or_else(|| self.allowed_draw());
        let is_decisive = decisive.is_some();
        let loss = decisive.or_else(|| lost.as_ref().map(|lost| self.loss(lost)));
        let is_pawn = !is_decisive && lost.as_ref().is_some_and(|lost| lost.haul.net == 1);
        let is_small_miss =
            miss.as_ref().is_some_and(|miss| miss.facts.material.as_ref().is_some_and(|won| won.net == 1));
        let whole = match (loss.clone(), &miss) {
            (None, None) => return self.quiet_fault(),
            (Some(loss), Some(miss)) if is_pawn && is_small_miss => loss.and_misses(miss),
            // Beside a missed piece or mate, a pawn is not the point.
            (Some(_), Some(miss)) if is_pawn => miss.clone(),
            (Some(loss), Some(miss)) if !is_small_miss && !self.is_mated_anyway() => loss.and_misses(miss),
            (Some(loss), _) => self.with_remedy(loss, lost.as_ref().filter(|_| !is_decisive)),
            (None, Some(miss)) => miss.clone(),
        };
        let is_slight =
            if loss.is_some() { is_pawn && (miss.is_none() || is_small_miss) } else { is_small_miss };
        let graver = (is_slight && self.gap() > MOST_FOR_A_PAWN).then(|| self.concession()).flatten();
        let graver = graver
            .filter(|graver| graver.facts.feature.as_ref().is_some_and(|feature| feature.name.is_grave()));
        let whole = match graver {
            Some(graver) if self.gap() > 2 * MOST_FOR_A_PAWN => graver,
            Some(graver) if loss.is_none() => graver.and_misses(&whole),
            Some(Reason { text, refutation, .. }) => Reason {
                text: format!("{} It also {}{}", whole.text, text[..1].to_lowercase(), &text[1..]),
                refutation: std::cmp::max_by_key(refutation, whole.refutation, Vec::len),
                ..whole
            },
            None => whole,
        };
        Reason { parts: self.parts(loss, miss.as_ref()), ..whole }
    }

    /// Where neither line wins anything.
    fn quiet_fault(&self) -> Reason {
        let (loss, idea) = (self.sacrifice().or_else(|| self.concession()), self.idea());
        let loss = loss.or_else(|| self.allowed_sacrifice());
        let loss = loss.or_else(|| idea.is_none().then(|| self.lost_time()).flatten());
        let whole = match (loss.clone(), &idea) {
            (Some(loss), Some(idea)) => loss.and_misses(idea),
            (loss, _) => loss.or_else(|| idea.clone()).unwrap_or_else(|| self.reply()),
        };
        Reason { parts: self.parts(loss, idea.as_ref()), ..whole }
    }

    fn is_mated_anyway(&self) -> bool {
        matches!(self.best_value, Value::Mate(..0))
    }

    /// Adds how the best move fares against the same danger.
    fn with_remedy(&self, loss: Reason, lost: Option<&Claim>) -> Reason {
        let mut loss = match lost {
            Some(lost) => self.with_unavoidable(loss, &lost.haul),
            None => loss,
        };
        if let Value::Mate(later @ ..0) = self.best_value {
            loss.text += &format!(" Even {} is mated in {}.", self.best_move(), -later);
        } else if loss.is_parried {
            loss.text += &format!(" {} prevents it.", self.best_move());
        }
        loss
    }

    /// A stretch of a line, with its move numbers.
    fn words(&self, moves: &[Move], from: usize, to: usize) -> String {
        numbered(ply_of(self.game.position()) + from as u32, &self.game.san_line(&moves[..to])[from..])
    }

    fn best_move(&self) -> String {
        self.words(self.best.moves, 0, 1)
    }

    /// A reason that is shown by `own`, the line of the move itself.
    fn against(&self, kind: Kind, text: String, own: &[Move], facts: Facts) -> Reason {
        let (refutation, better) =
            (uci_line(self.game, &own[1..]), uci_line(self.game, &self.best.moves[..1]));
        let text = if text.ends_with('.') { text } else { text + "." };
        Reason { text, kind, refutation, better, facts, parts: Parts::default(), is_parried: false }
    }

    /// A reason that is shown by `best`, the line that was missed.
    fn missed(&self, kind: Kind, text: String, best: &[Move], facts: Facts) -> Reason {
        let reply = &self.own.moves[..self.own.moves.len().min(2)];
        Reason { better: uci_line(self.game, best), ..self.against(kind, text, reply, facts) }
    }

    fn plain(&self, kind: Kind, text: String) -> Reason {
        self.missed(kind, text, &self.best.moves[..1], Facts::default())
    }

    fn praise(&self) -> Reason {
        let text = match self.own_value {
            Value::Mate(1) => "Checkmate".into(),
            _ if legal_moves(self.game.position()).len() == 1 => "The only legal move".into(),
            Value::Mate(moves @ 2..) => format!("The best move: it mates in {moves}"),
            _ => "The best move".into(),
        };
        Reason { refutation: Vec::new(), ..self.missed(Kind::Best, text, &[], Facts::default()) }
    }

    fn equal(&self) -> Option<Reason> {
        let text = match (self.best_value, self.own_value) {
            _ if self.gap() == 0 => format!("As good as {}", self.best_move()),
            (Value::Centipawns(_), Value::Centipawns(_)) if self.gap() <= NOISE => {
                format!("About as good as {}", self.best_move())
            }
            _ => return None,
        };
        Some(self.plain(Kind::Equal, text))
    }

    /// The list names some positions of each line only, so the next one counts too.
    fn book(&self) -> Option<Reason> {
        (centipawns(self.own_value) >= SOUND_SCORE && self.gap() <= SOUND_GAP).then_some(())?;
        let position = &self.own.positions[1];
        let next =
            || legal_moves(position).into_iter().find_map(|reply| Opening::of(&after(position, reply)));
        let Opening { eco, name } =
            Opening::of(position).or_else(|| Opening::of(self.game.position()).and_then(|_| next()))?;
        let book = self.plain(Kind::Book, format!("A book move: {name} ({eco})"));
        Some(Reason { parts: self.parts(None, None), ..book })
    }

    fn reply(&self) -> Reason {
        let own = self.words(self.own.moves, 0, 1);
        let text = match self.own.moves.len() {
            1 => format!("{own} scores {} below {}", pawns(self.felt_gap()), self.best_move()),
            _ => format!("{own} is met by {}", self.words(self.own.moves, 1, 2)),
        };
        self.plain(Kind::Standing, text)
    }

    /// ": 12. Qh7+ Kf8 13. Qh8#", for a mate that is short and played to its end.
    fn mate_shown(&self, course: &Course, from: usize) -> String {
        let is_shown = course.ends_in_mate() && course.moves.len() <= 2 * SHORT_MATE as usize;
        if is_shown {
            format!(": {}", self.words(course.moves, from, course.moves.len()))
        } else {
            String::new()
        }
    }

    /// A long mate is told with the material that goes first.
    fn allowed_mate(&self, lost: Option<&Claim>) -> Option<Reason> {
        let Value::Mate(moves @ ..0) = self.own_value else { return None };
        let mut mate = match lost.filter(|_| -moves > SHORT_MATE) {
            Some(lost) => {
                let loss = self.loss(lost);
                Reason {
                    text: format!("Allows mate in {}, and l{}", -moves, &loss.text[1..]),
                    kind: Kind::AllowsMate,
                    ..loss
                }
            }
            None => {
                let (place, motif) = self.back_rank(&self.own, 1);
                let text = format!("Allows mate in {}{place}{}", -moves, self.mate_shown(&self.own, 1));
                let mate =
                    self.against(Kind::AllowsMate, text, self.own.moves, Facts { motif, ..Facts::default() });
                self.with_threat(mate, Goal { side: !self.mover, lead: MATE })
            }
        };
        mate.facts.mate = Some(-moves);
        Some(mate)
    }

    fn back_rank(&self, course: &Course, from: usize) -> (&'static str, Option<Motif>) {
        let end = &course.positions[course.moves.len()];
        if course.moves.len() > 2 * SHORT_MATE as usize || !combination::is_back_rank_mate(end) {
            return ("", None);
        }
        let (ply, squares) =
            (course.moves.len() - 1 - from, end.board().king_of(end.turn()).into_iter().collect());
        (" on the back rank", Some(Motif { name: motif::Name::BackRank, ply, squares, deed: String::new() }))
    }

    fn missed_mate(&self, missed: Option<&Claim>) -> Option<Reason> {
        let Value::Mate(moves @ 1..) = self.best_value else { return None };
        let shown =
            Some(self.mate_shown(&self.best, 0)).filter(|shown| !shown.is_empty()).unwrap_or_else(|| {
                let won = missed.filter(|missed| !missed.haul.promotes);
                let gain = won.map(|won| format!(", which {}", self.gain(won))).unwrap_or_default();
                format!(", starting with {}{gain}", self.best_move())
            });
        let (place, motif) = self.back_rank(&self.best, 0);
        let text = match self.own_value {
            Value::Mate(slower @ 1..) => {
                format!("Mates in {slower}, but misses mate in {moves}{place}{shown}")
            }
            _ => format!("Misses mate in {moves}{place}{shown}"),
        };
        Some(self.missed(
            Kind::MissesMate,
            text,
            self.best.moves,
            Facts { mate: Some(moves), motif, ..Facts::default() },
        ))
    }

    fn allowed_draw(&self) -> Option<Reason> {
        let is_thrown_away = self.own_value == Value::Centipawns(0) && self.gap() >= DRAW_MARGIN;
        let (draw, moves) = is_thrown_away.then(|| self.own.draw(!self.mover))??;
        let text = match (draw, moves.len()) {
            (Draw::Stalemate, 1) => format!("Stalemates {}", side_name(!self.mover)),
            (_, 1) => format!("Gives a draw by {}", draw.name()),
            (_, plies) => format!("Allows a draw by {}: {}", draw.name(), self.words(&moves, 1, plies)),
        };
        Some(self.against(Kind::AllowsDraw, text, &moves, Facts { draw: Some(draw), ..Facts::default() }))
    }

    fn missed_draw(&self) -> Option<Reason> {
        let would_save = self.best_value == Value::Centipawns(0) && self.gap() >= DRAW_MARGIN;
        let (draw, moves) = would_save.then(|| self.best.draw(self.mover))??;
        let text = format!("Misses a draw by {}: {}", draw.name(), self.words(&moves, 0, moves.len()));
        Some(self.missed(Kind::MissesDraw, text, &moves, Facts { draw: Some(draw), ..Facts::default() }))
    }
}
