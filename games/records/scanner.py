"""Cutting text into games: PGN, PDN, and bare lists of moves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from plytune_base.reading import as_typed

_TOKENS = r"""
      (?P<tag>\[\ ?(?P<key>\w+)\ ?"(?P<value>(?:(?!\[\ ?\w+\ ?").)*?)"\ ?\])
    | \{(?:(?!\n\[\w+\ ")[^{}])*+\} | (?<!\S)[;%\#][^\n]* | \$[0-9]+     # comments
    | (?P<unclosed>\{) | (?P<opening>\() | (?P<closing>\))
    | (?P<result>(?:1/2|½|0\.5)\ ?-\ ?(?:1/2|½|0\.5)|(?:RESULT)(?![0-9])|(?<!\S)\*(?!\S))
    | (?P<move>MOVE)
    | (?P<number>[0-9]+\ ?\.+)
    | (?P<newline>\n\s*)
    | pa(?:ss)?(?=[a-h][1-8]|\b) | (?P<garbled>[^\W\d]+[0-9]+) | (?P<stray>[^\W\d]+|[0-9]+)
"""
_DECISIVE_TAGS = ("fen", "result")


@dataclass
class WrittenGame:
    place: str  # where it begins in the file
    tags: dict[str, str] = field(default_factory=dict)  # under lower-case keys
    moves: list[str] = field(default_factory=list)
    result: str = ""  # the one after the moves
    strays: list[str] = field(default_factory=list)  # words and numbers that were dropped
    is_numbered: bool = False
    problem: str = ""


def scan(text: str, move: str, result: str) -> Iterator[WrittenGame]:
    """The games in a text, given patterns for a move and for a result.

    Tags or a result end the game before them. Without tags, so does the move number `1.` or, if
    moves are not numbered, the end of the line. Comments, variations and stray words are dropped.
    """
    pattern = _TOKENS.replace("RESULT", result).replace("MOVE", move)
    game, line, depth, follows_gap = WrittenGame(""), 1, 0, False
    for token in re.finditer(pattern, as_typed(text), re.VERBOSE | re.IGNORECASE):
        kind = token.lastgroup
        if kind == "tag" and depth:
            game.problem, depth = "A '(' is never closed.", 0
        repeats_tag = kind == "tag" and follows_gap and token["key"].lower() in game.tags
        if not depth and (repeats_tag or _begins_another(game, kind, token[0])):
            if game.moves or game.tags:
                yield game
            game = WrittenGame("")
        if kind in ("opening", "closing"):
            depth = depth + 1 if kind == "opening" else max(depth - 1, 0)
        elif kind and kind != "newline" and not depth:
            _add(game, token, line)
        line += token[0].count("\n")
        follows_gap = kind == "newline" and token[0].count("\n") > 1
    if depth:
        game.problem = "A '(' is never closed."
    if game.moves or game.tags:
        yield game


def _begins_another(game: WrittenGame, kind: str | None, text: str) -> bool:
    if kind == "tag":
        return bool(game.moves or game.result) or not game.tags
    if game.result and (game.moves or game.tags):
        return kind in ("move", "number")
    if kind == "newline":
        return not (game.tags or (game.is_numbered and game.moves))
    return text in ("1.", "1 .") and bool(game.moves) and not game.tags


def _add(game: WrittenGame, token: re.Match[str], line: int) -> None:
    if token.lastgroup != "stray":
        game.place = game.place or f"line {line}"
    match token.lastgroup:
        case "tag":
            key, value = token["key"].lower(), re.sub(r"\\(.)", r"\1", token["value"]).strip()
            if key in _DECISIVE_TAGS and game.tags.get(key, value) != value:
                game.problem = f"The tag {token['key']} is given twice."
            game.tags[key] = value
        case "move":
            game.moves.append(token[0])
        case "result" if game.moves or game.tags:
            game.result = token[0]
        case "stray" | "result":
            game.strays.append(token[0])
        case "number":
            game.is_numbered = True
        case "unclosed":
            game.problem = "A '{' is never closed."
        case "garbled" if game.moves and not game.result:
            game.problem = f"{token[0]!r} is not a move."
