// libFuzzer brings its own `main`, and finds its work in the library.
#![cfg_attr(fuzzing, no_main)]

#[cfg(not(fuzzing))]
mod out_of_memory;

#[cfg(not(fuzzing))]
fn main() -> std::process::ExitCode {
    out_of_memory::catch_panics();
    candor::run()
}

#[cfg(fuzzing)]
use candor as _;
