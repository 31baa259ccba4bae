//! The pages, and the server behind `candor serve`.

mod files;
pub mod page;
#[cfg(feature = "serve")]
pub mod server;
