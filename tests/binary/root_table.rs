//! The table of every move's score, and the options that shape the output.

use crate::judge::{History, Search, search, sorted, worth};
use crate::process::{Engine, converse};

pub const KIWIPETE: &str = "fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
pub const MATE_IN_ONE: &str = "fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1";

#[test]
fn each_depth_scores_every_move_once_on_any_number_of_threads() {
    for (position, threads) in [("startpos", "1"), (KIWIPETE, "1"), (KIWIPETE, "3")] {
        let search = search(&[("Threads", threads)], position, "depth 5");
        assert_eq!(search.tabled_plies(), [1, 2, 3, 4, 5]);
        assert!(search.tables.iter().all(|table| table.moves() == History::new(position).legal_moves()));
        assert!(search.lines.len() == 5 && search.notes.is_empty());
    }
}

#[test]
fn moves_that_lose_get_their_own_scores_and_not_a_bound() {
    let search = search(&[], "startpos moves f2f3 e7e5", "depth 4");
    assert_eq!(search.score_of("g2g4"), "#-1");
    assert!(worth(search.score_of("b1c3")).abs() < 1000);
}

#[test]
fn searchmoves_limits_the_table() {
    let tabled = |moves| {
        let search = search(&[], "startpos", &format!("searchmoves {moves} depth 3"));
        (search.tables[2].moves(), search.notes)
    };
    assert_eq!(tabled("h2h4 A2A3 h2h4"), (vec!["a2a3".into(), "h2h4".into()], vec![]));
    assert_eq!(tabled("0000"), (History::new("startpos").legal_moves(), vec![]));
    let (moves, notes) = tabled("e2e5 e2e4");
    assert!(moves == ["e2e4"] && notes[0].starts_with("warning: ") && notes[0].contains("e2e5"));
}

#[test]
fn a_mate_and_an_only_move_are_certain() {
    let confidence = |position| search(&[], position, "depth 3").tables[2].confidence;
    assert_eq!(confidence(MATE_IN_ONE), 1.0);
    assert_eq!(confidence("startpos moves e2e4 f7f6 d1h5"), 1.0);
    let free_queen = confidence("startpos moves e2e4 e7e5 g1f3 d8h4");
    assert!(confidence("startpos") < free_queen && free_queen < 1.0);
}

#[test]
fn multipv_gives_exactly_the_lines_asked_for() {
    for root_scores in ["All", "Off"] {
        for (asked, given) in [("3", 3), ("256", 20)] {
            let search = search(&[("MultiPV", asked), ("RootScores", root_scores)], "startpos", "depth 4");
            assert_eq!(search.lines.len(), 4 * given);
            let mut heads = sorted(search.lines[3 * given..].iter().map(|line| line.moves[0].clone()));
            heads.dedup();
            assert_eq!(heads.len(), given);
        }
    }
}

#[test]
fn root_scores_decides_how_far_tables_go() {
    let with = |choice| search(&[("RootScores", choice)], "startpos", "nodes 40000");
    let (auto, all, off) = (with("Auto"), with("all"), with("Off"));
    assert!(off.tables.is_empty() && off.notes.is_empty());
    assert!(all.tables.len() == all.lines.len() && all.notes.is_empty());
    assert!((1..all.tables.len()).contains(&auto.tables.len()));
    assert!(auto.lines[auto.tables.len() - 1].nodes <= 1200);
    assert!(auto.notes.len() == 1 && auto.notes[0].contains("RootScores All"));
    assert!(auto.best_line().depth > all.best_line().depth);
}

#[test]
fn a_great_depth_is_uniform_for_twelve_plies_and_then_graded() {
    let position = "fen 8/5pk1/6p1/3R4/r6P/6P1/5PK1/8 w - - 0 1";
    let [auto, again] = [(); 2].map(|()| search(&[], position, "depth 19"));
    let plies = auto.tabled_plies();
    assert!(auto.best_line().depth == 19 && plies.len() == 19 && auto.notes.is_empty());
    assert!(plies[..12].iter().copied().eq(1..=12) && (12..19).contains(&plies[18]), "{plies:?}");
    assert_eq!((auto.best_line(), &auto.tables), (again.best_line(), &again.tables));
}

#[test]
fn a_search_without_end_gives_its_depth_to_the_lines_asked_for_with_a_table_at_each() {
    for (lines, threads) in [(1, 1), (3, 1), (2, 2)] {
        let mut engine = Engine::start();
        let options = format!("setoption name MultiPV value {lines}\nsetoption name Threads value {threads}");
        let mut output =
            engine.ask(&format!("{options}\nposition {KIWIPETE}\ngo infinite"), "info depth 10 ");
        output.extend(engine.ask("stop", "bestmove"));
        let search = Search::judge(&History::new(KIWIPETE), &output);
        assert!(search.tables.len() >= 10 && search.tables[9].ply < 8 && search.notes.is_empty());
        assert!(search.lines.len() >= lines * search.tables.len());
    }
}

#[test]
fn a_long_search_says_what_it_is_searching_and_ends_on_its_true_totals() {
    let mut engine = Engine::start();
    let mut output = engine.ask("go infinite", "info currmove ");
    let words: Vec<&str> = output.last().unwrap().split(' ').collect();
    assert!(History::new("startpos").legal_moves().contains(&words[2].into()));
    assert!(words[3] == "currmovenumber" && !words.contains(&"depth"));
    output.extend(engine.ask("stop", "bestmove"));
    assert!(Search::judge(&History::new("startpos"), &output).totals.is_sorted());

    let search = search(&[], "startpos", "nodes 30000");
    assert_eq!(search.totals.last().unwrap_or(&search.best_line().nodes), &30_000);
}

#[test]
fn the_weak_levels_table_every_move_to_their_depth() {
    let plies =
        |level, budget| search(&[("Level", level), ("Budget", budget)], "startpos", "").tabled_plies();
    assert_eq!(plies("Normal", "1"), [1, 2]);
    assert_eq!(plies("Hard", "100000"), [1, 2, 3, 4]);
    assert_eq!(plies("Hard", "1")[..3], [1, 2, 3]);
}

#[test]
fn chess960_writes_castling_as_king_takes_rook() {
    let rooks = "position fen r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1";
    for (option, short) in [("false", " e1g1="), ("true", " e1h1=")] {
        let script = format!("setoption name UCI_Chess960 value {option}\n{rooks}\ngo depth 1");
        assert!(converse(script)[1].contains(short));
    }
    let search = search(&[("UCI_Chess960", "true")], "fen 1r4kr/8/8/8/8/8/8/1R4KR w HBhb - 0 1", "depth 4");
    assert!(search.tables[3].moves().contains(&"g1h1".into()));
}
