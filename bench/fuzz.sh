#!/usr/bin/env bash
# Fuzzes READERS (all of tests/fuzz) for FUZZ_SECONDS (600) each, and stops at the first find. It needs a C++
# compiler. Fix the fault, and move its input from target/fuzz to tests/fuzz/READER, where `make test` replays it.
set -euo pipefail
cd "$(dirname "$0")/.."
host=$(rustc --print host-tuple)
coverage=(level=3 inline-8bit-counters pc-table)

# The dev profile checks overflow and debug assertions. Naming the target spares build scripts the flags.
RUSTFLAGS="--cfg fuzzing -C passes=sancov-module ${coverage[*]/#/-C llvm-args=-sanitizer-coverage-}" \
    cargo build --locked --features training --target "$host" --target-dir target/fuzz

for reader in ${READERS:-$(ls tests/fuzz)}; do
    mkdir -p "target/fuzz/corpus/$reader"
    READER=$reader RAYON_NUM_THREADS=1 "target/fuzz/$host/debug/candor" \
        -max_total_time="${FUZZ_SECONDS:-600}" -timeout=20 -rss_limit_mb=1024 -max_len=4096 -verbosity=0 \
        -print_funcs=0 -print_final_stats=1 -artifact_prefix="target/fuzz/$reader-" \
        "target/fuzz/corpus/$reader" "tests/fuzz/$reader"
done
