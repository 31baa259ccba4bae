//! Drives the real `candor` binary through pipes, as GUIs, scripts and test frameworks do.

mod bad_input;
mod command_line;
mod explain;
mod files;
mod judge;
mod kept_work;
mod limits;
mod manual;
mod openbench;
mod pipes;
mod playing;
mod process;
mod races;
mod review;
mod root_table;
mod scarce_memory;
mod score;
#[cfg(feature = "serve")]
mod serve;
