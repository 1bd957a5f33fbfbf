"""A small UCI engine: `uci_stand_in.py LOG [VICE]`. It logs what it is told.

It mates in one if it can, and otherwise plays the first move in alphabetical order. With a vice,
it misbehaves once, at its first `go`.
"""

import os
import sys
from pathlib import Path

import chess

OPTIONS = """\
option name Hash type spin default 16 min 1 max 1024
option name Threads type spin default 4 min 1 max 8
option name Skill Level type spin default 20 min 0 max 20
option name UCI_Elo type spin default 1500 min 1000 max 3000
option name MultiPV type spin default 1 min 1 max 3
option name Ponder type check default true
option name King Safety type spin default 100 min 0 max 400
option name PieceDevelopment type spin default 10 min -50 max 50
option name Null Move type check default true
option name Style type combo default Solid var Solid var Very Risky
option name LmrBase type string default 0.75"""

log, vice = Path(sys.argv[1]), "".join(sys.argv[2:])
board = chess.Board()


def say(text):
    print(text, flush=True)


def misbehave():
    if vice == "crash":
        os._exit(3)
    while vice == "flood":
        print("info string chatter\n" * 1000)
    say({"illegal": "bestmove a1h8", "null": "bestmove 0000", "hang": ""}[vice])


def go():
    moves = sorted(board.legal_moves, key=lambda m: (not board.gives_checkmate(m), m.uci()))
    say("info depth 1 score cp 1 nodes 5 pv " + moves[0].uci())
    for number, move in enumerate(moves[:3], start=1):
        score = "mate 1" if board.gives_checkmate(move) else f"cp {40 - 10 * number}"
        say(f"info depth 2 multipv {number} score {score} nodes 70 pv {move.uci()}")
    say("info depth 3 score cp 500 lowerbound nodes 75")
    say(f"info nodes 77 time 1\ninfo string score cp 999\nbestmove {moves[0].uci()} ponder z9z9")


say("A banner, before the protocol begins")
for line in sys.stdin:
    is_first_go = bool(vice) and line.startswith("go") and "\ngo" not in log.read_text()
    with log.open("a") as file:
        file.write(line)
    match line.split():
        case ["uci"] if vice == "xboard":
            say("Error (unknown command): uci")
        case ["uci"]:
            say(f"id name Stand-in\n{OPTIONS}\nuciok")
        case ["isready"]:
            say("readyok")
        case ["position", *words]:
            start, _, played = " ".join(words).partition(" moves ")
            board = chess.Board() if start == "startpos" else chess.Board(start[len("fen ") :])
            for each in played.split():
                board.push_uci(each)
        case ["go", *_]:
            misbehave() if is_first_go else go()
