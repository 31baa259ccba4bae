//! The build script: names the network to embed, which `EVALFILE` may override, and solves the basic endings.

#[path = "tablebase/bare_king/layout.rs"]
mod layout;
#[path = "tablebase/lone_pawn/layout.rs"]
mod pawn_layout;
#[path = "tablebase/lone_pawn/solve.rs"]
mod pawn_solve;
#[path = "tablebase/bare_king/solve.rs"]
mod solve;

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // A relative path starts at the top of the repository, where the user stands.
    let chosen = env::var("EVALFILE").ok().filter(|path| !path.is_empty());
    let path = chosen.map_or("eval/candor.nnue".into(), |path| Path::new("../..").join(path));
    let named = |error: io::Error| io::Error::other(format!("cannot embed {}: {error}", path.display()));
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!("cargo::rerun-if-changed={}", path.display());
    println!("cargo::rustc-env=CANDOR_NETWORK={}", fs::canonicalize(&path).map_err(named)?.display());
    let folder = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&folder).join("lone_pawn"), pawn_solve::moves_to_promote())?;
    fs::write(Path::new(&folder).join("bare_king"), solve::moves_to_mate())
}
