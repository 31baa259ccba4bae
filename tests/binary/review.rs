//! `candor review`.

use std::fs::{self, File};
use std::process::Command;

use serde_json::{Value, json};

use crate::explain::{list, refusal};
use crate::process::run;

const REVIEW: [&str; 4] = ["review", "-", "--depth", "3"];
const SCHOLAR: &str = "[White \"A\"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n";

/// The stdout of a review that has nothing but its summary to say.
fn stdout(arguments: &[&str], games: &str) -> String {
    let output = run(arguments, games.as_bytes());
    assert!(output.status.success() && output.stderr.starts_with(b"player "), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// A review with its line breaks as spaces.
fn review(games: &str) -> String {
    stdout(&REVIEW, games).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn json_review(games: &str) -> Value {
    serde_json::from_str(&stdout(&["review", "-", "--nodes", "4000", "--json"], games)).unwrap()
}

#[test]
fn a_blunder_gets_its_mark_its_reason_the_better_line_and_the_refutation() {
    let reviewed = review(SCHOLAR);
    for part in [
        "3... Nf6 $4 { [%eval #1] Candor: blunder, ",
        " was better. Allows mate in 1: 4. Qxf7#. The move ignores White's threat of Qxf7#. 3... ",
        "] Candor's line } 4. ",
        ") ( 3... Nf6 { Candor's refutation } 4. Qxf7# ) 4. Qxf7# 1-0",
    ] {
        assert!(reviewed.contains(part), "{part} is not in {reviewed}");
    }
}

#[test]
fn a_missed_mate_is_marked_however_great_the_lead() {
    let reviewed = review("[FEN \"r1bqkb2/pppp1ppp/8/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQq - 0 1\"] Qd1");
    assert!(reviewed.contains("1. Qd1 $") && reviewed.contains("Misses mate in 1: 1. Qxf7#."), "{reviewed}");
}

#[test]
fn what_the_game_shows_later_counts_for_earlier_moves() {
    let legal = "e4 e5 Nf3 d6 Bc4 Bg4 Nc3 g6 Nxe5 Bxd1 Bxf7+ Ke7 Nd5#";
    let reviewed = stdout(&["review", "-", "--depth", "1"], legal);
    assert!(reviewed.contains("Allows mate in 2: 6. Bxf7+ Ke7 7. Nd5#."), "{reviewed}");
}

#[test]
fn marks_graph_and_tables_tell_one_story() {
    let opera = "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ Nbd7 \
                 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#";
    let all = json_review(opera);
    assert_eq!(all, json_review(opera));
    let game = &all["games"][0];
    let mut before = game["start"]["chances"].as_f64().unwrap();
    for (one, sign) in list(&game["moves"]).iter().zip([1.0, -1.0].repeat(20)) {
        let [after, lost] = ["chances", "lost"].map(|field| one[field].as_f64().unwrap());
        assert!((sign * (before - after) - lost).abs() < 0.16 && lost >= 0.0, "{one}");
        let least = [("?!", 5.0), ("?", 10.0), ("??", 15.0)].into_iter().rfind(|&(_, points)| lost >= points);
        assert!(least.is_none_or(|(mark, _)| one["mark"] == mark), "{one}");
        let own = list(&one["table"]).iter().find(|row| row["uci"] == one["uci"]).unwrap();
        assert_eq!((&one["table"][0]["uci"], &own["lost"]), (&one["best"]["uci"], &one["lost"]));
        before = after;
    }
    assert_eq!((before, list(&game["moves"][0]["table"]).len()), (97.5, 20));
    // 16. Qb7 wins too, so the queen's sacrifice is no only move.
    assert_eq!(
        (&game["moves"][30]["mark"], &game["moves"][30]["score"]),
        (&Value::Null, &json!({ "mate": 1 }))
    );
}

#[test]
fn an_only_move_that_was_found_is_praised() {
    let all = json_review("[FEN \"5r1k/6pp/7N/3Q4/8/q7/r5PP/7K w - - 0 1\"] Qg8+ Rxg8 Nf7#");
    let sacrifice = &all["games"][0]["moves"][0];
    assert_eq!((&sacrifice["mark"], &sacrifice["score"]), (&json!("!"), &json!({ "mate": 1 })));
}

#[test]
fn the_summary_adds_up_a_players_games_with_either_colour() {
    let games = format!("{SCHOLAR}\n[Black \"A\"]\n\n1. f3 e5 2. g4 Qh4# 0-1");
    let all = json_review(&games);
    let (first, own) = (
        &all["summary"]["players"][0],
        [&all["games"][0]["sides"]["white"], &all["games"][1]["sides"]["black"]],
    );
    assert_eq!((&all["version"], &first["name"], &first["games"]), (&json!(1), &json!("A"), &json!(2)));
    assert_eq!(
        (&first["phases"]["opening"]["moves"], &first["phases"]["ending"]["accuracy"]),
        (&json!(6), &Value::Null)
    );
    let mean = own.map(|side| side["accuracy"].as_f64().unwrap()).iter().sum::<f64>() / 2.0;
    assert!((first["accuracy"].as_f64().unwrap() - mean).abs() < 0.11);
    let said = String::from_utf8(run(&REVIEW, games.as_bytes()).stderr).unwrap();
    let words: Vec<Vec<_>> = said.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!((&words[1][..3], &words[2][..2]), (&["A", "2", "6"][..], &["opening", "6"][..]), "{said}");
}

#[test]
fn the_json_holds_the_users_notes_and_not_an_earlier_reviews() {
    let once = stdout(
        &REVIEW,
        "{intro} 1. f3 e5 2. g4?! {[%clk 0:01:00] hm} ({or} 2. e4 $1 (2. -- d5) Bc5 {ok}) Qh4#",
    );
    let game = &json_review(&once)["games"][0];
    let (own, line) = (&game["moves"][2], &game["moves"][2]["variations"][0]);
    assert_eq!(
        (&game["comment"], &own["comment"], &own["glyphs"]),
        (&json!("intro"), &json!("hm"), &json!([6]))
    );
    assert_eq!(
        (list(&own["variations"]).len(), &line[0]["before"], &line[1]["uci"]),
        (1, &json!("or"), &json!("f8c5"))
    );
    assert_eq!(line[0]["variations"][0][1]["uci"], "d7d5");
}

#[test]
fn a_remark_is_replaced_when_it_was_wrapped_or_added_to_but_not_when_it_was_rewritten() {
    let once = review(SCHOLAR);
    let again = review(&once.replace("Allows mate", "Allows\r\nmate").replace("[%eval #1]", "Oops."));
    assert!(again.matches("Allows").count() == 1 && again.contains("Nf6 $4 { Oops. }"), "{again}");
    assert!(review(&once.replace("Allows mate", "Sadly allows mate")).contains("Sadly allows mate"));
}

#[test]
fn what_people_wrote_is_kept_and_a_second_review_adds_nothing() {
    let game = "[Odd \"<b>\\\"\"]\n\n{intro} 1. f3 {[%clk 0:01:00] [%eval 9.99] hm} (1. e4 $1 {best} (1. d4)) \
                e5 2. g4! ; brave\nQh4# 0-1";
    let once = stdout(&REVIEW, game);
    let flat = review(game);
    for kept in [
        "[Odd \"<b>\\\"\"] [ECO",
        "] {intro} 1. f3",
        "{[%clk 0:01:00] hm}",
        "( 1. e4 $1 {best} ( 1. d4 ) )",
        "g4 $1 ; brave",
    ] {
        assert!(flat.contains(kept), "{kept} is not in {flat}");
    }
    assert_eq!(stdout(&REVIEW, &once), once);
    let marked = stdout(&REVIEW, SCHOLAR);
    assert_eq!(stdout(&REVIEW, &marked), marked);
}

#[test]
fn a_stale_score_is_replaced_however_it_is_written() {
    for stale in [
        "{[%eval\n9.99]}",
        "{[%eval\r\n9.99,20] }",
        "{[%eval\t9.99]}",
        "; [%eval 9.99]\n",
        "(1. d4) {[%eval 9.99]}",
    ] {
        assert!(!review(&format!("1. e4 {stale} e5")).contains("9.99"), "{stale}");
    }
    assert!(review("1. e4 {[%evaluator me] [%eval 9.99]}").contains("{[%evaluator me] }"));
}

#[test]
fn glyphs_comments_and_variations_stand_in_that_order_in_every_review() {
    let once = stdout(&REVIEW, &SCHOLAR.replace("Nf6", "Nf6 {text} $18 (3... Nh6) {later}"));
    let flat = review(&once);
    assert!(
        flat.contains("Nf6 $4 $18 {text} {later} { [%eval #1] ") && flat.contains("] } ( 3... Nh6 ) ("),
        "{flat}"
    );
    assert_eq!(stdout(&REVIEW, &once), once);
}

#[test]
fn in_standard_chess_no_stale_castling_is_missed() {
    let output = run(&REVIEW, b"[Variant \"Standard\"] [FEN \"3k4/8/8/8/8/8/1r5P/R5K1 w Q - 0 1\"] 1. h3");
    assert!(!String::from_utf8_lossy(&output.stdout).contains("O-O"));
    assert!(output.stderr.starts_with(b"warning: game 1: dropped the castling right on a1"));
}

#[test]
fn a_broken_game_is_named_and_passes_through_between_reviewed_ones() {
    let broken = "[White \"B\"]\r\n\r\n1.e4   e5 2. Ke3 {sic} Nc6 *\r\n\r\n";
    let output = run(&REVIEW, format!("{SCHOLAR}\n{broken}{SCHOLAR}").as_bytes());
    let (good, message) = (stdout(&REVIEW, SCHOLAR), String::from_utf8(output.stderr).unwrap());
    assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("{good}{broken}{good}"));
    assert!(
        message.contains("game 2: at move 2. illegal move Ke3") && message.contains("1 of 3"),
        "{message}"
    );
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_review() {
    let clean = stdout(&REVIEW, SCHOLAR);
    let utf16 = format!("\u{feff}{SCHOLAR}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in
        [SCHOLAR.replace('\n', "\r\n").into_bytes(), format!("\u{feff}{SCHOLAR}").into_bytes(), utf16]
    {
        assert_eq!(run(&REVIEW, &saved).stdout, clean.as_bytes());
    }
    let latin1 = b"[White \"R\xe9ti\"]\n\n{\xe0 toi} 1. Nf3 d5 2. c4";
    let tagged = b"[White \"R\xe9ti\"]\n[ECO \"A09\"]\n[Opening \"Reti Opening\"]\n\n{\xe0 toi} 1. Nf3";
    assert!(run(&REVIEW, latin1).stdout.starts_with(tagged));
}

#[test]
fn set_up_positions_and_chess960_castle() {
    for tags in [
        "[FEN \"r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 0 9\"]",
        "[Variant \"fischerandom\"] [FEN \"rk5r/pppppppp/8/8/8/8/PPPPPPPP/RK5R b HAha - 0 9\"]",
        "[FEN \"r5kr/pppppppp/8/8/8/8/PPPPPPPP/R5KR b KQkq - 0 9\"]",
    ] {
        let reviewed = review(&format!("{tags} 9... 0-0 10. 0-0-0"));
        assert!(reviewed.contains("9... O-O ") && reviewed.contains("10. O-O-O "), "{reviewed}");
    }
}

#[test]
fn a_null_move_gets_no_score_and_the_other_moves_do() {
    let reviewed = review("1. Nf3 Nc6 2. e3 Z0 {threat} 3. Ne5 *");
    assert!(reviewed.contains("2... -- {threat} 3. Ne5") && reviewed.ends_with('*'), "{reviewed}");
    assert_eq!(reviewed.matches("[%eval").count() - reviewed.matches("Candor's line").count(), 4);
}

#[test]
fn what_is_left_unread_is_named_and_kept() {
    let output = run(&REVIEW, b"He played 1. d4 d5 once\nGame 2: 1. e4 (1. Ke2) e5 *");
    let [reviewed, said] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(
        reviewed.starts_with("He played 1. d4 d5 once\nGame 2: \n[ECO ") && reviewed.contains("(1. Ke2)")
    );
    assert!(
        said.starts_with("warning: line 1: ") && said.contains("game 1: the variation (1. Ke2)"),
        "{said}"
    );
    assert!(output.status.success());
}

#[test]
fn a_review_by_version_0_1_opens_whole() {
    let unreviewed = "Club games, 2024 [Event \"Club \\\"open\\\"\"]|[White \"Réti\"]|{intro} 1. e4|{[%clk 0:05:00]}|exf6|\
        ( 3... Nxf6 4. -- e5 += )|± ; a check|Kd7 $6|7. Qxe5|1-0 {resigns} [Variant|9... O-O|10. O-O-O";
    let again = review(include_str!("../released/reviewed.pgn"));
    unreviewed.split('|').for_each(|kept| assert!(again.contains(kept), "{kept} is not in {again}"));
    assert_eq!(again.matches("[%eval").count() - again.matches("Candor's line").count(), 15);
    assert!(!again.contains("was better. }") && !again.contains("[%eval 11.88]"), "{again}");
}

#[test]
fn a_game_goes_on_past_a_draw_that_nobody_claimed() {
    let dead = "[FEN \"k7/8/8/8/8/8/8/K7 w - - 120 80\"] Kb1 Kb8";
    assert_eq!(review(dead).matches("[%eval 0.00]").count(), 2);
    assert!(review(&("Nf3 Nf6 Ng1 Ng8 ".repeat(3) + "e4")).contains("7. e4"));
}

#[test]
fn a_piece_that_is_hung_in_a_lost_game_gets_a_remark() {
    let reviewed = review("[FEN \"qq1r2k1/5pp1/7p/8/8/6PP/5P1K/4R3 w - - 0 1\"] Re8+ Rxe8");
    assert!(reviewed.contains("Leaves the rook on e8 hanging"), "{reviewed}");
}

#[test]
fn openings_are_named_where_the_file_has_no_name_and_sound_book_moves_are_not_marked() {
    let gambit = "1. e4 e5 2. f4 exf4 3. Nf3 *";
    let game = &json_review(gambit)["games"][0];
    assert_eq!(
        game["opening"],
        json!({ "eco": "C34", "name": "King's Gambit Accepted: King's Knight's Gambit" })
    );
    assert_eq!(
        (&game["moves"][2]["opening"]["eco"], &game["moves"][2]["mark"]),
        (&json!("C30"), &Value::Null)
    );
    let reviewed = review(&format!("[ECO \"?\"]\n[Opening \"Mine\"]\n\n{gambit}"));
    assert!(reviewed.starts_with("[ECO \"C34\"] [Opening \"Mine\"] 1. e4"), "{reviewed}");
}

#[test]
fn a_players_faults_are_summed_up_and_saved_as_puzzles() {
    let games = "[White \"A\"] [Black \"Bo\"] [Result \"1-0\"]\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 {[%clk 0:00:07.5]} 4. Qxf7# 1-0\n\n\
        [White \"C\"] [Black \"D\"]\n1. d4   d5 *\n\n\
        [White \"Bo\"] [Black \"C\"] [Result \"0-1\"] [FEN \"3r2k1/5pp1/7p/8/8/7P/5PP1/2Q3K1 w - - 0 30\"]\n\
        30. Qd1 {[%clk 1:02:03]} Rxd1+ 0-1\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("puzzles.pgn");
    let arguments = [&REVIEW[..], &["--player", "bo", "--puzzles", path.to_str().unwrap()]].concat();
    let output = run(&[&arguments[..], &["--json"]].concat(), games.as_bytes());
    let all: Value = serde_json::from_slice(&output.stdout).unwrap();
    let (coaching, said) = (&all["summary"]["coaching"], String::from_utf8(output.stderr).unwrap());
    assert_eq!((list(&all["games"]).len(), &all["games"][0]["moves"][5]["clock"]), (2, &json!(7.5)));
    assert_eq!(all["games"][1]["moves"][0]["clock"], 3723.0);
    for (section, name, moves) in [
        ("clock", "under 10 s", "3... Nf6"),
        ("kinds", "mate allowed", "3... Nf6"),
        ("themes", "threat overlooked", "3... Nf6"),
        ("phases", "ending", "30. Qd1"),
        ("slips", "winning, then lost", "30. Qd1"),
    ] {
        let group = list(&coaching[section]).iter().find(|group| group["name"] == name).expect(name);
        let place = &coaching["positions"][group["positions"][0].as_u64().unwrap() as usize];
        assert!(place["name"] == moves && said.contains(name), "{place} {said}");
    }
    let puzzles = fs::read_to_string(&path).unwrap();
    assert!(
        puzzles.contains("[Orientation \"black\"]") && puzzles.contains("30. Qd1 was played"),
        "{puzzles}"
    );
    assert!(list(&json_review(&puzzles)["games"]).iter().all(|puzzle| puzzle["complete"] == true));
    assert!(String::from_utf8(run(&arguments, games.as_bytes()).stdout).unwrap().contains("1. d4   d5 *"));

    let unknown = run(&[&REVIEW[..], &["--player", "Bob"]].concat(), games.as_bytes());
    let said = String::from_utf8(unknown.stderr).unwrap();
    assert!(
        !unknown.status.success() && said.contains("no game of \"Bob\"; its first players are \"A\", \"Bo\""),
        "{said}"
    );
}

#[test]
fn input_without_a_game_is_an_error() {
    assert!(refusal(&["review", "-"]).contains("stdin is empty"));
    assert!(refusal(&["review", "missing.pgn"]).contains("cannot read missing.pgn"));
    let prose = run(&REVIEW, b"Only some words.\n");
    assert!(!prose.status.success() && prose.stderr.ends_with(b"stdin holds no game\n"));
}

#[test]
fn no_output_destroys_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let [input, link, other] = ["games", "link", "other.PGN"].map(|name| folder.path().join(name));
    fs::write(&input, SCHOLAR).unwrap();
    fs::hard_link(&input, &link).unwrap();
    let command = || Command::new(env!("CARGO_BIN_EXE_candor"));
    for refused in [
        command().arg("review").arg(&input).arg("--html").arg(&link),
        command().arg("review").arg(&input).arg("--html").arg(&other),
        command().arg("review").arg(&input).arg("--puzzles").arg(&link),
        command().arg("review").arg(&input).arg("--puzzles").arg(&other).arg("-o").arg(&other),
        command().args(["review", "-", "--html"]).arg(&input).stdin(File::open(&input).unwrap()),
        command().arg("review").arg(&input).stdout(File::options().append(true).open(&input).unwrap()),
    ] {
        assert_eq!(refused.output().unwrap().status.code(), Some(1));
        assert_eq!(fs::read_to_string(&input).unwrap(), SCHOLAR);
    }
}

#[test]
fn the_page_shows_utf8_and_windows_1252_alike() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    let tags = b"[White \"R\xc3\xa9ti\"]\n[Black \"R\xe9ti\"]\n";
    let output = run(&["review", "-", "--html", page.to_str().unwrap()], tags);
    assert!(output.stdout.starts_with(tags));
    assert!(fs::read_to_string(page).unwrap().contains("{\"Black\":\"Réti\",\"White\":\"Réti\"}"));
}
