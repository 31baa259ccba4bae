//! Makes a line agree with the tablebases: a win or loss follows them to mate, and no move changes the result.

use std::cmp::Ordering::{self, Equal, Greater};

use super::Prober;
use super::bare_king::{mating_line, plies_to_mate};
use crate::board::{Board, Move, Past};

/// The end of a line that is being played out.
struct Walk {
    board: Board,
    past: Past,
    /// For the side to move.
    result: Ordering,
    moves: Vec<Move>,
}

impl Walk {
    fn play(&mut self, mv: Move) {
        self.past.push(&self.board);
        self.board.play(mv);
        self.result = self.result.reverse();
        self.moves.push(mv);
    }

    fn is_over(&self) -> bool {
        !self.board.has_moves() || self.past.draw(&self.board, 0).is_some()
    }
}

impl Prober<'_> {
    /// The moves of a line until its position is in the tablebases, and at least the first.
    pub fn way_in<'m>(&self, root: &Board, line: &'m [Move]) -> &'m [Move] {
        let mut board = *root;
        let enters = |&mv: &Move| {
            board.play(mv);
            self.covers(&board)
        };
        line.iter().position(enters).map_or(line, |last| &line[..=last])
    }

    /// A searched line with `result` for the side to move, as the tablebases would go on with it while `has_time`.
    /// In a draw, or without time or distances, that is the search's own line for as long as it keeps the result.
    pub fn follow(
        &self,
        root: &Board,
        past: &Past,
        line: &[Move],
        result: Ordering,
        has_time: impl Fn() -> bool,
    ) -> Vec<Move> {
        let mut walk = Walk { board: *root, past: past.clone(), result, moves: Vec::new() };
        self.way_in(root, line).iter().for_each(|&mv| walk.play(mv));
        while self.covers(&walk.board) && !walk.is_over() {
            let basic_mate = plies_to_mate(&walk.board)
                .filter(|&plies| result != Equal && !walk.past.may_draw_within(&walk.board, plies))
                .and_then(|plies| mating_line(walk.board, plies));
            if let Some(mate) = basic_mate {
                return [walk.moves, mate].concat();
            }
            let searched = || {
                let next = *line.strip_prefix(&walk.moves[..])?.first()?;
                (self.verdict_on(&walk, next)?.result == walk.result).then_some(next)
            };
            let Some(next) = has_time().then(|| self.best_move(&walk)).flatten().or_else(searched) else {
                break;
            };
            walk.play(next);
        }
        walk.moves
    }

    /// The winner's shortest way to a capture, a pawn move or mate, and the loser's longest.
    fn best_move(&self, walk: &Walk) -> Option<Move> {
        if walk.result == Equal {
            return None;
        }
        let mut keeping = Vec::new();
        for mv in walk.board.legal_moves() {
            let verdict = self.verdict_on(walk, mv)?;
            if verdict.result == walk.result {
                let after = walk.board.after(mv);
                // Of several such moves, mate is best, and then the one that gains most.
                keeping.push((verdict.plies?, after.has_moves(), -walk.board.gain(mv), mv));
            }
        }
        let cost = |&(plies, goes_on, loss, _): &(i32, bool, i32, Move)| {
            (if walk.result == Greater { plies } else { -plies }, goes_on, loss)
        };
        keeping.into_iter().min_by_key(cost).map(|best| best.3)
    }

    fn verdict_on(&self, walk: &Walk, mv: Move) -> Option<super::Verdict> {
        let mut past = walk.past.clone();
        past.push(&walk.board);
        self.judge_move(walk.board.after(mv), past)
    }
}
