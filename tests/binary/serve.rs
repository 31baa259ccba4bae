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
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn head(&self, route: &str) -> String {
        format!("POST /api/v1/{route} HTTP/1.1\r\nHost: {}\r\n", self.address)
    }

    fn post(&self, route: &str, body: &str) -> String {
        // An answer to HTTP/1.0 is not cut into chunks.
        let head = self.head(route).replace("HTTP/1.1", "HTTP/1.0");
        self.send(&format!("{head}Content-Length: {}", body.len()), body).1
    }

    fn stream(&self, route: &str, request: Value) -> Vec<Value> {
        let answer = self.post(route, &request.to_string());
        answer
            .lines()
            .filter(|line| !line.is_empty())
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn games(&self, pgn: &str) -> Value {
        serde_json::from_str(&self.post("games", pgn)).unwrap()
    }

    fn ask(&self, route: &str, request: Value) -> Value {
        serde_json::from_str(&self.post(route, &request.to_string())).unwrap()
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
    let (status, message) =
        server.send(&format!("{}Content-Length: {}", server.head("games"), (16 << 20) + 1), "");
    assert!(status == 413 && message.contains("16 MiB"));
    // No buffer holds so much, so the client is still sending when it is refused.
    let flood = " ".repeat(40 << 20);
    let length = format!("Content-Length: {}", flood.len());
    for (head, body, status) in [
        (format!("{head}{length}"), flood.clone(), 413),
        (format!("{head}Transfer-Encoding: chunked"), format!("{:x}\r\n{flood}", flood.len()), 413),
        (format!("{head}Padding: a{flood}"), String::new(), 431),
        (format!("{}{length}", server.head("nothing")), flood.clone(), 404),
    ] {
        assert_eq!(server.send(&head, &body).0, status);
    }
    assert_eq!(server.send(&format!("{head}Content-Length: 1"), "{").0, 400);
    assert_eq!(list(&server.ask("game", json!({}))["legal"]).len(), 20);
}

#[test]
fn a_key_that_a_route_would_not_use_is_refused_by_name() {
    let server = Server::start();
    let everywhere =
        ["game", "import", "search", "analyse", "merge", "review"].map(|route| (route, "position"));
    let elsewhere = [("search", "human"), ("analyse", "level"), ("analyse", "pgn"), ("review", "trace")];
    for (route, key) in everywhere.into_iter().chain(elsewhere) {
        let body = json!({ key: null }).to_string();
        let (status, answer) =
            server.send(&format!("{}Content-Length: {}", server.head(route), body.len()), &body);
        assert!(status == 400 && answer.contains(&format!("unknown field `{key}`")), "{route}: {answer}");
    }
    assert!(text(&server.ask("game?moves=e4", json!({}))["error"]).contains("query"));
    assert!(text(&server.ask("game", json!([null, [], null]))["error"]).contains("object"));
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
        ("game", json!({ "moves": ["e4", "f5", "Qh5+", "0000"] }), "leaves the king in check"),
        ("analyse", json!({ "moves": ["e2e5"] }), "illegal move e2e5"),
        ("review", json!({ "fen": "x" }), "bad FEN"),
        ("review", json!({ "moves": ["e4"], "pgn": "1. d4 *" }), "another game"),
        ("analyse", json!({ "only": ["e5"] }), "illegal move e5"),
        ("merge", json!({ "tables": [table(1, &[("e4 e4", 0, 1)])] }), "illegal move e4"),
        ("merge", json!({ "tables": [table(1, &[("", 0, 1)])] }), "no move"),
        ("merge", json!({ "tables": [table(1, &[("e4", i32::MIN, 1)])] }), "no move scores"),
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

#[test]
fn an_analysis_comes_a_depth_at_a_time_with_every_move_and_its_reason() {
    let server = Server::start();
    let lines = server.stream("analyse", json!({ "moves": ["f3", "e5"], "budget": 200 }));
    let [start, depths @ .., end] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!((&start["start"]["turn"], end), (&json!("white"), &json!({ "done": true })));
    assert!(!depths.is_empty());
    for (line, depth) in depths.iter().zip(1..) {
        let moves = list(&line["depth"]["moves"]);
        assert_eq!((&line["depth"]["depth"], moves.len()), (&json!(depth), 19));
        assert!(moves.iter().all(|each| each["reason"]["text"].is_string()));
    }
    let mated = server.stream("analyse", json!({ "moves": ["f3", "e5", "g4", "Qh4#"] }));
    assert_eq!((&mated[0]["start"]["ending"], mated.len()), (&json!("Black wins by checkmate"), 2));
}

#[test]
fn one_move_is_searched_to_the_depth_asked() {
    let lines = Server::start().stream("analyse", json!({ "only": ["a3"], "depth": 6, "budget": 600_000 }));
    let moves = list(&lines[lines.len() - 2]["depth"]["moves"]);
    assert_eq!((moves.len(), &moves[0]["san"], &moves[0]["depth"]), (1, &json!("a3"), &json!(6)));
}

/// Each row is a line, its centipawns and its depth.
fn table(depth: u32, rows: &[(&str, i32, u32)]) -> Value {
    let row = |&(line, cp, depth): &(&str, i32, u32)| json!({ "pv": line.split_whitespace().collect::<Vec<_>>(), "score": { "cp": cp }, "depth": depth });
    json!({ "depth": depth, "rows": rows.iter().map(row).collect::<Vec<_>>() })
}

#[test]
fn tables_merge_into_one_that_no_shallower_score_leads() {
    let server = Server::start();
    let merged = |tables: &[&Value]| {
        let answer = server.ask("merge", json!({ "tables": tables }));
        let row =
            |row: &Value| format!("{} {} {}", text(&row["san"]), row["score"], text(&row["reason"]["text"]));
        list(&answer["rows"]).iter().map(row).collect::<Vec<_>>()
    };
    let deep = table(16, &[("e4", 30, 16), ("f3", -200, 19)]);
    let shallow = table(5, &[("d4", 75, 5), ("e4", 20, 5), ("Nf3", 20, 4), ("f3", 0, 3)]);
    let expected = [
        r#"e4 {"cp":30} The best move."#,
        r#"d4 {"cp":30} No better than 1. e4, and perhaps worse."#,
        r#"Nf3 {"cp":20} About as good as 1. e4."#,
        r#"f3 {"cp":-200} 1. f3 scores 2.30 below 1. e4."#,
    ];
    assert_eq!([merged(&[&deep, &shallow]), merged(&[&shallow, &deep])], [expected; 2]);
    for (other, leader) in [
        (table(20, &[("d4", 10, 20), ("e4", 0, 14)]), r#"d4 {"cp":10}"#),
        (table(17, &[("f3", 90, 17), ("e4", 0, 14)]), r#"e4 {"cp":30}"#),
        (table(0, &[("c4", 40, 16)]), r#"c4 {"cp":40}"#),
        (table(0, &[("c4", 40, 15)]), r#"e4 {"cp":30}"#),
        (table(0, &[("c4", -90, 30)]), r#"e4 {"cp":30}"#),
        (
            json!({ "depth": 3, "rows": [{ "pv": ["f3"], "score": { "mate": 2 }, "depth": 3 }] }),
            r#"f3 {"mate":2}"#,
        ),
    ] {
        assert!(merged(&[&deep, &other])[0].starts_with(leader), "{other}");
    }
}

#[test]
fn work_stops_when_its_client_leaves() {
    let server = Server::start();
    let body = json!({ "moves": ["e4"], "budget": 600_000 }).to_string();
    // More than can run at once, so the last would wait ten minutes for a place.
    for route in ["analyse", "review"].repeat(5) {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        write!(stream, "{}Content-Length: {}\r\n\r\n{body}", server.head(route), body.len()).unwrap();
        stream.read_exact(&mut [0; 12]).unwrap();
    }
    for route in ["analyse", "review"] {
        assert_eq!(
            server.stream(route, json!({ "moves": ["e4"], "budget": 1 })).pop().unwrap()["done"],
            true
        );
    }
}

#[test]
fn a_review_tells_its_progress() {
    let lines = Server::start().stream("review", json!({ "moves": ["f3", "0000", "g4"], "budget": 20 }));
    let (last, progress) = lines.split_last().unwrap();
    let progress: Vec<_> = progress.iter().map(|line| line["progress"].as_f64().unwrap()).collect();
    assert!(!progress.is_empty() && progress.is_sorted());
    let moves: Vec<_> = list(&last["review"]["moves"]).iter().map(|each| text(&each["san"])).collect();
    assert_eq!(moves, ["f3", "--", "g4"]);
    assert!(last["review"]["moves"][2]["table"].is_string());
}

#[test]
fn games_are_read_as_trees_and_what_is_left_out_is_named() {
    let server = Server::start();
    let read =
        server.games("\u{feff}[White \"A\"]\r\n\r\n{a} 1. e4! ({b} 1. d4 d5) ({c}) e5 1-0 {d}\n\n1. e5 *");
    let game = &read["games"][0];
    assert_eq!(
        game["moves"],
        json!([
            { "parent": 0, "san": "", "uci": "", "after": ["{a}"] },
            { "parent": 0, "san": "e4", "uci": "e2e4", "after": ["$1", "{c}"] },
            { "parent": 1, "san": "e5", "uci": "e7e5" },
            { "parent": 0, "san": "d4", "uci": "d2d4", "before": ["{b}"] },
            { "parent": 3, "san": "d5", "uci": "d7d5" },
        ])
    );
    assert_eq!(
        json!([game["tags"], game["plies"], game["result"], game["outro"]]),
        json!([[["White", "A"]], 2, "1-0", ["{d}"]])
    );
    assert!(text(&read["warnings"][0]).starts_with("game 2 is left out"), "{read}");

    assert_eq!(server.games("[Result \"0-1\"]\n\n1. e4 *")["games"][0]["result"], "0-1");
    let many = server.games(&"1. e4 *\n\n".repeat(1001));
    assert_eq!(
        (list(&many["games"]).len(), &many["warnings"]),
        (1000, &json!(["only the first 1000 games are read"]))
    );
    assert_eq!(server.games(" ")["error"], "the text holds no game");
}
