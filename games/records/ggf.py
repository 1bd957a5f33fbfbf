"""The Generic Game Format of the Othello servers: `(;GM[Othello]BO[8 ...]B[F5//1.5];)`."""

import re
from collections.abc import Iterator

from games.records.scanner import WrittenGame

BEGINNING = re.compile(r"\(;\s*GM\[", re.IGNORECASE)
_PROPERTY = re.compile(r"\b([A-Z]{1,2})\[([^\[\]]*)\]", re.IGNORECASE)
_PLAYERS = {"PB": "black", "PW": "white"}


def decode(text: str) -> Iterator[WrittenGame]:
    before, *games = BEGINNING.split(text)
    line = 1 + before.count("\n")
    for game in games:
        written = WrittenGame(f"line {line}", {"result": ""})
        for key, value in _PROPERTY.findall(game):
            match key.upper():
                case "B" | "W":
                    written.moves.append(value.partition("/")[0].strip())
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
