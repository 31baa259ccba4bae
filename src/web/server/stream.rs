//! An answer that comes a piece of JSON at a time, from work on another thread.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use hyper::body::{Body, Bytes, Frame};
use serde::Serialize;
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::spawn_blocking;
use tokio::time::{Interval, MissedTickBehavior, interval};

use super::search::StopOnDrop;
use crate::engine::Control;

/// An empty line this often tells a long search from a server that hangs.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// Dropping it, as when the client leaves, stops the work.
pub struct Stream {
    lines: UnboundedReceiver<Bytes>,
    heartbeat: Interval,
    _stopper: StopOnDrop,
}

pub struct Speaker(UnboundedSender<Bytes>);

impl Speaker {
    pub fn say(&self, line: &impl Serialize) {
        let mut bytes = serde_json::to_vec(line).expect("answers are plain data");
        bytes.push(b'\n');
        self.send(bytes);
    }

    /// A heartbeat may follow, so the bytes must end where JSON allows a space.
    pub fn send(&self, bytes: Vec<u8>) {
        // A client that has left needs no answer.
        let _ = self.0.send(bytes.into());
    }
}

impl Stream {
    /// The work starts once one of `places` is free.
    pub fn start(places: Arc<Semaphore>, work: impl FnOnce(&Speaker, &Control) + Send + 'static) -> Self {
        let (sender, lines) = unbounded_channel();
        let control = Arc::new(Control::new());
        let stopper = StopOnDrop(control.clone());
        tokio::spawn(async move {
            let _place = places.acquire().await;
            if !sender.is_closed() {
                let _ = spawn_blocking(move || work(&Speaker(sender), &control)).await;
            }
        });
        let mut heartbeat = interval(HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { lines, heartbeat, _stopper: stopper }
    }
}

impl Body for Stream {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let line = match self.lines.poll_recv(context) {
            Poll::Pending => self.heartbeat.poll_tick(context).map(|_| Some(Bytes::from_static(b"\n"))),
            ready => ready,
        };
        line.map(|line| line.map(|line| Ok(Frame::data(line))))
    }
}
