"""Running exported players as their courses do."""

import json
import subprocess
import sys
from pathlib import Path

from support import random_positions

from games.rules import is_over

OLD_PYTHONS = sorted(Path.home().glob(".pyenv/versions/3.8*/bin/python"))[:1]

PYTHONS = [sys.executable, *OLD_PYTHONS]

# Scores boards through the course's own interface, and for the side to move.
SCORER = """
import json, runpy, sys
from types import SimpleNamespace as Thing
file = runpy.run_path(sys.argv[1])
def konane(rows, side):
    node = file["MinimaxNode"]([list(row) for row in rows], [], 0, "BW"[side])
    return file["MinimaxPlayer"](len(rows), 1).staticEval(node) * (1 - 2 * side)
def othello(rows, side):
    ring = ["." * 10, *("." + row + "." for row in rows), "." * 10]
    array = [["B.W".index(disc) - 1 for disc in row] for row in ring]
    return file["heuristic"](Thing(array=array)) * (2 * side - 1)
def checkers(rows, side):
    def pieces(color):
        return [Thing(row=r, col=c, king=s.isupper()) for r, row in enumerate(rows)
                for c, s in enumerate(row) if s.lower() == ("w" if color[1] else "r")]
    return file["minimax"](Thing(get_all_pieces=pieces), 0, side, None)[0] * (2 * side - 1)
print(json.dumps([globals()[sys.argv[2]](*case) for case in json.load(sys.stdin)]))
"""


def unfinished(game, count):
    return [each for each in random_positions(game, count) if not game.rule(is_over)(each)]


def exported_scores(path, game, positions, python=sys.executable):
    finished = subprocess.run(
        [python, "-I", "-S", "-c", SCORER, path, game.name.partition("-")[0]],
        input=json.dumps([(game.rows(each), each.side) for each in positions]),
        capture_output=True,
        text=True,
    )
    assert not finished.stderr
    return json.loads(finished.stdout)  # so importing it printed nothing
