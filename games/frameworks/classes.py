"""The classes in some source files that have a framework's methods. Nothing is run."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from games.frameworks.building import ONE_PLAYER, PLAYERS
from games.frameworks.styles import STYLES, Rules, style_with
from games.user import COURSE_GAMES

METHODS_WANTED = (
    "A game has the methods actions, result and utility (aima-python); or possible_moves, "
    "make_move and is_over (easyAI); or get_legal_moves, apply_move, forecast_move and is_winner "
    "(Isolation)."
)
MAY_HOLD_RULES = re.compile(rf"\bdef\s+({'|'.join(each.marks[0] for each in STYLES)})\b")


@dataclass(frozen=True)
class GameClass:
    file: Path
    name: str
    style: type[Rules]
    bases: tuple[str, ...]  # all the way up
    constructor: ast.FunctionDef | None


def game_name(class_name: str, style: type[Rules]) -> str:
    """ConnectFour is connect-four."""
    if (style.style, class_name) == ("Isolation", "Board"):
        return "isolation"
    name = hyphenated(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", class_name)) or "game"
    return f"my-{name}" if name in COURSE_GAMES else name


def hyphenated(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))


def game_classes(trees: Mapping[Path, ast.Module]) -> Iterator[GameClass]:
    defined = [
        (file, node)
        for file, tree in trees.items()
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    ]

    def lineage(file: Path, node: ast.ClassDef, heirs: list[ast.ClassDef]) -> list[ast.ClassDef]:
        """A base is looked for in its heir's own file first."""
        line = [*heirs, node]
        for name in (ast.unparse(each).rpartition(".")[2] for each in node.bases):
            named = [(f, each) for f, each in defined if each.name == name and each not in line]
            if named:
                line = lineage(*min(named, key=lambda found: found[0] != file), line)
        return line

    for file, node in defined:
        line = lineage(file, node, [])
        functions = (f for each in line[::-1] for f in each.body if isinstance(f, ast.FunctionDef))
        methods = {each.name: each for each in functions if not _is_abstract(each)}
        if style := style_with(methods.__contains__):
            bases = tuple(each.name for each in line[1:])
            yield GameClass(file, node.name, style, bases, methods.get("__init__"))


def _is_abstract(method: ast.FunctionDef) -> bool:
    match method.body[-1]:
        case ast.Raise() | ast.Pass() | ast.Expr(ast.Constant() | ast.Name()):
            return len(method.body) <= 1 + bool(ast.get_docstring(method))
    return False


def calls_of(name: str, tree: ast.Module) -> list[ast.Call]:
    calls = (each for each in ast.walk(tree) if isinstance(each, ast.Call))
    return [each for each in calls if ast.unparse(each.func).rpartition(".")[2] == name]


def as_called(found: GameClass, trees: Mapping[Path, ast.Module]) -> str:
    """Its name, with the arguments that it cannot do without, as the program itself gives them."""
    declared = found.constructor.args if found.constructor else None
    names = [each.arg for each in declared.args[1:]] if declared else []
    required = names[: len(names) - len(declared.defaults)] if declared else []
    wanted = [each for each in required if not re.fullmatch(f"{PLAYERS}|{ONE_PLAYER}", each)]
    for tree in trees.values() if wanted else ():
        settings = {
            ast.unparse(each.targets[0]): each.value
            for each in ast.walk(tree)
            if isinstance(each, ast.Assign)
        }
        for call in calls_of(found.name, tree):
            given = dict(zip(names, call.args, strict=False))
            given |= {str(each.arg): each.value for each in call.keywords}
            with suppress(KeyError, ValueError):
                nodes = (settings.get(ast.unparse(given[each]), given[each]) for each in wanted)
                values = zip(wanted, map(ast.literal_eval, nodes), strict=True)
                return f"{found.name}({', '.join(f'{k}={v!r}' for k, v in values)})"
    return found.name
