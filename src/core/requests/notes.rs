//! Short remarks on the search that chose a move.

use shakmaty::Position;

use crate::engine::{Value, pawns};
use crate::explain::side_name;
use crate::explain::{Analysis, Candidate, Depth, Step};
use crate::rules::Game;
use crate::rules::pgn::{move_number, ply_of};

/// In centipawns: a second move this far behind is no real choice, and one this near is a toss-up.
const NO_CHOICE: i32 = 150;
const TOSS_UP: i32 = 5;

/// Each note is `MOVE: remark`. The most telling comes last, since the page shows the newest.
pub fn about(game: &Game, analysis: &Analysis, chosen: &Step) -> Vec<String> {
    let Some(last) = analysis.depths.last() else { return Vec::new() };
    let Some(own) = last.find(&chosen.uci) else { return Vec::new() };
    let mover = game.position().turn();
    let standing = match own.score {
        Value::Mate(moves @ ..0) => format!("{} mates in {}", side_name(!mover), -moves),
        Value::Centipawns(centipawns @ ..0) => {
            format!("{} leads by {}", side_name(!mover), pawns(-centipawns))
        }
        score => format!("{score} for {}", side_name(mover)),
    };
    let expected = own.line.get(1).map(|reply| format!(", expecting {reply}")).unwrap_or_default();
    let mut remarks = vec![format!("{standing} at depth {}{expected}.", own.depth)];
    if last.best().step.uci == chosen.uci {
        remarks.extend(change_of_mind(&analysis.depths));
        remarks.extend(rival(last));
    } else {
        remarks.push(format!("played down to its rating; it ranks {} first.", last.best().step.san));
    }
    remarks.extend(match own.score {
        Value::Mate(1) => Some("checkmate.".into()),
        Value::Mate(moves @ 2..) => Some(format!("mate in {moves}.")),
        Value::Mate(moves) => Some(format!("sees that you can mate in {}.", -moves)),
        Value::Centipawns(_) => None,
    });
    let name = format!("{} {}", move_number(ply_of(game.position())).replace("...", "…"), chosen.san);
    remarks.into_iter().map(|remark| format!("{name}: {remark}")).collect()
}

fn change_of_mind(depths: &[Depth]) -> Option<String> {
    let pair = depths.windows(2).rfind(|pair| pair[0].best().step.uci != pair[1].best().step.uci)?;
    Some(format!("changed its mind at depth {}, from {}.", pair[1].depth, pair[0].best().step.san))
}

fn rival(table: &Depth) -> Option<String> {
    let Some(Candidate { step: Step { san, .. }, behind, score, .. }) = table.moves.get(1) else {
        return Some("only move; no other is legal.".into());
    };
    match (*behind, table.best().score, score) {
        (Some(gap @ NO_CHOICE..), ..) => {
            Some(format!("only move; the next best, {san}, is {} behind.", pawns(gap)))
        }
        (Some(..=TOSS_UP), ..) => {
            Some(format!("a close call with {san}; confidence {:.0}%.", 100.0 * table.confidence))
        }
        (None, Value::Centipawns(_), Value::Mate(_)) => Some("only move; every other is mated.".into()),
        _ => None,
    }
}
