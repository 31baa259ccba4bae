#!/usr/bin/env bash
# Builds for this machine, guided by a profile of `candor bench`. Usage: pgo.sh BINARY
set -euo pipefail
host=$(rustc --print host-tuple)
folder=$PWD/target/pgo
# It must come from the compiler's own LLVM, which the system's seldom does.
profdata=${PROFDATA:-$(rustc --print sysroot)/lib/rustlib/$host/bin/llvm-profdata}
if ! command -v "$profdata" > /dev/null; then
    echo "error: $profdata is missing; run: rustup component add llvm-tools" >&2
    exit 1
fi

# Encoded flags may hold spaces. Naming the target spares build scripts the flags.
build() {
    CARGO_ENCODED_RUSTFLAGS=-Ctarget-cpu=native$'\x1f'$1 \
        cargo build --release --locked --target "$host" --target-dir "$folder" --features "${FEATURES:-}"
}

rm -rf "$folder/counts"
build "-Cprofile-generate=$folder/counts"
"$folder/$host/release/candor" bench | tail -n 1
"$profdata" merge --output "$folder/bench.profdata" "$folder/counts"
build "-Cprofile-use=$folder/bench.profdata"
install "$folder/$host/release/candor" "$1"
