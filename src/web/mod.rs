//! The pages, and the server behind `candor serve`.

pub mod page;
pub mod server;
