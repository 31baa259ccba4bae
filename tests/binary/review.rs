//! `candor review`.

use std::fs::{self, File};
use std::process::Command;

use crate::explain::{analysis, list, refusal};
use crate::process::{run, stdout};

const REVIEW: [&str; 4] = ["review", "-", "--depth", "3"];
const SCHOLAR: &str = "[White \"A\"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n";

/// A review with its line breaks as spaces.
fn review(games: &str) -> String {
    stdout(&REVIEW, games).split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_blunder_gets_its_mark_its_score_and_the_better_line() {
    let table = &analysis(&["--moves", "e4 e5 Qh5 Nc6 Bc4", "--depth", "3"])["depths"][2]["moves"];
    let (better, pawns) =
        (table[0]["san"].as_str().unwrap(), -table[0]["score"]["cp"].as_i64().unwrap() as f64 / 100.0);
    let expected = format!(
        "3... Nf6 $4 {{ [%eval #1] Candor: blunder, {better} was better. }} \
         ( 3... {better} {{ [%eval {pawns:.2}] Candor's line }}"
    );
    let reviewed = review(SCHOLAR);
    assert!(reviewed.contains(&expected) && reviewed.ends_with(") 4. Qxf7# 1-0"), "{reviewed}");
}

#[test]
fn the_engines_own_choice_is_never_marked() {
    let mut moves = String::new();
    for _ in 0..12 {
        moves += analysis(&["--moves", &moves, "--depth", "3"])["best"]["san"].as_str().unwrap();
        moves += " ";
    }
    let reviewed = review(&moves);
    assert!(reviewed.matches("[%eval").count() == 12 && !reviewed.contains(['$', '(']), "{reviewed}");
}

#[test]
fn a_score_is_the_played_moves_own_for_white() {
    let table = analysis(&["--moves", "e4", "--depth", "3"]);
    let played =
        list(&table["depths"][2]["moves"]).iter().find(|candidate| candidate["san"] == "b5").unwrap();
    let pawns = -played["score"]["cp"].as_i64().unwrap() as f64 / 100.0;
    let reviewed = review("1. e4 b5 *");
    assert!(reviewed.split_once("b5").unwrap().1.contains(&format!("[%eval {pawns:.2}]")), "{reviewed}");
}

#[test]
fn what_people_wrote_is_kept_and_a_second_review_adds_nothing() {
    let game = "[Odd \"<b>\\\"\"]\n\n{intro} 1. f3 {[%clk 0:01:00] [%eval 9.99] hm} (1. e4 $1 {best} (1. d4)) \
                e5 2. g4! ; brave\nQh4# 0-1";
    let once = stdout(&REVIEW, game);
    let flat = review(game);
    for kept in [
        "[Odd \"<b>\\\"\"] {intro} 1. f3",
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
    let latin1 = b"[White \"R\xe9ti\"]\n\n{\xe0 toi} 1. Nf3";
    assert!(run(&REVIEW, latin1).stdout.starts_with(latin1));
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
        reviewed.starts_with("He played 1. d4 d5 once\nGame 2: \n1. e4 ") && reviewed.contains("(1. Ke2)")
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
}

#[test]
fn a_game_goes_on_past_a_draw_that_nobody_claimed() {
    let dead = "[FEN \"k7/8/8/8/8/8/8/K7 w - - 120 80\"] Kb1 Kb8";
    assert_eq!(review(dead).matches("[%eval 0.00]").count(), 2);
    assert!(review(&("Nf3 Nf6 Ng1 Ng8 ".repeat(3) + "e4")).contains("7. e4"));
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
