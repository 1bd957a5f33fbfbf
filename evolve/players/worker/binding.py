"""Calling a student's function or class with the arguments that its parameters ask for."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# What students call each thing that a course can pass, once case and underscores are gone.
ROLE_NAMES = {
    "board": r"position|pos|board|state|node",
    "size": r"n|(board)?size|dim(ension)?",
    "depth": r"(max|search)?(depth|plies|ply)(limit)?|limit|lookahead",
    "max_player": r"(is)?(max|maximi[sz](ing|er?)|white)(player|turn|tomove)?",
    "game": r"game",
    "alpha": r"alpha|alfa",
    "beta": r"beta",
    "name": r"name",
    "color": r"colou?r|side|player|symbol",
    "heuristic": r"(heuristic|eval(uate|uator|uation)?)(fn|func|function)?",
}


@dataclass(frozen=True)
class Binding:
    """Which role goes to which parameter."""

    target: Callable[..., Any]
    by_place: tuple[str, ...]
    by_name: Mapping[str, str]

    def takes(self, role: str) -> bool:
        return role in (*self.by_place, *self.by_name.values())

    def parameter(self, role: str) -> str | None:
        placed = zip(inspect.signature(self.target).parameters, self.by_place, strict=False)
        return next((name for name, r in (*placed, *self.by_name.items()) if r == role), None)

    def __call__(self, **values: object) -> Any:
        named = {parameter: values[role] for parameter, role in self.by_name.items()}
        return self.target(*(values[role] for role in self.by_place), **named)


def has_role(parameter: str, role: str) -> bool:
    return re.fullmatch(ROLE_NAMES[role], parameter.lower().replace("_", "")) is not None


def bind(
    target: Callable[..., Any], usual: Sequence[str], on_demand: Collection[str] = ()
) -> Binding | None:
    """Match parameters to roles by name, and otherwise by their place in the course's signature.

    A role that is `on_demand` never replaces a default. None means that a parameter is left over.
    """
    parameters = list(inspect.signature(target).parameters.values())
    roles: dict[str, str] = {}
    for role in (*usual, *on_demand):
        for each in parameters:
            if has_role(each.name, role):
                roles[each.name] = role
                break
    by_place: list[str] = []
    by_name: dict[str, str] = {}
    for place, each in enumerate(parameters):
        spare = [role for role in usual[place:] if role not in roles.values()]
        if each.kind is each.VAR_POSITIONAL:
            by_place += spare if len(by_place) == place else []
        elif each.kind is not each.VAR_KEYWORD:
            is_required = each.default is each.empty
            found = roles.get(each.name) or next((r for r in usual[place:][:1] if r in spare), None)
            if found is None and is_required:
                return None
            if found is None or (found in on_demand and not is_required):
                continue
            if len(by_place) == place and each.kind is not each.KEYWORD_ONLY:
                by_place.append(found)
            else:
                by_name[each.name] = found
    return Binding(target, tuple(by_place), by_name)
