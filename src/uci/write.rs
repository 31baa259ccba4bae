//! Output to text, through vampirc-uci's serializer.

use shakmaty::Move;
use shakmaty::uci::UciMove as Coordinates;
use vampirc_uci::{UciInfoAttribute as Field, UciMessage, UciMove, UciSquare};

use super::options;
use super::session::{Output, Style};
use crate::{Bound, Event, Line, Odds, Outcome, Progress, Report, VERSION, Value};

/// The answer to `uci`.
pub fn introduction() -> String {
    let identity =
        [UciMessage::id_name(&format!("Candor {VERSION}")), UciMessage::id_author("the Candor developers")];
    let messages = identity
        .into_iter()
        .chain(options::declarations().map(UciMessage::Option))
        .chain([UciMessage::UciOk]);
    messages.map(|message| message.to_string()).collect::<Vec<_>>().join("\n")
}

/// Remembers how the running search is to be written.
#[derive(Default)]
pub struct Writer {
    style: Style,
}

impl Writer {
    pub fn lines(&mut self, output: Output) -> Vec<String> {
        match output {
            Output::Began(style) => {
                self.style = style;
                Vec::new()
            }
            Output::Search(Event::Depth(report) | Event::NewBest(report)) => self.report(&report),
            Output::Search(Event::Progress(progress)) => vec![self.progress(&progress)],
            Output::Search(Event::TablesEnded { depth, .. }) => {
                vec![note(&format!("root tables end at ply {depth}; RootScores All keeps them going"))]
            }
            Output::Finished(outcome) => vec![self.best_move(outcome.as_ref())],
            Output::Ready => vec![UciMessage::ReadyOk.to_string()],
            Output::Text(text) => vec![text],
            Output::Note(text) => vec![note(&text)],
            Output::Debug(text) => vec![note(&format!("debug: {text}"))],
            Output::Warning(text) => vec![note(&format!("warning: {text}"))],
            Output::Search(Event::TablebaseLeftOut(left_out)) => vec![note(&format!("warning: {left_out}"))],
            Output::Error(text) => vec![note(&format!("error: {text}"))],
            Output::Log(_) | Output::Search(_) => Vec::new(),
        }
    }

    fn report(&self, report: &Report) -> Vec<String> {
        let shown = (1..).zip(report.lines.iter().take(self.style.lines));
        let standard =
            shown.map(|(rank, line)| UciMessage::Info(self.fields(report, rank, line)).to_string());
        standard.chain(report.confidence.map(|confidence| self.table(report, confidence))).collect()
    }

    fn fields(&self, report: &Report, rank: u16, line: &Line) -> Vec<Field> {
        let plies = |depth: u32| u8::try_from(depth).unwrap_or(u8::MAX);
        if line.moves.is_empty() {
            return vec![Field::Depth(0), score(line)];
        }
        let mut fields = vec![
            Field::Depth(plies(report.depth)),
            Field::SelDepth(plies(line.selective_depth)),
            Field::MultiPv(rank),
            score(line),
        ];
        let Odds { win, draw, loss } = line.odds;
        fields.extend(self.style.show_odds.then(|| Field::Any("wdl".into(), format!("{win} {draw} {loss}"))));
        fields.extend(totals(&report.progress()));
        fields.push(Field::Pv(line.moves.iter().map(|&step| self.spell(step)).collect()));
        fields
    }

    /// It names no depth, since clients that merge lines would take that for the depth of the last score.
    fn progress(&self, progress: &Progress) -> String {
        // The serializer misspells `currmovenumber`.
        let searching = progress.searching.into_iter().flat_map(|(mv, number)| {
            [Field::CurrMove(self.spell(mv)), Field::Any("currmovenumber".into(), number.to_string())]
        });
        UciMessage::Info(searching.chain(totals(progress)).collect()).to_string()
    }

    fn table(&self, report: &Report, confidence: f64) -> String {
        let rows = report.lines.iter().filter_map(|line| {
            let first = self.spell(*line.moves.first()?);
            Some(match line.value {
                Value::Centipawns(score) => format!(" {first}={score}"),
                Value::Mate(moves) => format!(" {first}=#{moves}"),
            })
        });
        note(&format!(
            "roots ply={} confidence={confidence:.2}{}",
            report.least_depth().min(report.depth),
            rows.collect::<String>()
        ))
    }

    fn best_move(&self, outcome: Option<&Outcome>) -> String {
        let mut line =
            outcome.into_iter().flat_map(|outcome| &outcome.best_line().moves).map(|&step| self.spell(step));
        match line.next() {
            Some(best_move) => UciMessage::BestMove { best_move, ponder: line.next() }.to_string(),
            // The serializer has no null move.
            None => format!("bestmove {}", Coordinates::Null),
        }
    }

    fn spell(&self, step: Move) -> UciMove {
        let square =
            |square: shakmaty::Square| UciSquare::from(square.file().char(), square.rank() as u8 + 1);
        let to = step.to_uci(self.style.castling_mode).to().unwrap_or(step.to());
        let promotion = step.promotion().and_then(|role| role.char().to_string().parse().ok());
        UciMove { from: square(step.from().unwrap_or(to)), to: square(to), promotion }
    }
}

fn totals(progress: &Progress) -> impl Iterator<Item = Field> + use<> {
    let Progress { nodes, elapsed, hash_full, tablebase_hits, .. } = *progress;
    let speed = nodes as f64 / elapsed.as_secs_f64().max(1e-6);
    [Field::Nodes(nodes), Field::Nps(speed as u64), Field::HashFull(hash_full)]
        .into_iter()
        .chain((tablebase_hits > 0).then_some(Field::TbHits(tablebase_hits)))
        .chain([Field::Time(vampirc_uci::Duration::milliseconds(elapsed.as_millis() as i64))])
}

fn score(line: &Line) -> Field {
    let (cp, mate) = match line.value {
        Value::Centipawns(score) => (Some(score), None),
        Value::Mate(moves) => match i8::try_from(moves) {
            Ok(moves) => (None, Some(moves)),
            Err(_) => return Field::Any("score".into(), format!("mate {moves}")),
        },
    };
    // The serializer prints a bound for `Some(false)` too.
    let flag = |bound| (line.bound == bound).then_some(true);
    Field::Score { cp, mate, lower_bound: flag(Bound::Lower), upper_bound: flag(Bound::Upper) }
}

/// One `info string` line, whatever the text holds.
fn note(text: &str) -> String {
    UciMessage::info_string(text.replace(char::is_control, " ")).to_string()
}
