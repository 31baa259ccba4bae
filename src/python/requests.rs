//! What Python asks, and the JSON that `results.py` reads.

use candor::explain::{Analysis, Depth, Step, rounded_confidence, uci_line};
use candor::pgn::{PieceKind, Pieces, Record, Turn, move_words};
use candor::review::{Detail, Effort, Reviewer};
use candor::shakmaty::Move;
use candor::{Control, Ending, Engine, Error, Game, Line, Value};
use serde::Deserialize;
use serde_json::json;

use super::Answer;
use super::engines::Settings;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Score(Position),
    Explain(Position, Option<String>),
    Review(Source, usize),
}

/// A FEN, the moves from there, and whether it is known to be Chess960.
#[derive(Deserialize)]
struct Position(Option<String>, Vec<String>, bool);

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Pgn(String),
    Moves(Position),
}

pub fn answer(request: &str, settings: &Settings, engines: &mut Vec<Engine>, control: &Control) -> Answer {
    let request = serde_json::from_str(request).map_err(|_| "the input is not text".to_owned())?;
    let mut warnings =
        settings.hire(engines, if let Request::Review(_, jobs) = request { jobs } else { 1 })?;
    let json = match request {
        Request::Score(position) => {
            score(&position.read(&mut warnings)?.1, &mut engines[0], settings, control)?
        }
        Request::Explain(position, asked) => {
            explain(&position.read(&mut warnings)?.1, asked, &mut engines[0], settings, control)?
        }
        Request::Review(Source::Pgn(pgn), _) => {
            review(only_game(&pgn, &mut warnings)?, engines, settings, control)
        }
        Request::Review(Source::Moves(position), _) => {
            review(position.read(&mut warnings)?.0, engines, settings, control)
        }
    };
    Ok((json, warnings))
}

impl Position {
    /// The game from its start, and as it then stands.
    fn read(self, warnings: &mut Vec<String>) -> Result<(Record, Game), String> {
        let Self(fen, moves, chess960) = self;
        let read = fen.map(|fen| Game::from_fen(&fen, chess960)).transpose();
        let (mut game, dropped) = read.map_err(|cause| format!("bad FEN: {cause}"))?.unwrap_or_default();
        warnings.extend(dropped.iter().map(ToString::to_string));
        let (start, mut turns) = (game.clone(), Vec::new());
        for text in moves.iter().flat_map(|moves| move_words(moves)) {
            let played = (text != "0000").then(|| parse(&game, &text)).transpose()?;
            game.take_turn(played).then_some(()).ok_or("a null move leaves the king in check")?;
            turns.push(Turn { played, notes: Vec::new() });
        }
        let mut record = Record::new(&[("Result", game.ending().map_or("*", Ending::result))], start, &[]);
        record.turns = turns;
        Ok((record, game))
    }
}

fn parse(game: &Game, text: &str) -> Result<Move, String> {
    game.parse_move(text).map_err(|cause| format!("{cause} in {}", game.fen()))
}

fn only_game(pgn: &str, warnings: &mut Vec<String>) -> Result<Record, String> {
    let pieces = Pieces::new(pgn.as_bytes()).flatten().inspect(|piece| warnings.extend(piece.unread_moves()));
    let games: Vec<_> = pieces.filter(|piece| piece.kind == PieceKind::Game).take(2).collect();
    let record = match &games[..] {
        [] => return Err("the text holds no game; pass PGN itself, not the name of a file".into()),
        [game] => Record::parse(&game.text).map_err(|cause| format!("bad PGN: {cause}"))?,
        _ => return Err("the text holds several games; review one at a time".into()),
    };
    warnings.extend(record.warnings.iter().map(ToString::to_string));
    Ok(record)
}

fn cp_and_mate(value: Value) -> (Option<i32>, Option<i32>) {
    match value {
        Value::Centipawns(centipawns) => (Some(centipawns), None),
        Value::Mate(moves) => (None, Some(moves)),
    }
}

/// Lists, since they are written and read in half the time of objects.
fn score(game: &Game, engine: &mut Engine, settings: &Settings, control: &Control) -> Result<String, String> {
    let report = match engine.score_until(game, &settings.limits(), control) {
        Err(Error::NoLegalMove) => None,
        report => Some(report.map_err(|cause| cause.to_string())?),
    };
    let row = |line: &Line| {
        let (Step { uci, san }, (cp, mate)) = (Step::new(game, line.moves[0]), cp_and_mate(line.value));
        let pv = uci_line(game, &line.moves).join(" ");
        (uci, san, cp, mate, line.depth, line.odds.win, line.odds.draw, line.odds.loss, pv)
    };
    let rows: Vec<_> = report.iter().flat_map(|report| &report.lines).map(row).collect();
    let (depth, confidence) = report.as_ref().map_or((0, 1.0), |it| (it.depth, rounded_confidence(it)));
    let ending = game.ending().map(|ending| ending.to_string());
    serde_json::to_string(&(game.fen(), depth, confidence, ending, rows)).map_err(|cause| cause.to_string())
}

fn explain(
    game: &Game,
    asked: Option<String>,
    engine: &mut Engine,
    settings: &Settings,
    control: &Control,
) -> Result<String, String> {
    let asked = asked.map(|text| parse(game, &text)).transpose()?.map(|asked| Step::new(game, asked).uci);
    let (analysis, _) = Analysis::search(engine, game, &settings.limits(), control);
    let table: &Depth = analysis.depths.last().ok_or_else(|| Error::NoLegalMove.to_string())?;
    Ok(json!({ "fen": analysis.fen, "table": table, "asked": asked }).to_string())
}

fn review(mut record: Record, engines: &mut [Engine], settings: &Settings, control: &Control) -> String {
    let effort = Effort { time: settings.time(), nodes: settings.nodes, depth: settings.depth };
    let review = Reviewer::new(engines, effort, Detail::Verdicts).review(1, &mut record, control, &|_| {});
    let fens: Vec<_> = record.positions().map(|game| game.fen()).collect();
    json!({ "review": review, "fens": fens, "pgn": String::from_utf8_lossy(&record.to_pgn()) }).to_string()
}
