"""Cutting text into games: PGN, PDN, and bare lists of moves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

# Games that have been through a word processor or a web page have every kind of these.
_UNSEEN = r"\u200b\ufeff\x1a"
SPACE = rf"(?:[^\S\n]|[{_UNSEEN}])"
DASH = r"[-\u2010-\u2014\u2212]"
QUOTE = '["“”„]'
PASSING = "pa(?:ss)?"
GAP = f"{SPACE}*+"

_TAG_START = rf"\[{GAP}\w+{GAP}{QUOTE}"
_VISIBLE = rf"[^\s{_UNSEEN}]"
_HALF = r"(?:1/2|½|0\.5)"
_TOKENS = rf"""
      (?P<tag>\[{GAP}(?P<key>\w+){GAP}{QUOTE}(?P<value>(?:(?!{_TAG_START}).)*?){QUOTE}{GAP}\])
    | \{{(?:(?!\n\[\w+{SPACE}++{QUOTE})[^{{}}])*+\}} | (?<!{_VISIBLE})[;%\#][^\n]*     # comments
    | \$[0-9]+ | (?P<unclosed>\{{) | (?P<opening>\() | (?P<closing>\))
    | (?P<board>BOARD) | (?P<date>[0-9]{{4}}(?:{DASH}[0-9]{{2}}){{2}})
    | ^{GAP}[0-9]+:{SPACE}++(?=MOVE)                                     # a list's number
    | (?P<result>{_HALF}{GAP}{DASH}{GAP}{_HALF} | (?:RESULT)(?![0-9])
        | (?<!{_VISIBLE})\*(?!{_VISIBLE}))
    | (?P<move>MOVE)
    | (?P<number>[0-9]+{GAP}\.+)
    | (?P<newline>\n[\s{_UNSEEN}]*)
    | (?P<passing>{PASSING})(?=[a-h][1-8]|\b)
    | (?<!{_VISIBLE})(?P<label>[^\W\d]{{3,}}+[0-9]++)(?={GAP}(?:$|[;%\#]))    # such as game3
    | (?P<garbled>[^\W\d]+[0-9]+) | (?P<stray>[^\W\d]+|[0-9]+)
"""
_SPACES, _DASH = re.compile(f"{SPACE}++"), re.compile(DASH)
_DECISIVE_TAGS = ("fen", "result")


@dataclass
class WrittenGame:
    place: str  # where it begins in the file
    tags: dict[str, str] = field(default_factory=dict)  # under lower-case keys
    moves: list[str] = field(default_factory=list)
    result: str = ""  # the one after the moves
    strays: list[str] = field(default_factory=list)  # words and numbers that were dropped
    is_numbered: bool = False
    has_board: bool = False  # outside a tag, so that it ends with its line
    problem: str = ""
    lines: dict[int, list[str]] = field(default_factory=dict)  # the moves on each of its lines


def scan(text: str, move: str, result: str, board: str) -> Iterator[WrittenGame]:
    """The games in a text, given patterns for a move, a result and a board.

    Tags or a result end the game before them. Without tags, so does the move number `1.` or, if
    moves are not numbered, the end of the line. Comments, variations and stray words are dropped.
    """
    pattern = _TOKENS.replace("RESULT", result).replace("MOVE", move).replace("BOARD", board)
    game, line, depth, follows_gap = WrittenGame(""), 1, 0, False
    for token in re.finditer(pattern, text, re.VERBOSE | re.IGNORECASE | re.MULTILINE):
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


def spelling(token: str) -> str:
    """A move, a result or a position, with the plain spaces and hyphens that a game reads."""
    return _DASH.sub("-", _SPACES.sub(" ", token)).strip()


def _begins_another(game: WrittenGame, kind: str | None, text: str) -> bool:
    if kind == "tag":
        return bool(game.moves or game.result) or not game.tags
    if kind == "board":
        return bool(game.moves) or "fen" in game.tags
    if game.result and (game.moves or game.tags):
        return kind in ("move", "number")
    if kind == "newline":
        return game.has_board or not (game.tags or (game.is_numbered and game.moves))
    is_first_number = kind == "number" and spelling(text) in ("1.", "1 .")
    return is_first_number and bool(game.moves) and not game.tags


def _add(game: WrittenGame, token: re.Match[str], line: int) -> None:
    if token.lastgroup not in ("stray", "label"):
        game.place = game.place or f"line {line}"
        game.lines.setdefault(line, [])
    match token.lastgroup:
        case "tag":
            key, value = token["key"].lower(), re.sub(r"\\(.)", r"\1", spelling(token["value"]))
            if key in _DECISIVE_TAGS and game.tags.get(key, value) != value:
                game.problem = f"The tag {token['key']} is given twice."
            game.tags[key] = value
        case "board":
            game.has_board = not game.tags
            game.tags["fen"] = spelling(token[0].partition(";")[0])
        case "move" | "passing" if token["move"] or game.moves or "fen" in game.tags:
            game.moves.append(spelling(token[0]))
            game.lines[line].append(game.moves[-1])
        case "result" if game.moves or game.tags:
            game.result = spelling(token[0])
        case "stray" | "label" | "result" | "date":
            game.strays.append(token[0])
        case "number":
            game.is_numbered = True
        case "unclosed":
            game.problem = "A '{' is never closed."
        case "garbled" if game.moves and not game.result:
            game.problem = f"{token[0]!r} is not a move."
