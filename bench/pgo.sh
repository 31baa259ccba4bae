#!/usr/bin/env bash
# Builds twice, the second time guided by a profile of `candor bench`. Usage: pgo.sh BINARY [RUSTC_FLAG]...
set -euo pipefail
binary=$1
flags=("${@:2}")
host=$(rustc --print host-tuple)
folder=$PWD/target/pgo
built=$folder/$host/release/candor$([[ $host == *windows* ]] && echo .exe || true)
# It must come from the compiler's own LLVM, which the system's seldom does.
profdata=${PROFDATA:-$(rustc --print sysroot)/lib/rustlib/$host/bin/llvm-profdata}
if ! command -v "$profdata" > /dev/null; then
    echo "error: $profdata is missing; run: rustup component add llvm-tools" >&2
    exit 1
fi
# Git Bash's own paths mean nothing to a Windows compiler.
[[ $host != *windows* ]] || folder=$(cygpath --mixed "$folder")

# Encoded flags may hold spaces. Naming the target spares build scripts and macros the flags.
build() {
    CARGO_ENCODED_RUSTFLAGS=$(IFS=$'\x1f' && echo "$*") \
        cargo build --release --locked --target "$host" --target-dir "$folder" --features "${FEATURES:-}"
}

rm -rf "$folder/counts"
build "-Cprofile-generate=$folder/counts" ${flags[@]+"${flags[@]}"}
"$built" bench | tail -n 1
"$profdata" merge --output "$folder/bench.profdata" "$folder/counts"
build "-Cprofile-use=$folder/bench.profdata" ${flags[@]+"${flags[@]}"}
install "$built" "$binary"
