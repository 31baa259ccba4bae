//! Makes and labels positions, and fits the network, the win odds and the confidence.

pub mod fit;
mod openings;
mod progress;
mod record;
mod stream;
pub mod teacher;
pub mod train;

/// Rayon's workers, on stacks that hold a search.
fn thread_pool(threads: Option<std::num::NonZeroUsize>) -> anyhow::Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
    Ok(builder.spawn_handler(|worker| crate::platform::spawn(|| worker.run()).map(drop)).build()?)
}
