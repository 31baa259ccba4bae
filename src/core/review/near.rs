//! A saved page cannot search a reader's try, so at a fault the moves that might pass are searched beforehand.

use std::cmp::Reverse;

use shakmaty::Move;

use super::findings::Finding;
use super::mark::Mark;
use crate::engine::{Line, RootScores, Value};
use crate::explain::reason::centipawns;

/// A lesson accepts any move that keeps such a lead, as winning only later.
const SURE_WIN: i32 = 600;
/// A short mate is proved at once, but a move that wins later needs longer to show it.
const LEAST_DEPTH: u32 = 12;

/// The lines that replace a short search's in a fault's table. `search` scores some moves, to a depth at most:
/// each of them, or only the best.
pub fn deeper_lines(
    played: Move,
    finding: &Finding,
    mut search: impl FnMut(Vec<Move>, u32, RootScores) -> Vec<Line>,
) -> Vec<Line> {
    let (Some(rival), Some(table)) = (&finding.rival, &finding.table) else { return Vec::new() };
    let depth = rival.depth.max(if matches!(rival.value, Value::Mate(_)) { LEAST_DEPTH } else { 0 });
    let is_refused =
        |line: &Line| Mark::for_fault(rival.value, line.value).is_some() && centipawns(line.value) < SURE_WIN;
    let is_open = |line: &&Line| {
        ![played, rival.moves[0]].contains(&line.moves[0]) && !matches!(line.value, Value::Mate(_))
    };
    let first_moves = |lines: Vec<&Line>| lines.iter().map(|line| line.moves[0]).collect::<Vec<_>>();

    let (refused, passed) = table.iter().filter(is_open).partition(|line| is_refused(line));
    let (mut refused, passed) = (first_moves(refused), first_moves(passed));
    let mut lines = if passed.is_empty() { Vec::new() } else { search(passed, depth, RootScores::All) };
    refused.extend(first_moves(lines.iter().filter(|line| is_refused(line)).collect()));
    // Once the best of them fails at the answer's depth, so do the rest.
    while !refused.is_empty()
        && let Some(best) = search(refused.clone(), depth, RootScores::Off).into_iter().next()
    {
        refused.retain(|&other| other != best.moves[0] && !is_refused(&best));
        lines.push(best);
    }
    lines
}

impl Finding {
    /// A line as deep as the rival's, and better, takes its place.
    pub fn deepen(&mut self, lines: Vec<Line>) {
        let (Some(rival), Some(table)) = (&mut self.rival, &mut self.table) else { return };
        for mut line in lines {
            if line.depth >= rival.depth && centipawns(line.value) > centipawns(rival.value) {
                std::mem::swap(rival, &mut line);
            }
            let known = table.iter_mut().find(|known| known.moves[0] == line.moves[0]);
            if let Some(known) = known.filter(|known| known.depth < line.depth) {
                *known = line;
            }
        }
        table.sort_by_key(|line| Reverse(centipawns(line.value)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Engine, Limits};
    use crate::rules::Game;

    #[test]
    fn no_move_is_refused_until_a_search_as_deep_as_the_answer_has_failed_it() {
        let game = Game::default();
        let any = Engine::new().score(&game, &Limits::default().depth(1)).unwrap().lines.remove(0);
        let step = |san| game.parse_move(san).unwrap();
        let line = |first, score, depth| Line {
            moves: vec![first],
            value: Value::Centipawns(score),
            depth,
            ..any.clone()
        };
        // Each move's score by the short search, and its true one.
        let scores = [
            ("e4", 0, 100),
            ("d4", 90, -200),
            ("c4", 80, 70),
            ("a4", -300, 120),
            ("b4", -50, -60),
            ("h4", -400, -400),
        ];
        let table = scores.map(|(san, short, _)| line(step(san), short, 3)).to_vec();
        let mut finding =
            Finding { rival: Some(line(step("e4"), 100, 15)), table: Some(table), ..Finding::default() };
        let lines = deeper_lines(step("g4"), &finding, |moves, depth, kind| {
            let asked = scores.iter().filter(|(san, ..)| moves.contains(&step(san)));
            let mut lines: Vec<_> = asked.map(|&(san, _, score)| line(step(san), score, depth)).collect();
            lines.sort_by_key(|line| Reverse(centipawns(line.value)));
            lines.truncate(if kind == RootScores::All { moves.len() } else { 1 });
            lines
        });
        finding.deepen(lines);
        assert_eq!(finding.rival.unwrap().moves, [step("a4")]);
        let depths = scores.map(|(san, ..)| {
            finding.table.iter().flatten().find(|line| line.moves[0] == step(san)).unwrap().depth
        });
        assert_eq!(depths, [15, 15, 15, 3, 15, 3]);
    }
}
