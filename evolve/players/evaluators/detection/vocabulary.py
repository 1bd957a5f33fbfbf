"""What programmers call the things that an evaluator is told."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from evolve.players.evaluators.detection.program import Program
from games.chess import Chess
from games.game import Game

# Each is looked for in a name whose words are joined by underscores. The first that fits counts.
_ROLES = {
    "depth": r"depth|^(ply|plies|level|difficulty|limit|d)$",
    "size": r"size$|_len$|^(n|dim|dimensions?|length)$",
    "rows": r"^(n_?|num_?|board_)?(rows|height)$|^row_(count|num)$",
    "columns": r"^(n_?|num_?|board_)?(col(umn)?s|width)$|^col(umn)?_(count|num)$",
    "list": r"moves|move_?list|actions",
    "text": r"fen",
    "board": r"board|state|grid|matrix|node$|^(cur\w*_|new_)?(pos|position|game)$"
    r"|^(b|s|g|gs|table|field|cells|pits|slots|squares)$",
    "other": r"^op(p|_)|opp(onent)?|enemy|other|rival|adversary|human|^min(_|p$|imi[sz])|their",
    "mover": r"turn|current|curr?_|to_?(move|play)|active|next_player|^nplayer",
    "side": r"player(?!s)|piece|colou?r|side|tile|mark|symbol|token|dis[ck]|stone|chip|coin|team"
    r"|role|perspective|agent|max|white|black|computer|bot|(^|_)(me|my|ai|who|p|id|own)(_|$)",
}
_COMPUTER = re.compile(r"computer|bot|(^|_)(ai|cpu|comp)(_|$)")
_FIRST_WORDS = ("black", "dark", "red", "x", "b", "r", "@", "one", "first", "p1", "player1", "1")
_SECOND_WORDS = ("white", "light", "yellow", "o", "w", "y", "two", "second", "p2", "player2", "2")

_A_SIDE = r"(player(_?(id|num|number))?|colou?r|side|piece|symbol)"
OWN_SIDE = re.compile(rf"(?i)_*(my_?|ai_?)?{_A_SIDE}")
OTHER_SIDE = re.compile(rf"(?i)_*(opp(onent)?|enemy|other|rival)(_?{_A_SIDE})?")
TALLY_NAME = re.compile(r"(?i)count|score|left|total|pieces|discs|(^|_)(n|num)_")
STORE_NAME = re.compile(
    r"(?i)store|score|mancala|kalah|bank|home|point|basket|goal|bowl|well|(?<!s)pot"
)
EMPTY_NAME = r"empty|blank|free|vacant|no_?(piece|player|one)|^none$"
END_NAME = re.compile(
    r"(?i)win|won|lose|lost|over|finish|end|done|result|terminal|status|draw|tie|mate|outcome"
)


def words_in(name: str) -> list[str]:
    return re.findall(r"[a-z0-9@]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())


def role_of(name: str) -> str:
    words = "_".join(words_in(name))
    return next((role for role, pattern in _ROLES.items() if re.search(pattern, words)), "")


def roles_of(names: list[str]) -> dict[str, str]:
    """Of two sides, one is the opponent: the second, or the one that is not the computer."""
    roles = {name: role_of(name) for name in names}
    sides = [name for name in names if roles[name] == "side"]
    sides.sort(key=lambda name: not _COMPUTER.search("_".join(words_in(name))))
    return roles | {name: "moves" if "max" in name.lower() else "other" for name in sides[1:]}


def usual_side(words: list[str], game: Game) -> int | None:
    """The side that usually has one of these names. In chess, White comes first."""
    if isinstance(game, Chess):
        colours = [word[0] for word in words if word[0] in "wb"]
        return "wb".index(colours[0]) if colours else None
    pairs = zip_longest(_FIRST_WORDS, _SECOND_WORDS)
    ranked = (side for pair in pairs for side, word in enumerate(pair) if word in words)
    return next(ranked, None)


def words_for(value: Any, program: Program) -> list[str]:
    """What a side with this code is called: the code itself, and the constants that have it."""
    own = words_in(value) if isinstance(value, str) else words_in(getattr(value, "name", ""))
    names = (name for name in program.names_of(value) if role_of(name) in ("", "side"))
    words = (word for name in names if not TALLY_NAME.search(name) for word in words_in(name))
    return [*own, *(word for word in words if len(word) > 1)]


def is_in_order(pair: Sequence[Any], program: Program, game: Game) -> bool | None:
    """Whether the first code is the first player's, if their names tell."""
    first, second = pair
    sides = [usual_side(words_for(each, program), game) for each in pair]
    if sides[0] != sides[1]:
        return sides[0] == 0 or sides[1] == 1
    return first == 1 if first in (1, 2) and second in (1, 2) else None
