#!/usr/bin/env bash
# The whole recipe from the network of 0.1.0 to the shipped one. See docs/train-a-network.md.
# Run again after an interruption, it goes on where it stopped.
# PARENT is another network to grow, or `random`. NETWORK is the new file, and BOOK holds openings. TRAIN_FLAGS override
# the recipe's options, and TRAINER names a build with the feature `training`, whose own network then plays the games.
set -euo pipefail
cd "$(dirname "$0")/.."
fail() { echo "error: $1" >&2; exit 1; }

: "${TEACHER:?name the network file of Stockfish 17.1; docs/train-a-network.md says how to get it}"
folder=target/network
: "${NETWORK:=$folder/candor.nnue}" "${POSITIONS:=5000000000}" "${SEED:=1}"
[[ ! -e $NETWORK ]] || fail "$NETWORK exists; remove it or choose another NETWORK"
mkdir -p "$folder" "$(dirname "$NETWORK")"
if [[ -z ${PARENT:-} ]]; then
    PARENT=$folder/0.1.0.nnue
    [[ -s $PARENT ]] || git show 9c3a673:src/eval/candor.nnue > "$PARENT" ||
        fail "the parent is in git's history: use a full clone, or set PARENT"
fi
start=() stage=$NETWORK
if [[ $PARENT != random ]]; then
    start=(--grow "$PARENT") stage=$stage.$(cksum < "$PARENT" | cut -d ' ' -f 1)
    # The trainer's built-in network plays the games, and gives a share of each label.
    export EVALFILE=$PARENT
fi
if [[ -z ${TRAINER:-} ]]; then
    RUSTFLAGS="-C target-cpu=native ${RUSTFLAGS:-}" \
        "${CARGO:-cargo}" build --release --locked --features training --target-dir "$folder"
    TRAINER=$folder/release/candor
fi

# Usage: run OUTPUT THOUSANDTHS OPTIONS. Trains the last run's result on that share of the positions.
run() {
    local output=$1 positions=$((POSITIONS * $2 / 1000))
    shift 2
    # shellcheck disable=SC2086 # The flags are several words.
    [[ -e $output ]] || "$TRAINER" train --teacher "$TEACHER" ${BOOK:+--book "$BOOK"} --resume --seed "$SEED" \
        --width 512 --relation-width 256 --king-buckets 8 --head --weight-decay 0.03 \
        ${start[@]+"${start[@]}"} --output "$output" --positions "$positions" "$@" ${TRAIN_FLAGS:-}
    start=(--grow "$output")
}

# It grows a head, is made cheaper to play, and settles twice on the scale that the search's margins were fitted to.
cheap=(--narrow --sparsity 0.000003 --batch-size 65536 --own-share 0.2 --buffer 8192)
settling=("${cheap[@]}" --learning-rate 0.00025 --decay 1 --settle 0.6 --score-scale 154)
run "$stage.wide" 300 --batch-size 32768 --learning-rate 0.0005 --decay 0.8
run "$stage.narrow" 300 "${cheap[@]}" --learning-rate 0.00035 --decay 0.9 --repeats 3
run "$stage.settled" 128 "${settling[@]}"
run "$NETWORK" 272 "${settling[@]}" --repeats 3
rm "$stage.wide" "$stage.narrow" "$stage.settled"

echo "Play it against the built-in one: make match OPTIONS=EvalFile=$NETWORK OPPONENT=./candor"
echo "If it wins, copy it to src/core/eval/candor.nnue and refit the odds and the confidence."
