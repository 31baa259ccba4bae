//! An answer that comes a piece of JSON at a time, from work on another thread.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use hyper::body::{Body, Bytes, Frame};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::spawn_blocking;
use tokio::time::{Interval, MissedTickBehavior, interval};

use crate::Control;

/// An empty line this often tells a long search from a server that hangs.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// Dropping it, as when the client leaves, stops the work.
pub struct Stream {
    lines: UnboundedReceiver<Bytes>,
    heartbeat: Interval,
    _stopper: StopOnDrop,
}

/// Ends a search whose request has been dropped, as when the page takes a move back or reloads.
pub struct StopOnDrop(pub Arc<Control>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Stream {
    /// The work starts once one of `places` is free.
    pub fn start(
        places: Arc<Semaphore>,
        work: impl FnOnce(&(dyn Fn(Vec<u8>) + Sync), &Control) + Send + 'static,
    ) -> Self {
        let (sender, lines) = unbounded_channel();
        let control = Arc::new(Control::new());
        let stopper = StopOnDrop(control.clone());
        tokio::spawn(async move {
            let _place = places.acquire().await;
            if !sender.is_closed() {
                // A client that has left needs no answer.
                let send = move |bytes: Vec<u8>| _ = sender.send(bytes.into());
                let _ = spawn_blocking(move || work(&send, &control)).await;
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
