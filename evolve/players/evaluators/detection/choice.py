"""Which of a file's functions is its evaluator."""

import ast
import re

from evolve.players.evaluators.detection.program import Program, last_part, plain_function
from evolve.players.evaluators.facts import find_name
from plytune_base.errors import InputError, unknown
from plytune_base.loading.top_level import SEARCH_NAME

_EVALUATOR = re.compile(r"(?i)eval|heur|scor|util|value|assess|fitness")
_NOT_ONE = re.compile(
    r"(?i)^(max|min)|print|draw|show|display|update|set_|test|move(?!s)|order"
    r"|win(?!dow)|final|endgame|terminal"
)
_FRAMEWORKS_OWN = ("scoring", "custom_score")


class SeveralEvaluators(InputError):
    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        self.names = names


def evaluator_in(program: Program, name: str) -> str:
    """The full name of a function or a method. It may be given in part, or not at all."""
    own = _own_functions(program)
    if not name:
        return _the_only(program, own)
    methods = [each for each in own if last_part(each) == name]
    if name not in vars(program.module) and methods:
        if methods[1:]:
            raise SeveralEvaluators(methods)
        return methods[0]
    try:
        found = find_name(name, program.module)
    except InputError:
        raise unknown("function", name, own) from None
    if isinstance(found, type):
        return _the_only(program, [each for each in own if each.startswith(f"{name}.")])
    if not plain_function(found):
        raise InputError(f"{name} is not a function, so it cannot score a position")
    return name


def _own_functions(program: Program) -> list[str]:
    names = vars(program.module)
    return [name for name, each in program.functions.items() if each.__globals__ is names]


def _the_only(program: Program, names: list[str]) -> str:
    """Of those with a likely name that are no part of another, the one that is an estimate."""
    if not names:
        raise InputError("it has no function that could be an evaluator")
    likely = {name: program.functions[name] for name in names if _is_likely(program, name)}
    parts = {
        part
        for function in likely.values()
        for part in program.reached(function)
        if part.__name__ != function.__name__
    }
    whole = [name for name in likely if likely[name] not in parts] or [*likely]
    estimates = [name for name in whole if re.search("(?i)eval|heur", last_part(name))]
    searches = [n for n in program.nodes(ast.FunctionDef) if program.calls_of(n.name, n)]
    called = [e for e in estimates if any(program.calls_of(last_part(e), s) for s in searches)]
    usual = [name for name in names if last_part(name) in _FRAMEWORKS_OWN]
    for group in (usual, whole, estimates, called):
        if len(group) == 1:
            return group[0]
    raise SeveralEvaluators(whole or names)


def _is_likely(program: Program, name: str) -> bool:
    node, last = program.node_of(program.functions[name]), last_part(name)
    is_a_search = SEARCH_NAME.search(last) or (node and "alpha" in (a.arg for a in node.args.args))
    return bool(_EVALUATOR.search(last)) and not (_NOT_ONE.search(last) or is_a_search)
