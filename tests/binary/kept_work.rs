//! No command loses finished work, or destroys a file, when it fails or is interrupted.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use crate::process::{run, spawn};

fn review_to(page: &Path, games: &str) -> bool {
    run(&["review", "-", "--depth", "1", "--html", page.to_str().unwrap()], games.as_bytes()).status.success()
}

fn names_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

#[test]
fn only_a_whole_page_replaces_a_file_and_only_a_page() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    assert!(!review_to(&page, "no game") && !page.exists());
    assert!(review_to(&page, "1. e4 *"));
    let first = fs::read(&page).unwrap();
    for failing in ["", "no game", "1. e5 *"] {
        assert!(!review_to(&page, failing) && fs::read(&page).unwrap() == first);
    }
    assert!(review_to(&page, "1. d4 *") && fs::read(&page).unwrap() != first);

    for other in ["1. e4 *", "<!doctype html><title>My club</title>"] {
        fs::write(&page, other).unwrap();
        assert!(!review_to(&page, "1. e4 *"));
        assert!(!run(&["explain", "--depth", "1", "--html", page.to_str().unwrap()], b"").status.success());
        assert_eq!(fs::read_to_string(&page).unwrap(), other);
    }
    assert_eq!(names_in(folder.path()), ["page.html"]);
}

#[test]
fn a_review_with_a_broken_game_replaces_nothing_and_keeps_its_work() {
    let folder = tempfile::tempdir().unwrap();
    let [page, output] = ["page.html", "out.pgn"].map(|name| folder.path().join(name).display().to_string());
    let review = |games: &str| {
        run(&["review", "-", "--depth", "1", "--html", &page, "--output", &output], games.as_bytes())
    };
    assert!(!review("no game").status.success() && names_in(folder.path()).is_empty());
    assert!(!review("1. e4 *\n1. e5 *").status.success());
    assert_eq!(names_in(folder.path()), ["out.pgn", "page.html"]);
    let earlier = [&page, &output].map(|path| fs::read(path).unwrap());
    let failed = review("1. d4 *\n1. e5 *");
    assert!(!failed.status.success() && String::from_utf8_lossy(&failed.stderr).contains("out.partial.pgn"));
    assert_eq!([&page, &output].map(|path| fs::read(path).unwrap()), earlier);
    assert_eq!(names_in(folder.path()), ["out.partial.pgn", "out.pgn", "page.html", "page.partial.html"]);
}

#[test]
fn a_review_may_replace_its_input_but_not_with_json_or_a_page() {
    let folder = tempfile::tempdir().unwrap();
    let [games, page] = ["games.pgn", "page.html"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&games, "1. e4 *\n\n1. d4 *\n").unwrap();
    let review =
        |flags: &[&str]| run(&[&["review", &games, "--depth", "1", "--jobs", "1"], flags].concat(), b"");
    let printed = review(&[]).stdout;
    assert!(!review(&["--output", &games, "--json"]).status.success());
    assert!(!review(&["--output", &page, "--html", &page.replace("page.", "./page.")]).status.success());
    let replaced = review(&["--output", &games]);
    assert!(replaced.status.success() && replaced.stdout.is_empty());
    assert_eq!((fs::read(&games).unwrap(), names_in(folder.path())), (printed, vec!["games.pgn".into()]));
}

#[test]
fn a_file_that_is_saved_during_a_review_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.pgn");
    let mut child = spawn(&["review", "-", "--depth", "1", "--output", path.to_str().unwrap()]);
    writeln!(child.stdin.as_ref().unwrap(), "1. e4 *").unwrap();
    while fs::read(folder.path().join("out.partial.pgn")).unwrap_or_default().is_empty() {
        writeln!(child.stdin.as_ref().unwrap(), "1. e4 *").unwrap();
        std::thread::sleep(Duration::from_millis(20));
    }
    fs::write(&path, "1. d4 *").unwrap();
    child.stdin = None;
    assert!(!child.wait_with_output().unwrap().status.success());
    assert_eq!(fs::read_to_string(&path).unwrap(), "1. d4 *");
}

#[test]
fn a_page_is_finished_after_the_reader_of_stdout_has_left() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let mut child = spawn(&["review", "-", "--depth", "1", "--html", page.to_str().unwrap()]);
    child.stdout = None;
    child.stdin.take().unwrap().write_all(b"1. e4 *\n1. d4 *\n1. c4 *\n").unwrap();
    assert!(child.wait_with_output().unwrap().status.success());
    assert_eq!(fs::read_to_string(page).unwrap().matches(r#""complete":true"#).count(), 3);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::fs::File;
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    use super::*;

    /// The stdout of a command that gets Ctrl-C once it has computed for a third of a second.
    fn interrupted(arguments: &[&str], input: &str) -> String {
        let mut child = spawn(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let id = child.id();
        let ticks = || {
            fs::read_to_string(format!("/proc/{id}/stat")).unwrap().split(' ').nth(13).unwrap().parse::<u64>()
        };
        while ticks().unwrap() < 33 {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(20));
        }
        Command::new("sh").args(["-c", &format!("kill -INT {id}")]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("interrupted"), "{output:?}");
        assert_eq!(output.status.signal(), Some(2));
        String::from_utf8(output.stdout).unwrap()
    }

    const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

    #[test]
    fn ctrl_c_prints_what_was_finished() {
        let suite = format!("6k1/5ppp/8/8/8/8/8/R3K3 w - - dm 1;\n{START} bm e4;");
        assert_eq!(interrupted(&["epd", "-", "--depth", "99", "--jobs", "1"], &suite), "1 of 1 solved\n");
        assert!(interrupted(&["explain", "--depth", "99"], "").contains("Nf3"));
    }

    #[test]
    fn an_interrupted_review_keeps_its_moves_and_the_earlier_page() {
        let folder = tempfile::tempdir().unwrap();
        let page = folder.path().join("page.html");
        assert!(review_to(&page, "1. e4 *"));
        let earlier = fs::read(&page).unwrap();
        let game = format!("e4 e5 {}d4 1-0", "Nf3 Nf6 Ng1 Ng8 ".repeat(400));
        let reviewed = interrupted(&["review", "-", "--depth", "3", "--html", page.to_str().unwrap()], &game);
        assert!(
            reviewed.contains("[%eval") && reviewed.replace('\n', " ").ends_with("802. d4 1-0  "),
            "{reviewed}"
        );
        assert_eq!(fs::read(&page).unwrap(), earlier);
        assert!(
            fs::read_to_string(folder.path().join("page.partial.html")).unwrap().contains(r#""san":"e4""#)
        );
    }

    #[test]
    fn an_interrupted_review_leaves_its_output_as_it_was() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.pgn").display().to_string();
        let games = format!("1. e4 *\n\n{}", "Nf3 Nf6 Ng1 Ng8 ".repeat(400));
        fs::write(&path, &games).unwrap();
        interrupted(&["review", &path, "--budget", "100", "--output", &path], "");
        assert_eq!(fs::read_to_string(&path).unwrap(), games);
        assert!(fs::read_to_string(folder.path().join("games.partial.pgn")).unwrap().contains("[%eval"));
    }

    #[test]
    fn a_full_stream_is_a_plain_error() {
        let status = |arguments: &[&str], full_stdout: bool| {
            let full = || Stdio::from(File::create("/dev/full").unwrap());
            let mut command = Command::new(env!("CARGO_BIN_EXE_candor"));
            command.args(arguments).stdout(if full_stdout { full() } else { Stdio::null() }).stderr(full());
            command.status().unwrap().code()
        };
        assert_eq!(status(&["--help"], true), Some(1));
        assert_eq!(status(&["bench", "1"], true), Some(1));
        assert_eq!(status(&["explain", "--fen", "bad"], false), Some(1));
        assert_eq!(
            status(&["explain", "--depth", "1", "--fen", "4k3/8/8/8/8/8/8/4K2R w KQ -"], false),
            Some(0)
        );
        if cfg!(feature = "serve") {
            assert_eq!(status(&["serve", "--port", "0"], true), Some(1));
        }
    }
}
