//! Users' files: opens them as text, and reads their EPD, CSV and opening books.

pub mod book;
pub mod input;
pub mod lines;
pub mod operations;
pub mod records;
pub mod sheet;
