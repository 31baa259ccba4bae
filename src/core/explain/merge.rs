//! One table out of several searches of a position. Each move keeps the line that knows most about it.

use std::cmp::Reverse;

use super::reason::{Reason, centipawns};
use crate::engine::{Bound, Line, Value};
use crate::rules::Game;

pub struct Table {
    /// The depth at which no other move beat the first line, or 0 for lines that were not compared with the rest.
    pub depth: u32,
    pub lines: Vec<Line>,
}

/// A proved mate outranks any depth, and a nearer one a later.
fn weight(line: &Line) -> (Option<Reverse<i32>>, u32) {
    match (line.value, line.bound) {
        (Value::Mate(moves), Bound::Exact) => (Some(Reverse(moves.abs())), line.depth),
        _ => (None, line.depth),
    }
}

fn is_same_move(one: &Line, other: &Line) -> bool {
    one.moves[0] == other.moves[0]
}

/// Of two lines that weigh the same, the earlier table's stays.
pub fn merge(tables: &[Table]) -> Table {
    let mut lines: Vec<Line> = Vec::new();
    for line in tables.iter().flat_map(|table| &table.lines) {
        match lines.iter_mut().find(|known| is_same_move(known, line)) {
            Some(known) if weight(line) > weight(known) => *known = line.clone(),
            Some(_) => {}
            None => lines.push(line.clone()),
        }
    }
    // The deepest comparison bounds every shallower score, unless another table knows its leader better.
    let compared = || tables.iter().rev().filter(|table| table.depth > 0 && !table.lines.is_empty());
    let stands = |leader: &Line| {
        let mut others = compared().flat_map(|table| &table.lines);
        !others.any(|other| is_same_move(other, leader) && weight(other) > weight(leader))
    };
    let proof = compared().max_by_key(|table| (stands(&table.lines[0]), table.depth));
    if let Some(Table { depth, lines: proved }) = proof {
        let ceiling = proved[0].value;
        for line in &mut lines {
            if weight(line) < (None, *depth) && centipawns(line.value) > centipawns(ceiling) {
                (line.value, line.bound) = (ceiling, Bound::Upper);
                line.moves.truncate(1);
            }
        }
    }
    lines.sort_by_key(|line| Reverse((centipawns(line.value), line.bound == Bound::Exact, line.depth)));
    Table { depth: proof.map_or(0, |table| table.depth), lines }
}

impl Table {
    pub fn reason(&self, game: &Game, line: &Line) -> Reason {
        let is_ceiling =
            |other: &&Line| other.bound == Bound::Exact && centipawns(other.value) >= centipawns(line.value);
        match self.lines.iter().rfind(is_ceiling).filter(|_| line.bound == Bound::Upper) {
            Some(rival) => Reason::no_better(game, &self.lines[0], rival),
            None => Reason::new(game, &self.lines[0], line),
        }
    }
}
