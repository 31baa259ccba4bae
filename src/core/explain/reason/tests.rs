use serde_json::json;

use super::replay::check;
use super::{Kind, Reason, numbered, ply_of, uci_line};
use crate::engine::Value::{self, Centipawns, Mate};
use crate::engine::{Bound, Engine, Limits, Line, Odds};
use crate::rules::{Game, legal_moves, played};

fn line(game: &Game, (moves, value): (&str, Value)) -> Line {
    let mut game = game.clone();
    let play = |word| game.parse_move(word).inspect(|&step| game.play(step)).unwrap();
    let moves = moves.split(' ').map(play).collect();
    Line {
        moves,
        value,
        bound: Bound::Exact,
        odds: Odds::DRAW,
        depth: 9,
        selective_depth: 9,
        replies: Vec::new(),
    }
}

fn checked(game: &Game, best: &Line, own: &Line) -> Reason {
    let reason = Reason::new(game, best, own);
    check(game.position(), own.moves[0], &json!(reason));
    let (loses, answer) = (&json!(reason)["loses"], json!(uci_line(game, &best.moves[..1])[0]));
    assert_eq!(loses.is_null(), [Kind::Best, Kind::Equal].contains(&reason.kind));
    let named = numbered(ply_of(game.position()), &game.san_line(&best.moves[..1]));
    let words = |text: &str| format!(" {} ", text.trim_end_matches('.').replace([',', ':', ';'], ""));
    assert!(!words(loses["text"].as_str().unwrap_or_default()).contains(&words(&named)), "{loses}");
    assert!(
        !loses["refutation"].as_array().into_iter().flatten().skip(1).step_by(2).any(|own| *own == answer),
        "{}: {answer} is in {loses}",
        game.fen()
    );
    reason
}

fn said(fen: &str, best: (&str, Value), own: (&str, Value)) -> String {
    let game = played(fen, "");
    checked(&game, &line(&game, best), &line(&game, own)).text
}

/// What is said of `own` where `best` keeps the balance.
fn blunder(fen: &str, best: &str, own: &str, centipawns: i32) -> String {
    said(fen, (best, Centipawns(0)), (own, Centipawns(-centipawns)))
}

fn is_material(text: &str) -> bool {
    ["Loses", "loss of", "hanging", "win"].iter().any(|word| text.contains(word))
}

#[test]
fn each_tactic_is_named() {
    let rows = [
        (
            "4k3/5ppp/5n2/8/4P3/8/5PPP/3Q2K1 b - - 0 11",
            "h6",
            "Nxe4 Qa4+ Kf8 Qxe4 g6",
            "Loses a knight for a pawn: 12. Qa4+ forks the king and the knight on e4.",
        ),
        ("4k3/7p/8/8/4n3/8/2B5/6K1 b - -", "Nf6", "h6 Bxe4", "Leaves the knight on e4 hanging: 2. Bxe4."),
        (
            "4k3/7p/3p4/4n3/8/8/5P2/4R1K1 b - -",
            "Kd7",
            "h6 f4 Kd7 fxe5 dxe5 Rxe5",
            "Loses a knight: 2. f4 attacks the knight on e5, which is pinned to the king.",
        ),
        ("6k1/5p2/4q3/8/8/3B4/1P6/1K6 b - -", "Kg7", "f6 b3 Kg7 Bc4", "1... f6 is met by 2. b3."),
        (
            "6k1/5p2/4q3/8/8/1P1B4/8/1K6 b - -",
            "Kg7",
            "f6 Bc4 Qxc4 bxc4",
            "Loses the queen for a bishop: 2. Bc4 pins the queen on e6 to the king.",
        ),
        (
            "r7/3k4/8/8/8/8/6K1/7R b - -",
            "Kc6",
            "Ke8 Rh8+ Kd7 Rxa8",
            "Loses a rook: 2. Rh8+ skewers the king and the rook on a8.",
        ),
        (
            "3r2k1/5ppp/8/8/8/3B4/5PPP/3R2K1 b - -",
            "Kf8",
            "f6 Bxh7+ Kxh7 Rxd8",
            "Loses a rook and a pawn for a bishop: 2. Bxh7+ uncovers an attack on the rook on d8.",
        ),
        (
            "2k5/ppp5/8/8/8/4B3/8/6K1 w - -",
            "Kf2",
            "Bxa7 b6 Kf2 Kb7 Ke3 Kxa7",
            "Leads to the loss of a bishop for a pawn: after 1... b6 2. Kf2, 2... Kb7 traps the bishop on a7.",
        ),
        (
            "4k3/8/8/8/8/8/p7/2R3K1 w - -",
            "Ra1",
            "Rc8+ Kd7 Rh8 a1=Q+ Kf2 Qxh8",
            "Lets a pawn promote: 1... Kd7 2. Rh8 a1=Q+.",
        ),
    ];
    assert_said([0, -300], &rows.map(<[&str; 4]>::from));
}

#[test]
fn what_was_missed_is_named() {
    let fork = "r3k3/8/8/3N4/8/8/8/5RK1 w - - 0 15";
    assert_eq!(
        said(fork, ("Nc7+ Kd7 Nxa8", Centipawns(900)), ("Kh1 Kd7", Centipawns(200))),
        "Misses 15. Nc7+, which wins a rook: it forks the king and the rook on a8."
    );
    let traded = "4k3/8/8/8/8/2b5/1P6/6K1 w - -";
    assert_eq!(blunder(traded, "bxc3", "b3 Kd7", 300), "Misses 1. bxc3, which wins back a bishop.");
    assert_eq!(
        blunder("4k3/8/8/8/8/2b5/3B4/R5K1 w - -", "Bxc3", "Kg2 Bxa1", 600),
        "Leaves the rook on a1 hanging: 1... Bxa1. The move ignores Black's threat of Bxa1. \
         It also misses 1. Bxc3, which takes the bishop on c3 for nothing."
    );
    assert_eq!(
        blunder("4k3/7p/8/4p3/8/5N2/7P/6K1 b - -", "e4", "Kd8 Nxe5", 400),
        "Leaves the pawn on e5 hanging: 2. Nxe5. The move ignores White's threat of Nxe5. 1... e4 prevents it."
    );
    let sacrifice = blunder("2b1k3/8/5n2/8/6P1/7P/8/K7 b - -", "Kd8", "Nxg4 hxg4 Bxg4", 400);
    assert!(sacrifice.starts_with("Loses a knight for two pawns: 2. hxg4 Bxg4."), "{sacrifice}");
    let scholar = "r1bqkb2/pppp1ppp/8/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQq -";
    assert_eq!(
        said(scholar, ("Qxf7#", Mate(1)), ("Qd1 d5", Centipawns(1200))),
        "Misses mate in 1: 1. Qxf7#."
    );
}

#[test]
fn mates_and_draws_are_shown_on_the_board() {
    let back_rank = "6k1/5ppp/8/8/8/8/r4PPP/4R1K1 b - -";
    assert_eq!(
        said(back_rank, ("h6", Centipawns(0)), ("Rb2 Re8#", Mate(-1))),
        "Allows mate in 1 on the back rank: 2. Re8#. The move ignores White's threat of Re8#. 1... h6 prevents it."
    );
    let queen = "7k/8/5K2/8/8/8/8/6Q1 w - -";
    assert_eq!(
        said(queen, ("Qg7#", Mate(1)), ("Qg6", Centipawns(0))),
        "Stalemates Black. It also misses mate in 1: 1. Qg7#."
    );
    let checks = "6k1/6p1/8/7Q/8/8/rr6/6K1 b - -";
    assert_eq!(
        said(checks, ("Rb1+", Centipawns(500)), ("Rc2 Qe8+ Kh7 Qh5+", Centipawns(0))),
        "Allows a draw by perpetual check: 2. Qe8+ Kh7 3. Qh5+ Kg8."
    );
}

#[test]
fn material_is_no_reason_if_it_comes_back_or_the_best_move_loses_it_too_or_the_scores_agree() {
    let open = "r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R b KQkq -";
    for own in ["Nxe4 Nxe4 d5 Bd3 dxe4 Bxe4 Bd6", "Nd4 Nxd4"] {
        assert!(!is_material(&blunder(open, "Bc5", own, 140)), "{own}");
    }
    assert!(!blunder(open, "Bc5", "Ba3 bxa3 d6", 20).starts_with("L"));
    let retaken = blunder("4k3/7p/8/7b/8/8/2Q4P/R2r2K1 w - -", "Qxd1", "Rxd1 Bxd1 Kg2 Bxc2", 900);
    assert!(retaken.contains("the queen") && !retaken.contains("isses"), "{retaken}");
    let forked = "r3k3/2N4p/8/8/8/8/7P/6K1 b - -";
    assert!(!is_material(&blunder(forked, "Kd7 Nxa8 Kc8", "Kf7 Nxa8 Ke6", 200)));
}

#[test]
fn taking_back_is_no_gift_even_for_the_side_that_was_ahead() {
    let missed = |fen, before, best, own| {
        let game = played(fen, before);
        checked(&game, &line(&game, (best, Centipawns(500))), &line(&game, (own, Centipawns(-300)))).text
    };
    assert_eq!(
        missed("3r2k1/6pp/8/8/8/8/PP4PP/3RK3 b - -", "Rxd1+", "Kxd1 Kf7", "Kf2 Kf7"),
        "Misses 2. Kxd1, which wins back a rook."
    );
    assert_eq!(
        missed("6k1/6pp/8/8/3N4/8/PP2r1BP/6K1 b - -", "Rxg2+", "Kxg2 Kf7", "Kf1 Rg6"),
        "Misses 2. Kxg2, which wins a rook."
    );
    // The knights' trade is over, so the rook is a gift.
    assert_eq!(
        missed("6k1/1r4pp/3p4/4n3/8/5N2/PP4BP/6K1 w - -", "Nxe5 dxe5", "Bxb7 Kf7", "Kf2 Rd7"),
        "Misses 2. Bxb7, which takes the rook on b7 for nothing."
    );
}

#[test]
fn a_pawn_that_could_be_taken_back_is_won_only_if_the_score_shows_it() {
    let centre = "rnbqkbnr/pppp1ppp/8/4p3/3PP3/8/PPP2PPP/RNBQKBNR b KQkq - 0 2";
    let text = said(centre, ("exd4 Nf3 Bb4+ Nbd2 Nc6", Centipawns(8)), ("Nf6 dxe5 Nxe4", Centipawns(-134)));
    assert!(!is_material(&text), "{text}");
    // 11. Bxc4 would run into the fork 11... b5.
    let forked = "rn2k2r/pp1nbppp/2pqp1b1/3p4/N1PP4/4PN2/PP1BBPPP/R2QK2R b KQkq - 0 10";
    let text = said(forked, ("dxc4 Nc3 b5 Qc1 Qc7", Centipawns(122)), ("O-O c5 Qc7", Centipawns(-6)));
    assert_eq!(text, "Misses 10... dxc4, which should win a pawn.");
}

#[test]
fn a_pawn_that_falls_at_once_is_named_even_if_trades_follow() {
    let fen = "r2q1rk1/ppp1nppp/5n2/3P1bB1/8/2N5/PPP1BPPP/R2QK2R b KQ - 2 10";
    let best = ("Nexd5 Nxd5 Qxd5 Qxd5 Nxd5 O-O-O c6", Centipawns(-80));
    let text = said(fen, best, ("Qc8 Bxf6 gxf6 g4 Bg6", Centipawns(-444)));
    assert!(
        text.contains("misses 10... Nexd5") && text.ends_with("back a pawn: 11. Nxd5 Qxd5 12. Qxd5 Nxd5."),
        "{text}"
    );
}

#[test]
fn a_move_is_not_blamed_for_what_no_move_stops() {
    let runner = "6k1/6pp/8/4p3/8/5N1P/p4PPK/8 w - -";
    let text = said(runner, ("g3 a1=Q Kg2", Centipawns(-600)), ("Nd4 exd4 g3 a1=Q Kg2", Centipawns(-900)));
    assert!(text.starts_with("Leaves the knight on d4 hanging") && !text.contains("promote"), "{text}");
    assert_eq!(
        blunder("r3k3/2N4p/8/8/8/8/1n5P/1R4K1 b - -", "Kd7 Nxa8 Nd3", "Kf7 Nxa8 Ke6 Rxb2", 300),
        "Leads to the loss of a rook and a knight: 2. Nxa8 Ke6 3. Rxb2. Even 1... Kd7 loses a rook."
    );
}

#[test]
fn what_a_move_loses_is_told_without_the_best_move() {
    let parts = |fen, best, own| {
        let game = played(fen, "");
        let reason = json!(checked(&game, &line(&game, best), &line(&game, own)));
        json!([reason["loses"]["text"], reason["loses"]["refutation"], reason["misses"]])
    };
    let scholar = "r1bqkb2/pppp1pp1/7p/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQq -";
    let (mate, missed) = (("Qxf7#", Mate(1)), "Misses mate in 1: 1. Qxf7#.");
    assert_eq!(
        parts(scholar, mate, ("Qh4 Qxh4 Nf3", Centipawns(-200))),
        json!(["Leaves the queen on h4 hanging: 1... Qxh4.", ["d8h4"], missed])
    );
    assert_eq!(
        parts(scholar, mate, ("d3 Qe7", Centipawns(1200))),
        json!(["Still wins, but later than the best move.", [], missed])
    );
    assert_eq!(
        parts("r7/3k4/8/8/8/8/6K1/7R b - -", ("Kd6", Centipawns(0)), ("Kd8 Rh8+ Kd7 Rxa8", Centipawns(-500)))
            [1],
        json!(["h1h8", "d8d7", "h8a8"])
    );
    assert_eq!(
        parts("r7/3k4/8/8/8/8/6K1/7R b - -", ("Kc7", Centipawns(0)), ("Kd8 Rh8+ Kc7 Rxa8", Centipawns(-500))),
        json!(["Loses a rook, starting with 2. Rh8+.", ["h1h8"], null])
    );
    // The king's last step has the squares of the rook's best move.
    let mated = ("Ra8 Rh2 Kd8 Rh3 Kc8 Rh8#", Mate(-3));
    assert_eq!(parts("3rk3/8/2K5/8/8/8/8/7R b - -", ("Rc8+", Centipawns(0)), mated)[1], json!(["h1h2"]));
}

/// Each row is a position, the best line, the move's line, and what must be said. All that differ are reported.
fn assert_said(scores: [i32; 2], rows: &[[&str; 4]]) {
    let [best_score, own_score] = scores.map(Centipawns);
    let texts =
        rows.iter().map(|[fen, best, own, part]| (said(fen, (best, best_score), (own, own_score)), part));
    let wrong: Vec<_> = texts.filter(|(text, part)| !text.contains(**part)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_sacrifice_that_the_other_side_chooses_is_not_won() {
    let fen = "r1bq3k/pppn2pp/5r2/2b5/2B5/1P6/P1PP1PPP/RN1QK1NR w KQ - 2 9";
    for score in [0, 600] {
        let best = ("d4 Rxf2 Kxf2 Qf6+ Ke3 Qg5+ Kf2 Qh4+ Ke3 Qg5+", Centipawns(score));
        let text = said(fen, best, ("Nf3 Ne5", Centipawns(-300)));
        assert!(!text.contains("rook"), "{text}");
    }
}

#[test]
fn the_shortest_line_tells_the_loss_even_in_a_lost_game() {
    let fen = "7k/2p3p1/4pq1p/4np1Q/1P6/8/b3BPPP/3R2K1 w - - 0 26";
    let row =
        [fen, "h3 Kh7", "Rd8+ Qxd8 h3 Nf3+ Bxf3 Qd2 Qe8+ Kh7", "Leaves the rook on d8 hanging: 26... Qxd8."];
    assert_said([0, -500], &[row]);
    assert_said([-900, -960], &[row]);
}

#[test]
fn a_loss_comes_before_a_miss_and_a_mate_before_material() {
    assert_eq!(
        said(
            "8/2P5/8/8/3r4/8/2K5/k7 w - - 0 1",
            ("c8=R Ra4 Kb3", Mate(7)),
            ("c8=B Rc4+ Kd3 Rxc8", Mate(-18))
        ),
        "Allows mate in 18, and loses a bishop: 1... Rc4+ forks the king and the bishop on c8. \
         It also misses mate in 7, starting with 1. c8=R."
    );
    let fen = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1";
    assert_eq!(
        said(fen, ("Qg6 Nxe5 Qh7#", Mate(2)), ("Qxg7+ Kxg7 Nh5+ Kh8", Centipawns(-430))),
        "Loses the queen for a pawn: 1... Kxg7. It also misses mate in 2: 1. Qg6 Nxe5 2. Qh7#."
    );
}

#[test]
fn a_gambit_is_no_loss() {
    let start = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
    assert_said([30, -55], &[[start, "Nf3 Nc6", "f4 exf4 Nf3 g5", "A book move: King's Gambit (C30)."]]);
    // The Fried Liver, with a pawn moved so that no list knows it.
    let liver = "r1bqkb1r/ppp2pp1/2n4p/3np1N1/2B5/P7/1PPP1PPP/RNBQK2R w KQkq - 0 7";
    let own = "Nxf7 Kxf7 Qf3+ Ke6 Nc3 Ne7 d4 c6";
    assert_said(
        [110, -10],
        &[[liver, "Nf3 Bd6", own, "Gives up a knight for a pawn, with some compensation"]],
    );
    let fool = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2";
    assert!(said(fool, ("e4", Centipawns(-60)), ("g4 Qh4#", Mate(-1))).starts_with("Allows mate in 1"));
}

#[test]
fn combinations_are_named() {
    assert_said(
        [0, -400],
        &[
            [
                "6k1/5pp1/5n1p/3b2B1/8/8/5PPP/3R2K1 b - -",
                "hxg5",
                "Kh7 Bxf6 gxf6 Rxd5",
                "2. Bxf6 removes the knight on f6, which guards the bishop on d5",
            ],
            [
                "3r2k1/5pp1/7p/8/8/8/5PPP/3RR1K1 b - -",
                "Rxd1 Rxd1",
                "Kh7 Rxd8",
                "The move does not stop White's threat of Rxd8+. 1... Rxd1 prevents it.",
            ],
            ["6k1/pp1r1pp1/7p/3n4/8/7P/5PP1/3R2K1 b - -", "Kf8", "Rc7 Rxd5", "The rook was guarding d5."],
            [
                "3r2k1/3r1pp1/7p/3n4/8/7P/3R1PP1/3R2K1 w - -",
                "Kh2",
                "Rxd5 Rxd5 Rxd5 Rxd5",
                "The captures on d5 do not add up.",
            ],
            [
                "3r2k1/p2n1ppp/8/8/8/7P/3Q1PP1/4R1K1 b - -",
                "h6",
                "a6 Qxd7 h6 Qxd8+",
                "cannot be taken, for mate on the back rank",
            ],
            [
                "6k1/1n1r1pp1/7p/8/3b4/5B1P/5PP1/3R2K1 b - -",
                "Nc5",
                "Kf8 Bxb7 Rxb7 Rxd4",
                "2. Bxb7 overloads the rook on d7, which also guards the bishop on d4",
            ],
        ],
    );
}

#[test]
fn a_weakness_is_named_only_if_the_best_line_is_without_it() {
    let pinned = "r2q1rk1/ppp2ppp/3p1n2/6B1/8/3P4/PPP2PPP/R2Q1RK1 b - - 0 20";
    let own = "Qd7 Bxf6 gxf6 Re1 Rfe8";
    assert_said(
        [0, -120],
        &[
            [
                pinned,
                "h6 Bh4 Re8 Re1",
                own,
                "Leaves Black's king without pawn cover on the g-file: 21. Bxf6 gxf6.",
            ],
            [pinned, "Qc8 Bxf6 gxf6 Re1 Re8", own, "20... Qd7 is met by 21. Bxf6."],
            [
                "r2qk2r/ppp2ppp/3p4/8/8/3P4/PPP2PPP/R2Q1RK1 b kq - 0 20",
                "O-O Re1 Re8",
                "Kf8 Re1 h6",
                "Costs Black the right to castle",
            ],
            [
                "r5k1/pp3ppp/2p5/8/3P4/2P5/PP3PPP/R5K1 w - -",
                "Re1 Kf8 Kf1",
                "Rb1 Re8 Kf1 h6",
                "Gives Black the open e-file: 1... Re8.",
            ],
            [
                "r4rk1/pp3ppp/3p4/4p3/4P3/2N5/PPP2PPP/R4RK1 b - -",
                "Rac8 a3 a6",
                "h6 Nd5 a6 a3",
                "Gives White's knight an outpost on d5: 2. Nd5.",
            ],
        ],
    );
    assert_said(
        [-100, -500],
        &[[
            "3r2k1/5pp1/7p/P7/8/7P/4KPP1/3R4 b - -",
            "Ra8 Ra1 Kf8",
            "Rxd1 Kxd1 Kf8 a6",
            "Trades into a lost pawn ending: 2. Kxd1.",
        ]],
    );
}

#[test]
fn the_better_moves_threat_is_found_by_passing() {
    let fen = "r4rk1/ppp2ppp/8/8/8/3B4/PPP2PPP/R2Q2K1 w - -";
    assert_said([150, 50], &[[fen, "Qh5 g6", "a3 a6", "Misses 1. Qh5, which threatens mate with Qxh7#."]]);
}

#[test]
fn every_claim_about_searched_lines_holds_on_the_board() {
    let (mut rng, mut engine, mut kinds) = (fastrand::Rng::with_seed(1), Engine::new(), Vec::new());
    for _ in 0..6 {
        let mut game = Game::default();
        for ply in 0..120 {
            let Ok(table) = engine.score(&game, &Limits::default().depth(if ply % 6 == 5 { 5 } else { 1 }))
            else {
                break;
            };
            kinds.extend(table.lines.iter().map(|own| checked(&game, &table.lines[0], own).kind as u8));
            let legal = legal_moves(game.position());
            game.play(if rng.u8(..4) == 0 {
                legal[rng.usize(..legal.len())]
            } else {
                table.lines[0].moves[0]
            });
        }
    }
    kinds.sort_unstable();
    kinds.dedup();
    assert!(kinds.len() >= 8, "{kinds:?}");
}

#[test]
fn nothing_is_called_prevented_won_back_or_lost_that_is_not() {
    for (fen, best, own, untrue) in [
        (
            "r2qkbnr/ppp1p3/2n2p2/6p1/2PPp2p/6B1/PP1NPPPP/R2QKB1R w KQkq - 0 10",
            ("d5 hxg3 dxc6 Rxh2 cxb7 Rb8 Rg1 gxf2+ Kxf2 f5", -318),
            ("Nxe4 hxg3 e3 gxf2+ Nxf2 e6 c5 Qd7 Bc4 f5", -419),
            "prevents",
        ),
        (
            "r1bqk2r/ppp3p1/2n2n1p/2bp1P2/4p1PN/1PN5/PBPP1P1P/R2QKB1R w KQkq - 2 9",
            ("d4 Bxd4 Bb5 O-O Bxc6 Bxc3+ Bxc3 bxc6 Ng6 Re8", 124),
            ("Qe2 Nd4 Qd1 Nd7 Ng6 Nf3+ Ke2 Nde5 Nxe5 Nxe5 Nxe4 dxe4 Bxe5", -97),
            "prevents",
        ),
        (
            "rn1q1rk1/ppp2ppp/3p1n2/6B1/3pP3/2P2B2/P1P2PPP/R2Q1RK1 w - - 0 11",
            ("e5 dxe5 Bxb7 Nbd7 Bxa8 Qxa8 cxd4 Ne4 Be3 Qc6 dxe5 Nxe5", 412),
            ("cxd4 Nbd7 Bf4 Nb6 a4 a5 Re1 Nfd7 Bg3 Rb8", 208),
            "back",
        ),
        (
            "r1bqk2r/pp3pb1/6pp/2ppP3/4p1n1/1PN1P3/PBP2PPP/R2QKB1R w KQkq - 1 12",
            ("Qxd5 O-O Qxd8 Rxd8 Nxe4 Nxe5 Nxc5 Bf5 Nxb7 Rdb8", 154),
            ("Nxd5 O-O Be2 Nxe5 O-O Bf5 c4 Nf3+ Bxf3 Bxb2", 0),
            "loss of",
        ),
    ] {
        let text = said(fen, (best.0, Centipawns(best.1)), (own.0, Centipawns(own.1)));
        assert!(!text.contains(untrue), "{text}");
    }
}
