//! `candor datagen`, `train` and `fit`, as users run them. Mock teachers are shell scripts.
#![cfg(all(feature = "training", unix))]

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Output, Stdio};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

const RECORD: usize = 32;
const SHARD: &str = "data/seed-1.bin";
const DATAGEN: &str = "datagen --output data --depth 1 --lines 6";
const TRAIN: &str = "train data --width 64 --king-buckets 2 --batch-size 256";
const RELATED: &str = "train data --width 160 --relation-width 128 --king-buckets 2 --batch-size 512";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_data() -> Self {
        let folder = Self::new();
        folder.succeed(&format!("{DATAGEN} --positions 4000 --threads 1"));
        folder
    }

    fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_candor"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Returns both stdout and stderr.
    fn run(&self, arguments: &str, succeeds: bool) -> String {
        let Output { status, stdout, stderr } = self.start(arguments).wait_with_output().unwrap();
        let text = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert!(status.success() == succeeds && !text.contains("panicked"), "{arguments}: {status}: {text}");
        text
    }

    fn succeed(&self, arguments: &str) -> String {
        self.run(arguments, true)
    }

    fn refuse(&self, arguments: &str, cause: &str) {
        let text = self.run(arguments, false);
        assert!(text.contains(cause), "{arguments}: {text}");
    }

    /// Starts a command, and kills it once `is_due`.
    fn kill_when(&self, arguments: &str, is_due: impl Fn() -> bool) {
        let mut child = self.start(arguments);
        while !is_due() {
            assert!(child.try_wait().unwrap().is_none(), "{arguments} ended early");
            thread::sleep(Duration::from_millis(1));
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }

    /// A missing file reads as empty.
    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    /// The shard's records, by game.
    fn games(&self) -> BTreeMap<Vec<u8>, Vec<u8>> {
        let mut games = BTreeMap::<_, Vec<u8>>::new();
        for record in self.read(SHARD).chunks_exact(RECORD) {
            games.entry(record[29..].to_vec()).or_default().extend(record);
        }
        games
    }

    /// Writes `./teacher`. A child does so, as a file that this process holds open cannot be run.
    fn mock_teacher(&self, script: &str) {
        self.write("script", format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.0.path().join("script"), fs::Permissions::from_mode(0o755)).unwrap();
        assert!(
            Command::new("cp").args(["script", "teacher"]).current_dir(&self.0).status().unwrap().success()
        );
    }
}

/// A teacher that is polite until it is asked to search.
fn on_go(action: &str) -> String {
    format!(
        "while read -r word rest; do case $word in
            uci) echo uciok;; isready) echo readyok;; position) position=$rest;; go) {action};;
        esac; done"
    )
}

fn assert_shared_games_agree(one: &Folder, other: &Folder) {
    let (one, other) = (one.games(), other.games());
    let shared: Vec<_> = one.keys().filter(|game| other.contains_key(*game)).collect();
    assert!(shared.len() >= 3);
    assert!(shared.into_iter().all(|game| one[game] == other[game]));
}

#[test]
fn a_seed_decides_the_games_whatever_the_threads() {
    let (alone, together) = (Folder::with_data(), Folder::new());
    together.succeed(&format!("{DATAGEN} --positions 4000 --threads 3"));
    assert_shared_games_agree(&alone, &together);
    alone.succeed(&format!("{DATAGEN} --positions 1000 --seed 2"));
    assert_ne!(alone.read(SHARD)[..RECORD], alone.read("data/seed-2.bin")[..RECORD]);
}

#[test]
fn candor_teaches_the_same_over_uci_as_in_its_own_process() {
    let (inside, outside) = (Folder::with_data(), Folder::new());
    let candor = env!("CARGO_BIN_EXE_candor");
    outside.mock_teacher(&format!("{{ echo setoption name RootScores value Off; cat; }} | '{candor}'"));
    outside.succeed(&format!("{DATAGEN} --positions 4000 --threads 1 --teacher ./teacher"));
    assert_shared_games_agree(&inside, &outside);
}

#[test]
fn a_book_gives_the_same_games_however_it_was_saved() {
    let [first, second] = [
        "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -",
        "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf -",
    ];
    let clean = format!("{first}\n{second}\n");
    let saved = format!("\u{feff}My openings\r\n\r\n{first} id \"e4\";\r\n# shuffled\r\n{second} 0 1");
    let [clean, saved] = [clean, saved].map(|book| {
        let folder = Folder::new();
        folder.write("book.epd", book);
        folder.succeed(&format!("{DATAGEN} --positions 1500 --threads 1 --book book.epd"));
        (folder.read(SHARD), folder.read("data/seed-1.json"))
    });
    assert!(clean == saved);

    let folder = Folder::new();
    folder.refuse(&format!("{DATAGEN} --book book.epd"), "cannot read book.epd");
    folder.write("book.epd", format!("{first}\n8/8/8/8/8 w - -\n"));
    folder.refuse(&format!("{DATAGEN} --book book.epd"), "book.epd: line 2");
}

#[test]
fn a_killed_generator_loses_only_its_unfinished_games() {
    let (killed, whole) = (Folder::new(), Folder::new());
    killed.kill_when(&format!("{DATAGEN} --threads 2"), || killed.read(SHARD).len() > 1000 * RECORD);
    let before = killed.read(SHARD);
    let finish = format!("{DATAGEN} --threads 1 --positions {}", before.len() / RECORD + 2000);
    killed.succeed(&finish);
    whole.succeed(&finish);
    assert!(killed.read(SHARD).starts_with(&before));
    assert!(killed.read(SHARD).len() >= before.len() + 2000 * RECORD);
    assert_shared_games_agree(&killed, &whole);
}

#[test]
fn a_game_that_a_kill_cut_short_between_pages_is_finished() {
    let (cut, whole) = (Folder::new(), Folder::new());
    let datagen = format!("{DATAGEN} --threads 1 --positions 2000");
    whole.succeed(&datagen);
    cut.succeed(&datagen);
    cut.write(SHARD, &whole.read(SHARD)[..8 * 4096]);
    cut.succeed(&datagen);
    assert!(cut.read(SHARD) == whole.read(SHARD));
}

#[test]
fn a_teacher_that_dies_hangs_or_answers_nonsense_is_named() {
    let folder = Folder::new();
    let datagen = "datagen --output data --teacher ./teacher --threads 2";
    let blame = |cause: &str| format!("the teacher ./teacher failed: {cause}");
    folder.refuse(datagen, &blame("it cannot be started"));
    for (script, cause) in [
        ("exit 1".into(), "it exited before answering `uci`"),
        ("read -r line; exec <&-; echo uciok".into(), "it exited before answering `isready`"),
        (on_go("exit"), "it exited before answering `position fen"),
        (on_go("echo bestmove a1a1"), "its answer \"bestmove a1a1\" is no legal move"),
        (on_go("printf 'bestmove \\377\\n'"), "its answer \"bestmove \u{fffd}\" is no legal move"),
        (on_go("exec cat /dev/zero"), "it sent a line of 65536 bytes"),
    ] {
        folder.mock_teacher(&script);
        folder.refuse(datagen, &blame(cause));
    }
    for script in ["exec sleep 100".into(), on_go(":"), on_go("while sleep 0.1; do echo info; done")] {
        folder.mock_teacher(&script);
        folder.refuse(&format!("{datagen} --timeout 1"), &blame("it gave no answer within 1 s"));
    }
    folder.refuse(&format!("{datagen} --lines 2"), &blame("it has no MultiPV option"));
    assert!(folder.read(SHARD).is_empty());
}

#[test]
fn a_teacher_with_legal_moves_and_no_useful_scores_is_named() {
    let folder = Folder::new();
    // Every move from here ends the game, so every opening is this position.
    folder.write("book.epd", "7k/8/6K1/8/8/8/8/R7 w - - 99 80\n");
    for (info, cause) in
        [("info score cp plenty", "it gave no score"), ("info score mate 1", "no quiet position")]
    {
        folder.mock_teacher(&on_go(&format!("echo {info}; echo bestmove a1a2")));
        folder.refuse("datagen --output data --teacher ./teacher --book book.epd --threads 1", cause);
    }
}

#[test]
fn with_eval_every_label_is_the_teachers_evaluation() {
    let folder = Folder::new();
    let datagen = "datagen --output data --teacher ./teacher --eval --threads 1 --positions 500";
    folder.mock_teacher(&on_go(":"));
    folder.refuse(datagen, "it does not answer `eval`");
    folder.refuse(&format!("{datagen} --depth 2"), "cannot be used with");

    let on_eval = "eval) case $position in *' w '*) sign=+;; *) sign=-;; esac
        echo NNUE evaluation +9.00; echo \"Final evaluation   ${sign}0.37 (white side)\"";
    folder.mock_teacher(&on_go(&format!(":;; {on_eval}")));
    folder.succeed(datagen);
    let shard = folder.read(SHARD);
    assert!(shard.len() >= 500 * RECORD);
    assert!(shard.chunks(RECORD).all(|record| record[24..26] == 37_i16.to_le_bytes()));
    folder.refuse(&datagen.replace(" --eval", ""), "was made with other settings");
}

#[test]
fn a_shard_whose_settings_lack_eval_resumes() {
    let folder = Folder::with_data();
    let mut settings: serde_json::Value = serde_json::from_slice(&folder.read("data/seed-1.json")).unwrap();
    settings.as_object_mut().unwrap().remove("eval").unwrap();
    folder.write("data/seed-1.json", settings.to_string());
    folder.succeed(&format!("{DATAGEN} --positions 6000"));
    assert!(folder.read(SHARD).len() >= 6000 * RECORD);
}

#[test]
fn a_cut_off_data_file_is_reported_and_its_whole_records_are_used() {
    let folder = Folder::with_data();
    let shard = folder.read(SHARD);
    folder.write(SHARD, &shard[..3000 * RECORD + 7]);
    folder.write("held.bin", &shard[..100 * RECORD]);
    let report = "seed-1.bin is cut off: using its 3000 whole records";
    let text = folder.succeed(&format!("{TRAIN} --epochs 1 --output net --validation held.bin"));
    assert!(text.contains(report) && text.contains("on 3000 positions, validating on 100"), "{text}");

    assert!(folder.succeed(&format!("{DATAGEN} --positions 3001")).contains(report));
    let resumed = folder.read(SHARD);
    assert!(resumed.starts_with(&shard[..3000 * RECORD]) && resumed.len().is_multiple_of(RECORD));
    folder.succeed(&format!("{TRAIN} --epochs 1 --output again"));
}

#[test]
fn no_command_overwrites_data_unasked() {
    let folder = Folder::with_data();
    let shard = folder.read(SHARD);
    folder.refuse(&format!("{DATAGEN} --random-moves 0.5"), "was made with other settings");
    folder.refuse(&format!("{TRAIN} --output {SHARD}"), "exists; --force overwrites it");
    folder.refuse(&format!("{TRAIN} --output {SHARD} --force"), "is part of the data");
    folder.write("net.checkpoint", "mine");
    folder.refuse(&format!("{TRAIN} --output net"), "net.checkpoint exists");
    folder.refuse(&format!("{TRAIN} --output net --resume"), "cut off, corrupt or no checkpoint");
    fs::remove_file(folder.0.path().join("data/seed-1.json")).unwrap();
    folder.refuse(DATAGEN, "without its settings");
    assert!(folder.read(SHARD) == shard && folder.read("net.checkpoint") == b"mine");
    fs::File::create(folder.0.path().join("net.checkpoint")).unwrap().set_len((2 << 30) + 1).unwrap();
    folder.refuse(&format!("{TRAIN} --output net --resume"), "larger than 2 GiB");

    folder.write("net", "old");
    folder.succeed(&format!("{TRAIN} --epochs 1 --output net --force"));
    assert!(folder.read("net").starts_with(b"CANDORNN"));
}

#[test]
fn a_killed_trainer_resumes_to_the_very_same_network_on_any_threads() {
    let folder = Folder::with_data();
    let train = format!("{RELATED} --epochs 6 --output");
    folder.succeed(&format!("{train} whole --threads 1"));
    folder.kill_when(&format!("{train} killed"), || {
        let checkpoint = folder.read("killed.checkpoint");
        let header = checkpoint.split(|&byte| byte == b'\n').next().unwrap();
        !header.is_empty() && !String::from_utf8_lossy(header).contains("\"steps_done\":0")
    });
    // The run keeps to the positions that it began with.
    folder.succeed(&format!("{DATAGEN} --positions 6000"));
    folder.refuse(&format!("{train} killed --resume --seed 2"), "was made with other settings");
    folder.refuse(&format!("{train} killed --resume --validation {SHARD}"), "begun on other data files");
    folder.write("killed.partial", "mine");
    assert!(folder.succeed(&format!("{train} killed --resume --threads 3")).contains("resuming after step"));
    assert!(folder.read("killed") == folder.read("whole") && folder.read("killed.checkpoint").is_empty());
    assert_eq!(folder.read("killed.partial"), b"mine");
}

#[test]
fn bad_data_settings_and_starting_networks_are_named() {
    let folder = Folder::with_data();
    folder.write("text.bin", "e2e4 e7e5 ".repeat(64));
    folder.write("empty.bin", "");
    for (arguments, cause) in [
        ("train missing --output net", "cannot read missing"),
        ("train text.bin --output net", "text.bin is not a bulletformat position"),
        ("train empty.bin --output net", "too little data"),
        ("train data --output net --width 100", "multiple of 32"),
        ("train data --output net --relation-width 64", "multiple of 128"),
        ("train data --output net --learning-rate NaN", "--learning-rate must be from 0 to 1"),
        ("train data --output nowhere/net", "cannot write nowhere/net.checkpoint"),
        ("datagen --output other --random-moves 2", "--random-moves must be from 0 to 1"),
    ] {
        folder.refuse(arguments, cause);
    }

    folder.succeed(&format!("{TRAIN} --epochs 1 --output net"));
    let network = folder.read("net");
    let with_byte = |at: usize, byte: u8| [&network[..at], &[byte], &network[at + 1..]].concat();
    let again = "train data --from start --epochs 1 --learning-rate 0 --output net --force";
    folder.refuse(again, "cannot load the network start");
    for (start, cause) in [
        (network[..1000].to_vec(), "holds 1000 bytes"),
        (with_byte(1000, !network[1000]), "corrupt"),
        (with_byte(16, 65), "unsupported shape"),
    ] {
        folder.write("start", start);
        folder.refuse(again, cause);
    }
    assert!(folder.read("net") == network);
    folder.write("start", &network);
    folder.succeed(again);
    assert!(folder.read("net") == network);

    folder.succeed(&format!("{RELATED} --grow net --epochs 1 --output related"));
    folder.refuse("train data --grow related --output less", "give a --relation-width of 128 or more");
}

#[test]
fn each_fit_prints_coefficients_and_a_held_out_table_whatever_the_threads() {
    let folder = Folder::new();
    for (fit, verdict) in [
        ("odds --games 3 --held-out 2 --nodes 100", "worst gap: "),
        ("confidence --positions 4 --held-out 3 --depth 1 --nodes 300", "calibration error 0."),
    ] {
        let text = folder.succeed(&format!("fit {fit} --threads 1"));
        assert!(text.contains("pub const FITTED: Self = Self([") && text.contains(verdict), "{text}");
        assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        assert_eq!(text, folder.succeed(&format!("fit {fit} --threads 3")));
    }
}

#[test]
fn a_player_who_is_in_no_match_is_named() {
    let folder = Folder::new();
    folder.write("match.pgn", "[White \"Candor\"]\n[Result \"1-0\"]\n\n1. e4 {+0.30/9} 1-0\n");
    folder.refuse("fit odds --pgn match.pgn --player Candour", "a player named \"Candour\"");
}
