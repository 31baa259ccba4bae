//! `candor serve`: the page, and the rules and searches it asks for. The page holds the game.

mod desk;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod http;
mod stream;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result};

use crate::cli::flags::ThreadedFlags;

#[derive(clap::Args)]
pub struct Args {
    /// The port on 127.0.0.1, or 0 for any that is free
    #[arg(long, value_name = "N", default_value_t = 8064)]
    port: u16,
    #[command(flatten)]
    flags: ThreadedFlags,
}

pub fn run(Args { port, flags }: Args) -> Result<()> {
    flags.engine.check()?;
    let engine = flags.engine()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port} (choose another with --port)"))?;
    writeln!(io::stdout(), "Candor is at http://{}/ (Ctrl-C stops it)", listener.local_addr()?)?;
    http::runtime()?.block_on(http::serve(listener, desk::Desk::new(engine, flags)))
}
