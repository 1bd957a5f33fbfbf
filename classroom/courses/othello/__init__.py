"""The Othello course."""

import ast
import re
from collections.abc import Sequence

from classroom.course import Course

_KIT_BOARD = (
    r"[oO]thelloBoard|(?<!\bnp)(?<!numpy)\.array\b|\.scores\(\)|\._?legalMoves\(|\.makeMove\("
)


class OthelloCourse(Course):
    def plays_function(self, function: ast.FunctionDef, source: str) -> bool:
        """A heuristic of one board, unless it reads that board in a way that is not the kit's."""
        needed = function.args.args[: len(function.args.args) - len(function.args.defaults)]
        names = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        if len(needed) != 1:
            return False
        return needed[0].arg not in names or re.search(_KIT_BOARD, source) is not None

    def spell(self, path: Sequence[tuple[int, int]]) -> str:
        return str(path[0])


COURSE = OthelloCourse(
    package=__name__,
    adapter="adapter:OthelloAdapter",
    probe="probe:OthelloProbe",
    game="othello",
    symbols="BW.",
    sizes=range(8, 9),
    student_file="othelloPlayers.py",
    student_parts=("heuristic", "ComputerPlayer.chooseMove", "ComputerPlayer.alphaBeta"),
    player_marks=("heuristic", "chooseMove"),
    fallback_depth=3,
    rules={"othelloBoard": rb"\bclass OthelloBoard\b"},
    rules_classes=("OthelloBoard", "Game"),
    others=("othelloPlayers",),
    game_functions=("playGame", "chooseMove"),
    allows_passing=True,
    has_heuristic=True,
    wants_write_up=False,
    first_row=1,
)
