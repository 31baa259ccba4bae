//! The functions that `machine.js` calls. Bytes come in through the inbox, and go out through `say`.
#![cfg(target_family = "wasm")]

use std::sync::Mutex;

use candor::api;

#[link(wasm_import_module = "candor")]
unsafe extern "C" {
    #[link_name = "say"]
    safe fn say_bytes(start: *const u8, length: usize);
}

static INBOX: Mutex<Vec<u8>> = Mutex::new(Vec::new());

fn say(bytes: Vec<u8>) {
    say_bytes(bytes.as_ptr(), bytes.len());
}

fn take_inbox() -> Vec<u8> {
    std::mem::take(&mut INBOX.lock().expect("a panic ends the module"))
}

/// Where the host is to write what the next call reads.
#[unsafe(no_mangle)]
extern "C" fn inbox(length: usize) -> *mut u8 {
    let mut inbox = INBOX.lock().expect("a panic ends the module");
    inbox.resize(length, 0);
    inbox.as_mut_ptr()
}

/// Answers a request of the pages: a line that names its route, and then its body.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    let mut route = take_inbox();
    let body = route.split_off(route.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    #[cfg(feature = "engine")]
    let answered = engine::answer(String::from_utf8_lossy(&route).trim_end(), body);
    #[cfg(not(feature = "engine"))]
    let answered = api::game(&body).map(say);
    answered.unwrap_or_else(|refusal| say(api::failure(refusal)));
}

#[cfg(feature = "engine")]
mod engine {
    use std::sync::{LazyLock, Mutex};

    use candor::api::{Reply, Route};
    use candor::requests::Refusal;
    use candor::uci::Dialogue;
    use candor::{Control, Engine};

    use super::{say, take_inbox};

    #[link(wasm_import_module = "candor")]
    unsafe extern "C" {
        /// The host may suspend the module here, to hear its messages.
        safe fn should_stop(patience_milliseconds: u32) -> bool;
    }

    /// It lasts from one request to the next, and with it the hash table.
    static ENGINE: LazyLock<Mutex<[Engine; 1]>> = LazyLock::new(|| Mutex::new([Engine::new()]));
    static DIALOGUE: LazyLock<Dialogue> =
        LazyLock::new(|| Dialogue::new(|text| say(text.into()), new_control));

    fn new_control() -> Control {
        Control::asking(|patience| should_stop(patience.as_millis() as u32))
    }

    pub fn answer(route: &str, body: Vec<u8>) -> Result<(), Refusal> {
        match Route::named(route)
            .ok_or_else(|| Refusal(format!("there is no route {route}")))?
            .accept(body)?
        {
            Reply::Ready(answer) => say(answer),
            Reply::Later(work) => {
                work.run(&mut *ENGINE.lock().expect("a panic ends the module"), &new_control(), &say);
            }
        }
        Ok(())
    }

    /// Takes lines of UCI, also while `work` is suspended. Says whether more may follow.
    #[unsafe(no_mangle)]
    extern "C" fn hear() -> bool {
        DIALOGUE.hear(&String::from_utf8_lossy(&take_inbox()));
        !DIALOGUE.has_quit()
    }

    #[unsafe(no_mangle)]
    extern "C" fn work() {
        DIALOGUE.work();
    }

    #[unsafe(no_mangle)]
    extern "C" fn end_input() {
        DIALOGUE.end_input();
    }

    #[unsafe(no_mangle)]
    extern "C" fn enforce_quit() -> bool {
        DIALOGUE.enforce_quit()
    }
}
