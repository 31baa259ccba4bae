//! An analysis as text for the terminal.

use std::io::{self, Write};

use console::{Style, style};
use shakmaty::Position;

use crate::explain::{
    Analysis, Candidate, Certainty, Depth, Kind, Opening, Step, numbered, pawns, side_name,
};
use crate::pgn::ply_of;
use crate::{Game, Value};

/// The halfmoves of a line that the table has room for. `--why` and `--json` give them all.
const SHOWN_PLIES: usize = 8;
/// Beyond these, as in a bare ending, only the last depth and those that change the choice are listed.
const SHOWN_DEPTHS: usize = 24;
const ORANGE: Style = Style::new().color256(208).bold();

/// Every move and how the choice changed, or else the case against each move of `why`.
pub fn write(out: &mut impl Write, game: &Game, analysis: &Analysis, why: &[Step]) -> io::Result<()> {
    if let Some(ending) = &analysis.ending {
        writeln!(out, "The game is over: {ending}.")?;
    }
    let Some(last) = analysis.depths.last() else { return Ok(()) };
    if let Some(Opening { eco, name }) = Opening::of(game.position()) {
        writeln!(out, "{name} ({eco}).")?;
    }
    writeln!(
        out,
        "{0} to move. Depth {1}, {2} nodes, {3} ms, confidence {4:.0}%. Scores are for {0}.\n",
        side_name(game.position().turn()),
        last.depth,
        last.nodes,
        last.time_ms,
        100.0 * last.confidence,
    )?;
    let ply = ply_of(game.position());
    writeln!(out, "{}", style("  #  move      score  behind   win  draw  loss  depth  line").dim())?;
    if why.is_empty() {
        last.moves.iter().try_for_each(|candidate| write_row(out, ply, last, candidate, SHOWN_PLIES))?;
    }
    for (index, asked) in why.iter().filter_map(|step| last.find(&step.uci)).enumerate() {
        write!(out, "{}", if index > 0 { "\n" } else { "" })?;
        write_why(out, ply, last, asked)?;
    }
    write_history(out, analysis, why)
}

fn rank(depth: &Depth, candidate: &Candidate) -> usize {
    1 + depth.moves.iter().take_while(|other| other.step.uci != candidate.step.uci).count()
}

fn write_row(out: &mut impl Write, ply: u32, depth: &Depth, own: &Candidate, plies: usize) -> io::Result<()> {
    let rank = rank(depth, own);
    let behind = match own.behind {
        _ if rank == 1 => String::new(),
        Some(centipawns) => pawns(centipawns),
        None => "-".into(),
    };
    // Rounding the running total keeps the three at 100% together.
    let [win, not_lost] = [own.odds.win, own.odds.win + own.odds.draw].map(|share| (share + 5) / 10);
    let (draw, loss) = (not_lost - win, 100 - not_lost);
    let ink = if rank == 1 { ORANGE } else { Style::new() };
    writeln!(
        out,
        "{rank:>3}  {} {behind:>7} {win:>4}% {draw:>4}% {loss:>4}% {:>6}  {}{}",
        ink.apply_to(format!("{:<7} {:>7}", own.step.san, own.score)),
        own.depth,
        numbered(ply, &own.line[..own.line.len().min(plies)]),
        match &own.ending {
            Some(ending) if !own.step.san.ends_with('#') => format!(" ({ending})"),
            _ if own.line.len() > plies => " ...".into(),
            _ => String::new(),
        },
    )
}

fn write_why(out: &mut impl Write, ply: u32, depth: &Depth, asked: &Candidate) -> io::Result<()> {
    let (best, name) = (depth.best(), &asked.step.san);
    write_row(out, ply, depth, best, usize::MAX)?;
    let verdict = if rank(depth, asked) == 1 {
        format!("{name} is the best move.")
    } else {
        write_row(out, ply, depth, asked, usize::MAX)?;
        let other = &best.step.san;
        match (asked.behind, best.score, asked.score) {
            _ if asked.score == best.score => format!("{name} is as good as {other}."),
            (Some(centipawns), ..) => format!("{name} is {} behind {other}.", pawns(centipawns)),
            (_, _, Value::Mate(moves @ ..0)) => format!("{name} is mated in {}.", -moves),
            (_, _, Value::Mate(moves)) => format!("{name} mates in {moves}, but {other} is faster."),
            _ => format!("{name} misses the mate that {other} forces."),
        }
    };
    writeln!(out, "\n{verdict}")?;
    if let Some(reason) =
        asked.reason.as_ref().filter(|reason| ![Kind::Best, Kind::Equal].contains(&reason.kind))
    {
        writeln!(out, "{}", reason.text)?;
    }
    if asked.ending.is_some() {
        return Ok(());
    }
    if asked.line.len() > 1 {
        let kind = if asked.score == best.score { "The expected reply" } else { "Its refutation" };
        writeln!(out, "{kind}: {}", numbered(ply + 1, &asked.line[1..]))?;
    }
    let count =
        |kinds: &[Certainty]| asked.replies.iter().filter(|reply| kinds.contains(&reply.bound)).count();
    writeln!(
        out,
        "Replies: {} scored exactly, {} cut off, {} never searched.",
        count(&[Certainty::Exact]),
        count(&[Certainty::Lower, Certainty::Upper]),
        count(&[Certainty::Unsearched]),
    )
}

fn write_history(out: &mut impl Write, analysis: &Analysis, why: &[Step]) -> io::Result<()> {
    writeln!(out, "\n{}", style("depth  choice    score  confidence       nodes      ms").dim())?;
    let mut previous = None;
    for (index, depth) in analysis.depths.iter().enumerate() {
        let dropped = previous.replace(&depth.best().step.san).filter(|&san| *san != depth.best().step.san);
        if dropped.is_none() && (SHOWN_DEPTHS..analysis.depths.len() - 1).contains(&index) {
            continue;
        }
        let Depth { depth: plies, nodes, time_ms, .. } = depth;
        let Candidate { step, score, .. } = depth.best();
        let confidence = 100.0 * depth.confidence;
        write!(out, "{plies:>5}  {:<7} {score:>7} {confidence:>10.0}% {nodes:>11} {time_ms:>7}", step.san)?;
        for asked in why.iter().filter_map(|step| depth.find(&step.uci)) {
            write!(out, "  {} {}, number {}", asked.step.san, asked.score, rank(depth, asked))?;
        }
        if let Some(dropped) = dropped.filter(|_| why.is_empty()) {
            write!(out, "  {}", ORANGE.apply_to(format!("changed from {dropped}")))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
