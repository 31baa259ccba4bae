//! The build script: names the build and its compiler.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed=EVALFILE");
    let variable = |name| env::var(name).expect("Cargo sets it");
    let compiler = output_of(&variable("RUSTC"), &["--version"]).unwrap_or_default();
    println!("cargo::rustc-env=CANDOR_COMPILER={compiler}, {}, {}", variable("TARGET"), variable("PROFILE"));
    let build = if variable("PROFILE") == "release" { build_name()? } else { "dev".into() };
    println!("cargo::rustc-env=CANDOR_BUILD={build}");
    Ok(())
}

/// The commit, if there is one, and a fingerprint of what was built, which tells edits and networks apart.
fn build_name() -> io::Result<String> {
    let mut hasher = DefaultHasher::new();
    let network = env::var("EVALFILE").ok().filter(|path| !path.is_empty());
    for path in ["src", "Cargo.toml"].into_iter().chain(network.as_deref()) {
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
