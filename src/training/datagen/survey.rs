//! Quick games by Candor alone, whose positions a teacher then evaluates without searching.

use std::ops::Range;

use anyhow::Result;
use bulletformat::ChessBoard;
use fastrand::Rng;
use shakmaty::{KnownOutcome, Setup};

use super::game::{MAX_SCORE, PLAYED_OUT_SHARE, winning_capture};
use super::uci_teacher::UciTeacher;
use crate::board::{Board, Move};
use crate::engine::odds::Scale;
use crate::engine::{Control, Engine, Level, Limits, RootScores};
use crate::rules::Game;
use crate::search::Score;
use crate::training::record;

/// Most games are cut short, or endings would outnumber middlegames.
const PLIES: Range<usize> = 20..130;
const STALLED_CLOCK: usize = 16;
/// The share of quiet moves that each search overlooks, for variety.
const OVERLOOKED_SHARE: f64 = 0.5;
/// Random moves whose outcome is labelled at each ply. They cost far less than choosing a move does.
const SIDE_MOVES: usize = 3;
const LEVEL_SCORE: i32 = 350;
const WON_SCORE: i32 = 650;
const WON_PLIES: usize = 3;
/// Of the random moves that hang something, the share whose outcome is kept. They teach what an attack is worth.
const SACRIFICE_SHARE: f64 = 0.3;

struct Turn {
    board: Board,
    played: Move,
    /// For White.
    score: i32,
}

pub struct Surveyor {
    engine: Engine,
    random_moves: f64,
}

impl Surveyor {
    pub fn new(random_moves: f64) -> Result<Self> {
        let mut engine = Engine::new();
        engine.set_hash(1)?;
        // This level searches without hashing or histories, so that no game depends on those before it.
        (engine.options.level, engine.options.root_scores) = (Level::Normal, RootScores::Off);
        Ok(Self { engine, random_moves })
    }

    /// Plays game `number` from `opening`, and has the teacher label it.
    pub fn survey(
        &mut self,
        teacher: &mut UciTeacher,
        opening: &Game,
        number: u32,
        rng: &mut Rng,
    ) -> Result<Vec<ChessBoard>> {
        let (quiet, outcome) = self.play(Board::new(opening.position()), rng);
        let quiet: Vec<Setup> = quiet.into_iter().map(Board::to_setup).collect();
        let pack = |(Setup { board, turn, .. }, for_white): (&Setup, i32)| {
            let score = turn.fold_wb(for_white, -for_white).clamp(-MAX_SCORE, MAX_SCORE);
            record::pack(board, *turn, score as i16, outcome, number)
        };
        quiet.iter().zip(teacher.evaluate(&quiet)?).map(pack).collect()
    }

    /// One ply of search blunders early, so a lost game is taken back to where it was level.
    fn play(&mut self, mut board: Board, rng: &mut Rng) -> (Vec<Board>, KnownOutcome) {
        let plays_out = rng.f64() < PLAYED_OUT_SHARE;
        let (mut quiet, mut turns, mut regretted) = (Vec::new(), Vec::<Turn>::new(), None);
        for _ in 0..rng.usize(PLIES) {
            let mut moves = board.legal_moves();
            moves.retain(|&mut mv| Some(mv) != regretted);
            let side_moves = rng.choose_multiple(moves.iter().copied(), SIDE_MOVES);
            let Some(&random) = rng.choice(&side_moves) else { break };
            moves.retain(|&mut mv| {
                mv == random || mv.is_noisy() || board.in_check() || rng.f64() >= OVERLOOKED_SHARE
            });
            let (best, score) = self.search(board, &moves);
            if regretted.take().is_none() && !board.in_check() && !best.is_noisy() {
                quiet.push(board);
            }
            for side_move in side_moves.into_iter().filter(|&mv| mv != best) {
                quiet.extend(come_to_rest(board.after(side_move), rng));
            }
            let played = if rng.f64() < self.random_moves { random } else { best };
            turns.push(Turn { board, played, score: board.turn().fold_wb(score, -score).0 });
            board.play(played);

            let won_plies = turns.iter().rev().take_while(|turn| turn.score.abs() >= WON_SCORE).count();
            if won_plies >= WON_PLIES && !plays_out {
                let Some(level) = turns.iter().rposition(|turn| turn.score.abs() < LEVEL_SCORE) else {
                    break;
                };
                // The mistake lies a move or two before the score shows it.
                let again = level.saturating_sub(rng.usize(..3));
                (board, regretted) = (turns[again].board, Some(turns[again].played));
                turns.truncate(again);
            } else if board.halfmoves() >= STALLED_CLOCK || board.is_dead() {
                break;
            }
        }
        let lead = turns.last().map(|turn| turn.score).filter(|score| score.abs() >= WON_SCORE);
        (quiet, KnownOutcome::from_winner(lead.map(|score| shakmaty::Color::from_white(score > 0))))
    }

    fn search(&mut self, root: Board, moves: &[Move]) -> (Move, Score) {
        let game = Game::from_position(root.to_referee().expect("legal moves lead to legal positions"));
        let moves = moves.iter().map(|&mv| root.referee_move(mv)).collect();
        let limits = Limits { moves, ..Limits::default().depth(1) };
        let outcome = self.engine.search(&game, &limits, &Control::new(), |_| {});
        let best = outcome.best_line();
        (Move::from_referee(best.moves[0]), Scale::of(&root).score_of(best.value))
    }
}

/// Answers checks and takes what hangs, until the position is quiet.
fn come_to_rest(mut board: Board, rng: &mut Rng) -> Option<Board> {
    let keeps_sacrifice = rng.f64() < SACRIFICE_SHARE;
    while board.has_moves() && !board.is_dead() {
        match winning_capture(&board) {
            Some(_) if !keeps_sacrifice && !board.in_check() => return None,
            Some(capture) => board.play(capture),
            None if board.in_check() => board.play(*rng.choice(&board.legal_moves())?),
            None => return Some(board),
        };
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tests::{KIWIPETE, board};

    #[test]
    fn a_game_yields_only_playable_positions_and_depends_on_its_seed_alone() {
        let mut surveyor = Surveyor::new(0.01).unwrap();
        let mut play = |seed| surveyor.play(board(KIWIPETE), &mut Rng::with_seed(seed)).0;
        let games: Vec<_> = (0..10).map(&mut play).collect();
        assert!(games.concat().len() > 100);
        assert!(games.concat().iter().all(|board| !board.in_check() && board.has_moves()));
        assert_eq!(play(3), games[3]);
    }
}
