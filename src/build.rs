//! The build script: names the build and the network to embed, which `EVALFILE` may override, and solves the basic endings.

#[path = "tablebase/bare_king/layout.rs"]
mod layout;
#[path = "tablebase/lone_pawn/layout.rs"]
mod pawn_layout;
#[path = "tablebase/lone_pawn/solve.rs"]
mod pawn_solve;
#[path = "tablebase/bare_king/solve.rs"]
mod solve;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let chosen = env::var("EVALFILE").ok().filter(|path| !path.is_empty());
    let path = chosen.as_deref().unwrap_or("src/eval/candor.nnue");
    let named = |error: io::Error| io::Error::other(format!("cannot embed {path}: {error}"));
    println!("cargo::rerun-if-env-changed=EVALFILE");
    println!("cargo::rerun-if-changed={path}");
    println!("cargo::rustc-env=CANDOR_NETWORK={}", fs::canonicalize(path).map_err(named)?.display());
    let variable = |name| env::var(name).expect("Cargo sets it");
    let compiler = output_of(&variable("RUSTC"), &["--version"]).unwrap_or_default();
    println!("cargo::rustc-env=CANDOR_COMPILER={compiler}, {}, {}", variable("TARGET"), variable("PROFILE"));
    // Watching the sources would solve the endings again at every edit.
    let build = if variable("PROFILE") == "release" { build_name(path)? } else { "dev".into() };
    println!("cargo::rustc-env=CANDOR_BUILD={build}");
    let folder = env::var_os("OUT_DIR").expect("Cargo sets it");
    fs::write(Path::new(&folder).join("lone_pawn"), pawn_solve::moves_to_promote())?;
    fs::write(Path::new(&folder).join("bare_king"), solve::moves_to_mate())
}

/// The commit, if there is one, and a fingerprint of what was built, which tells edits and networks apart.
fn build_name(network: &str) -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    for path in ["src", "Cargo.toml", network] {
        println!("cargo::rerun-if-changed={path}");
        fingerprint(Path::new(path), &mut hasher)?;
    }
    let fingerprint = format!("{:06x}", hasher.finish() >> 40);
    // A copy of the sources may lie inside another project's repository.
    let git = |arguments| Path::new(".git").exists().then(|| output_of("git", arguments)).flatten();
    if let Some(log) = git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| Path::new(log).exists()) {
        println!("cargo::rerun-if-changed={log}");
    }
    let commit = git(&["rev-parse", "--short=7", "HEAD"]);
    Ok(commit.map_or(fingerprint.clone(), |commit| format!("{commit}.{fingerprint}")))
}

fn fingerprint(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if !path.is_dir() {
        // An editor's lock file may be a link to nowhere.
        fs::read(path).unwrap_or_default().hash(hasher);
        return Ok(());
    }
    let mut inside = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    inside.sort();
    inside.iter().try_for_each(|path| fingerprint(path, hasher))
}

fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok().filter(|it| it.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
