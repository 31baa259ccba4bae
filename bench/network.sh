#!/usr/bin/env bash
# The whole recipe for a network: build the tools, generate data, train. See docs/training.md.
# Run again after an interruption, it goes on where it stopped.
set -euo pipefail
cd "$(dirname "$0")/.."

# Debian keeps its engines here. An empty TEACHER is Candor itself, and an empty BOOK is random openings.
PATH=$PATH:/usr/games
: "${TEACHER=stockfish}" "${BOOK=}"
: "${DATA:=target/network/data}" "${NETWORK:=target/network/candor.nnue}"
: "${POSITIONS:=34000000}" "${SEED:=1}"
: "${DATAGEN_FLAGS=--depth 1 --lines 20 --stride 4}"
: "${TRAIN_FLAGS=--width 384 --king-buckets 4 --epochs 8 --weight-decay 0.1}"

if [[ -e $NETWORK && " $TRAIN_FLAGS " != *" --force "* ]]; then
    echo "error: $NETWORK exists; remove it or set NETWORK" >&2
    exit 1
fi
if [[ -z ${TRAINER:-} ]]; then
    "${CARGO:-cargo}" build --release --locked --features training --target-dir target/network
    TRAINER=target/network/release/candor
fi
mkdir -p "$(dirname "$NETWORK")"

# shellcheck disable=SC2086 # The flags are several words.
"$TRAINER" datagen --output "$DATA" --positions "$POSITIONS" --seed "$SEED" \
    ${TEACHER:+--teacher "$TEACHER"} ${BOOK:+--book "$BOOK"} $DATAGEN_FLAGS
# shellcheck disable=SC2086
"$TRAINER" train "$DATA" --output "$NETWORK" --resume $TRAIN_FLAGS

echo "Try it with: setoption name EvalFile value $NETWORK"
echo "If it wins its match, copy it to src/eval/candor.nnue and refit the odds and the confidence."
