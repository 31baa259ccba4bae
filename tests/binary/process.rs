//! Runs the binary.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::process::{Child, Command, Output, Stdio};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError};

/// Only tells a hang from a slow machine; no test measures time.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn spawn(arguments: &[&str]) -> Child {
    piped(Command::new(env!("CARGO_BIN_EXE_candor")).args(arguments))
}

fn piped(command: &mut Command) -> Child {
    command.env_remove("RUST_LOG");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

pub fn tablebases() -> String {
    std::env::var("CANDOR_SYZYGY").expect("CANDOR_SYZYGY names the tablebases of up to four men")
}

pub fn run(arguments: &[&str], input: &[u8]) -> Output {
    let mut child = spawn(arguments);
    if let Err(error) = child.stdin.take().unwrap().write_all(input) {
        // A command that refuses its arguments may end before it reads.
        assert_eq!(error.kind(), ErrorKind::BrokenPipe);
    }
    child.wait_with_output().unwrap()
}

/// The stdout of a command that must succeed and keep stderr empty.
pub fn stdout(arguments: &[&str], input: &str) -> String {
    let output = run(arguments, input.as_bytes());
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The whole answer to a UCI script.
pub fn converse(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut engine = Engine::start();
    engine.send(script);
    engine.finish()
}

pub struct Engine {
    child: Child,
    lines: Receiver<String>,
}

impl Engine {
    pub fn start() -> Self {
        Self::of(&mut Command::new(env!("CARGO_BIN_EXE_candor")))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut child = piped(command);
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = crossbeam_channel::unbounded();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    #[cfg(target_os = "linux")]
    pub fn threads(&self) -> usize {
        std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap().count()
    }

    #[cfg(target_os = "linux")]
    pub fn own_resident_kilobytes(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status.split_whitespace().skip_while(|word| *word != "RssAnon:").nth(1).unwrap().parse().unwrap()
    }

    pub fn send(&mut self, commands: impl AsRef<[u8]>) {
        self.child.stdin.as_mut().unwrap().write_all(&[commands.as_ref(), b"\n"].concat()).unwrap();
    }

    /// The output up to and including the next line that starts with `start`.
    pub fn until(&mut self, start: &str) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        while lines.last().is_none_or(|line| !line.starts_with(start)) {
            lines.push(self.next_line().unwrap_or_else(|| panic!("no {start} in {lines:#?}")));
        }
        lines
    }

    pub fn ask(&mut self, commands: &str, start: &str) -> Vec<String> {
        self.send(commands);
        self.until(start)
    }

    /// Ends the input and returns the rest of the output.
    pub fn finish(mut self) -> Vec<String> {
        self.child.stdin = None;
        self.await_exit()
    }

    /// The rest of the output. The process must succeed and keep stderr empty.
    pub fn await_exit(mut self) -> Vec<String> {
        let lines = std::iter::from_fn(|| self.next_line()).collect();
        assert_eq!(std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap(), "");
        assert!(self.child.wait().unwrap().success());
        lines
    }

    fn next_line(&self) -> Option<String> {
        self.lines.recv_timeout(PATIENCE).inspect_err(|&end| assert_ne!(end, RecvTimeoutError::Timeout)).ok()
    }
}

impl Drop for Engine {
    /// A failed test must not leave a search running.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
