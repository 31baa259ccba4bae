//! Plays one game and keeps its quiet positions.

use anyhow::Result;
use bulletformat::ChessBoard;
use fastrand::Rng;
use shakmaty::{Board, Chess, Color, KnownOutcome, Move, Position};

use super::teacher::{Answer, Choice, Label, Question, Teacher};
use crate::board;
use crate::rules::{Ending, Game, legal_moves};
use crate::training::record;

const MAX_PLIES: u32 = 400;
/// Larger scores are stored as this; the training target is flat long before.
pub const MAX_SCORE: i32 = 10_000;
/// Engines shrink scores as the fifty-move clock runs, and the network cannot see that clock.
const MAX_LABELLED_CLOCK: u32 = 24;
/// A game is abandoned once its clock is this far past the last position that could be kept.
const STALLED_CLOCK: u32 = MAX_LABELLED_CLOCK + 8;
/// Random opening moves often lose material, and level games teach more.
const LOPSIDED_OPENING_SCORE: i32 = 150;
const WON_SCORE: i32 = 350;
const WON_PLIES: u32 = 4;
/// The share of won games that go on until a mate is found, so that the network learns to convert.
pub const PLAYED_OUT_SHARE: f64 = 0.15;
const DRAWN_SCORE: i32 = 8;
const DRAWN_PLIES: u32 = 12;
const EARLIEST_DRAW_PLY: u32 = 30;

/// Who moves in a game.
pub struct Players {
    pub teacher: Box<dyn Teacher>,
    /// Makes the moves between labelled positions, if there are any, for a fraction of the teacher's cost.
    pub stand_in: Option<Box<dyn Teacher>>,
    /// The teacher moves at one ply in this many.
    pub stride: u8,
    pub random_moves: f64,
}

/// Plays game `number` from `opening`.
///
/// Starting a search costs more than a shallow search itself, so each one labels several positions:
/// the one on the board, and those that the runner-up moves lead to.
pub fn play(
    Players { teacher, stand_in, stride, random_moves }: &mut Players,
    opening: &Game,
    number: u32,
    rng: &mut Rng,
) -> Result<Vec<ChessBoard>> {
    for player in stand_in.iter_mut().chain([&mut *teacher]) {
        player.start_game(opening.castling_mode())?;
    }
    let mut adjudicator = Adjudicator { plays_out: rng.f64() < PLAYED_OUT_SHARE, ..Adjudicator::default() };
    let mut line = Line { game: Game::from_position(opening.position().clone()), moves: Vec::new() };
    let mut quiet: Vec<(Board, Color, i16)> = Vec::new();
    let outcome = loop {
        if let Some(outcome) = line.outcome() {
            break outcome;
        }
        let position = line.game.position();
        let stands_in = stand_in.as_mut().filter(|_| rng.u8(..*stride) > 0);
        let is_labelled = stands_in.is_none();
        let Answer { best, runners_up } =
            stands_in.unwrap_or(teacher).answer(&Question { game: &line.game, moves: &line.moves })?;
        let score = match best.label {
            Label::Centipawns(score) => score.clamp(-MAX_SCORE, MAX_SCORE),
            Label::Mates => break KnownOutcome::Decisive { winner: position.turn() },
            Label::IsMated => break KnownOutcome::Decisive { winner: !position.turn() },
        };
        if adjudicator.rejects_opening(score) {
            return Ok(Vec::new());
        }
        if is_labelled && is_worth_keeping(position, Some(best.first)) {
            quiet.push((position.board().clone(), position.turn(), score as i16));
        }
        quiet.extend(runners_up.iter().filter_map(|choice| side_position(position, choice)));
        if let Some(outcome) = adjudicator.judge(position.turn().fold_wb(score, -score), position.halfmoves())
        {
            break outcome;
        }
        let random = if rng.f64() < *random_moves { rng.choice(legal_moves(position)) } else { None };
        line.play(random.unwrap_or(best.first));
    };
    quiet.iter().map(|(board, turn, score)| record::pack(board, *turn, *score, outcome, number)).collect()
}

fn is_worth_keeping(position: &Chess, best: Option<Move>) -> bool {
    let is_tactical =
        position.is_check() || best.is_some_and(|best| best.is_capture() || best.is_promotion());
    !is_tactical && position.halfmoves() <= MAX_LABELLED_CLOCK
}

/// The position after a runner-up move, if it is quiet.
fn side_position(position: &Chess, choice: &Choice) -> Option<(Board, Color, i16)> {
    let Label::Centipawns(score) = choice.label else { return None };
    let mut next = position.clone();
    next.play_unchecked(choice.first);
    // A variation that was cut short says nothing of the reply. A score of exactly 0 is mostly a
    // repetition or a stalemate, which the network cannot see.
    let is_quiet = score != 0
        && is_worth_keeping(&next, choice.reply)
        && (choice.reply.is_some() || !wins_material(&next));
    is_quiet.then(|| (next.board().clone(), next.turn(), -score.clamp(-MAX_SCORE, MAX_SCORE) as i16))
}

fn wins_material(position: &Chess) -> bool {
    winning_capture(&board::Board::new(position)).is_some()
}

/// The largest promotion, or start of an exchange that wins material.
pub fn winning_capture(board: &board::Board) -> Option<board::Move> {
    let mut noisy = board::MoveList::default();
    board.generate(board::Stage::Noisy, &mut noisy);
    noisy.retain(|&mut mv| mv.promotion().is_some() || board.exchange_reaches(mv, 1));
    noisy.into_iter().max_by_key(|&mv| board.gain(mv))
}

/// A game, and its moves since the last capture or pawn move.
struct Line {
    game: Game,
    moves: Vec<Move>,
}

impl Line {
    fn play(&mut self, chosen: Move) {
        self.game.play(chosen);
        self.moves.push(chosen);
        self.moves.drain(..self.moves.len() - self.game.earlier_positions().len());
    }

    fn outcome(&self) -> Option<KnownOutcome> {
        self.game.ending().map(|ending| match ending {
            Ending::Checkmate { winner } => KnownOutcome::Decisive { winner },
            _ => KnownOutcome::Draw,
        })
    }
}

/// Ends games that have nothing more to teach.
#[derive(Default)]
struct Adjudicator {
    plays_out: bool,
    plies: u32,
    leader: Option<Color>,
    won_plies: u32,
    drawn_plies: u32,
}

impl Adjudicator {
    fn rejects_opening(&self, score: i32) -> bool {
        self.plies == 0 && !self.plays_out && score.abs() >= LOPSIDED_OPENING_SCORE
    }

    fn judge(&mut self, white_score: i32, clock: u32) -> Option<KnownOutcome> {
        let leader = (white_score.abs() >= WON_SCORE).then(|| Color::from_white(white_score > 0));
        self.plies += 1;
        self.won_plies = if leader == self.leader { self.won_plies + 1 } else { 1 };
        self.drawn_plies = if white_score.abs() <= DRAWN_SCORE { self.drawn_plies + 1 } else { 0 };
        self.leader = leader;

        let is_won = leader.is_some() && self.won_plies >= WON_PLIES && !self.plays_out;
        let is_drawn = self.drawn_plies >= DRAWN_PLIES && self.plies >= EARLIEST_DRAW_PLY;
        let is_stalled = clock >= STALLED_CLOCK || self.plies >= MAX_PLIES;
        (is_won || is_drawn || is_stalled).then_some(KnownOutcome::from_winner(leader))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn position(fen: &str) -> Chess {
        Game::from_fen(fen, false).unwrap().0.position().clone()
    }

    #[test]
    fn only_a_promotion_or_a_winning_exchange_wins_material() {
        for (fen, wins) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w - -", true),
            ("4k3/8/2p5/3p4/8/8/8/3RK3 w - -", false),
            ("4k3/8/2p5/3p4/4P3/8/8/4K3 w - -", false),
            ("4k3/8/2p5/3n4/4P3/8/8/4K3 w - -", true),
            ("r3k3/6P1/8/8/8/8/8/4K3 w - -", true),
            ("4k3/8/8/3pP3/8/8/8/4K3 w - d6", true),
        ] {
            assert_eq!(wins_material(&position(fen)), wins, "{fen}");
        }
    }

    #[test]
    fn a_runner_up_labels_the_next_position_from_the_other_side_unless_that_is_tactical() {
        let game = Game::from_fen("4k3/8/8/3p4/8/8/4P3/R3K3 w - -", false).unwrap().0;
        let label = |san: &str| {
            let choice =
                Choice { first: game.parse_move(san).unwrap(), reply: None, label: Label::Centipawns(70) };
            side_position(game.position(), &choice).map(|(_, turn, score)| (turn, score))
        };
        assert_eq!(label("e3"), Some((Color::Black, -70)));
        assert_eq!((label("e4"), label("Ra8+")), (None, None));
    }
}
