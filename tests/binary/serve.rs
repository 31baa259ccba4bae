//! `candor serve`, as an HTTP client sees it. tests/browser has the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::explain::{analysis, list, refusal, text};
use crate::process::spawn;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start() -> Self {
        let mut child = spawn(&["serve", "--port", "0"]);
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: line.split('/').nth(2).unwrap().into() }
    }

    fn port(&self) -> &str {
        self.address.strip_prefix("127.0.0.1:").expect("a loopback address")
    }

    /// The status and body of the answer.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n{body}").as_bytes()).unwrap();
        // A server that refuses a request may reset the connection after its answer.
        let mut answer = Vec::new();
        let _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn head(&self, route: &str) -> String {
        format!("POST /api/v1/{route} HTTP/1.1\r\nHost: {}\r\n", self.address)
    }

    fn ask(&self, route: &str, request: Value) -> Value {
        let body = request.to_string();
        let (_, answer) = self.send(&format!("{}Content-Length: {}", self.head(route), body.len()), &body);
        serde_json::from_str(&answer).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn only_its_own_host_and_origin_are_served() {
    let server = Server::start();
    let port = server.port();
    for (headers, status) in [
        (format!("Host: localhost:{port}"), 200),
        (format!("Host: 127.0.0.1:{port}\r\nOrigin: http://127.0.0.1:{port}"), 200),
        (format!("Host: foreign.example:{port}"), 403),
        (format!("Host: localhost.foreign.example:{port}"), 403),
        (format!("Host: localhost:{port}\r\nOrigin: http://foreign.example:{port}"), 403),
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}0"), 403),
        (format!("Host: localhost:{port}\r\nOrigin: null"), 403),
        ("Accept: */*".into(), 403),
    ] {
        assert_eq!(server.send(&format!("GET / HTTP/1.1\r\n{headers}"), "").0, status, "{headers}");
    }
    assert_eq!(server.send(&format!("GET /Cargo.toml HTTP/1.1\r\nHost: localhost:{port}"), "").0, 404);
}

#[test]
fn an_oversized_or_garbled_request_is_refused_and_the_next_is_served() {
    let server = Server::start();
    let head = server.head("game");
    assert_eq!(server.send(&format!("{head}Content-Length: 262145"), "").0, 413);
    // These may leave bytes unread, and Windows drops the answer when the connection is then reset.
    if cfg!(unix) {
        assert_eq!(server.send(&format!("{head}Padding: {}", "a".repeat(64 << 10)), "").0, 431);
        let chunk = format!("40001\r\n{}", " ".repeat(0x40001));
        assert_eq!(server.send(&format!("{head}Transfer-Encoding: chunked"), &chunk).0, 413);
    }
    assert_eq!(server.send(&format!("{head}Content-Length: 1"), "{").0, 400);
    assert_eq!(list(&server.ask("game", json!({}))["legal"]).len(), 20);
}

#[test]
fn a_taken_port_is_named() {
    let server = Server::start();
    assert!(refusal(&["serve", "--port", server.port()]).contains(&format!("port {}", server.port())));
}

#[test]
fn bad_input_is_named() {
    let server = Server::start();
    for (route, request, cause) in [
        ("game", json!({ "fen": "8/8/8/8/8/8/8/K7 w - -" }), "black king"),
        ("game", json!({ "moves": ["e2e5"] }), "illegal move e2e5"),
        ("game", json!({ "moves": vec!["e2e4"; 2001] }), "more than 2000"),
        ("import", json!({ "pgn": "1. e4 e5 2. Ke3" }), "at move 2. illegal move Ke3"),
        ("import", json!({ "pgn": "" }), "no game"),
        ("game", json!({ "human": "blue" }), "blue"),
        ("search", json!({ "rating": 5 }), "rating"),
        ("search", json!({ "level": "best" }), "best"),
    ] {
        let answer = server.ask(route, request);
        assert!(text(&answer["error"]).contains(cause), "{answer}");
    }
    assert_eq!(list(&server.ask("game", json!({ "fen": "k7/8/8/8/8/8/8/K6R w q -" }))["warnings"]).len(), 1);
}

#[test]
fn a_chess960_game_goes_out_as_pgn_and_comes_back() {
    let server = Server::start();
    let fen = "rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R w HAha - 0 1";
    let game = server.ask("game", json!({ "fen": fen, "moves": ["b1h1", "b8a8"] }));
    assert!(text(&game["pgn"]).contains("1. O-O O-O-O *"), "{game}");
    assert_eq!(server.ask("import", json!({ "pgn": game["pgn"] })), game);
    let rookless = server.ask("import", json!({ "pgn": "[FEN \"4k3/8/8/8/8/8/8/4K2R w KQ -\"] 1. O-O" }));
    assert!(text(&rookless["warnings"][0]).contains("castling right on a1"), "{rookless}");
}

#[test]
fn a_trace_is_what_explain_gives_whatever_was_searched_before() {
    let server = Server::start();
    assert!(server.ask("search", json!({ "budget": 20 }))["analysis"].is_null());
    let served =
        server.ask("search", json!({ "moves": ["e2e4"], "level": "max", "budget": 50, "trace": true }));
    let depths = list(&served["analysis"]["depths"]);
    // From the third ply on, a table is graded by how the time goes.
    let explained = analysis(&["--moves", "e4", "--depth", "3"]);
    for (served, explained) in depths.iter().zip(&list(&explained["depths"])[..2]) {
        assert_eq!(served["moves"], explained["moves"]);
    }
    assert_eq!(served["move"], depths.last().unwrap()["moves"][0]["uci"]);
}

#[test]
fn notes_name_their_move() {
    let server = Server::start();
    for (fen, note) in [
        ("k7/8/8/8/8/8/1q6/K7 w - - 0 7", "7. Kxb2: only move; no other is legal."),
        ("6k1/5ppp/8/3q4/8/8/5PPP/3Q2K1 w - - 0 1", "1. Qxd5: only move; the next best"),
        ("4r1k1/4rppp/8/8/8/8/5PPP/3R2K1 b - - 0 3", "3… Re1+: mate in 2."),
    ] {
        let answer = server.ask("search", json!({ "fen": fen, "level": "hard", "budget": u64::MAX }));
        assert!(list(&answer["notes"]).iter().any(|given| text(given).contains(note)), "{answer}");
    }
}

#[test]
fn every_rating_on_the_page_can_be_played() {
    let server = Server::start();
    let (_, page) = server.send(&format!("GET / HTTP/1.1\r\nHost: {}", server.address), "");
    let options = page.split("optgroup").nth(1).unwrap().split('"');
    let ratings: Vec<u32> = options.filter_map(|value| value.parse().ok()).collect();
    assert!(ratings.len() > 5);
    for rating in ratings {
        assert!(
            server.ask("search", json!({ "rating": rating, "budget": 1 }))["move"].is_string(),
            "{rating}"
        );
    }
}

#[test]
fn a_rated_opponent_varies_its_moves() {
    let server = Server::start();
    let choose = || server.ask("search", json!({ "rating": 800, "budget": 20 }))["move"].clone();
    let first = choose();
    assert!(first.is_string() && (0..50).any(|_| choose() != first));
}
