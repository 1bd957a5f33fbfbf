"""Making an instance of a user's class, from the arguments in `Class(size=4)` and its players."""

import ast
import random
import re
from collections.abc import Iterable
from inspect import Parameter, Signature, signature
from typing import Any, NamedTuple

PLAYERS, ONE_PLAYER = r"(?i:(?!n_|num)\w*players\w*)", r"(?i:p(layer)?_?(1|2|one|two))"


class Spelling(NamedTuple):
    name: str
    by_place: tuple[Any, ...]
    by_name: dict[str, Any]


def read_spelling(text: str) -> Spelling:
    """A bare word is a string, which saves quotes in a shell. Raises ValueError or SyntaxError."""

    def value(node: ast.expr) -> Any:
        return node.id if isinstance(node, ast.Name) else ast.literal_eval(node)

    call = ast.parse(text if "(" in text else f"{text}()", mode="eval").body
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        raise ValueError(text)
    by_name = {str(each.arg): value(each.value) for each in call.keywords}
    return Spelling(call.func.id, tuple(map(value, call.args)), by_name)


def for_players(names: Iterable[str], players: list[Any]) -> dict[str, Any]:
    """What goes to those of a constructor's parameters that take the players."""
    names = list(names) if players else []
    single = [each for each in names if re.fullmatch(ONE_PLAYER, each)]
    if len(single) == len(players):
        return {name: players[place] for place, name in enumerate(single)}
    both = (each for each in names if re.fullmatch(PLAYERS, each))
    return dict.fromkeys(list(both)[:1], players)


def arguments_for(theirs: type, spelling: Spelling, players: list[Any]) -> dict[str, Any]:
    """Those that the user chose, by name. Raises TypeError if they do not fit."""
    parameters = _parameters(theirs)
    ours = for_players(parameters, players)
    others = Signature([each for name, each in parameters.items() if name not in ours])
    given = others.bind(*spelling.by_place, **spelling.by_name).arguments
    return {name: value for name, value in given.items() if value != parameters[name].default}


def build(theirs: type, arguments: dict[str, Any], players: list[Any]) -> Any:
    """One that draws lots, as for who begins, must draw the same in every process."""
    before = random.getstate()
    random.seed(0)
    try:
        return theirs(**for_players(_parameters(theirs), players), **arguments)
    finally:
        random.setstate(before)


def _parameters(theirs: type) -> dict[str, Parameter]:
    named = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    return {name: each for name, each in signature(theirs).parameters.items() if each.kind in named}
