//! Makes running out of memory a plain error of the program, where Rust would abort. The library leaves that to its host.
//!
//! No check beforehand can do this: under `ulimit -v`, glibc takes 64 MB for each thread at moments that vary.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};
use std::{panic, process};

/// Blocks this large are asked for by `try_reserve`, whose callers have better things to say.
const ASKED_POLITELY: usize = 128 << 20;

#[global_allocator]
static ALLOCATOR: Checked = Checked;

struct Checked;

// SAFETY: every call goes to the system's allocator unchanged, and `exit` does not unwind.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as in `alloc`.
        checked(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() && size < ASKED_POLITELY { exit() } else { block }
}

/// Memory that is mapped, as for a new engine's hash table or a thread's signal stack, fails with a panic instead.
pub fn catch_panics() {
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match panic.payload_as_str() {
        Some(cause) if cause.contains("OutOfMemory") || cause.contains("Cannot allocate memory") => exit(),
        _ => usual(panic),
    }));
}

fn exit() -> ! {
    // The lock keeps other threads from saying the same.
    let mut stderr = io::stderr().lock();
    let _ = stderr.write_all(b"error: out of memory\n");
    process::exit(1)
}
