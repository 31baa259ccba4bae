//! Plays games, and has the teacher label a share of the positions that their searches evaluate.
//!
//! Searched games keep the tension of real ones, but one ply of them costs as much as a whole quick game. So quick
//! games branch off from each position of a searched one.
//!
//! The built-in network plays at depth 3, a tenth of the time from double Chess960, and overlooks some quiet moves for
//! variety. A position is kept unless it is in check or can win material at once: keeping those lost Elo. Fewer are kept
//! where one side is more than a minor piece ahead, since Stockfish seldom asks its large network there. Endings of up to
//! four pieces keep the built-in network's whole score, which descends from tablebases.

use std::ops::Range;

use anyhow::Result;
use bulletformat::ChessBoard;
use fastrand::Rng;

use super::starts;
use crate::files::book::Book;
use crate::insides::board::{Board, Move, MoveList, Stage};
use crate::insides::eval::embedded_network;
use crate::insides::eval::network::SCORE_SCALE;
use crate::insides::search::{
    Control, Cutoff, Depth, HashMemory, Memory, Ramble, RootMove, Score, Shared, Worker,
};
use crate::training::record;
use crate::training::teacher::{self, Teacher, Weights};

const SEARCH_DEPTH: i32 = 3;
const SEARCHED_PLIES: Range<usize> = 60..200;
/// A searched game ends at a lead like this, or after so many plies without a capture or pawn move.
const DECIDED: i32 = 750;
const STALLED: usize = 20;
/// The share of quiet moves that a search overlooks, for variety: in the first plies, and later.
const OPENING_PLIES: usize = 10;
const OVERLOOKED: [f32; 2] = [0.6, 0.2];
const QUICK_PLIES: Range<usize> = 8..64;
const DECISIVE_LEADS: Range<i32> = 300..1200;
const QUICK_GAMES: usize = 2;
/// The shares of evaluated positions that are kept: of searches, and of quick games.
const KEPT: [f32; 2] = [0.3, 1.0];
/// Shares of the searched games, and of the quick ones.
const CHESS960: f32 = 0.1;
const THINNED: f32 = 0.15;
const SCATTERED: f32 = 0.1;
/// Stockfish seldom asks this network about a gap of more than a minor piece, so fewer of those positions are kept.
const WIDE_GAP: i32 = 400;
const KEPT_OF_WIDE_GAPS: f32 = 0.4;
/// With so few pieces the player's network knows more than the teacher, as its ancestors learnt from tablebases.
const TABLEBASE_PIECES: usize = 4;
/// The fixed set comes from searches like those of real play, at one ply in so many.
const PROBE_DEPTH: i32 = 7;
const PROBE_INTERVAL: usize = 16;
const KEPT_OF_A_PROBE: usize = 48;

pub struct Player<'a> {
    book: Option<&'a Book>,
    teacher: Teacher<'a>,
    own_share: f32,
    memory: Memory,
    hash: HashMemory,
    rng: Rng,
    /// The searched game's position, its plies so far, and the ply at which it ends.
    game: Option<(Board, usize, usize)>,
    evaluated: Vec<(Board, i32)>,
}

impl<'a> Player<'a> {
    pub fn new(weights: &'a Weights, own_share: f32, book: Option<&'a Book>, rng: Rng) -> Result<Self> {
        Ok(Self {
            book,
            teacher: Teacher::new(weights),
            own_share,
            memory: Memory::new(embedded_network()),
            hash: HashMemory::new(1)?,
            rng,
            game: None,
            evaluated: Vec::new(),
        })
    }

    /// At least `count` positions to train on.
    pub fn make(&mut self, count: usize) -> Vec<ChessBoard> {
        let mut records = Vec::with_capacity(count + 1000);
        while records.len() < count {
            let board = self.advance();
            self.keep(KEPT[0], &mut records);
            for _ in 0..QUICK_GAMES {
                let (start, plies) = match self.rng.f32() {
                    ..THINNED => (starts::thinned(&board, &mut self.rng), QUICK_PLIES),
                    roll if roll < THINNED + SCATTERED => (starts::scattered(&mut self.rng), 6..12),
                    _ => (Some(board), QUICK_PLIES),
                };
                self.search(start.unwrap_or(board), |worker, rng| {
                    worker.ramble(Ramble {
                        plies: rng.usize(plies),
                        decisive_lead: rng.i32(DECISIVE_LEADS),
                        rng,
                    })
                });
                self.keep(KEPT[1], &mut records);
            }
        }
        records
    }

    /// At least `count` positions to measure the loss on.
    pub fn probe(&mut self, count: usize) -> Vec<ChessBoard> {
        let mut records = Vec::new();
        while records.len() < count {
            let board = self.advance();
            if self.rng.usize(..PROBE_INTERVAL) == 0 {
                self.best_move(board, PROBE_DEPTH, 0.0);
                self.keep(KEPT_OF_A_PROBE as f32 / self.evaluated.len() as f32, &mut records);
            }
        }
        records
    }

    /// Plays a move of the searched game, and returns the position that it was played in.
    fn advance(&mut self) -> Board {
        let (board, ply, last) =
            self.game.take().unwrap_or_else(|| (self.start(), 0, self.rng.usize(SEARCHED_PLIES)));
        let best = self.best_move(board, SEARCH_DEPTH, OVERLOOKED[usize::from(ply >= OPENING_PLIES)]);
        let goes_on = ply < last && board.halfmoves() < STALLED && board.piece_count() > TABLEBASE_PIECES;
        let best = best.filter(|(_, score)| goes_on && score.0.abs() < DECIDED);
        self.game = best.map(|(mv, _)| (board.after(mv), ply + 1, last));
        board
    }

    fn start(&mut self) -> Board {
        let shuffled = (self.rng.f32() < CHESS960).then(|| starts::shuffled(&mut self.rng)).flatten();
        let from_book = self.book.and_then(|book| self.rng.choice(book.starts()));
        shuffled.unwrap_or_else(|| Board::new(from_book.unwrap_or(&Default::default()).position()))
    }

    fn best_move(&mut self, board: Board, depth: i32, overlooked: f32) -> Option<(Move, Score)> {
        self.search(board, |worker, rng| {
            let mut moves = board.legal_moves();
            let sure = *rng.choice(&moves)?;
            moves
                .retain(|&mut mv| mv == sure || mv.is_noisy() || board.in_check() || rng.f32() >= overlooked);
            let mut moves: Vec<_> = moves.into_iter().map(RootMove::new).collect();
            (1..=depth).try_for_each(|depth| worker.deepen(&mut moves, 1, Depth(depth)))?;
            Some((moves[0].mv(), moves[0].score))
        })
    }

    /// Leaves the positions that `work` evaluated in `evaluated`.
    fn search<T>(&mut self, root: Board, work: impl FnOnce(&mut Worker, &mut Rng) -> T) -> T {
        let (control, superseded) = (Control::new(), false.into());
        let shared = Shared::new(root, self.hash.next_search(), &control);
        self.evaluated.clear();
        self.memory.evaluator.noted = Some(std::mem::take(&mut self.evaluated));
        let result =
            work(&mut Worker::new(&shared, &mut self.memory, Cutoff::default(), &superseded), &mut self.rng);
        self.evaluated = self.memory.evaluator.noted.take().unwrap_or_default();
        result
    }

    fn keep(&mut self, share: f32, records: &mut Vec<ChessBoard>) {
        for (board, own) in self.evaluated.iter().filter(|(board, _)| !board.in_check()) {
            let roll = self.rng.f32() / share;
            if roll >= 1.0 || (roll >= KEPT_OF_WIDE_GAPS && starts::material_gap(board) > WIDE_GAP) {
                continue;
            }
            // The teacher foresees a part of a pending capture, which the search then counts again.
            if wins_material(board) {
                continue;
            }
            let own = (own * record::CENTIPAWNS_PER_OUTPUT) as f32 / SCORE_SCALE as f32;
            let score = if board.piece_count() > TABLEBASE_PIECES {
                let taught: f32 = teacher::centipawns(self.teacher.output(board), board).into();
                (own - taught).mul_add(self.own_share, taught)
            } else {
                own
            };
            records.push(record::pack(board, score.round() as i16));
        }
    }
}

/// Whether the side to move can promote, or begin an exchange that wins material.
fn wins_material(board: &Board) -> bool {
    let mut noisy = MoveList::default();
    board.generate(Stage::Noisy, &mut noisy);
    noisy.iter().any(|&mv| mv.promotion().is_some() || board.exchange_reaches(mv, 1))
}
