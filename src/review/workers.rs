//! Reads games a few ahead and analyses their moves on all cores. Games come out in their order.

use std::io::{self, BufRead};
use std::thread;

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender, bounded};
use shakmaty::{Move, Position};

use super::judgement::Judgement;
use crate::engine::{Control, Engine, Limits, threads};
use crate::explain::analysis::{Analysis, Step};
use crate::rules::Game;
use crate::rules::pgn::{PgnError, Piece, PieceKind, Pieces, Record};

/// What a page keeps of the depths before the last: the replies that `web/pages/tree-layout.js` draws when folded.
const LEADING_MOVES: usize = 5;
const LEADING_REPLIES: usize = 3;

/// A piece of the input as it was read, and what is being made of it.
pub struct Entry {
    pub piece: Piece,
    pub content: Content,
}

pub enum Content {
    Text,
    Broken(PgnError),
    /// A game, and where the review of each of its moves will arrive. A null move gets none.
    Game(Box<Record>, Vec<Receiver<Result<Reviewed>>>),
}

pub struct Reviewed {
    pub judgement: Judgement,
    /// The packed tree, if the engine keeps its trace.
    pub tree: Option<String>,
}

struct Job {
    game: Game,
    played: Move,
    answer: Sender<Result<Reviewed>>,
}

/// The threads end when the input does, or when the receiver is dropped.
pub fn start(
    input: impl BufRead + Send + 'static,
    engines: Vec<(Engine, Limits)>,
) -> io::Result<Receiver<io::Result<Entry>>> {
    let (jobs, queue) = bounded::<Job>(engines.len());
    let (entries, in_order) = bounded(engines.len());
    for (mut engine, limits) in engines {
        let queue = queue.clone();
        threads::builder().spawn(move || {
            queue.iter().try_for_each(|job| job.answer.send(review(&mut engine, &limits, &job)).ok())
        })?;
    }
    thread::Builder::new().spawn(move || {
        Pieces::new(input).try_for_each(|piece| match piece {
            Ok(piece) => hand_out(piece, &entries, &jobs),
            Err(error) => entries.send(Err(error)).ok().and(None),
        })
    })?;
    Ok(in_order)
}

fn hand_out(piece: Piece, entries: &Sender<io::Result<Entry>>, jobs: &Sender<Job>) -> Option<()> {
    let mut game = Game::default();
    let mut moves = Vec::new();
    let content = match (piece.kind == PieceKind::Game).then(|| Record::parse(&piece.text)) {
        None => Content::Text,
        Some(Err(error)) => Content::Broken(error),
        Some(Ok(record)) => {
            let (answers, reviews): (Vec<_>, _) = record.turns.iter().map(|_| bounded(1)).unzip();
            game = record.start.clone();
            moves = record.turns.iter().map(|turn| turn.played).zip(answers).collect();
            Content::Game(Box::new(record), reviews)
        }
    };
    entries.send(Ok(Entry { piece, content })).ok()?;
    for (played, answer) in moves {
        if let Some(played) = played {
            jobs.send(Job { game: game.clone(), played, answer }).ok()?;
        }
        game.take_turn(played);
    }
    Some(())
}

fn review(engine: &mut Engine, limits: &Limits, Job { game, played, .. }: &Job) -> Result<Reviewed> {
    let (mut analysis, _) = Analysis::search(engine, game, limits, &Control::new());
    let uci = Step::new(game, *played).uci;
    let (last, earlier) = analysis.depths.split_last_mut().context("the budget was too small for one ply")?;
    let own = last.find(&uci).with_context(|| format!("the search left out {uci}"))?;
    let judgement = Judgement::new(last, own, game.position().turn());
    for (rank, candidate) in earlier.iter_mut().flat_map(|depth| depth.moves.iter_mut().enumerate()) {
        let is_drawn = rank < LEADING_MOVES || candidate.step.uci == uci;
        candidate.replies.truncate(if is_drawn { LEADING_REPLIES } else { 0 });
    }
    Ok(Reviewed { judgement, tree: engine.options.trace.then(|| analysis.packed()) })
}
