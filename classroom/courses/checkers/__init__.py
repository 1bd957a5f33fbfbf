"""The checkers course."""

import ast
import re
from collections.abc import Iterable
from pathlib import Path

from classroom.course import Course
from evolve.players.host.protocol import EVALUATOR_WORDS
from evolve.players.host.scaffold import project_folder
from evolve.players.worker.binding import has_role

_ANOTHER_GAME = r"\bdef\s+getMove\b|chooseMove"
_ANY_SEARCH = r"\w+(?=\s*\([^)]*\b(?:alpha|max_player)\b)"  # whatever its author called it


class CheckersCourse(Course):
    def plays_function(self, function: ast.FunctionDef, source: str) -> bool:
        """A search, which is told a depth."""
        names = [each.arg for each in function.args.args]
        is_told_depth = len(names) > 3 or any(has_role(name, "depth") for name in names)
        return is_told_depth and not re.search(EVALUATOR_WORDS, function.name.lower())

    def unimported_files(self, main: Path, source: str) -> Iterable[Path]:
        """The board's package may be renamed, or its modules may lie beside the search."""
        root = project_folder(main)
        if root != main.parent:
            renamed = sorted(board.parent for board in root.glob("[!.]*/board.py"))
            packages = [root / "checkers", *renamed, main.parent, root]
        elif re.search(_ANOTHER_GAME, source):
            packages = []
        else:
            packages = [root / "checkers", *(board.parent for board in root.glob("board.py"))]
        names = sorted({Path(name).name for name in self.scaffold_files})
        return [package / name for package in packages for name in names]


COURSE = CheckersCourse(
    package=__name__,
    adapter="adapter:CheckersAdapter",
    probe="probe:CheckersProbe",
    game="checkers-classroom",
    symbols="rRwW.",
    sizes=range(8, 9),
    student_file="minimax/algorithm.py",
    student_parts=("minimax",),
    player_marks=("minimax", _ANY_SEARCH),
    fallback_depth=3,
    others=("checkers", "minimax"),
    game_functions=("minimax",),
    side_names=("Red", "White"),
    scoring="checks:scoring",
)
