"""Trying a module that holds a user's code, in a Python that has none of our packages."""

import ast
import json
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from features.boards import rows_and_side
from features.evaluator import Evaluator
from games import rules
from games.rules import Position
from reports.export.module.form import why_no_rows
from search.kernels.scores import margin_score

GAMES, POSITIONS_A_GAME, LONGEST_GAME = 8, 8, 300
PATIENCE = 300  # seconds

SCRIPT = """
import json, sys, player
for moves, rows, score, legal in json.load(sys.stdin):
    board, side = player.replay(moves)
    for each in (board, rows) if rows else (board,):
        if (player.evaluate(each, side), player.legal_moves(each, side)) != (score, legal):
            sys.exit("it differs from plytune after the moves " + str(moves))
    if not moves:
        player.choose_move(board, side, 1)
"""


def packages_needed(source: str) -> list[str]:
    """Those that it imports, anywhere, from outside the standard library."""
    modules = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append(node.module or "")
    return sorted({each.partition(".")[0] for each in modules} - sys.stdlib_module_names)


def fault_in(source: str, evaluator: Evaluator) -> str | None:
    """How it fails to give our scores and moves in some random games, if it does."""
    flags = ["-B", "-E", *(() if packages_needed(source) else ("-S",))]
    with TemporaryDirectory() as folder:
        Path(folder, "player.py").write_text(source, "utf-8")
        try:
            finished = subprocess.run(
                [sys.executable, *flags, "-X", "utf8", "-c", SCRIPT],
                input=json.dumps(_cases(evaluator)).encode(),
                capture_output=True,
                cwd=folder,
                timeout=PATIENCE,
            )
        except subprocess.TimeoutExpired:
            return f"it was still playing after {PATIENCE} seconds"
    last_line = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return (last_line or "it crashed") if finished.returncode else None


def _cases(evaluator: Evaluator) -> list[tuple[Any, ...]]:
    game, chooser, cases = evaluator.game, Random(0), []
    reads_rows = not why_no_rows(game)

    def case(position: Position, played: list[str]) -> tuple[Any, ...]:
        legal = [game.format_move(move) for move in game.legal_moves(position)]
        if not legal:
            return played, None, margin_score(game.rule(rules.final_margin)(position), 0), legal
        rows = rows_and_side(game, position)[0] if reads_rows and legal != ["pass"] else None
        return played, rows, int(evaluator.score(position)), legal

    for _ in range(GAMES):
        line, played = [game.start()], list[str]()
        while len(played) < LONGEST_GAME and (moves := game.legal_moves(line[-1])):
            played.append(game.format_move(move := chooser.choice(moves)))
            line.append(game.play(line[-1], move))
        plies = {0, *range(len(played), 0, -max(len(played) // POSITIONS_A_GAME, 1))}
        cases += [case(line[ply], played[:ply]) for ply in sorted(plies)]
    return cases
