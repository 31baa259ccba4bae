//! `candor train`, `label` and `fit`, as users run them.
#![cfg(all(feature = "training", unix))]

use std::fs;
use std::process::{Child, Command, Output, Stdio};
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

const RECORD: usize = 32;
const SHARD: &str = "data/seed-1.bin";
const TRAIN: &str = "train data --width 64 --king-buckets 2 --batch-size 256";
const RELATED: &str = "train data --width 160 --relation-width 128 --king-buckets 2 --head --batch-size 512";
const STREAM: &str = "train --teacher teacher --width 32 --head --batch-size 256 --buffer 1";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With a shard that the released `datagen` made.
    fn with_data() -> Self {
        let folder = Self::new();
        fs::create_dir(folder.0.path().join("data")).unwrap();
        folder.write(
            SHARD,
            miniz_oxide::inflate::decompress_to_vec_zlib(include_bytes!("released/shard.zlib")).unwrap(),
        );
        folder.write("data/seed-1.json", include_bytes!("released/shard.json"));
        folder
    }

    fn with_teacher() -> Self {
        let folder = Self::new();
        folder.write("teacher", teacher_file());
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

    /// What a network file says of each run of training that made it.
    fn origin(&self, name: &str) -> Vec<serde_json::Value> {
        let file = self.read(name);
        let text = &file[file.len() - usize::from(u16::from_le_bytes([file[24], file[25]]))..];
        serde_json::Deserializer::from_slice(text).into_iter().map(Result::unwrap).collect()
    }

    fn weights(&self, name: &str) -> Vec<u8> {
        let file = self.read(name);
        file[32..file.len() - usize::from(u16::from_le_bytes([file[24], file[25]]))].to_vec()
    }
}

/// A file in Stockfish 17.1's format, whose outputs can be worked out by hand. It counts material, and one
/// neuron is on when its side has a knight on f3 and its king on e1.
fn teacher_file() -> Vec<u8> {
    const INPUTS: usize = 32 * 704;
    let leb128 = |mut value: i32| {
        let mut bytes = Vec::new();
        while !(-64..64).contains(&value) {
            bytes.push(value as u8 | 0x80);
            value >>= 7;
        }
        [bytes, vec![value as u8 & 0x7f]].concat()
    };
    let lone =
        |count: usize, at: usize, value| [vec![0; at], leb128(value), vec![0; count - at - 1]].concat();
    let worth =
        |input: usize| [208, 780, 820, 1280, 2540, 0][input % 704 / 128] * [16, -16][input % 704 / 64 % 2];
    let sections = [
        lone(3072, 1536 + 9, 64),
        lone(INPUTS * 3072, (31 * 704 + 2 * 64 + 21) * 3072 + 9, 300),
        (0..INPUTS).flat_map(|input| leb128(worth(input)).repeat(8)).collect(),
    ];
    let mut file: Vec<u8> = [0x7af3_2f20, 0x1c10_20f2, 0, 0].into_iter().flat_map(u32::to_le_bytes).collect();
    for section in sections {
        file.extend([b"COMPRESSED_LEB128", &(section.len() as u32).to_le_bytes()[..], &section].concat());
    }
    // The neuron's level of 127 * 64 / 128 makes the first sum 630 and the last 6,300.
    let mut first = vec![0; 4 + 64 + 16 * 3072];
    (first[68 + 9], first[68 + 15 * 3072 + 9]) = (10, 100);
    // 630 / 64 goes through two more layers, and ends as 9 * 32.
    let (mut second, mut third) = (vec![0; 128 + 32 * 32], vec![0; 4 + 32]);
    (second[128 + 15], third[4]) = (64, 32);
    file.extend([first, second, third].concat().repeat(8));
    file
}

#[test]
fn the_teacher_gives_its_networks_output_and_a_wrong_file_is_named() {
    let folder = Folder::with_teacher();
    let knight = (9 * 32 + 6300 * 9600 / (127 * 64)) / 16;
    let cases = [
        ("4k3/8/8/8/8/8/3PP3/4K3 w - - 0 1", 416),
        ("4k3/8/8/8/8/5N2/8/4K3 w - - 0 1", 780 + knight),
        ("4k3/8/8/8/8/5N2/8/4K3 b - - 0 1", -780),
        ("4k3/8/8/8/8/2N5/8/4K3 w - - 0 1", 780),
        ("3k4/8/2n5/8/8/8/8/Q3K3 b - - 0 1", 780 - 2540 + knight),
    ];
    folder.write("fens", cases.map(|(fen, _)| fen).join("\r\n"));
    let table = folder.succeed("label --teacher teacher fens");
    assert_eq!(table.lines().count(), 1 + cases.len());
    for ((fen, output), row) in cases.iter().zip(table.lines().skip(1)) {
        assert!(row.starts_with(&format!("{fen},{output},")), "{row}");
    }

    let whole = folder.read("teacher");
    let with_byte = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    for (file, cause) in [
        (Vec::new(), "it is not a Stockfish network"),
        (b"CANDORNN, and more".to_vec(), "it is not a Stockfish network"),
        (with_byte(5, 0)[..100].to_vec(), "not those of Stockfish 17.1's large network"),
        (whole[..10].to_vec(), "it is cut off"),
        (whole[..100_000].to_vec(), "it is cut off"),
        (with_byte(100_000, 0x80), "it is corrupt"),
        ([&whole[..], b"\n"].concat(), "past its last layer"),
    ] {
        folder.write("wrong", file);
        folder.refuse("label --teacher wrong fens", cause);
    }
    folder.refuse("train --teacher missing --output net", "cannot read the teacher missing");
    folder.refuse(&format!("{STREAM} --output teacher --force"), "is part of the data");
    folder.refuse("train data --positions 5 --output net", "cannot be used with");
}

#[test]
fn the_stream_teaches_and_goes_on_from_a_checkpoint_or_a_network() {
    let folder = Folder::with_teacher();
    let stream = format!("{STREAM} --learning-rate 0.01 --output first");
    folder.kill_when(&stream, || !folder.read("first.checkpoint").is_empty());
    folder.refuse(
        &format!("{} --resume", stream.replace("--teacher teacher", ".").replace(" --buffer 1", "")),
        "begun with teacher",
    );
    let text = folder.succeed(&format!("{stream} --resume --positions 240000"));
    let loss = |line: &str| line.split_once("validation loss ").map(|(_, loss)| loss.parse::<f64>().unwrap());
    let losses: Vec<_> = text.lines().filter_map(loss).collect();
    assert!(text.contains("resuming") && losses[1] < losses[0] / 2.0, "{text}");

    let text =
        folder.succeed("train --teacher teacher --from first --positions 600 --buffer 1 --output second");
    assert!(text.contains("16 -> 32"), "{text}");
    let [first, second] = &folder.origin("second")[..] else { panic!("two runs made it") };
    assert!(first["parent"].is_null() && first["teacher"].as_str().unwrap().starts_with("teacher, CRC-32 "));
    let checksum = u32::from_le_bytes(folder.read("first")[12..16].try_into().unwrap());
    assert!(second["parent"] == format!("{checksum:08x}") && second["stream"]["positions"] == 600);
    assert!(second["recipe"]["width"] == 32 && second["recipe"]["head"] == true && second["steps"] == 1);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 3);

    let third = "train --teacher teacher --buffer 1 --output third --resume --from";
    folder.kill_when(&format!("{third} first"), || !folder.read("third.checkpoint").is_empty());
    folder.refuse(&format!("{third} second"), "begun from another network");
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
}

#[test]
fn no_command_overwrites_data_unasked() {
    let folder = Folder::with_data();
    let shard = folder.read(SHARD);
    folder.refuse(&format!("{TRAIN} --output {SHARD}"), "exists; --force overwrites it");
    folder.refuse(&format!("{TRAIN} --output {SHARD} --force"), "is part of the data");
    folder.write("net.checkpoint", "mine");
    folder.refuse(&format!("{TRAIN} --output net"), "net.checkpoint exists");
    folder.refuse(&format!("{TRAIN} --output net --resume"), "cut off, corrupt or no checkpoint");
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
    folder.write(SHARD, folder.read(SHARD).repeat(2));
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
        ("train data --output net --decay 2", "--decay must be from 0 to 1"),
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
    assert!(folder.weights("net") == folder.weights("start"));

    folder.succeed(&format!("{RELATED} --grow net --epochs 1 --output related"));
    folder.refuse("train data --grow related --output less", "give a --relation-width of 128 or more");
    folder.refuse("train data --grow net --output less", "give a --king-buckets of 2 or more");
    folder.refuse(&format!("{} --grow related --output less", RELATED.replace(" --head", "")), "give --head");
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
