"""The codes that a program may use for its cells and its sides, the likeliest first."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from itertools import combinations, product
from types import FunctionType
from typing import Any

from evolve.players.evaluators.detection.program import Program, is_same
from evolve.players.evaluators.detection.specimens import Form
from evolve.players.evaluators.detection.vocabulary import EMPTY_NAME, is_in_order
from evolve.players.evaluators.facts import value_of
from games.game import Game

Codes = tuple[str, ...]

MOST_PAIRS = 12
_BLANKS = (0, None, " ", ".", "-", "_", "", "0", "E", "e", "*", "+", "·", "--", "empty", -1, 2)
_BORDERS = ("?", "#", "*", 3, 9, -1, None)
_PIECE_NAME = r"piece|player|token|dis[ck]|stone|black|white|red|yellow|human|comp|^(ai|x|o|p\d)$"
_USUAL_PAIRS = [
    *(tuple(pair.split()) for pair in ("X O", "B W", "R Y", "R W", "R B", "@ O", "1 2", "● ○")),
    *(tuple(pair.split()) for pair in ("BLACK WHITE", "RED YELLOW", "RED WHITE", "RED BLACK")),
]
_NUMBER_PAIRS = [(1, 2), (1, -1), (0, 1)]


class Codebook:
    def __init__(self, program: Program, function: FunctionType, game: Game) -> None:
        self._program, self._game = program, game
        self._used = program.values_used(function)

    def cells(self, known: Codes) -> list[Codes]:
        """Ways to fill the codes that are not known."""
        pairs = [known[1:3]] if known[1] else self._pairs
        found = [
            (empty, *pair, *kings, *border)
            for pair in pairs
            for empty in ([known[0]] if known[0] else self._blanks(pair))
            for kings in self._kings(known, pair)
            for border in self._borders(known, (empty, *pair))
        ]
        distinct = len({*known} - {""}) + known.count("")
        return [each for each in dict.fromkeys(found) if len({*each}) == distinct]

    def sides(self, form: Form, parameter: str) -> list[Codes]:
        """Other than the codes of the pieces. Each pair comes in both orders."""
        is_flag = re.search("(?i)is|max|white|black|agent", parameter)
        numbers = [(True, False) if is_flag else (0, 1), (1, 2), (1, -1)]
        pairs = [*map(self._codes, (*form.owners, *numbers)), *self._named_pairs]
        both_ways = (each for pair in pairs if all(pair) for each in (pair, pair[::-1]))
        return list(dict.fromkeys(both_ways))

    def _codes(self, values: Any) -> Codes:
        return tuple(map(self._program.code_for, values))

    @property
    def _pairs(self) -> list[Codes]:
        numbers = [*map(self._codes, _NUMBER_PAIRS)]
        if any(is_same(each, -1) for each in self._program.named(_PIECE_NAME)):
            numbers.reverse()
        return [*self._named_pairs, *numbers]

    @cached_property
    def _named_pairs(self) -> list[Codes]:
        """Those for which the source gives some ground."""
        program, blanks = self._program, self._program.named(EMPTY_NAME)
        named = [each for each in program.named(_PIECE_NAME) if each not in (*blanks, None)]
        named.sort(key=lambda each: each == 0)  # PLAYER = 0 is more often a turn than a piece
        texts = [each for each in self._used if isinstance(each, str)]
        by_capitals = {
            each.upper(): each
            for each in reversed([*texts, *program.values])
            if isinstance(each, str)
        }
        usual = [
            tuple(map(by_capitals.get, pair))
            for pair in _USUAL_PAIRS
            if set(pair) <= set(by_capitals)
        ]
        usual.sort(key=lambda pair: -sum(each in texts for each in pair))
        members = [each for each in program.values if isinstance(each, Enum) and each not in blanks]
        letters = [each for each in texts if len(each) == 1 and each not in _BLANKS]
        others = (
            pair for group in (members, named, letters) for pair in combinations(group[:6], 2)
        )
        pairs = [*usual, *(pair for pair in others if type(pair[0]) is type(pair[1]))]
        pairs.sort(key=lambda pair: not any(each in self._used for each in pair))
        ordered = (p[::-1] if is_in_order(p, program, self._game) is False else p for p in pairs)
        return list(dict.fromkeys(map(self._codes, ordered)))[:MOST_PAIRS]

    def _blanks(self, pair: Codes) -> list[str]:
        first = value_of(pair[0], self._program.module)
        is_text, values = isinstance(first, str), self._program.values
        likely = [
            each
            for each in _BLANKS
            if (each not in (-1, 2) or "0" in pair)
            and (is_text or not isinstance(each, str) or each in self._used)
        ]
        used = [each for each in likely if each in self._used]
        used.sort(key=lambda each: isinstance(each, str) != is_text)
        elsewhere = [each for each in likely if each in values and isinstance(each, str) == is_text]
        default = "." if is_text else None if "0" in pair or isinstance(first, Enum) else 0
        found = [*self._program.named(EMPTY_NAME), *used[:4], *elsewhere[:1], default]
        return list(self._codes(found))

    def _kings(self, known: Codes, pair: Codes) -> list[Codes]:
        kinds = len(self._game.geometry.symbols)
        if all(known[3:kinds]):
            return [known[3:kinds]]
        men = [value_of(each, self._program.module) for each in pair]
        derived = list(zip(*map(_crowned, men), strict=False))
        used = [kings for kings in derived if any(each in self._used for each in kings)]
        if named := self._program.named(r"king|_k$"):
            named = [each for each in named if type(each) is type(men[0])]
            agreed = [kings for kings in derived if set(kings) <= set(named)]
            used = agreed or [p for p in product(named[:4], repeat=2) if p[0] != p[1]] or used
        elsewhere = [each for each in derived[:2] if {*each} <= {*self._program.values} - {*men}]
        return [*map(self._codes, used or elsewhere or derived[:2])]

    def _borders(self, known: Codes, taken: Codes) -> list[Codes]:
        border = known[len(self._game.geometry.symbols) :]
        if all(border):
            return [border]
        named = self._program.named("outer|border|edge|wall|off")
        codes = self._codes([*named, *(each for each in _BORDERS if each in self._used), "?"])
        return [(next((each for each in codes if each not in taken), "9"),)]


def _crowned(man: Any) -> Iterator[Any]:
    """The usual codes for its king."""
    if isinstance(man, str):
        yield from (man.swapcase(), f"{man}k", f"{man}K", f"k{man}", f"K{man}", man * 2)
    elif isinstance(man, int):
        sign = -1 if man < 0 else 1
        yield from (man + 2 * sign, man + sign, man * 2, man * 10, man * 11, man + 10 * sign, -man)
