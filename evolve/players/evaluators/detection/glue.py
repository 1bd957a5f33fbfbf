"""A few lines in the form that always works, which call a function that plytune cannot read."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from evolve.players.evaluators.detection.program import last_part
from evolve.players.evaluators.detection.wording import shown
from evolve.players.evaluators.reading import CONSTRUCTOR, FILE, OWN, PIECE, START, Reading
from games.chess import Chess
from games.game import Game
from games.plain import PlainGame

NAME, BLANK = "evaluate_for_plytune", "..."
_OF_KALAH = {"row": "", "pits": "[:6]", "store": "[6]"}
_SEEDS = {
    "0": "south",
    "1": "north",
    "side": "(south, north)[side]",
    "other": "(north, south)[side]",
}


def glue(
    reading: Reading, function: Any, game: Game, blanks: list[str], hint: Callable[[str], str]
) -> str:
    """It follows the Reading as far as that goes. `blanks` are places that the user must fill."""
    lines, facts = _opening(reading, game)
    feeds = {place: fact for place, fact in reading.feeds if not place.startswith(START)}
    feeds |= dict.fromkeys(blanks, BLANK)

    def expression(place: str) -> str:
        word, _, rest = feeds.get(place, BLANK).partition("/")
        if word == "new":
            given = (p for p in feeds if p.rpartition(".")[0] == f"{place}.{CONSTRUCTOR}")
            module, _, maker = rest.partition("/")[0].rpartition(".")
            if module:
                lines.insert(0, f"from {module} import {maker}")
            return f"{maker}({', '.join(f'{last_part(p)}={expression(p)}' for p in given)})"
        if word in _OF_KALAH:
            return _SEEDS[rest] + _OF_KALAH[word]
        return (
            shown(rest) if word == "value" else "{}" if word == "memo" else facts.get(word, BLANK)
        )

    parameters = [
        name
        for name, each in inspect.signature(function).parameters.items()
        if name in feeds or (each.default is each.empty and each.kind <= each.POSITIONAL_OR_KEYWORD)
    ]
    objects = {each: f"my_{each}" for each in parameters if feeds.get(each, "").startswith("new/")}
    for place in feeds:
        root, dot, path = place.partition(".")
        if f".{CONSTRUCTOR}." in place or (root in parameters and root not in objects):
            continue
        owner = objects.get(root) or (root if dot else f"globals()[{root!r}]")
        target = owner + re.sub(r"\.(\d+)", r"[\1]", dot + path)
        lines.append(f"{target} = {expression(place)}")
        word, *codes = feeds[place].split("/")
        lines += [f"{target}.{method}()" for method in codes[1:] if word == "new"]
    for each in parameters:
        if each not in objects and expression(each) == BLANK:
            objects[each] = f"my_{each}"
            lines.append(f"my_{each} = {BLANK}  # {hint(each)}")
    arguments = ", ".join(objects.get(each) or expression(each) for each in parameters)
    lines.append(f"return {reading.name}({arguments})  # make it high when `side` stands well")
    body = "".join(f"\n        {line}" for line in lines)
    proviso = f", with each {BLANK} filled in" if BLANK in body else ""
    advice = f"Add this to the file{proviso}, and name {FILE}:{NAME}"
    return f"{advice}\n\n    def {NAME}(board, side):{body}"


def _opening(reading: Reading, game: Game) -> tuple[list[str], dict[str, str]]:
    """The lines that translate the board, and then the expression for each fact."""
    if reading.board == OWN or isinstance(game, PlainGame | Chess):
        return [], {"board": "board", "side": "side", "mover": "side"}
    if game.geometry.counts:
        lines = [
            "south, north = board[1][1:], board[0][-2::-1]  # six pits as sown, then the store",
            "players = [1, 2]  # your own codes for South, who moves first, and for North",
        ]
        sides = {"side": "players[side]", "mover": "players[side]", "other": "players[1 - side]"}
        return lines, {"board": "south + north", "stores": "[south[6], north[6]]"} | sides
    symbols = game.geometry.symbols
    is_known = len(reading.cells) >= len(symbols) and PIECE not in reading.cells
    codes = map(shown, reading.cells) if is_known else map(str, range(len(symbols)))
    pairs = ", ".join(f"{ours!r}: {code}" for ours, code in zip(symbols, codes, strict=False))
    lines = [
        f"codes = {{{pairs}}}  # your own are on the right",
        "rows = [[codes[cell] for cell in row] for row in board]  # the top row is first",
    ]
    board = "rows[::-1]" if reading.origin.startswith("bottom") else "rows"
    if reading.type in ("array", "floats"):
        lines.insert(0, "import numpy")
        board = f"numpy.array({board})"
    other = f"codes[{symbols[2]!r} if side == {symbols[1]!r} else {symbols[1]!r}]"
    return lines, {"board": board, "side": "codes[side]", "mover": "codes[side]", "other": other}
