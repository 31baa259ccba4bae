//! The readers to fuzz. `make fuzz` hands them to libFuzzer, and the tests give them a quick sample.
//!
//! `tests/fuzz` holds a folder of inputs for each: examples, and whatever has once broken it.

type Reader = fn(&[u8]);

const READERS: &[(&str, Reader)] = &[
    ("uci", crate::uci::fuzz::commands),
    ("epd", crate::cli::epd::fuzz::suite),
    ("network", crate::insides::engine::fuzz::network),
    ("pgn", crate::review::fuzz::pgn),
    #[cfg(feature = "serve")]
    ("http", crate::web::server::fuzz::requests),
    #[cfg(feature = "training")]
    ("training", crate::training::train::fuzz::records),
];

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static CHOSEN: std::sync::LazyLock<Reader> = std::sync::LazyLock::new(|| {
        let name = std::env::var("READER").unwrap_or_default();
        READERS.iter().find(|reader| reader.0 == name).expect("READER names a folder of tests/fuzz").1
    });
    CHOSEN(bytes);
});

#[test]
fn every_reader_survives_its_kept_inputs_and_small_changes_to_them() {
    let mut rng = fastrand::Rng::with_seed(1);
    for &(name, read) in READERS {
        let folder = std::fs::read_dir(format!("{}/tests/fuzz/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        // A thread of its own gives each reader a fresh engine.
        let work = || {
            for path in paths {
                // Shown only if the test fails.
                println!("{}", path.display());
                let kept = std::fs::read(path).unwrap();
                read(&kept);
                for _ in 0..10 {
                    let mut changed = kept.clone();
                    changed[rng.usize(..kept.len())] = kept[rng.usize(..kept.len())];
                    read(&changed);
                }
            }
        };
        std::thread::scope(|scope| drop(scope.spawn(work)));
    }
}
