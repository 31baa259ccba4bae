"""Test positions, half of them sharp, with a judge's score for every move, kept for the next run."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import chess

from engines import ROOT, Engine, count, last_score, openings

Scores = dict[str, int]

KEPT = ROOT / "target" / "judged"
MATE = 100_000
GAME_NODES = 5000
MIDDLEGAME_PLIES = range(16, 80)
ORDINARY_PLY = 30
LEVEL_SCORE = 150
UNDECIDED_SCORE = 300
# A position is sharp if one move is this far ahead, and a search this shallow chooses another.
SHARP_GAP = 50
SHALLOW_DEPTH = 2
# Every move gets a part of the nodes, and then the few near the best get them all.
SHORT_PARTS = 6
CONTENDERS = 6
CONTENDER_GAP = 80


def as_number(kind: str, value: int) -> int:
    return value if kind == "cp" else (MATE if value > 0 else -MATE) - value


def quick_game(judge: Engine, fen: str) -> Iterator[tuple[chess.Board, int, bool]]:
    """Each middlegame position until the game is decided, with its score and whether it is sharp."""
    board = chess.Board(fen)
    judge.send("ucinewgame")
    while board.ply() < MIDDLEGAME_PLIES.stop and not board.is_game_over():
        output = judge.ask(f"position fen {board.fen()}\ngo nodes {GAME_NODES}", "bestmove")
        lines = re.findall(r"depth (\d+) .*?multipv (\d) score (\w+) (-?\d+) .*? pv (\w+)", "\n".join(output))
        scores = {rank: as_number(kind, int(value)) for _, rank, kind, value, _ in lines}
        if abs(scores["1"]) > UNDECIDED_SCORE:
            return
        best = output[-1].split()[1]
        shallow = [move for depth, rank, _, _, move in lines if rank == "1" and int(depth) <= SHALLOW_DEPTH]
        if board.ply() in MIDDLEGAME_PLIES and "2" in scores:
            yield board, scores["1"], scores["1"] - scores["2"] >= SHARP_GAP and best not in shallow
        board.push_uci(best)


def choose(judge: Engine, starts: list[str], positions: int) -> dict[str, list[str]]:
    """No game gives two positions of one kind."""
    chosen: dict[str, list[str]] = {"ordinary": [], "sharp": []}
    judge.configure({"MultiPV": 2})
    for start in starts:
        wanted = {kind for kind, fens in chosen.items() if len(fens) < (positions + 1) // 2}
        if not wanted:
            break
        for board, score, is_sharp in quick_game(judge, start):
            is_ordinary = board.ply() >= ORDINARY_PLY and abs(score) <= LEVEL_SCORE and not board.is_check()
            kind = "sharp" if is_sharp else "ordinary" if is_ordinary else ""
            if kind in wanted:
                wanted.remove(kind)
                chosen[kind].append(board.fen())
            if not wanted:
                break
    judge.configure({"MultiPV": 1})
    return chosen


def score_moves(judge: Engine, fen: str, nodes: int) -> Scores:
    def score(move: str, nodes: int) -> int:
        return as_number(*last_score(judge.ask(f"go nodes {nodes} searchmoves {move}", "bestmove")))

    best = judge.ask(f"ucinewgame\nposition fen {fen}\ngo nodes {nodes}", "bestmove")[-1].split()[1]
    scores = {move.uci(): score(move.uci(), nodes // SHORT_PARTS) for move in chess.Board(fen).legal_moves}
    ranked = sorted(scores, key=lambda move: (move != best, -scores[move]))[:CONTENDERS]
    near = [move for move in ranked if scores[best] - scores[move] <= CONTENDER_GAP]
    return scores | {move: score(move, nodes) for move in near}


def judged(candor: str, program: str) -> dict[str, dict[str, Scores]]:
    """By kind of position, and then by FEN."""
    positions, nodes, seed = count("POSITIONS", 200), count("NODES", 200_000), count("SEED", 1)
    kept = KEPT / f"{Path(program).stem}-{positions}-{nodes}-{seed}.json"
    if not kept.exists():
        with Engine(program) as judge:
            chosen = choose(judge, openings(candor, 10 * positions, seed), positions)
            truth = {
                kind: {fen: score_moves(judge, fen, nodes) for fen in fens} for kind, fens in chosen.items()
            }
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(truth))
    return dict(json.loads(kept.read_text()))
