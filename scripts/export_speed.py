"""Nodes a second of an exported Konane player, beside the kit's list-based one.

    python scripts/export_speed.py [--features core | --player PLAYER] [--depth 4]

Both search the same positions to the same depth, in turns. A node is a call of the recursive
search function. Each position counts with its best CPU time of three.
"""

import argparse
import random
import runpy
import tempfile
import time
from pathlib import Path

import plytune
from classroom import find_course
from classroom.worker.imports import private_kit_module
from features import LIBRARIES

ROUNDS = 3
PLIES = range(4, 40, 4)


def sample_boards(rules, games=2):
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


def seconds(player, board, side):
    player.initialize(side)
    started = time.process_time()
    player.getMove(board)
    return time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--features", default="core", help="given seeded random weights")
    parser.add_argument("--player")
    parser.add_argument("--depth", type=int, default=4)
    arguments = parser.parse_args()
    chooser, names = random.Random(0), LIBRARIES["konane"].select(arguments.features)
    weights = {name: chooser.uniform(1, 10) for name in names}
    player = arguments.player or plytune.Weights(game="konane", weights=weights)
    kit = private_kit_module(find_course("konane").kit_folder, "minimax")
    with tempfile.TemporaryDirectory() as folder:
        path = plytune.export("konane", player, out=Path(folder, "minimax.py")).path
        exported = runpy.run_path(str(path))["MinimaxPlayer"](8, arguments.depth)

    class Counting(kit.MinimaxPlayer):  # never timed
        nodes = 0

        def alphaBetaMinimax(self, *arguments):
            self.nodes += 1
            return super().alphaBetaMinimax(*arguments)

    counting, plain = Counting(8, arguments.depth), kit.MinimaxPlayer(8, arguments.depth)
    exported_nodes, kit_time, exported_time = 0, 0.0, 0.0
    for board, side in sample_boards(kit.Konane(8)):
        seconds(counting, board, side)
        rounds = [[seconds(each, board, side) for each in (plain, exported)] for _ in range(ROUNDS)]
        kit_time += min(pair[0] for pair in rounds)
        exported_time += min(pair[1] for pair in rounds)
        exported_nodes += exported.nodes
    kit_rate, exported_rate = counting.nodes / kit_time, exported_nodes / exported_time
    print(f"kit       {counting.nodes:9,} nodes in {kit_time:.2f} s, {kit_rate:9,.0f} a second")
    print(f"exported  {exported_nodes:9,} nodes in {exported_time:.2f} s, {exported_rate:9,.0f}")
    print(f"ratio     {exported_rate / kit_rate:.1f}")


if __name__ == "__main__":
    main()
