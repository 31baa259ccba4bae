#!/usr/bin/env bash
# The whole recipe from the shipped network to the next. See docs/train-a-network.md.
# Run again after an interruption, it goes on where it stopped.
# PARENT is the network to grow, or `random`. NETWORK is the new file, and BOOK holds openings. TRAIN_FLAGS override
# the recipe's options, and TRAINER names a build with the feature `training`.
set -euo pipefail
cd "$(dirname "$0")/.."

: "${TEACHER:?name the network file of Stockfish 17.1; docs/train-a-network.md says how to get it}"
folder=target/network
: "${PARENT:=src/core/eval/candor.nnue}" "${NETWORK:=$folder/candor.nnue}" "${POSITIONS:=1500000000}" "${SEED:=1}"
recipe=(--width 512 --relation-width 256 --king-buckets 8 --head
    --batch-size 32768 --learning-rate 0.0005 --weight-decay 0.03 --decay 0.8)

mkdir -p "$(dirname "$NETWORK")"
if [[ $PARENT != random ]]; then
    recipe+=(--grow "$PARENT")
    # The trainer's built-in network plays the games, and gives a share of each label.
    export EVALFILE=$PARENT
fi
[[ -z ${BOOK:-} ]] || recipe+=(--book "$BOOK")
if [[ -z ${TRAINER:-} ]]; then
    RUSTFLAGS="-C target-cpu=native ${RUSTFLAGS:-}" \
        "${CARGO:-cargo}" build --release --locked --features training --target-dir "$folder"
    TRAINER=$folder/release/candor
fi

# shellcheck disable=SC2086 # The flags are several words.
"$TRAINER" train --teacher "$TEACHER" --output "$NETWORK" --resume --positions "$POSITIONS" --seed "$SEED" \
    "${recipe[@]}" ${TRAIN_FLAGS:-}

echo "Play it against the built-in one: make match OPTIONS=EvalFile=$NETWORK OPPONENT=./candor"
echo "If it wins, copy it to src/core/eval/candor.nnue and refit the odds and the confidence."
