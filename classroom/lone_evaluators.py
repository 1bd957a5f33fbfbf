"""Whether `FILE.py:NAME` is an evaluator alone, or a player that chooses its own moves.

Only the source is read, because the answer decides which rules a game of checkers has.
"""

import ast
import re
from pathlib import Path

from classroom.course import Course
from classroom.submissions.files import is_code
from classroom.submissions.sources import program_files, source_of
from evolve.players.evaluators.player import is_lone
from evolve.players.host.protocol import EVALUATOR_WORDS
from evolve.players.host.scaffold import project_folder
from evolve.players.python2.conversion import from_python_2, parse

_CHOOSER = r"(?i)^(choose|pick|select|play$)|(best|next|get|find|make|random|my)_?move$"


def names_lone_evaluator(course: Course | None, file: Path, name: str | None) -> bool:
    if name and (is_lone(name) or "." in name):
        return True
    if not is_code(file.name):
        return False
    texts = [source_of(module) for module in program_files(file).imported]
    if not name:
        return _has_only_evaluators(course, file, texts)
    trees = (parse(text) or parse(from_python_2(text) or "") for text in texts)
    for statement in (each for tree in trees if tree for each in tree.body):
        match statement:
            case ast.ClassDef() if statement.name == name:
                return False
            case ast.FunctionDef() if statement.name == name:
                if course:
                    return not course.plays_function(statement, "\n".join(texts))
                return not _chooses_moves(statement)
    if re.search(rf"(?m)^[ \t]+def\s+{name}\b", "\n".join(texts)):  # a method
        return True
    # It is assigned, or misspelt: the file is then taken for what it seems to be.
    return not (course.defines_player(texts[0]) if course else re.search(_CHOOSER, name))


def _has_only_evaluators(course: Course | None, file: Path, texts: list[str]) -> bool:
    """Whether a file that is given with no name has an evaluator, and no player of any kind."""
    if not re.search(rf"(?i)\bdef\s+\w*({EVALUATOR_WORDS}|value)", texts[0]):
        return False
    if not course:
        return not re.search(r"(?m)^(def\s+|from.*\b)?choose_move\b", texts[0])
    kit = "|".join((*course.rules, *course.others))
    uses_kit = re.search(rf"(?m)^\s*(from|import)\s+({kit})\b", texts[0])
    is_in_kit = project_folder(file.absolute()) != file.absolute().parent
    return not (uses_kit or is_in_kit or any(map(course.defines_player, texts)))


def _chooses_moves(function: ast.FunctionDef) -> bool:
    takes_limit = any(each.arg in ("depth", "seconds") for each in function.args.args)
    is_named_so = re.search(_CHOOSER, function.name)
    return bool(takes_limit or is_named_so) and not re.search(
        EVALUATOR_WORDS, function.name.lower()
    )
