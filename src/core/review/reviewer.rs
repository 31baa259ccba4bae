//! Spends a game's time: a short search of every position, then longer ones where a mark is in doubt.
//!
//! Every position first gets a quarter of a move's budget. The rest goes, in five rounds, to the positions on which a
//! doubtful mark rests, each time three times as long.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use shakmaty::Position;

use super::findings::{Finding, Stop, Verdict, back_up, doubts};
use super::game::GameReview;
use super::judgement::{Judgement, Standing};
use super::mark::Mark;
use super::near::deeper_lines;
use super::phase::Phase;
use crate::engine::{Bound, Control, Engine, Event, Limits, Line, RootScores};
use crate::explain::Analysis;
use crate::explain::reason::exchange;
use crate::platform::{Instant, Pool, with_deep_stack};
use crate::rules::pgn::Record;
use crate::rules::{Game, legal_moves};

/// Each position's first search, as a share of one move's effort.
const FIRST_SHARE: f64 = 0.25;
/// Each further search of a position is so many times the last.
const GROWTH: f64 = 3.0;
const MOST_SHARE: f64 = 8.0;
/// How often the doubts are weighed afresh.
const ROUNDS: u32 = 5;
/// The part of a search that goes to its table, if one is wanted.
const TABLE_PART: f64 = 0.25;
const USUAL_TIME: Duration = Duration::from_millis(300);
const LONGEST_TIME: Duration = Duration::from_secs(24 * 60 * 60);
/// After a stop, the last position reached still needs a score.
const WINDING_UP: Duration = Duration::from_millis(100);

/// What a move may take, of which the tightest holds. Time and nodes are averages over a game. With none
/// of them, it takes 300 ms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Time for a move.
    pub time: Option<Duration>,
    /// Nodes for a move, which gives the same review every time.
    pub nodes: Option<u64>,
    /// Plies for each position, which does too.
    pub depth: Option<u32>,
}

/// How much a review tells of each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Its score, mark and reason, and the best move.
    Verdicts,
    /// Also a score for every legal move.
    Tables,
    /// Also the trace of each table's search, and deeper scores in the tables of the faults.
    Trees,
}

/// Reviews games, one after another.
pub struct Reviewer<'a> {
    crew: Crew<'a>,
    effort: Effort,
    detail: Detail,
}

/// Engines, and a thread for each but the first.
struct Crew<'a> {
    engines: &'a mut [Engine],
    helpers: Pool,
}

/// The work on one game.
struct Study<'a> {
    effort: Effort,
    detail: Detail,
    control: &'a Control,
    progress: &'a (dyn Fn(f64) + Sync),
    /// In moves' efforts.
    allowed: f64,
    spent: Mutex<f64>,
}

/// A position, and the share of one move's effort to search it with.
type Job = (usize, f64);
/// When a game's review began, and how long it may take.
type Deadline = (Instant, Duration);

impl Effort {
    fn is_divisible(self) -> bool {
        self.time.is_some() || self.nodes.is_some()
    }

    fn limits(self, share: f64) -> Limits {
        Limits {
            move_time: self.time.map(|time| time.mul_f64(share)),
            nodes: self.nodes.map(|nodes| (nodes as f64 * share) as u64),
            depth: self.depth,
            ..Limits::default()
        }
    }
}

impl<'a> Reviewer<'a> {
    /// It searches a position on each of `engines` at once, as far as the system gives it threads.
    pub fn new(engines: &'a mut [Engine], effort: Effort, detail: Detail) -> Self {
        let is_unlimited = !effort.is_divisible() && effort.depth.is_none();
        let time = effort.time.or(is_unlimited.then_some(USUAL_TIME)).map(|time| time.min(LONGEST_TIME));
        let mut helpers = Pool::default();
        let _ = helpers.resize(engines.len().saturating_sub(1));
        Self { crew: Crew { engines, helpers }, effort: Effort { time, ..effort }, detail }
    }

    /// Reviews a game and writes the notes into it. After a stop, the moves not yet reached stay as they were.
    /// `progress` is told the part that is done.
    pub fn review(
        &mut self,
        number: usize,
        record: &mut Record,
        control: &Control,
        progress: &(dyn Fn(f64) + Sync),
    ) -> GameReview {
        with_deep_stack(|| self.study(number, record, control, progress))
    }

    fn study(
        &mut self,
        number: usize,
        record: &mut Record,
        control: &Control,
        progress: &(dyn Fn(f64) + Sync),
    ) -> GameReview {
        let moves = record.turns.iter().map(|turn| turn.played).chain([None]);
        let mut stops: Vec<_> =
            record.positions().zip(moves).map(|(game, played)| Stop { game, played }).collect();
        let (effort, detail, turns) = (self.effort, self.detail, record.turns.len());
        let allowed = if effort.is_divisible() { turns as f64 } else { stops.len() as f64 * FIRST_SHARE };
        let study = Study { effort, detail, control, progress, allowed, spent: Mutex::new(0.0) };
        // What was found is finished and judged even after a stop.
        let unstopped = &Control::new();
        let closing =
            |effort| Study { effort, control: unstopped, progress: &|_| {}, spent: Mutex::new(0.0), ..study };
        let deadline = effort
            .time
            .map(|time| (Instant::now(), time * turns.div_ceil(1 + self.crew.helpers.helpers()) as u32));

        let firsts: Vec<_> =
            (0..stops.len()).map(|index| (index, FIRST_SHARE)).filter(|_| turns > 0).collect();
        let found = study.find(&mut self.crew, &stops, &firsts, None);
        let mut findings: Vec<_> = found.into_iter().map_while(|finding| finding).collect();
        if (1..stops.len()).contains(&findings.len()) {
            stops.truncate(findings.len() + 1);
            stops[findings.len()].played = None;
            let last = closing(Effort { time: Some(WINDING_UP), ..effort });
            findings
                .extend(last.find(&mut self.crew, &stops, &[(findings.len(), 1.0)], None).pop().flatten());
        }
        for rounds_left in (1..=ROUNDS).rev().take_while(|_| effort.is_divisible() && !control.is_stopped()) {
            let jobs = study.choose(&stops, &findings, rounds_left, deadline);
            let found = study.find(&mut self.crew, &stops, &jobs, deadline);
            for (&(index, _), deeper) in jobs.iter().zip(found) {
                deeper.into_iter().for_each(|deeper| findings[index] = deeper);
            }
        }
        if detail == Detail::Trees && effort.is_divisible() {
            study.prepare_lessons(&mut self.crew, &stops, &mut findings);
        }
        let (start, judgements) = closing(effort).judge(&mut self.crew, &stops, &findings);
        GameReview::new(number, record, &stops, start, judgements)
    }
}

impl Study<'_> {
    fn spent(&self) -> std::sync::MutexGuard<'_, f64> {
        self.spent.lock().expect("no thread fails while it counts")
    }

    fn fits(&self, share: f64, deadline: Option<Deadline>) -> bool {
        self.effort
            .time
            .zip(deadline)
            .is_none_or(|(time, (start, whole))| start.elapsed() + time.mul_f64(share) <= whole)
    }

    /// One round's searches: those that settle the most doubt for their cost.
    fn choose(
        &self,
        stops: &[Stop],
        findings: &[Finding],
        rounds_left: u32,
        deadline: Option<Deadline>,
    ) -> Vec<Job> {
        let doubts = doubts(findings, &back_up(stops, findings));
        let can_deepen = |&index: &usize| {
            let rival = findings[index].rival.as_ref().filter(|rival| !rival.moves.is_empty());
            rival.is_some_and(|rival| self.effort.depth.is_none_or(|depth| rival.depth < depth))
        };
        let mut order: Vec<_> = (0..findings.len()).filter(can_deepen).collect();
        let urgency = |index: usize| doubts[index] / findings[index].share;
        order.sort_by(|&one, &other| urgency(other).total_cmp(&urgency(one)));
        let (mut jobs, mut planned, left) = (Vec::new(), 0.0, self.allowed - *self.spent());
        for index in order {
            let share = findings[index].share * GROWTH;
            let is_affordable = share <= MOST_SHARE.min(left - planned) && self.fits(share, deadline);
            if is_affordable && planned < left / f64::from(rounds_left) {
                jobs.push((index, share));
                planned += share;
            }
        }
        // With the longest first, the threads finish together.
        jobs.sort_by(|one, other| other.1.total_cmp(&one.1));
        jobs
    }

    fn find(
        &self,
        crew: &mut Crew,
        stops: &[Stop],
        jobs: &[Job],
        deadline: Option<Deadline>,
    ) -> Vec<Option<Finding>> {
        self.share_out(crew, jobs, deadline, |engine, (index, share)| {
            self.search(engine, &stops[index], share)
        })
    }

    /// How the game starts, and the judgement of each move that has a finding before and after it.
    fn judge(
        &self,
        crew: &mut Crew,
        stops: &[Stop],
        findings: &[Finding],
    ) -> (Option<Standing>, Vec<Option<Judgement>>) {
        let verdicts = back_up(stops, findings);
        let phases = stops.iter().scan(Phase::Opening, |phase, stop| {
            *phase = Phase::of(stop.game.position()).max(*phase);
            Some(*phase)
        });
        let phases: Vec<_> = phases.collect();
        let jobs: Vec<_> = (0..verdicts.len().saturating_sub(1)).map(|index| (index, 0.0)).collect();
        let judgements = self.share_out(crew, &jobs, None, |_, (index, _)| {
            let Verdict { best, played, .. } = &verdicts[index];
            Some(Judgement::new(&stops[index].game, phases[index], best, played.as_ref()?, &findings[index]))
        });
        let first = verdicts.first().filter(|first| !first.best.moves.is_empty());
        let start = first.map(|first| Standing::new(first.best.value, stops[0].game.position().turn()));
        (start, judgements.into_iter().map(Option::flatten).collect())
    }

    /// This comes on top of the game's effort.
    fn prepare_lessons(&self, crew: &mut Crew, stops: &[Stop], findings: &mut [Finding]) {
        let verdicts = back_up(stops, findings);
        let is_fault = |&index: &usize| {
            let verdict = &verdicts[index];
            verdict
                .played
                .as_ref()
                .is_some_and(|played| Mark::for_fault(verdict.best.value, played.value).is_some())
        };
        let jobs: Vec<_> = (0..verdicts.len()).filter(is_fault).map(|index| (index, 0.0)).collect();
        let found = self.share_out(crew, &jobs, None, |engine, (index, _)| {
            let (Stop { game, played }, finding) = (&stops[index], &findings[index]);
            engine.clear();
            deeper_lines(played.expect("a fault was played"), finding, |moves, depth, kind| {
                let most =
                    self.effort.limits(if kind == RootScores::All { 1.0 } else { GROWTH * finding.share });
                let depth = Some(depth.min(most.depth.unwrap_or(depth)));
                self.lines(engine, game, &Limits { moves, depth, ..most }, kind)
            })
        });
        for ((index, _), lines) in jobs.into_iter().zip(found) {
            findings[index].deepen(lines.unwrap_or_default());
        }
    }

    /// The last exact lines of a search.
    fn lines(&self, engine: &mut Engine, game: &Game, limits: &Limits, kind: RootScores) -> Vec<Line> {
        (engine.options.root_scores, engine.options.trace) = (kind, false);
        let mut lines = Vec::new();
        engine.search(game, limits, self.control, |event| {
            if let Event::Depth(report) = event
                && report.lines[0].bound == Bound::Exact
            {
                lines = report.lines;
            }
        });
        lines
    }

    /// What each job finds, unless a stop or the deadline comes first.
    fn share_out<T: Send + Sync>(
        &self,
        crew: &mut Crew,
        jobs: &[Job],
        deadline: Option<Deadline>,
        search: impl Fn(&mut Engine, Job) -> T + Sync,
    ) -> Vec<Option<T>> {
        let next = AtomicUsize::new(0);
        let found: Vec<_> = jobs.iter().map(|_| std::sync::OnceLock::new()).collect();
        let work = |engine: &mut Engine| {
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for at in taken.take_while(|&at| at < jobs.len() && !self.control.is_stopped()) {
                let (_, share) = jobs[at];
                let finding = self.fits(share, deadline).then(|| search(engine, jobs[at]));
                if let Some(finding) = finding.filter(|_| !self.control.is_stopped()) {
                    found[at].get_or_init(|| finding);
                    let mut spent = self.spent();
                    *spent += share;
                    (self.progress)((*spent / self.allowed).min(1.0));
                }
            }
        };
        if let Some((own, others)) = crew.engines.split_first_mut() {
            crew.helpers.run(others, work, || work(own));
        }
        found.into_iter().map(std::sync::OnceLock::into_inner).collect()
    }

    /// It starts from a cleared engine, so no finding depends on which thread makes it.
    fn search(&self, engine: &mut Engine, Stop { game, played }: &Stop, share: f64) -> Finding {
        engine.clear();
        (engine.options.root_scores, engine.options.trace) = (RootScores::Off, false);
        let glance = engine.search(game, &Limits::default().depth(1), self.control, |_| {});
        let is_obvious = glance.best_move() == *played
            || played.is_some_and(|played| exchange(game.position(), played) > 0);
        let mut finding = Finding { is_obvious, share, ..Finding::default() };
        let table_part = if self.detail == Detail::Verdicts || played.is_none() { 0.0 } else { TABLE_PART };

        let moves: Vec<_> =
            legal_moves(game.position()).into_iter().filter(|&other| Some(other) != *played).collect();
        if played.is_none() || !moves.is_empty() {
            let limits = Limits { moves, ..self.effort.limits(share * (1.0 - table_part)) };
            finding.rival = self.lines(engine, game, &limits, RootScores::Off).into_iter().next();
        }
        if table_part > 0.0 {
            engine.options.trace = self.detail == Detail::Trees;
            let (tables, _) =
                Analysis::tables(engine, game, &self.effort.limits(share * table_part), self.control);
            finding.table = tables.last().map(|table| table.lines.clone());
            finding.table.iter_mut().flatten().for_each(|line| line.replies = Vec::new());
            finding.traces = if engine.options.trace { tables } else { Vec::new() };
        }
        finding
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const GAME: &[u8] = b"1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0";

    /// The review, and the progress that it told of. It is stopped once so much is done.
    fn reviewed(threads: usize, stop_at: f64) -> (Value, Vec<f64>) {
        let (control, told) = (Control::new(), Mutex::new(Vec::new()));
        let progress = |done: f64| {
            told.lock().unwrap().push(done);
            if done >= stop_at {
                control.stop();
            }
        };
        let effort = Effort { nodes: Some(4000), ..Effort::default() };
        let mut engines = Vec::from_iter((0..threads).map(|_| Engine::new()));
        let mut reviewer = Reviewer::new(&mut engines, effort, Detail::Tables);
        let review = reviewer.review(1, &mut Record::parse(GAME).unwrap(), &control, &progress);
        (json!(review), told.into_inner().unwrap())
    }

    #[test]
    fn any_number_of_threads_gives_the_same_review_and_spends_the_whole_effort() {
        let ((alone, _), (shared, told)) = (reviewed(1, 2.0), reviewed(3, 2.0));
        assert_eq!(alone, shared);
        assert!(told.is_sorted() && told[told.len() - 1] > 0.9, "{told:?}");
    }

    #[test]
    fn a_stop_leaves_the_first_moves_judged() {
        let (review, told) = reviewed(1, 0.05);
        assert_eq!((&review["complete"], &review["accuracy"]["white"]), (&json!(false), &Value::Null));
        assert_eq!(review["moves"].as_array().unwrap().len(), told.len());
    }
}
