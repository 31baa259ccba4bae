//! More threads than fit in memory.
#![cfg(target_os = "linux")]

use std::process::Command;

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
fn a_search_goes_on_without_the_helpers_whose_stacks_do_not_fit() {
    let output = confined(&[], "setoption name Threads value 40\ngo depth 3\n");
    assert!(!output.contains("error") && output.contains("roots ply=3"), "{output}");
}

#[test]
fn a_suite_runs_on_as_many_jobs_as_fit() {
    let suite = "6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#;\n".repeat(200);
    assert_eq!(confined(&["epd", "-", "--depth", "2", "--jobs", "200"], &suite), "200 of 200 solved\n");
}
