//! `--shard i/n`: one machine's part of the input.

use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Its clones count together, so that the records of several files are dealt out as one.
#[derive(Clone)]
pub struct Shard {
    /// From 0.
    own: usize,
    count: usize,
    dealt: Arc<AtomicUsize>,
}

impl Shard {
    /// Deals the next line, row or game, and says whether it falls to this shard.
    pub fn takes_next(&self) -> bool {
        self.dealt.fetch_add(1, Relaxed) % self.count == self.own
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(own, count)| own.parse().ok().zip(count.parse().ok()));
        match numbers {
            Some((own @ 1.., count)) if own <= count => {
                Ok(Self { own: own - 1, count, dealt: Arc::default() })
            }
            _ => Err("expected I/N with I from 1 to N, such as 2/8"),
        }
    }
}
