"""CPU time that exported Konane players take to search the same positions to one depth.

    python scripts/export_speed.py [--features core | --player PLAYER] [--depth 6] [--against FILE]

FILE is another export of the same weights, such as an earlier release's, and must choose the same
moves. Without it the kit's own player is the yardstick. The two take turns, and every search starts
with empty tables. With FILE, timed play is compared too: FILE gets a CPU second a move, and the new
export a fifth of that.
"""

import argparse
import gc
import random
import runpy
import tempfile
import time
from math import inf
from pathlib import Path

import plytune
from classroom.courses import find_course
from evolve.players.worker.imports import private_kit_module
from features import LIBRARIES

PLIES = range(4, 40, 4)
MIDDLE_GAME_STONES = 38  # with fewer, a timed search may see the end and stop early


def sample_boards(rules, games):
    chooser = random.Random(0)
    for _ in range(games):
        board = rules.board
        for ply in range(max(PLIES) + 1):
            side = "BW"[ply % 2]
            if not (moves := rules.generateMoves(board, side)):
                break
            if ply in PLIES:
                yield board, side
            board = rules.nextBoard(board, side, chooser.choice(moves))


def timed_move(player_class, depth, board, side):
    player = player_class(8, depth)
    player.initialize(side)
    player.timeLimit = inf
    started = time.process_time()
    move = player.getMove(board)
    return move, time.process_time() - started


def depth_reached(player_class, seconds, board, side):
    player_class.getMove.__globals__["monotonic"] = time.process_time
    player = player_class(8)
    player.initialize(side)
    player.timeLimit = (seconds + 0.03) / 0.9  # undoes the player's margin of safety
    player.getMove(board)
    return player.depthReached


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--features", default="core", help="given seeded random weights")
    parser.add_argument("--player")
    parser.add_argument("--depth", type=int, default=6)
    parser.add_argument("--games", type=int, default=2, help="from which the positions come")
    parser.add_argument("--against", metavar="FILE")
    arguments = parser.parse_args()
    chooser, names = random.Random(0), LIBRARIES["konane"].select(arguments.features)
    weights = {name: chooser.uniform(1, 10) for name in names}
    player = arguments.player or plytune.Weights(game="konane", weights=weights)
    kit = private_kit_module(find_course("konane").kit_folder, "minimax")
    with tempfile.TemporaryDirectory() as folder:
        path = plytune.export("konane", player, out=Path(folder, "minimax.py")).path
        exported = runpy.run_path(str(path))["MinimaxPlayer"]
    other = (runpy.run_path(arguments.against) if arguments.against else vars(kit))["MinimaxPlayer"]

    ours = theirs = 0.0
    boards = list(sample_boards(kit.Konane(8), arguments.games))
    gc.freeze()  # or the searches would pay for collecting plytune's own objects
    for board, side in boards:
        move, seconds = timed_move(exported, arguments.depth, board, side)
        other_move, other_seconds = timed_move(other, arguments.depth, board, side)
        if arguments.against and move != other_move:
            raise SystemExit(f"The moves differ, {move} and {other_move}, on {board}.")
        ours, theirs = ours + seconds, theirs + other_seconds
    print(f"exported {ours:.2f} s, the other {theirs:.2f} s, ratio {theirs / ours:.1f}")
    if arguments.against:
        early = [each for each in boards if 64 - str(each[0]).count(".") >= MIDDLE_GAME_STONES]
        for name, player_class, seconds in ("exported", exported, 0.2), ("the other", other, 1):
            depths = [depth_reached(player_class, seconds, *each) for each in early]
            print(f"{name} reaches depth {sum(depths) / len(depths):.1f} in {seconds} s")


if __name__ == "__main__":
    main()
