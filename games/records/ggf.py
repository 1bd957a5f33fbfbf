"""The Generic Game Format of the Othello servers: `(;GM[Othello]BO[8 ...]B[F5//1.5];)`."""

import re
from collections.abc import Iterator

from games.game import Game
from games.records.scanner import WrittenGame
from games.rules import Position

BEGINNING = re.compile(r"\(;\s*GM\[", re.IGNORECASE)
_PROPERTY = re.compile(r"\b([A-Z]{1,2})\[([^\[\]]*)\]", re.IGNORECASE)
_PLAYERS = {"PB": "black", "PW": "white"}
_SYMBOLS = str.maketrans("BW.", "*O-")
_TIME = r"[0-9]{1,6}(?::[0-9]{1,2}){0,2}"


def encode(game: Game, position: Position, seconds: float) -> str:
    """A game that begins at a position, with so long on each clock. GGF has whole seconds."""
    board = f"{''.join(game.rows(position))} {'BW'[position.side]}".translate(_SYMBOLS)
    minutes, rest = divmod(max(int(seconds), 1), 60)
    return f"(;GM[Othello]PC[plytune]PB[?]PW[?]RE[?]TI[{minutes}:{rest:02}]TY[8]BO[8 {board}];)"


def moves(text: str) -> list[str]:
    """Of one game, each as `read_move` takes it."""
    return [value for key, value in _PROPERTY.findall(text) if key.upper() in ("B", "W")]


def read_move(text: str) -> tuple[str, float]:
    """The square, and the seconds that it took, from `F5` or `F5/SCORE/SECONDS`."""
    square, _, seconds, *_ = [*text.split("/"), "", ""]
    return square.strip(), float(seconds) if re.fullmatch(r"[0-9]+\.?[0-9]*", seconds) else 0.0


def clocks(text: str) -> list[tuple[int, int]]:
    """By side, the seconds and the increment with which a game began. It may have none."""
    given = {key.upper(): value for key, value in _PROPERTY.findall(text)}
    written = (given.get(key, given.get("TI", "")) for key in ("TB", "TW"))
    found = [re.match(rf"({_TIME})(?:/({_TIME}))?", each) for each in written]
    times = [(_seconds(each[1]), _seconds(each[2] or "0")) for each in found if each]
    return times if len(times) == 2 and all(seconds for seconds, _ in times) else []


def _seconds(time: str) -> int:
    return sum(int(part) * 60**place for place, part in enumerate(reversed(time.split(":"))))


def decode(text: str) -> Iterator[WrittenGame]:
    before, *games = BEGINNING.split(text)
    line = 1 + before.count("\n")
    for game in games:
        written = WrittenGame(f"line {line}", {"result": ""})
        written.moves = [read_move(each)[0] for each in moves(game)]
        for key, value in _PROPERTY.findall(game):
            match key.upper():
                case "BO":
                    written.tags["fen"] = "".join(value.split()[1:])
                case "RE":  # Black's margin, then any reason such as `:r`
                    written.result = f": {value.partition(':')[0]}"
                case "TY" if "a" in value.lower():
                    written.problem = "It is a game of anti-Othello."
                case name if name in _PLAYERS:
                    written.tags[_PLAYERS[name]] = value
        yield written
        line += game.count("\n")
