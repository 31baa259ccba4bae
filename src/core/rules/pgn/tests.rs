use super::*;
use crate::rules::text::to_text;

fn pieces(text: &[u8]) -> Vec<Piece> {
    let pieces: Vec<_> = Pieces::new(text).map(Result::unwrap).collect();
    assert_eq!(pieces.iter().flat_map(|piece| piece.text.clone()).collect::<Vec<_>>(), text);
    pieces
}

/// Each game written back, or its fault.
fn games(text: impl AsRef<[u8]>) -> Vec<String> {
    let games = pieces(text.as_ref()).into_iter().filter(|piece| piece.kind == PieceKind::Game);
    let written = |record: Record| to_text(&record.to_pgn()).trim_end().to_owned();
    games.map(|game| Record::parse(&game.text).map_or_else(|error| error.to_string(), written)).collect()
}

/// All that is said about the text, short of a game's fault.
fn warnings(text: &str) -> Vec<String> {
    let of_piece = |piece: Piece| match (piece.kind, Record::parse(&piece.text)) {
        (PieceKind::Game, Ok(record)) => record.warnings.iter().map(ToString::to_string).collect(),
        _ => Vec::from_iter(piece.unread_moves()),
    };
    pieces(text.as_bytes()).into_iter().flat_map(of_piece).collect()
}

/// Each spelling, put for the `_` of a game, gives the same game without a warning.
fn assert_read(game: &str, spellings: &str, meant: &str) {
    for spelling in spellings.split('|') {
        let typed = game.replace('_', spelling);
        assert_eq!(games(&typed), [meant], "{typed}");
        assert_eq!(warnings(&typed), [""; 0], "{typed}");
    }
}

#[test]
fn reads_each_spelling_of_a_null_move_a_result_and_a_special_move() {
    let null = "--|Z0|z0|<>|0000|@@@@|null|––|pass";
    assert_read("1. Nf3 Nc6 2. e3 _ 3. Ne5 *", null, "1. Nf3 Nc6 2. e3 -- 3. Ne5 *");
    assert_read("Game 3: 1 e4 e5 2) _ Nf6", "--|<>", "1. e4 e5 2. -- Nf6 *");
    assert_read("1. e4 _", "1-0|1:0|1 : 0|1–0|(1-0)|1-0.", "1. e4 1-0");
    assert_read("1. e4 _", "½:½|0.5-0.5|0,5-0,5|1/2 - 1/2|1/2:1/2|½", "1. e4 1/2-1/2");
    assert_read("1. e4 e5 _", "½-0|1/2:0", "1. e4 e5 1/2-0");
    assert_read("1. e4 Black resigns _", "1-0|(1-0)", "1. e4 {Black resigns} 1-0");
    assert_read("1. e4 e5 2. _", "White lost on time", "1. e4 e5 {White lost on time} *");
    assert_read("1. e4_Draw agreed. ½-½", " |\n|\n\n", "1. e4 {Draw agreed.} 1/2-1/2");
    let passing = "ep|e.p.| e.p| e. p.| (e.p.)|(ep)| EP";
    assert_read("1. e4 a6 2. e5 d5 3. exd6_ a5", passing, "1. e4 a6 2. e5 d5 3. exd6 a5 *");
    let tag = "[FEN \"7k/P7/8/8/8/8/8/K7 w - -\"]\n\n";
    assert_read(
        &format!("{tag}1. a8_ Kg7"),
        "(Q)|=(Q)+|(=Q)|/Q|Q|=♕|(q) ch",
        &format!("{tag}1. a8=Q+ Kg7 *"),
    );
    assert_read("1_e4 e5 2_Nf3", ") |)|.) |: |- | ", "1. e4 e5 2. Nf3 *");
    assert_read("_ 1. c4 e5", "Game 3:|3)|Tal - Li, 1. Bundesliga:", "1. c4 e5 *");
}

#[test]
fn windows_1252_is_read_like_its_utf8_copy() {
    for (saved, meant) in [
        (&b"1. e4 \xbd-\xbd"[..], "1. e4 1/2-1/2"),
        (b"1. e4 \xbd\xa0\x96\xa0\xbd", "1. e4 1/2-1/2"),
        (b"1.\xa0e2\x96e4 1\x85d5\xa02. e\xd7d5 1\x960", "1. e4 d5 2. exd5 1-0"),
        (b"1. e4\n\n1\x85 e5\xb1 0\x971", "1. e4 e5 ± 0-1"),
    ] {
        assert_eq!(games(saved), [meant]);
    }
    let names =
        ["Müller, Karsten", "Réti", "Sämisch", "Ståhlberg", "Grünfeld", "Peña", "Bjørn", "Ólafsson", "à"];
    for name in names {
        let saved: Vec<u8> = format!("[White \"{name}\"]").chars().map(|letter| letter as u8).collect();
        assert_eq!(Record::tags_in(&saved)[0].1, name);
    }
    assert_eq!(Record::tags_in(b"[White \"\xca\xe0\xf1\xef\xe0\xf0\xee\xe2\"]")[0].1, "Êàñïàðîâ");
    assert_eq!(Record::tags_in(b"[White \x93Kasparov\x94]")[0].1, "Kasparov");
}

#[test]
fn a_last_0_0_is_told_from_castling() {
    let open = "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5";
    assert_read(&format!("{open} _"), "0:0", &format!("{open} 0-0"));
    assert_eq!(games(format!("{open} 0-0")), [format!("{open} 0-0")]);
    assert!(warnings(&format!("{open} 0-0"))[0].contains("read as the result"));
    assert_eq!(games("1. e4 e5 Nf3 Nf6 Bc4 Bc5 0-0"), [format!("{open} 4. O-O *")]);
    assert_read(&format!("{open} _"), "4. 0-0", &format!("{open} 4. O-O *"));
    assert_read(&format!("{open} _"), "4. 0-0 0-0", &format!("{open} 4. O-O O-O *"));
    assert_read(
        &format!("{open} 4. _ 5. d3"),
        "0-0 0-0 |0–0, 0–0.|0-0 \n0 - 0",
        &format!("{open} 4. O-O O-O 5. d3 *"),
    );
    assert_read(&format!("{open} 4) _ {{c}} d6"), "0-0|0–0", &format!("{open} 4. O-O {{c}} 4... d6 *"));
    assert_read("1. e4 _", "0-0|0–0", "1. e4 0-0");
    let tagged = format!("[Result \"0-0\"]\n\n{open} 4. d3 0-0");
    assert_read(&tagged, "", &tagged);
    assert!(warnings(&format!("{open} 4. d3 0-0"))[0].contains("read as castling"));
}

#[test]
fn odd_numbers_are_no_fault_where_the_moves_allow_one_reading() {
    assert_read("_", "1. e4 e5 2. Nf3 3. *|1. e4 e5 2... Nf3|0. e4 e5 1. Nf3", "1. e4 e5 2. Nf3 *");
    assert_read("1. e4! 2. e5 3. Nf3", "", "1. e4 $1 e5 2. Nf3 *");
    assert_read("1. e4 (1. d4 d5 2_) e5", ".|...|", "1. e4 ( 1. d4 d5 ) 1... e5 *");
    assert_read("1. f3 e5 2. g4 Qh4_ 0-1", " #|:", "1. f3 e5 2. g4 Qh4# 0-1");
}

#[test]
fn a_title_is_no_game() {
    for title in [
        "1. Kasparov - Topalov, 1999",
        "1) Tal - Li 1-0",
        "12. Round",
        "1. Li - So",
        "1. Каспаров - Топалов, 1999",
        "U8 final, board 1",
        "[Draft] games",
        "-----",
        "C42 Petrov Defence",
        "B12",
        "G1 Carlsen - Nepo",
        "1. 1999",
        "1. 5. 2024",
    ] {
        let file = format!("{title}\n1. e4 e5 *\n{title}\n\n[White \"a\"]\n\n1. d4 *");
        assert_eq!(games(&file), ["1. e4 e5 *", "[White \"a\"]\n\n1. d4 *"], "{title}");
        assert_eq!(warnings(&file), [""; 0]);
    }
}

#[test]
fn moves_that_are_not_read_are_named() {
    for (text, named) in [
        ("Title\r\nThen came 1. c4 e5 and more", "line 2: \"1. c4 e5 and more\""),
        ("1. e4 *\nHe tried Nf3 Nc6 too", "line 2: \"Nf3 Nc6 too\""),
        ("1. e4 *\n\n7k/8/8/8/8/8/P7/K7 w - -", "line 3: \"7k/8/8/8/8/8/P7/K7 w - -\" looks like a position"),
        ("{never closed\n1. e4 e5 *", "line 2: \"1. e4 e5 *\""),
        ("[Event \"a\" 1. e4 e5\n*", "is never closed"),
        ("1. e4 e5; 2. Nf3 Nc6", "the comment ; 2. Nf3 Nc6 may hide"),
        ("1. e4 {good 1... e5 2. Nf3 {too} Nc6", "may hide"),
    ] {
        assert!(matches!(&warnings(text)[..], [one] if one.contains(named)), "{text}: {:?}", warnings(text));
    }
}

#[test]
fn a_bad_variation_is_named_and_kept_and_spares_the_rest() {
    let game = "1. e4 e5 ( 1... d5 (1... c5  2. Qh8 {sic}) 2. exd5 ) 2. Nf3 *";
    assert_eq!(games(game), [game]);
    let named = "the variation (1... c5  2. Qh8 {sic}) is left unread: at move 2. illegal move Qh8";
    assert_eq!(warnings(game), [named]);
}

#[test]
fn a_variant_tag_may_name_a_speed_or_a_kind_of_start() {
    for (variant, chess960) in
        [("DFRC", true), ("Double Fischer Random", true), ("blitz", false), ("Rated Rapid 10+5", false)]
    {
        let game = format!("[Variant \"{variant}\"] [FEN “4k3/8/8/8/8/8/8/4K2R w K -”] O-O");
        assert_eq!(Record::parse(game.as_bytes()).unwrap().start.castling_mode().is_chess960(), chess960);
    }
    for variant in ["Antichess", "3-check", "blitz atomic", "Chess480", "wild/5"] {
        assert!(games(format!("[Variant \"{variant}\"] e4"))[0].ends_with("is not chess"));
    }
}

#[test]
fn keeps_everything_written_about_a_game() {
    let game = "[Event \"a \\\"b\\\" ]\"]\n[White \"O\"Kelly\"]\n; among tags\n[Black \"?\"]\n\n\
        {intro} 1. e4 $1 {two\n\n[lines]} ; to the } end\n% escape\n\
        ( 1. d4 d5 ( 1... Nf6 $14 ) 2. -- e6 += ) 1... e5 $300 1-0 {after}";
    assert_eq!(games(game), [game]);
}

#[test]
fn reads_games_as_people_save_them() {
    let clean = "[Event \"x\"]\n\n1. e4 e5 2. Nf3 $5 Nf6 3. Bc4 Bc5 4. O-O {a\nb} 1/2-1/2";
    for saved in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}\u{1a}"),
        format!("My games (2024) with 1. e4\nA - B 1-0\n2024.01.02\n\n{clean}\n\nThe end"),
        clean.replace("\n\n", " "),
        clean.replace(" 3.", "\n\n\n3."),
        "[Event \"x\"]\n1.e2-e4\u{a0}1…e5 2 nf3!? Ng8f6 3.Bc4 Bc5 4.0-0{a\nb}½-½".into(),
    ] {
        assert_eq!(games(&saved), [clean], "{saved:?}");
    }
}

#[test]
fn reads_moves_and_results_as_people_type_them() {
    for (typed, meant) in [
        ("1. f3 e5 2. g4 Qh4#0-1", "1. f3 e5 2. g4 Qh4# 0-1"),
        ("1.e4!e5$2 2.Nf3*", "1. e4 $1 e5 $2 2. Nf3 *"),
        ("1. Ng1-f3 Nb8–c6 2. ♘c3 ♟e5 3. N×e5", "1. Nf3 Nc6 2. Nc3 e5 3. Nxe5 *"),
        ("1e4, e5, 2. Nf3.", "1. e4 e5 2. Nf3 *"),
        ("1. e4± d5+= 2. Bb5+∞ c6= 3. d4+-", "1. e4 ± d5 += 2. Bb5+ ∞ c6 = 3. d4 +- *"),
        ("1. e4 a6 2. e5 d5 3. exd6e.p.", "1. e4 a6 2. e5 d5 3. exd6 *"),
        ("1. e4 a6 2. e5 d5 3. exd6 ep", "1. e4 a6 2. e5 d5 3. exd6 *"),
        ("1. e4 1 - 0", "1. e4 1-0"),
        ("1. e4 0–1", "1. e4 0-1"),
        ("1. e4 1/2", "1. e4 1/2-1/2"),
        ("1. e4 ½ - ½", "1. e4 1/2-1/2"),
        ("[Variant \"Freestyle Chess\"] e4", "[Variant \"Freestyle Chess\"]\n\n1. e4 *"),
    ] {
        assert_eq!(games(typed), [meant]);
    }
}

#[test]
fn a_comment_between_games_never_joins_the_next_ones_tags() {
    let (first, second) = ("[Event \"a\"]\n\n1. e4 1-0", "[Event \"b\"]\n\n*");
    let file = format!("[Draft] games\n{{title}}\n\n{first}\n{{resigns}}\n\n; round 2\n\n{second}");
    assert_eq!(games(file), [&format!("{first} {{resigns}}"), second]);
}

#[test]
fn moves_in_a_heading_are_no_game_but_those_in_a_list_are() {
    for game in ["[Event \"a\"]\n\n1. e4 e5 2. Nf3 1-0", "1. e4 e5 2. Nf3 *"] {
        for gap in ["\n", "\r\n\r\n"] {
            let file = format!("Chapter 1: 1.e4 e5{gap}{game}\n\nPart two: 1.d4{gap}{game}");
            assert_eq!((games(&file), warnings(&file).is_empty()), (vec![game.to_owned(); 2], false));
        }
    }
    assert_eq!(games("Game 1: 1. e4 e5\nGame 2: 1. d4 1-0\n1. c4"), ["1. e4 e5 *", "1. d4 1-0", "1. c4 *"]);
}

#[test]
fn a_heading_is_no_game_whatever_follows_it() {
    let game = "[Event \"a\"]\n\n1. d4 1-0";
    for heading in
        ["Chapter 1: 1.e4 e5", "## Part 2 - Open games: 1.e4", "Ruy Lopez: 1.e4 e5 2.Nf3 Nc6 3.Bb5"]
    {
        for next in ["\nSome words\n", "\n\nSome words\n\n", "\n{note}\n", "\nChapter 2: 1.c4 c5\n"] {
            let file = format!("{heading}{next}{game}\n\n{heading}{next}{game}\n\n{heading}");
            assert_eq!(games(&file), [game; 2], "{file}");
            assert!(warnings(&file).len() >= 3, "{file}");
        }
        assert_eq!(games(format!("{heading}\nGame 1: 1. d4 1-0")), ["1. d4 1-0"]);
    }
    assert_eq!(games("My loss: 1. e4 e5\n{long\nnote} 2. Nf3"), ["1. e4 e5 {long\nnote} 2. Nf3 *"]);
    assert_eq!(games(format!("My loss: 1. {}", "Nf3 Nf6 Ng1 Ng8 ".repeat(6))).len(), 1);
}

#[test]
fn a_tags_name_may_start_with_any_letter_or_digit() {
    for name in ["2ndArbiter", "960", "_id", "Événement", "Time-Control"] {
        let (odd, event) = (format!("[{name} \"x\"]"), "[Event \"a\"]");
        for game in [format!("{event}\n{odd}\n[Site \"b\"]\n\n1. e4 *"), format!("{odd}\n{event}\n\n1. e4 *")]
        {
            assert_eq!(games(format!("[1999]\n{game}\n\n{game}")), [game.as_str(); 2]);
            assert_eq!(Record::parse(game.as_bytes()).unwrap().tag(name), Some("x"));
        }
    }
}

#[test]
fn a_closed_comment_may_quote_tags_and_an_open_one_spares_the_next_game() {
    let next = "[Event \"b\"]\n\n1. d4 {fine} *";
    for quote in
        ["\n\n[Event \"Club\"]", "as in\n\n[Event \"a\"]\n[Site \"?\"]\n\n[Event \"c\"]\n\nand more\n"]
    {
        let game = format!("[Event \"a\"]\n\n1. e4 {{a\nb}} {{{quote}}} 1... e5 *");
        assert_eq!(games(format!("{game}\n\n{next}")), [&game, next]);
        assert_eq!(games(format!("{{{quote}}}\n\n{next}")), [next]);
    }
    let open = format!("1. e4 {{a\nb}} e5 {{open\n\n[Event \"c\"]\n\n*\n\n{next}");
    assert_eq!(games(open), ["at move 2. a comment is never closed", "[Event \"c\"]\n\n*", next]);
}

#[test]
fn glyphs_come_before_comments_and_comments_before_variations() {
    assert_eq!(
        games("1. e4 {a} $18 (1. d4 (1. c4) {b} $1 1-0) {c} ± (1. f4) e5 *"),
        ["1. e4 $18 ± {a} {c} ( 1. d4 $1 {b} ( 1. c4 ) 1-0 ) ( 1. f4 ) 1... e5 *"]
    );
}

#[test]
fn a_variant_tag_of_standard_chess_drops_a_stale_castling_right() {
    let game = |variant| format!("[Variant \"{variant}\"] [FEN \"3k4/8/8/8/8/8/1r5P/R5K1 w Q - 0 1\"] 1. h3");
    for variant in ["Standard", "chess", "From Position", "Rated blitz 3+2"] {
        assert!(Record::parse(game(variant).as_bytes()).unwrap().start.fen().ends_with(" w - - 0 1"));
        assert!(warnings(&game(variant))[0].contains("castling right on a1"));
    }
    assert_eq!([game(""), game("?"), game("Chess960")].map(|game| warnings(&game).len()), [0; 3]);
}

#[test]
fn finds_where_games_end() {
    assert_eq!(games("1. e4 e5\n1. d4\n1. ... d5\n\nGame 3\n1. c4"), ["1. e4 e5 *", "1. d4 d5 *", "1. c4 *"]);
    assert_eq!(games("[White \"a\"]\n\n[White \"b\"]\n*"), ["[White \"a\"]\n\n*", "[White \"b\"]\n\n*"]);
    assert_eq!(games("1. e4 1-0 1. d4\n\n1. c4\n\n1... e5"), ["1. e4 1-0", "1. d4 *", "1. c4 e5 *"]);
    assert_eq!(
        games("[Event \"a\"]\n\n[Event \"b\"]\n1. e4 *[Event \"c\"]\n[Result \"0-1\"]\n1. d4"),
        ["[Event \"a\"]\n\n*", "[Event \"b\"]\n\n1. e4 *", "[Event \"c\"]\n[Result \"0-1\"]\n\n1. d4 0-1"]
    );
    assert_eq!(
        games("1. e4 {open\n\n[Event \"b\"]\n\n*"),
        ["at move 1... a comment is never closed", "[Event \"b\"]\n\n*"]
    );
}

#[test]
fn names_the_fault_and_its_move() {
    let nested = format!("1. e4 {}{}", "(1. d4 ".repeat(101), ")".repeat(101));
    for (game, fault) in [
        ("1. e4 e5 2. Ke3 *", "at move 2. illegal move Ke3"),
        ("1. e4 e9 *", "at move 1... unreadable move e9"),
        ("1. e4 [Diagram] e5 *", "at move 1... unreadable move [Diagram]"),
        ("1. e4 <b> *", "at move 1... unreadable move <b>"),
        ("1. Nf3Nc6 *", "at move 1. unreadable move Nf3Nc6"),
        ("1. e4 junk.e5 *", "at move 1... unreadable move junk.e5"),
        ("1. e4 1-0x", "at move 1... unreadable move 1-0x"),
        ("e9 e5 2. Nf3 1-0", "at move 1. unreadable move e9"),
        ("12. Nf3 Nc6 *", "it starts at move 12, but has no FEN tag for that position"),
        ("1. e4 f5 2. Qh5+ -- *", "at move 2... a null move leaves the king in check"),
        ("1. Nf3 Nc6 2. e3 ~ 3. Ne5 *", &format!("at move 2... {}", faults::Fault::Missing)),
        ("1. Nf3 Nc6 2. e3 3. Ne5 *", &format!("at move 2... {}", faults::Fault::Missing)),
        ("1. Nf3 Nc6 2... Ne5 *", &format!("at move 2. {}", faults::Fault::Missing)),
        ("1. e4 e5 1. d4 d5", "at move 2. the numbers start again, with no result before them"),
        ("1. 5254 5755", "at move 1. unreadable move 5254"),
        ("1. P-K4 P-K4", "at move 1. unreadable move P-K4"),
        ("1. e4 Nf resigns 1-0", "at move 1... unreadable move Nf"),
        ("1. e4 (1. d4 *", "at move 1... a variation is never closed"),
        ("1. e4 ) *", "at move 1... a bracket belongs to no variation"),
        ("[Variant \"Atomic\"] 1. e4 *", "the variant Atomic is not chess"),
        ("[FEN \"8/8/8/8/8/8/8/K7 w - - 0 1\"] *", "its FEN tag is wrong: the black king is missing"),
        (&nested, "at move 1... variations nest more than 100 deep"),
        (&"Nf3 Nf6 Ng1 Ng8 ".repeat(501), "it has more than 2000 halfmoves"),
    ] {
        assert_eq!(games(game), [fault]);
    }
}

#[test]
fn an_oversized_game_is_one_fault_and_spares_the_next() {
    let long = format!("[Event \"a\"]\n\n1. e4 {{{}}} e5 *\n\n1. d4 *", "words\n".repeat(500_000));
    assert_eq!(games(&long), ["it is longer than 1 MiB", "1. d4 *"]);
    assert!(pieces(long.as_bytes()).iter().all(|piece| piece.text.len() < 1_100_000));
}

#[test]
fn writing_is_stable_whatever_is_read() {
    let words = [
        "e4",
        "e5",
        "d4",
        "Nf3",
        "1.",
        "(",
        ")",
        "{",
        "}",
        "{c}",
        ";",
        "%",
        "\n",
        "\r\n",
        "\n\n",
        " ",
        " ",
        " ",
        "*",
        "$1",
        "!",
        "[A \"b\"]",
        "[",
        "\"",
        "é",
        "--",
        "+-",
        "0-0",
        "1)",
        "resigns",
        "½",
        "…",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let text: String = (0..random.usize(1..14)).map(|_| words[random.usize(..words.len())]).collect();
        for piece in pieces(text.as_bytes()).iter().filter(|piece| piece.kind == PieceKind::Game) {
            let Ok(record) = Record::parse(&piece.text) else { continue };
            let written = record.to_pgn();
            assert_eq!(Record::parse(&written).map(|again| again.to_pgn()).ok(), Some(written), "{text:?}");
        }
    }
}

#[test]
fn many_games_may_share_a_line() {
    assert_eq!(games("e4 * ".repeat(20_000)).len(), 20_000);
    let mistyped = games("e9 e5 * ".repeat(10_000));
    assert!(mistyped.len() == 10_000 && mistyped[9_999].contains("e9"));
}
