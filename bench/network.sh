#!/usr/bin/env bash
# The whole recipe from the shipped network to the next. See docs/train-a-network.md.
# Run again after an interruption, it goes on where it stopped.
# PARENT is another network to grow, or `random`. NETWORK is the new file, and BOOK holds openings. TRAIN_FLAGS override
# the recipe's options, and TRAINER names a build with the feature `training`.
set -euo pipefail
cd "$(dirname "$0")/.."

: "${TEACHER:?name the network file of Stockfish 17.1; docs/train-a-network.md says how to get it}"
folder=target/network
: "${PARENT:=src/core/eval/candor.nnue}" "${NETWORK:=$folder/candor.nnue}" "${POSITIONS:=3640000000}" "${SEED:=1}"
[[ ! -e $NETWORK ]] || { echo "error: $NETWORK exists; remove it or choose another NETWORK" >&2; exit 1; }
mkdir -p "$(dirname "$NETWORK")"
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

train() {
    # shellcheck disable=SC2086 # The flags are several words.
    "$TRAINER" train --teacher "$TEACHER" ${BOOK:+--book "$BOOK"} --resume --seed "$SEED" \
        --width 512 --relation-width 256 --king-buckets 8 --head --weight-decay 0.03 "$@" ${TRAIN_FLAGS:-}
}

# It grows a head, is made cheaper to play, and settles on the scale that the search's margins were fitted to.
long=$((POSITIONS * 75 / 182))
cheap=(--narrow --sparsity 0.000003 --batch-size 65536 --own-share 0.2 --buffer 8192)
[[ -e $stage.wide ]] || train ${start[@]+"${start[@]}"} --output "$stage.wide" --positions "$long" \
    --batch-size 32768 --learning-rate 0.0005 --decay 0.8
[[ -e $stage.narrow ]] || train --grow "$stage.wide" --output "$stage.narrow" --positions "$long" "${cheap[@]}" \
    --learning-rate 0.00035 --decay 0.9 --repeats 3
train --grow "$stage.narrow" --output "$NETWORK" --positions $((POSITIONS - 2 * long)) "${cheap[@]}" \
    --learning-rate 0.00025 --decay 1 --settle 0.6 --score-scale 154
rm "$stage.wide" "$stage.narrow"

echo "Play it against the built-in one: make match OPTIONS=EvalFile=$NETWORK OPPONENT=./candor"
echo "If it wins, copy it to src/core/eval/candor.nnue and refit the odds and the confidence."
