//! Everything that a search says: its depths, and in a long search that it is alive.

use std::cell::{Cell, Ref, RefCell};
use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::plan::Plan;
use super::{Event, Odds, Progress, Report, RootScores, Value};
use crate::board::Move;
use crate::search::{Depth, Listener, RootMove, Score, Shared};

/// A search speaks between its depths only after this long, and then at this interval.
const QUIET_START: Duration = Duration::from_secs(3);
const HEARTBEAT: Duration = Duration::from_secs(1);

pub struct Reporter<'a> {
    shared: &'a Shared<'a>,
    plan: &'a Plan,
    has_verdicts: bool,
    watch: RefCell<&'a mut dyn FnMut(Event)>,
    /// The last depth's report, and its best move. The answer rests on these, and not on what time lets be announced.
    last: RefCell<Report>,
    leader: Cell<Option<Move>>,
    /// The best move that was last named, be it between depths.
    announced: Cell<Option<Move>>,
    next_heartbeat: Cell<Duration>,
    /// Won and lost lines that have been followed through the tablebases, by their way in.
    followed: RefCell<HashMap<Vec<u16>, Vec<Move>>>,
}

impl<'a> Reporter<'a> {
    pub fn new(
        shared: &'a Shared<'a>,
        plan: &'a Plan,
        has_verdicts: bool,
        watch: &'a mut dyn FnMut(Event),
    ) -> Self {
        Self {
            shared,
            plan,
            has_verdicts,
            watch: RefCell::new(watch),
            last: RefCell::default(),
            leader: Cell::new(None),
            announced: Cell::new(None),
            next_heartbeat: Cell::new(QUIET_START),
            followed: RefCell::default(),
        }
    }

    pub fn last(&self) -> Ref<'_, Report> {
        self.last.borrow()
    }

    pub fn leader(&self) -> Option<Move> {
        self.leader.get()
    }

    pub fn depth(&self) -> Depth {
        Depth(self.last().depth as i32)
    }

    pub fn emit(&self, event: Event) {
        self.watch.borrow_mut()(event);
    }

    /// With a confidence, `moves` are a table.
    pub fn show(&self, depth: Depth, moves: &[RootMove], confidence: Option<f64>) {
        self.leader.set(Some(moves[0].mv()));
        self.last.replace(self.report(depth, moves, confidence));
        self.emit(Event::Depth(self.last().clone()));
    }

    pub fn show_finished_game(&self) {
        self.last.replace(Report::of_finished_game(self.shared));
        self.emit(Event::Depth(self.last().clone()));
    }

    /// Takes back a best move that did not hold, and gives the true totals if the search went on past its last depth.
    pub fn conclude(&self) {
        if self.announced.get() != self.leader() {
            self.emit(Event::NewBest(self.last().clone()));
        }
        if self.shared.nodes.load(Relaxed) > self.last().nodes {
            self.tell_progress(None);
        }
    }

    fn tell_progress(&self, searching: Option<(Move, usize)>) {
        let searching = searching.map(|(mv, number)| (self.shared.root.referee_line(&[mv])[0], number));
        let totals = Report::new(self.shared, self.depth(), &[], None).progress();
        self.emit(Event::Progress(Progress { searching, ..totals }));
    }

    fn report(&self, depth: Depth, moves: &[RootMove], confidence: Option<f64>) -> Report {
        let in_full = if self.plan.root_scores == RootScores::All { moves.len() } else { self.plan.lines };
        let agreed = moves.iter().enumerate().map(|(rank, root_move)| RootMove {
            line: self.agreed_line(root_move, rank < in_full),
            ..root_move.clone()
        });
        let mut report = Report::new(self.shared, depth, &Vec::from_iter(agreed), confidence);
        if self.has_verdicts {
            let drawn = report.lines.iter_mut().filter(|line| line.value == Value::Centipawns(0));
            drawn.for_each(|line| line.odds = Odds::DRAW);
        }
        self.announced.set(Some(moves[0].mv()));
        report
    }

    /// A line that the tablebases agree with. Unless it is wanted `in_full`, it ends where they begin.
    fn agreed_line(&self, root_move: &RootMove, in_full: bool) -> Vec<Move> {
        let (Shared { root, past, tablebases, .. }, RootMove { line, score, .. }) = (self.shared, root_move);
        if *score != Score::DRAW && score.plies_to_tablebase().is_none() {
            return line.clone();
        }
        if !in_full {
            return tablebases.way_in(root, line).to_vec();
        }
        let way_in: Vec<_> = tablebases.way_in(root, line).iter().map(|mv| mv.bits()).collect();
        if let Some(known) = self.followed.borrow().get(&way_in).filter(|_| score.is_decisive()) {
            return known.clone();
        }
        let has_time = || !self.shared.has_reached(&self.plan.line_cutoff());
        let followed = tablebases.follow(root, past, line, score.cmp(&Score::DRAW), has_time);
        if !followed.iter().fold(*root, |board, &mv| board.after(mv)).has_moves() && score.is_decisive() {
            self.followed.borrow_mut().insert(way_in, followed.clone());
        }
        followed
    }
}

impl Listener for Reporter<'_> {
    fn searching(&self, mv: Move, number: usize) {
        let elapsed = self.shared.started.elapsed();
        if elapsed >= self.next_heartbeat.get() {
            self.next_heartbeat.set(elapsed + HEARTBEAT);
            self.tell_progress(Some((mv, number)));
        }
    }

    /// Several lines are only shown together, and verdicts may yet overrule the search's choice.
    fn leads(&self, best: &RootMove) {
        let is_news = self.plan.lines == 1 && !self.has_verdicts && self.announced.get() != Some(best.mv());
        if is_news && self.shared.started.elapsed() >= QUIET_START {
            self.emit(Event::NewBest(self.report(self.depth() + 1, std::slice::from_ref(best), None)));
        }
    }
}

/// Leads a search whose progress is no news.
pub struct Aside;

impl Listener for Aside {
    fn searching(&self, _: Move, _: usize) {}
    fn leads(&self, _: &RootMove) {}
}
