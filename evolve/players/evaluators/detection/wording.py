"""Telling the user how a function is read, or how to make it readable."""

from evolve.players.evaluators.reading import (
    CONSTRUCTOR,
    DIFFERENCE,
    OWN,
    PIECE,
    SETS,
    Reading,
    is_name,
    literal,
)
from games.chess import Chess
from games.game import Game
from games.othello import Othello
from games.plain import PlainGame

_TYPES = {
    "lists": ("lists", "list"),
    "tuples": ("tuples", "tuple"),
    "strings": ("strings", "string"),
    "array": ("a numpy array", "numpy array"),
    "floats": ("a numpy array of floats", "numpy array of floats"),
}
_SHAPES = {
    "rows": "{by} ({type})",
    "flat": "a flat {one}, {each} by {each}",
    "framed": "{by} ({type}) with a border",
    "padded": "a flat {one} with a border",
    "chequered": "{by} ({type})",
    "dark": "{by} ({type}) of the dark squares",
    "dark-flat": "a flat {one} of the dark squares",
    "stacks": "columns ({type}) that hold only their stones",
    "dict": "a dictionary by ({pair})",
    "dict-from-1": "a dictionary by ({pair}), counted from 1",
    "sparse": "a dictionary of the stones by ({pair})",
    "sparse-from-1": "a dictionary of the stones by ({pair}), counted from 1",
    "points": "each side's stones as ({pair}) pairs",
    "bits": "each side's stones as bits, {each} by {each}",
    "padded-bits": "each side's stones as bits, with a spare bit above each column",
    "ring": "South's pits and store and then North's, in the order of sowing",
    "ring-from-store": "North's store, South's pits and store, and North's pits",
    "sides": "each side's pits and store, in the order of sowing",
    "sides-dict": "a dictionary of each side's pits and store, in the order of sowing",
    "sides-facing": "North's store and pits, above South's pits and store",
    "pits": "each side's pits, in the order of sowing",
    "pits-first-reversed": "each side's pits, South's against the order of sowing",
    "pits-second-reversed": "each side's pits, North's against the order of sowing",
    "pits-flat": "South's pits and then North's, in the order of sowing",
}
_TOLD = {
    "plies/0": "the number of plies played",
    "count/0": "the number of empty squares",
    "count/12": "the number of stones",
}


def shown(code: str) -> str:
    """A code as Python would write it."""
    return code.removeprefix(".") if is_name(code) else repr(literal(code))


def describe(
    reading: Reading, game: Game, is_way_up_known: bool = True, are_colours_known: bool = True
) -> str:
    """One sentence."""
    facts = {fact.partition("/")[0]: place for place, fact in reversed(reading.feeds)}
    board = _board(reading, game, is_way_up_known, are_colours_known)
    place = facts.get("board", "").replace(f".{CONSTRUCTOR}.", ".")
    sides = ""
    if reading.sides and {"side", "mover", "other"} & set(facts):
        codes = zip(map(shown, reading.sides), game.side_names, strict=True)
        sides = f"; a side is {' or '.join(f'{code} for {name}' for code, name in codes)}"
    where = f", as {place}," if "." in place else ""
    told = (
        f"; {p} is {_TOLD[fact]}" for p, fact in reading.feeds if fact in _TOLD and "." not in p
    )
    return f"{reading.name} gets{where} {board}{sides}{''.join(told)}; {_score(reading, game)}"


def _board(reading: Reading, game: Game, is_way_up_known: bool, are_colours_known: bool) -> str:
    if reading.board == OWN:
        if any(fact == "text" for _, fact in reading.feeds):
            return "the position as text"
        if isinstance(game, Chess):
            return "a chess.Board"
        return "the game's own state" if isinstance(game, PlainGame) else "a feature's board"
    pair = "column, row" if reading.by == "columns" else "row, column"
    by, (many, one) = reading.by or "rows", _TYPES.get(reading.type, _TYPES["lists"])
    text = _SHAPES[reading.board].format(by=by, each=by[:-1], pair=pair, type=many, one=one)
    if reading.origin:
        text += f" from the {reading.origin.replace('-', ' ')}"
        is_mirrored = isinstance(game, Othello) and reading.origin == "top-right"
        text += " (its start position is the mirror image of the usual one)" * is_mirrored
        text += "" if is_way_up_known else " (it scores the same either way up)"
    if PIECE in reading.cells:
        return f"{text}, with its own objects for the pieces"
    if not reading.cells or reading.board in SETS:
        return text
    names = ["empty", *game.side_names]
    codes = [f"{shown(code)} for {name}" for code, name in zip(reading.cells, names, strict=False)]
    if not are_colours_known:
        codes[1:] = [f"{' and '.join(map(shown, reading.cells[1:3]))} for the two sides"]
    if len(game.geometry.kinds) == 2:
        codes.append(f"{' and '.join(map(shown, reading.cells[3:5]))} for their kings")
    return f"{text}, with {', '.join(codes[:-1])} and {codes[-1]}"


def _score(reading: Reading, game: Game) -> str:
    whose = {
        "side": "the side that it is given",
        "mover": "the side to move",
        DIFFERENCE: "the side that it is given",
        "first": game.side_names[0],
        "second": game.side_names[1],
    }[reading.score.lstrip("-")]
    level = "low" if reading.score.startswith("-") else "high"
    less = ", and the other side's is taken from it" * reading.score.endswith(DIFFERENCE)
    return f"its score is {level} when {whose} stands well{less}"
