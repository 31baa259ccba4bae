//! The pages, and the server behind `candor serve`.

pub mod page;
#[cfg(feature = "serve")]
pub mod server;
