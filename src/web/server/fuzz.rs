//! Fuzzes the server with the bytes of one connection, held in memory.

use std::time::Duration;

use super::desk::Desk;
use super::http::{self, Server};

/// Stands in a request for the length of its body, which chance would never get right.
const LENGTH: &[u8] = b"$LENGTH";

fn find(bytes: &[u8], part: &[u8]) -> Option<usize> {
    bytes.windows(part.len()).position(|window| window == part)
}

pub fn requests(bytes: &[u8]) {
    thread_local! {
        static RUNTIME: tokio::runtime::Runtime = http::runtime().unwrap();
        static SERVER: Server = {
            let mut desk = Desk::new(Default::default(), Default::default());
            desk.max_budget = Duration::ZERO;
            Server { port: 80, desk }
        };
    }
    let mut request = bytes.to_vec();
    if let (Some(at), Some(head)) = (find(bytes, LENGTH), find(bytes, b"\r\n\r\n")) {
        request.splice(at..at + LENGTH.len(), (bytes.len() - head - 4).to_string().into_bytes());
    }
    let mut output = Vec::new();
    let connection = tokio::io::join(&request[..], &mut output);
    // The input ends with the request, which must not count as the client hanging up.
    let mut protocol = http::protocol();
    protocol.half_close(true);
    RUNTIME.with(|runtime| SERVER.with(|server| runtime.block_on(server.converse(&protocol, connection))));
    assert!(output.is_empty() || output.starts_with(b"HTTP/1."));
    assert!(find(&output, b"panicked with").is_none());
}
