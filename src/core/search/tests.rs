//! The search against a plain minimax reference.

use std::sync::atomic::AtomicBool;

use super::node::Node;
use super::ordering::Picker;
use super::quiescence::{QUIESCENCE_PLIES, RECAPTURES_FROM, next_ply};
use super::*;
use crate::board::samples::random_game;
use crate::board::tests::{KIWIPETE, board, find};
use crate::board::{Board, Move};
use crate::eval::{Evaluator, Kernel, cannot_win, embedded_network, fade};

fn with_worker<T>(root: Board, exhaustive: bool, work: impl FnOnce(&mut Worker) -> T) -> T {
    let (mut hash, control, superseded) =
        (HashMemory::new(1).unwrap(), Control::new(), AtomicBool::new(false));
    let shared = Shared {
        knows_mates: !exhaustive,
        exhaustive,
        trace: true,
        ..Shared::new(root, hash.next_search(), &control)
    };
    let mut memory = Memory::new(embedded_network());
    work(&mut Worker::new(&shared, &mut memory, Cutoff::default(), &superseded))
}

/// Shares no code with the search. Full-width plies try every move, with no window at all.
struct Reference(Evaluator);

impl Reference {
    fn new() -> Self {
        Self(Evaluator::new(embedded_network(), Kernel::fastest(), 0))
    }

    fn stand(&mut self, board: &Board) -> Score {
        self.0.reset(board);
        Score(fade(board, self.0.evaluate(board)))
    }

    fn within_book(board: &Board, score: Score) -> Score {
        let leader = if score > Score::DRAW { board.turn() } else { !board.turn() };
        if cannot_win(board, leader) { Score::DRAW } else { score }
    }

    /// Repetition is left out: it takes five plies, and past the third only captures and evasions follow.
    fn ended(board: &Board, ply: usize) -> Option<Score> {
        match (board.count_moves(), board.in_check()) {
            (0, true) => Some(Score::mated_at(ply)),
            (0, false) => Some(Score::DRAW),
            _ => (board.is_dead() || board.halfmoves() >= 100).then_some(Score::DRAW),
        }
    }

    fn score(&mut self, board: &Board, mv: Move, ply: usize, depth: i32) -> Score {
        let (child, ply) = (board.after(mv), ply + 1);
        if depth == 1 {
            let score = self.quiescence(&child, mv, ply, 0, -Score::INFINITE, Score::INFINITE);
            return -Self::within_book(&child, score);
        }
        let best = |this: &mut Self| {
            child.legal_moves().iter().map(|&mv| this.score(&child, mv, ply, depth - 1)).max()
        };
        -Self::within_book(&child, Self::ended(&child, ply).or_else(|| best(self)).unwrap())
    }

    /// Textbook alpha-beta, always entered with the full window.
    fn quiescence(
        &mut self,
        board: &Board,
        last: Move,
        ply: usize,
        plies: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        if let Some(score) = Self::ended(board, ply) {
            return score;
        }
        if plies == QUIESCENCE_PLIES {
            return self.stand(board);
        }
        let mut best = if board.in_check() { alpha } else { alpha.max(self.stand(board)) };
        let mut moves = board.legal_moves();
        moves.retain(|&mut mv| {
            let is_sound = || board.exchange_reaches(mv, -params::quiescence_exchange());
            board.in_check()
                || (mv.is_noisy() && is_sound() && (plies < RECAPTURES_FROM || mv.to() == last.to()))
        });
        moves.sort_by_key(|&mv| -board.gain(mv));
        for mv in moves {
            if best < beta {
                let child = board.after(mv);
                best = best.max(-self.quiescence(&child, mv, ply + 1, next_ply(&child, plies), -beta, -best));
            }
        }
        best
    }
}

/// One position from each of many seeded games, from openings to endings. The players take what hangs,
/// since a board strewn with hanging pieces makes plain minimax very slow.
fn sample(count: usize) -> impl Iterator<Item = Board> {
    let play = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut board = Board::new(&random_game(seed)[0].0);
        for _ in 0..rng.usize(..160) {
            let moves = board.legal_moves();
            let capture = moves.iter().find(|&&mv| mv.is_noisy() && board.exchange_reaches(mv, 0));
            board.play(*capture.or_else(|| rng.choice(&moves))?);
        }
        (board.has_moves() && !board.is_dead()).then_some(board)
    };
    (0..).filter_map(play).take(count)
}

fn reference_table(root: &Board, depth: i32) -> Vec<Score> {
    let mut reference = Reference::new();
    root.legal_moves().iter().map(|&mv| reference.score(root, mv, 0, depth)).collect()
}

fn exhaustive_table(root: Board, depth: i32) -> Vec<Score> {
    with_worker(root, true, |worker| {
        let score = |&mv| worker.score_alone(&RootMove::new(mv), Depth(depth)).unwrap().score;
        root.legal_moves().iter().map(score).collect()
    })
}

#[test]
fn every_root_score_equals_plain_minimax() {
    for root in sample(200) {
        for depth in 1..=3 {
            assert_eq!(
                exhaustive_table(root, depth),
                reference_table(&root, depth),
                "depth {depth} of {root:?}"
            );
        }
    }
}

/// The tables of depths 1 to 3, with every shortcut that ships.
fn shipped_tables(root: Board) -> [Vec<Score>; 3] {
    with_worker(root, false, |worker| {
        let mut moves: Vec<_> = root.legal_moves().into_iter().map(RootMove::new).collect();
        [1, 2, 3].map(|depth| {
            moves = moves.iter().map(|last| worker.score_alone(last, Depth(depth)).unwrap()).collect();
            moves.iter().map(|scored| scored.score).collect()
        })
    })
}

/// Extensions see further than plain minimax, so a score may be that of a deeper table. Beyond depth 1, a few
/// still differ for a reduction or a shortcut beside the line.
#[test]
fn no_shortcut_decides_a_shown_score() {
    const PIECE: i32 = 500;
    let in_doubt = |score: Score| score.0.clamp(-2 * PIECE, 2 * PIECE);
    let check = board("r1bq1rk1/pppp1ppp/5P1n/8/1b3P2/2NB3P/PPP3P1/R1BQK1NR b KQ - 2 9");
    let (mut rows, mut false_rows) = (0, [0; 2]);
    for root in sample(150).filter(|root| root.piece_count() > 8).chain([check]) {
        let (shipped, plain) = (shipped_tables(root), [1, 2, 3].map(|depth| exhaustive_table(root, depth)));
        assert_eq!(shipped[0], plain[0], "{root:?}");
        rows += plain[0].len();
        for (row, &mv) in root.legal_moves().iter().enumerate() {
            for depth in [2, 3] {
                let is_far =
                    |plain: Score| (in_doubt(shipped[depth - 1][row]) - in_doubt(plain)).abs() > PIECE;
                let deeper = |depth| {
                    let scored =
                        with_worker(root, true, |it| it.score_alone(&RootMove::new(mv), Depth(depth)));
                    scored.unwrap().score
                };
                let is_false =
                    is_far(plain[depth - 1][row]) && (1..=2).all(|more| is_far(deeper(depth as i32 + more)));
                false_rows[depth - 2] += usize::from(is_false);
            }
        }
    }
    assert!(false_rows.iter().all(|&count| 400 * count < rows), "{false_rows:?} of {rows}");
}

#[test]
fn bounds_in_place_of_scores_would_fail_that_comparison() {
    let differs = |root: &Board| {
        let bounded: Vec<Score> = with_worker(*root, true, |worker| {
            let mut alpha = -Score::INFINITE;
            let bound = |&mv| {
                let score =
                    worker.find_best(&mut [RootMove::new(mv)], Depth(2), alpha, Score::INFINITE).unwrap();
                alpha = alpha.max(score);
                score
            };
            root.legal_moves().iter().map(bound).collect()
        });
        let truth = reference_table(root, 2);
        assert_eq!(bounded.iter().max(), truth.iter().max());
        bounded != truth
    };
    // With few moves, a fail-soft bound is often the score itself.
    let caught = sample(20).filter(differs).count();
    assert!(caught > 10, "{caught}");
}

#[test]
fn with_everything_on_each_move_is_entered_once_with_the_full_window_and_depth() {
    for root in sample(4).chain([board(KIWIPETE)]) {
        with_worker(root, false, |worker| {
            let mut moves: Vec<_> = root.legal_moves().into_iter().map(RootMove::new).collect();
            for depth in (1..=7).map(Depth) {
                for root_move in &mut moves {
                    *root_move = worker.score_alone(root_move, depth).unwrap();
                    assert_eq!(worker.observer.entries, [(-Score::INFINITE, Score::INFINITE, depth - 1)]);
                    assert_eq!(root_move.bound, Bound::Exact);
                    // At depth 1 the opponent may stand pat, and then the line has no reply.
                    if root_move.line.len() > 1 {
                        let best_reply = root_move.replies.iter().map(|reply| reply.score).max();
                        assert_eq!(best_reply, Some(-root_move.score));
                    }
                }
            }
        });
    }
}

#[test]
fn a_position_is_never_judged_in_mid_trade() {
    // Each move looks like a gain where it lands, and is a loss once the captures are played out.
    for (fen, uci) in [
        ("4k3/pp3ppp/4p3/3p4/8/8/PP3PPP/3QK3 w - - 0 1", "d1d5"),
        ("3r2k1/pp1r1ppp/8/3p4/8/8/PP1R1PPP/3R2K1 w - - 0 1", "d2d5"),
        ("r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3", "f3e5"),
    ] {
        let (root, mut reference) = (board(fen), Reference::new());
        let mv = find(&root, uci);
        let at_the_horizon = -reference.stand(&root.after(mv));
        for exhaustive in [false, true] {
            let scored =
                with_worker(root, exhaustive, |worker| worker.score_alone(&RootMove::new(mv), Depth(1)))
                    .unwrap();
            assert!(scored.line[1].is_capture() && scored.score < at_the_horizon - 100, "{uci}: {scored:?}");
            assert!(scored.score < reference.stand(&root) - 200, "{uci}: {scored:?}");
        }
    }
}

#[test]
fn a_board_full_of_queens_does_not_swamp_quiescence() {
    let root = board("1QqQqQq1/r6Q/Q6q/q6Q/B2q4/q6Q/k6K/1qQ1QqRb w - - 0 1");
    for exhaustive in [false, true] {
        let nodes = with_worker(root, exhaustive, |worker| {
            let nodes = |&mv| worker.score_alone(&RootMove::new(mv), Depth(1)).unwrap().nodes;
            root.legal_moves().iter().map(nodes).sum::<u64>()
        });
        assert!(nodes < 30_000, "{nodes}");
    }
}

fn best_line(root: Board, depth: i32) -> RootMove {
    with_worker(root, false, |worker| {
        let mut moves: Vec<_> = root.legal_moves().into_iter().map(RootMove::new).collect();
        (1..=depth).try_for_each(|depth| worker.deepen(&mut moves, 1, Depth(depth))).unwrap();
        moves.swap_remove(0)
    })
}

fn ends_in_mate(root: Board, line: &[Move]) -> bool {
    let end = line.iter().fold(root, |board, &mv| board.after(mv));
    end.in_check() && !end.has_moves()
}

#[test]
fn pruning_does_not_hide_a_sacrifice_that_mates() {
    for (fen, plies) in [
        ("4r1k1/5bpp/2p5/3pr3/8/1B3pPq/PPR2P2/2R2QK1 b - - 0 1", 5),
        ("r5r1/p1q2p1k/1p1R2pB/3pP3/6bQ/2p5/P1P1NPPP/6K1 w - - 0 1", 5),
        ("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1", 3),
    ] {
        let best = with_worker(board(fen), false, |worker| {
            let mut moves: Vec<_> = board(fen).legal_moves().into_iter().map(RootMove::new).collect();
            let mut depth = Depth(1);
            while worker.nodes < 50_000 && !moves[0].score.is_win() {
                worker.deepen(&mut moves, 1, depth).unwrap();
                depth += 1;
            }
            moves.swap_remove(0)
        });
        assert_eq!(best.score, Score::mate_at(plies), "{fen}");
        assert!(ends_in_mate(board(fen), &best.line), "{fen}");
    }
}

#[test]
fn bishop_and_knight_mate_with_a_whole_line_unless_the_fifty_moves_run_out() {
    let with_clock = |halfmoves| board(&format!("8/8/3k4/8/8/2N5/1B6/K7 w - - {halfmoves} 80"));
    let best = best_line(with_clock(0), 1);
    assert!(best.line.len() > 40 && ends_in_mate(with_clock(0), &best.line));
    assert_eq!(best.score, Score::mate_at(best.line.len()));
    assert_eq!(best_line(with_clock(100 - best.line.len()), 1).score, best.score);
    assert!(!best_line(with_clock(101 - best.line.len()), 4).score.is_decisive());
}

#[test]
fn a_pawn_ending_keeps_deepening_once_its_score_has_moved() {
    with_worker(board("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"), false, |worker| {
        let mut moves: Vec<_> = worker.shared.root.legal_moves().into_iter().map(RootMove::new).collect();
        for depth in 1..=23 {
            worker.deepen(&mut moves, 1, Depth(depth)).unwrap();
            assert!(worker.nodes < 5_000_000, "depth {depth}");
        }
    });
}

#[test]
fn moves_with_a_glowing_history_cannot_keep_a_line_going() {
    let root = board("r1b2bnr/p5kp/2q2pp1/2p5/1p6/2N1QN1P/PPP2PP1/2KR1B1R w - - 0 1");
    let nodes = with_worker(root, false, |worker| {
        worker.memory.histories.saturate();
        worker.score_alone(&RootMove::new(find(&root, "f1c4")), Depth(3)).unwrap().nodes
    });
    assert!(nodes < 5000, "{nodes}");
}

#[test]
fn a_quiet_move_pruned_as_futile_still_raises_the_nodes_bound() {
    let root = board(KIWIPETE);
    with_worker(root, false, |worker| {
        let scout = Node::scout(&root, 2, Depth(1), Score(1000), false);
        let mut node = Node { evaluation: Score(0), best_score: Score(-500), moves_tried: 2, ..scout };
        let verdict = worker.prune_move::<false>(&mut node, find(&root, "a2a3"), 0);
        assert!(matches!(verdict, pruning::Verdict::SkipQuiets));
        assert_eq!(node.best_score, Score(params::futility_base()));
    });
}

#[test]
fn only_a_move_that_beat_a_window_above_the_evaluation_gets_the_larger_bonus() {
    let (root, depth) = (board(KIWIPETE), Depth(3));
    let mv = find(&root, "a2a3");
    let merit = |first_alpha| {
        with_worker(root, false, |worker| {
            let raised = Node::new(&root, 0, depth, Score(50), Score(100));
            let mut node =
                Node { evaluation: Score(0), best_score: Score(50), best_move: Some(mv), ..raised };
            worker.record::<true>(&mut node, Score(first_alpha), &record::Tried::new());
            worker.memory.histories.merit(&worker.stack, &root, 0, mv)
        })
    };
    assert_eq!([merit(-10), merit(10)], [history::bonus(depth), history::bonus(depth + 1)]);
}

#[test]
fn losing_captures_that_were_put_aside_are_dropped_once_an_evasion_is_known() {
    let root = board("3rk3/8/8/8/8/8/8/2Qr1K2 w - - 0 1");
    with_worker(root, false, |worker| {
        let all = |picker: &mut Picker| {
            std::iter::from_fn(|| picker.next(&worker.memory.histories, &worker.stack, &root, 0))
                .collect::<Vec<_>>()
        };
        assert_eq!(all(&mut Picker::all(None)).last(), Some(&find(&root, "c1d1")));
        let mut picker = Picker::all(None);
        assert!(!picker.next(&worker.memory.histories, &worker.stack, &root, 0).unwrap().is_noisy());
        picker.keep_good_noisy(0);
        assert_eq!(all(&mut picker), []);
    });
}

#[test]
fn a_repetition_is_seen_a_move_ahead_but_not_if_the_way_back_is_gone() {
    let can_repeat = |line: &str| {
        let mut position = board("4k1n1/8/8/8/8/8/8/R3K3 w - - 0 1");
        with_worker(position, false, |worker| {
            for uci in line.split(' ') {
                worker.past.push(&position);
                position.play(find(&position, uci));
            }
            worker.past.can_repeat(&position, line.split(' ').count())
        })
    };
    assert!(can_repeat("a1a2 g8f6 a2a3 f6g8 a3a4 g8f6 a4a3"));
    assert!(can_repeat("e1e2 e8e7 a1a2 g8f6 a2a3 f6g8"));
    assert!(can_repeat("a1a2 e8d8 a2a3 d8d7 a3a4 d7e8"));
    assert!(!can_repeat("a1a2 e8d8 a2a3 d8d7 a3b3 d7e8"));
    assert!(!can_repeat("e1e2 e8e7 a1a2 g8f6 a2a3 f6h5"));
}
