//! Too little memory, and too few file descriptors.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::process::{Engine, tablebases};

/// The stdout of a run that must succeed within half a gigabyte of address space.
fn confined(arguments: &[&str], input: &str) -> String {
    let script = r#"ulimit -v 524288 && printf %s "$INPUT" | "$@""#;
    let mut shell = Command::new("sh");
    shell.args(["-c", script, "sh", env!("CARGO_BIN_EXE_candor")]).args(arguments).env("INPUT", input);
    // glibc would reserve 64 MB for each thread's arena, at moments that vary.
    let output = shell.env("MALLOC_ARENA_MAX", "1").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn threads_that_do_not_fit_are_refused() {
    let output = confined(&[], "setoption name Threads value 1024\ngo depth 3\n");
    assert!(output.starts_with("info string error: Threads: cannot allocate 1024 threads"), "{output}");
    assert!(output.contains("\nbestmove "), "{output}");
}

#[test]
fn the_helpers_that_were_started_outlive_a_refusal_of_more_and_search() {
    let limit = "ulimit -v 524288 && MALLOC_ARENA_MAX=1 exec \"$0\"";
    let mut engine = Engine::of(Command::new("sh").args(["-c", limit, env!("CARGO_BIN_EXE_candor")]));
    engine.ask("isready", "readyok");
    let alone = engine.threads();
    let answer =
        engine.ask("setoption name Threads value 8\nsetoption name Threads value 1024\nisready", "readyok");
    assert!(answer.len() == 2 && answer[0].contains("cannot allocate 1024 threads"), "{answer:?}");
    assert!(engine.ask("go depth 7", "bestmove").iter().any(|line| line.contains("roots ply=7")));
    assert_eq!(engine.threads(), alone + 7);
}

#[test]
fn a_ready_engine_already_has_its_hash_table() {
    let mut engine = Engine::start();
    engine.ask("isready", "readyok");
    let ready = engine.own_resident_kilobytes();
    engine.ask("go depth 5", "bestmove");
    assert!(engine.own_resident_kilobytes() < ready + 8 * 1024);
}

#[test]
fn a_suite_runs_on_as_many_jobs_as_fit() {
    let suite = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n".repeat(200);
    assert_eq!(confined(&["epd", "-", "--depth", "2", "--jobs", "200"], &suite), "200 of 200 solved\n");
}

fn limited(limit: &str, input: &str) -> std::process::Output {
    let script = format!(r#"ulimit {limit} && printf %s "$INPUT" | "$0""#);
    Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_candor")])
        .env("INPUT", input)
        .output()
        .unwrap()
}

#[test]
fn too_little_memory_to_start_is_a_plain_error() {
    for megabytes in (40..=200).step_by(8) {
        let output = limited(&format!("-v {}", megabytes << 10), "go depth 1\n");
        let is_plain = output.status.code() == Some(1) && output.stderr.starts_with(b"error: ");
        assert!(is_plain || output.status.success() && megabytes > 40, "{megabytes} MB: {output:?}");
    }
}

#[test]
#[ignore = "needs the tablebases that CANDOR_SYZYGY names"]
fn more_tables_are_used_than_files_can_be_open() {
    let folder = tablebases();
    let mut script = format!("setoption name SyzygyPath value {folder}\n");
    for pawns in ["4P3/4p3", "P7/7p", "4P3/4P3", "4P3/4r3", "4P3/4n3", "4P3/4p3"] {
        let (upper, lower) = pawns.split_once('/').unwrap();
        script += &format!("position fen 8/{upper}/8/7k/K7/8/{lower}/8 w - -\ngo depth 2\n");
    }
    let tables = |limit| {
        let output = String::from_utf8(limited(limit, &script).stdout).unwrap();
        output.lines().filter(|line| line.starts_with("info string")).collect::<Vec<_>>().join("\n")
    };
    assert!(tables("-n 256").contains("=1999") && tables("-n 12") == tables("-n 256"), "{}", tables("-n 12"));
}
