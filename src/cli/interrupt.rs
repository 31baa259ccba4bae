//! Ctrl-C and `kill`, for commands that hold finished work: they get a moment to hand it in.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex};
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

const POLL: Duration = Duration::from_millis(20);
/// After this long the process ends anyway, since its reader may have stalled.
const GRACE: Duration = Duration::from_secs(10);
/// `timeout` sends its signal twice. One that comes later than this means what it says.
const ECHO: Duration = Duration::from_millis(500);

/// The signal that has come, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal calls `stop`, and does not end the process at once.
pub fn catch(stop: impl FnOnce() + Send + 'static) {
    catch_with_grace(GRACE, stop);
}

/// Like `catch`, for work that takes longer to wind up.
pub fn catch_with_grace(grace: Duration, stop: impl FnOnce() + Send + 'static) {
    let watch = move || {
        while !has_come() {
            thread::sleep(POLL);
        }
        stop();
        thread::sleep(ECHO);
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_conditional_default(signal, Arc::new(true.into()));
        }
        thread::sleep(grace);
        pass_on();
    };
    // If the system refuses either step, the work is still worth doing.
    if thread::Builder::new().stack_size(128 << 10).spawn(watch).is_ok() {
        for signal in [SIGINT, SIGTERM] {
            let _ = flag::register_usize(signal, SIGNAL.clone(), signal as usize);
        }
    }
}

/// From now on a signal ends the process at once, unless it finds the returned function writing.
pub fn between_writes(mut sink: impl Write) -> impl FnMut(&[u8]) -> io::Result<()> {
    static WRITING: Mutex<()> = Mutex::new(());
    catch(|| drop(WRITING.try_lock().inspect(|_| pass_on())));
    move |text| {
        let written = {
            let _writing = WRITING.lock();
            sink.write_all(text).and_then(|()| sink.flush())
        };
        pass_on();
        written
    }
}

pub fn has_come() -> bool {
    SIGNAL.load(SeqCst) != 0
}

/// The next message, or `None` once there will be none or a signal has come.
pub fn receive<T>(messages: &Receiver<T>) -> Option<T> {
    while !has_come() {
        match messages.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return received.ok(),
        }
    }
    None
}

/// Ends the process by the signal that has come, if any, so that a shell's loop ends too.
pub fn pass_on() {
    if has_come() {
        let _ = low_level::emulate_default_handler(SIGNAL.load(SeqCst) as i32);
    }
}
