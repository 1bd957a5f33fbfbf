"""Shapes as an ordinary plugin."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence

from features.shapes import wording
from features.shapes.planes import SHARED_HELPERS, Planes, planes_of
from features.shapes.shape import BOARD, SUBJECT, UNTURNED, Condition, Offset, Shape, Turn
from games.game import Game

WIDTH = 100
INDENT = " " * 4
MOVERS = ("beside", "diagonal_to", "down", "left", "right", "up")
NEIGHBOURS = {
    "beside": {(-1, 0), (1, 0), (0, -1), (0, 1)},
    "diagonal_to": {(-1, -1), (-1, 1), (1, -1), (1, 1)},
}


def plugin_source(game: Game, shapes: Mapping[str, Shape]) -> str:
    planes = planes_of(game)
    functions = "\n\n".join(_function(game, planes, *each) for each in shapes.items())
    constants = ""
    for name, code in reversed(planes.constants.items()):
        constants = f"{name} = {code}\n" * _mentions(constants + functions, name) + constants
    if planes.layout:
        constants += f"up, down, left, right = steps_on{planes.layout}\n"
    own_helpers = (*planes.helpers, *filter(None, [planes.viewpoint]))
    offered = {
        "plytune.plugin": [
            *("count", "feature", "pieces", "steps_on"),
            *(() if planes.layout else MOVERS),
            *(each.__name__ for each in SHARED_HELPERS),
        ],
        f"plytune.plugin.{planes.module}": [each.__name__ for each in own_helpers if planes.module],
    }
    imports = "".join(
        _import(module, used)
        for module, names in offered.items()
        if (used := sorted(name for name in names if _calls(constants + functions, name)))
    )
    ahead = "up the board" if set(planes.views) == {UNTURNED} else "up in each diagram"
    title = f'"""Features for {game.name}, found by `plytune discover`. Ahead is {ahead}."""\n'
    return "\n".join(filter(None, [title, imports, constants])) + f"\n\n{functions}"


def _function(game: Game, planes: Planes, name: str, shape: Shape) -> str:
    lines = [
        *textwrap.wrap(f'"""{wording.sentence(shape, planes)}"""', WIDTH - len(INDENT)),
        *(f"# {line}".rstrip() for line in wording.diagram(shape, planes) if len(shape.cells) > 1),
    ]
    if planes.viewpoint:
        lines.append(f"position = {planes.viewpoint.__name__}(position)")
    if len(shape.cells) == 1:
        lines.append(f"return count({_squares(shape.tests, planes)})")
    else:
        on_board = (tests for tests in shape.cells.values() if not wording.is_off_board(tests))
        lines += {f"{wording.cell_name(t, planes)} = {_squares(t, planes)}": 0 for t in on_board}
        first, second = (_counting(shape, planes, view) for view in planes.views)
        if sorted(first) != sorted(second):
            lines += ["if position.side:", *(INDENT + line for line in second)]
        lines += first
    header = f"@feature({json.dumps(game.name)}, minus_opponent=True)\ndef {name}(position):\n"
    return header + textwrap.indent("\n".join(lines), INDENT) + "\n"


def _squares(tests: Sequence[Condition], planes: Planes) -> str:
    codes = ((t.holds, planes.by_name[t.plane].code) for t in planes.in_order(tests))
    grouped = ((holds, f"({code})" if tests[1:] and " " in code else code) for holds, code in codes)
    return " & ".join("~" * (not holds) + code for holds, code in grouped)


def _counting(shape: Shape, planes: Planes, view: Turn) -> list[str]:
    subject, *others = (wording.cell_name(tests, planes) for tests in shape.cells.values())
    ways = [
        {view.of(offset): tests for offset, tests in each.cells.items() if offset != SUBJECT}
        for each in shape.orientations(planes.turns)
    ]
    offsets = {offset for way in ways for offset in way}
    helper = next((name for name, steps in NEIGHBOURS.items() if steps == offsets), None)
    is_on_board = all(test.plane != BOARD for test in shape.tests)
    if helper and len(others) == 1 and is_on_board and not (shape.counts_each or planes.layout):
        return [f"return count({subject} & {helper}({others[0]}))"]
    terms = [" & ".join(_seen_from_subject(*cell, planes) for cell in way.items()) for way in ways]
    if shape.counts_each or len(terms) == 1:
        return _assigned("return", "+", [f"count({subject} & {term})" for term in terms])
    return [*_assigned("matching =", "|", terms), f"return count({subject} & matching)"]


def _seen_from_subject(offset: Offset, tests: Sequence[Condition], planes: Planes) -> str:
    """A cell's squares, moved back onto the subjects that have it."""
    is_off_board = wording.is_off_board(tests)
    code = planes.by_name[BOARD].code if is_off_board else wording.cell_name(tests, planes)
    for steps, ways in zip(offset[::-1], (("right", "left"), ("down", "up")), strict=True):
        for _ in range(abs(steps)):
            code = f"{ways[steps > 0]}({code})"
    return "~" * is_off_board + code


def _assigned(lead: str, operator: str, terms: list[str]) -> list[str]:
    line = f"{lead} {f' {operator} '.join(terms)}"
    if len(INDENT + line) <= WIDTH:
        return [line]
    return [f"{lead} (", INDENT + terms[0], *(f"{INDENT}{operator} {t}" for t in terms[1:]), ")"]


def _import(module: str, names: list[str]) -> str:
    line = f"from {module} import {', '.join(names)}\n"
    listed = "".join(f"{INDENT}{name},\n" for name in names)
    return line if len(line) <= WIDTH else f"from {module} import (\n{listed})\n"


def _mentions(code: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}\b", code))


def _calls(code: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}\(", code))
