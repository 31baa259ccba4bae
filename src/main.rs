// libFuzzer brings its own `main`, and finds its work in the library.
#![cfg_attr(fuzzing, no_main)]

#[cfg(not(fuzzing))]
fn main() -> std::process::ExitCode {
    candor::run()
}

#[cfg(fuzzing)]
use candor as _;
