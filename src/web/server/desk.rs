//! Gives each request's work its engines and its turn, off the thread that answers requests.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::stream::{StopOnDrop, Stream};
use crate::api::{Route, Work, failure};
use crate::cli::flags::ThreadedFlags;
use crate::{Control, Engine, platform};

/// Each has an engine of its own, so that none holds up a game. A review has one for each core.
const MAX_ANALYSES: usize = 4;
const MAX_REVIEWS: usize = 1;
const MAX_READINGS: usize = 2;
/// A search finishes three plies whatever its budget, but is stopped this long after it.
const GRACE: Duration = Duration::from_secs(2);

pub struct Desk {
    flags: ThreadedFlags,
    player: Arc<tokio::sync::Mutex<Engine>>,
    analyses: Arc<Semaphore>,
    reviews: Arc<Semaphore>,
    readings: Arc<Semaphore>,
    /// Below the requests' own limits only for the fuzzer.
    pub max_budget: Duration,
}

impl Desk {
    pub fn new(player: Engine, flags: ThreadedFlags) -> Self {
        let [analyses, reviews, readings] =
            [MAX_ANALYSES, MAX_REVIEWS, MAX_READINGS].map(|count| Arc::new(Semaphore::new(count)));
        Self {
            flags,
            player: Arc::new(player.into()),
            analyses,
            reviews,
            readings,
            max_budget: Duration::MAX,
        }
    }

    fn budget(&self, work: &mut Work) -> Duration {
        work.budget().map_or(Duration::ZERO, |budget| {
            *budget = self.max_budget.min(*budget);
            *budget
        })
    }

    /// The engine's moves are searched one at a time.
    pub async fn play(&self, mut work: Work) -> Result<Vec<u8>> {
        let (budget, mut engine) = (self.budget(&mut work), self.player.clone().lock_owned().await);
        let control = Arc::new(Control::new());
        let stopper = StopOnDrop(control.clone());
        let mut search = spawn_blocking(move || {
            let answer = Mutex::new(Vec::new());
            let keep = |part| answer.lock().iter_mut().for_each(|answer| answer.extend(&part));
            work.run(std::slice::from_mut(&mut engine), &control, &keep);
            answer.into_inner().unwrap_or_default()
        });
        if let Ok(answer) = timeout(budget + GRACE, &mut search).await {
            return Ok(answer?);
        }
        drop(stopper);
        Ok(search.await?)
    }

    pub fn stream(&self, route: Route, mut work: Work) -> Stream {
        self.budget(&mut work);
        type Hire = fn(&ThreadedFlags) -> Result<Vec<Engine>>;
        let (places, hire): (_, Hire) = match route {
            Route::Analyse => (&self.analyses, |flags| Ok(vec![flags.engine()?])),
            Route::Review => (&self.reviews, |flags| flags.engine.engines(platform::cores())),
            _ => (&self.readings, |_| Ok(Vec::new())),
        };
        let flags = self.flags.clone();
        Stream::start(places.clone(), move |send, control| match hire(&flags) {
            Ok(mut engines) => work.run(&mut engines, control, send),
            Err(error) => send(failure(format_args!("no engine could start: {error:#}"))),
        })
    }
}
