//! Reads a search's output and holds it to the rules that every search must keep.

use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Position};

use crate::process::converse;

/// Every position so far, the current one last.
#[derive(Clone, Debug)]
pub struct History(Vec<Chess>);

impl History {
    /// From the arguments of `position`.
    pub fn new(arguments: &str) -> Self {
        let (start, moves) = arguments.split_once(" moves ").unwrap_or((arguments, ""));
        let start = start.strip_prefix("fen ").map_or_else(Chess::default, |fen| {
            let fen: Fen = fen.parse().unwrap();
            let mode = CastlingMode::detect(fen.as_setup());
            fen.into_position(mode).unwrap()
        });
        let mut history = Self(vec![start]);
        moves.split_whitespace().for_each(|word| history.play(word));
        history
    }

    pub fn position(&self) -> &Chess {
        self.0.last().unwrap()
    }

    /// Sorted.
    pub fn legal_moves(&self) -> Vec<String> {
        let mode = self.position().castles().mode();
        sorted(self.position().legal_moves().iter().map(|legal| legal.to_uci(mode).to_string()))
    }

    pub fn play(&mut self, word: &str) {
        assert!(self.legal_moves().iter().any(|legal| legal == word), "{word} in {:?}", self.position());
        self.0.push(self.after(word));
    }

    pub fn after(&self, word: &str) -> Chess {
        let played = word.parse::<UciMove>().unwrap().to_move(self.position()).unwrap();
        self.position().clone().play(played).unwrap()
    }

    pub fn is_drawn(&self) -> bool {
        let repeats = self.0.iter().filter(|&earlier| earlier == self.position()).count();
        repeats >= 3 || self.position().halfmoves() >= 100
    }
}

pub fn sorted(words: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut words: Vec<String> = words.into_iter().collect();
    words.sort();
    words
}

/// A standard `info` line. Its score is spelt as in a table: `31` or `#3`.
#[derive(Debug, PartialEq)]
pub struct Line {
    pub depth: u32,
    pub rank: usize,
    pub score: String,
    pub is_exact: bool,
    pub nodes: u64,
    pub moves: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Table {
    pub ply: u32,
    pub confidence: f64,
    /// Each move with its score.
    pub rows: Vec<(String, String)>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Search {
    pub lines: Vec<Line>,
    pub tables: Vec<Table>,
    /// The other `info string` lines.
    pub notes: Vec<String>,
    /// The nodes of the lines that give only totals.
    pub totals: Vec<u64>,
    pub best: String,
}

/// Runs and judges one search in a new process.
pub fn search(options: &[(&str, &str)], position: &str, limits: &str) -> Search {
    let options: String =
        options.iter().map(|(name, value)| format!("setoption name {name} value {value}\n")).collect();
    Search::judge(&History::new(position), &converse(format!("{options}position {position}\ngo {limits}")))
}

/// The output cut after each `bestmove`.
pub fn answers(output: &[String]) -> Vec<&[String]> {
    let parts = output.split_inclusive(|line| line.starts_with("bestmove"));
    parts.filter(|part| part.last().unwrap().starts_with("bestmove")).collect()
}

impl Search {
    /// `output` is that of one search, in a position that has a move.
    pub fn judge(history: &History, output: &[String]) -> Self {
        let mut search = Self::default();
        let (answer, earlier) = output.split_last().unwrap();
        for text in earlier {
            if let Some(table) = text.strip_prefix("info string roots ") {
                search.add_table(table);
            } else if let Some(note) = text.strip_prefix("info string ") {
                search.notes.push(note.into());
            } else if text.starts_with("info nodes ") || text.starts_with("info currmove ") {
                search.totals.push(
                    text.split(' ').skip_while(|&word| word != "nodes").nth(1).unwrap().parse().unwrap(),
                );
            } else if text != "readyok" {
                search.add_line(history, text);
            }
        }
        let mut words = answer.split(' ');
        assert_eq!(words.next(), Some("bestmove"));
        search.best = words.next().unwrap().into();
        let line = &search.best_line().moves;
        assert_eq!((&search.best, words.nth(1)), (&line[0], line.get(1).map(String::as_str)), "{output:#?}");
        search
    }

    pub fn best_line(&self) -> &Line {
        self.lines.iter().rfind(|line| line.rank == 1).expect("a scored line")
    }

    pub fn tabled_plies(&self) -> Vec<u32> {
        self.tables.iter().map(|table| table.ply).collect()
    }

    /// What the last table gives a move.
    pub fn score_of(&self, word: &str) -> &str {
        &self.tables.last().unwrap().rows.iter().find(|row| row.0 == word).unwrap().1
    }

    fn add_line(&mut self, history: &History, text: &str) {
        let (fields, moves) = text.split_once(" pv ").unwrap_or_else(|| panic!("no line in {text}"));
        let field = |name| fields.split(' ').skip_while(|&word| word != name).nth(1);
        let line = Line {
            depth: field("depth").unwrap().parse().unwrap(),
            rank: field("multipv").unwrap().parse().unwrap(),
            score: field("cp").map_or_else(|| format!("#{}", field("mate").unwrap()), str::to_owned),
            is_exact: !fields.contains("bound"),
            nodes: field("nodes").unwrap().parse().unwrap(),
            moves: moves.split(' ').map(str::to_owned).collect(),
        };
        let mut history = history.clone();
        for (ply, word) in line.moves.iter().enumerate() {
            assert!(ply == 0 || !history.is_drawn(), "runs past a draw: {text}");
            history.play(word);
        }
        if line.rank > 1 {
            let above = self.lines.last().unwrap();
            assert_eq!((above.depth, above.rank + 1, line.is_exact), (line.depth, line.rank, true));
            assert!(worth(&above.score) >= worth(&line.score), "out of order: {text}");
        }
        self.lines.push(line);
    }

    fn add_table(&mut self, text: &str) {
        let mut pairs = text.split(' ').map(|pair| pair.split_once('=').unwrap());
        let (Some(("ply", ply)), Some(("confidence", confidence))) = (pairs.next(), pairs.next()) else {
            panic!("a table starts with its ply and confidence: {text}");
        };
        let rows = pairs.map(|(word, score)| (word.to_owned(), score.to_owned())).collect();
        let table = Table { ply: ply.parse().unwrap(), confidence: confidence.parse().unwrap(), rows };
        let best = self.best_line();
        assert!(best.is_exact && (0.0..=1.0).contains(&table.confidence), "{text}");
        assert!((1..=best.depth).contains(&table.ply), "{text}");
        assert_eq!(table.rows[0], (best.moves[0].clone(), best.score.clone()));
        assert!(table.rows.is_sorted_by_key(|row| -worth(&row.1)), "{text}");
        self.tables.push(table);
    }
}

impl Table {
    /// Sorted.
    pub fn moves(&self) -> Vec<String> {
        sorted(self.rows.iter().map(|row| row.0.clone()))
    }
}

/// Orders scores: a nearer mate is better for the winner and worse for the loser.
pub fn worth(score: &str) -> i32 {
    match score.strip_prefix('#').map(|moves| moves.parse::<i32>().unwrap()) {
        Some(moves) => moves.signum() * 1_000_000 - moves,
        None => score.parse().unwrap(),
    }
}
