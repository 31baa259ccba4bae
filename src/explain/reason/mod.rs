//! Why a move is worse than the best, in a sentence and as a claim that a program can check.
//!
//! A fact is named only if the searched lines show it on the board and the scores bear it out. Where there is
//! none, the sentence says only how the standing changed.

mod course;
mod material;
mod motif;
mod parts;
mod phrases;
#[cfg(test)]
pub mod replay;
#[cfg(test)]
mod tests;

use serde::Serialize;
use shakmaty::{Color, Move, Position};

use super::analysis::uci_line;
use super::wording::{numbered, side_name};
use crate::engine::{Line, Value, pawns};
use crate::rules::pgn::ply_of;
use crate::rules::{Game, legal_moves};
use course::Course;
pub use course::exchange;
use material::Material;
use motif::Motif;
use parts::Parts;

/// A longer mate is beyond most players, and the material that goes first tells them more.
pub const SHORT_MATE: i32 = 5;
/// Scores that differ by no more than so many centipawns are as good as each other.
const NOISE: i32 = 15;
/// A draw is worth naming if the other line is so many centipawns from it.
const DRAW_MARGIN: i32 = 100;
/// What stands for a mate among centipawns.
const DECISIVE: i32 = 30_000;

#[derive(Clone, Debug, Serialize)]
pub struct Reason {
    pub text: String,
    pub kind: Kind,
    /// The answer to the move, in UCI, as far as the claim needs it.
    pub refutation: Vec<String>,
    /// The line that was missed, likewise.
    pub better: Vec<String>,
    #[serde(flatten)]
    facts: Facts,
    #[serde(flatten)]
    parts: Parts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Best,
    OnlyMove,
    Equal,
    Standing,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Draw {
    Stalemate,
    PerpetualCheck,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
}

impl Draw {
    fn name(self) -> &'static str {
        ["stalemate", "perpetual check", "repetition", "the fifty-move rule", "insufficient material"]
            [self as usize]
    }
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
    pub fn new(game: &Game, best: &Line, own: &Line) -> Self {
        let lines = Comparison::new(game, best, own);
        if best.moves[0] == own.moves[0] {
            return lines.praise();
        }
        if let Some(equal) = lines.equal() {
            return equal;
        }
        let hauls = lines.hauls();
        let whole = (lines.allowed_mate(SHORT_MATE))
            .or_else(|| lines.allowed_draw())
            .or_else(|| lines.missed_mate(SHORT_MATE))
            .or_else(|| lines.missed_draw())
            .or_else(|| lines.material(&hauls))
            .or_else(|| lines.allowed_mate(i32::MAX))
            .or_else(|| lines.missed_mate(i32::MAX))
            .unwrap_or_else(|| lines.standing(&lines.best_move()));
        Self { parts: lines.parts(&hauls), ..whole }
    }

    /// For a move of which a search showed only that it does not beat `rival`.
    pub fn no_better(game: &Game, best: &Line, rival: &Line) -> Self {
        let lines = Comparison::new(game, best, rival);
        let text = format!("No better than {}, and perhaps worse", lines.words(&rival.moves, 0, 1));
        Self { refutation: Vec::new(), ..lines.plain(Kind::Standing, text) }
    }

    /// For a move that is far better than `second`, the next best.
    pub fn only_move(game: &Game, own: &Line, second: &Line) -> Self {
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

    fn turn(&self) -> Option<String> {
        phrases::turn(centipawns(self.best_value), centipawns(self.own_value))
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
        Reason { text: text + ".", kind, refutation, better, facts, parts: Parts::default() }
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

    fn standing(&self, best: &str) -> Reason {
        let text = match self.turn().filter(|_| self.gap() > 2 * NOISE) {
            Some(turn) => format!("T{}", &turn[1..]),
            None => {
                let now = phrases::standing(centipawns(self.own_value));
                let verb = if self.turn().is_some() { "is" } else { "stays" };
                format!("Scores {} below {best}; the position {verb} {now}", pawns(self.gap()))
            }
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

    /// Where the best move is mated too, only the comparison says anything.
    fn allowed_mate(&self, longest: i32) -> Option<Reason> {
        match self.best_value {
            Value::Mate(later @ ..0) => {
                self.mated(i32::MAX, &format!(", where {} is mated in {}", self.best_move(), -later))
            }
            _ => self.mated(longest, ""),
        }
    }

    fn mated(&self, longest: i32, aside: &str) -> Option<Reason> {
        let Value::Mate(moves @ ..0) = self.own_value else { return None };
        let text = format!("Allows mate in {}{aside}{}", -moves, self.mate_shown(&self.own, 1));
        let facts = Facts { mate: Some(-moves), ..Facts::default() };
        (-moves <= longest).then(|| self.against(Kind::AllowsMate, text, self.own.moves, facts))
    }

    fn missed_mate(&self, longest: i32) -> Option<Reason> {
        let Value::Mate(moves @ 1..) = self.best_value else { return None };
        let shown = Some(self.mate_shown(&self.best, 0)).filter(|shown| !shown.is_empty());
        let shown = shown.unwrap_or_else(|| format!(", starting with {}", self.best_move()));
        let text = match self.own_value {
            Value::Mate(slower @ 1..) => format!("Mates in {slower}, but misses mate in {moves}{shown}"),
            _ if moves > longest => return None,
            _ => format!("Misses mate in {moves}{shown}"),
        };
        Some(self.missed(
            Kind::MissesMate,
            text,
            self.best.moves,
            Facts { mate: Some(moves), ..Facts::default() },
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
