"""What a program's own calls pass for a parameter, and what becomes of an object that is passed."""

import ast
from collections.abc import Iterator
from contextlib import suppress

from evolve.players.evaluators.detection.program import Program, last_name, last_part
from evolve.players.evaluators.reading import spelt_data

MOST_STEPS = 6  # from a call back to the value, through variables and parameters
_UNKNOWN = ""


class CallSites:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._functions: list[ast.FunctionDef] = program.nodes(ast.FunctionDef)

    def passed(self, name: str, index: int, parameter: str) -> list[str]:
        """Each different code that is passed, in order. An empty one is not a constant."""
        codes = list(dict.fromkeys(self._passed(last_part(name), index, parameter, MOST_STEPS)))
        return [each for each in codes if each != "None"] or codes

    def attributes_of(self, function: ast.FunctionDef | None, name: str) -> set[str]:
        """Those that are used of a variable, there and in the functions that it is handed to."""
        found: set[str] = set()
        places = [(function, name)] if function else []
        for scope, variable in places:  # the list grows as it is read
            for node in ast.walk(scope):
                if isinstance(node, ast.Attribute) and last_name(node.value) == variable:
                    found.add(node.attr)
                elif isinstance(node, ast.Call):
                    places += [p for p in self._receivers(node, variable) if p not in places]
        return found

    def _receivers(self, call: ast.Call, variable: str) -> Iterator[tuple[ast.FunctionDef, str]]:
        namesakes = [each for each in self._functions if each.name == last_name(call.func)]
        for function in namesakes * (len(namesakes) == 1):
            for argument, parameter in zip(call.args, _parameters(function), strict=False):
                if last_name(argument) == variable:
                    yield function, parameter

    def _passed(self, name: str, index: int, parameter: str, steps: int) -> Iterator[str]:
        for call in self._program.calls_of(name):
            named = [each.value for each in call.keywords if each.arg == parameter]
            for node in named or call.args[index : index + 1]:
                scope = self._scope_of(node)
                is_handed_on = scope and scope.name == name and last_name(node) == parameter
                if not is_handed_on:
                    yield from self._codes(node, steps)

    def _codes(self, node: ast.expr, steps: int) -> list[str]:
        with suppress(ValueError, TypeError):
            value = ast.literal_eval(node)
            return [self._program.code_for(value) or spelt_data(value)]
        if not steps or not (name := last_name(node)):
            return [_UNKNOWN]
        scope = self._scope_of(node) if isinstance(node, ast.Name) else None
        is_own = isinstance(node, ast.Attribute) and last_name(node.value) == "self"
        scopes = self._functions if is_own else [scope] if scope else []
        sources = [each for within in scopes for each in _assigned(within, ast.unparse(node))]
        codes = [c for each in sources for c in (self._codes(each, steps - 1) if each else [""])]
        if scope and name in _parameters(scope):
            index = _parameters(scope).index(name)
            codes += self._passed(self._called_as(scope), index, name, steps - 1)
            return codes or [_UNKNOWN]
        constants = (each for each in self._program.constants if last_part(each) == name)
        return codes or [next((c if "." in c else f".{c}" for c in constants), _UNKNOWN)]

    def _scope_of(self, node: ast.expr) -> ast.FunctionDef | None:
        near = (f for f in self._functions if f.lineno <= node.lineno <= (f.end_lineno or 0))
        return next((each for each in reversed([*near]) if node in ast.walk(each)), None)

    def _called_as(self, function: ast.FunctionDef) -> str:
        owners = (each.name for each in self._program.nodes(ast.ClassDef) if function in each.body)
        return next(owners, "") if function.name == "__init__" else function.name


def _parameters(function: ast.FunctionDef) -> list[str]:
    return [each.arg for each in function.args.args if each.arg not in ("self", "cls")]


def _assigned(scope: ast.AST, target: str) -> Iterator[ast.expr | None]:
    """The values that a variable is given. None is one that cannot be followed."""
    values = {
        each: node.value
        for node in ast.walk(scope)
        if isinstance(node, ast.Assign | ast.AnnAssign)
        for each in (node.targets if isinstance(node, ast.Assign) else [node.target])
    }
    for node in ast.walk(scope):
        is_set = isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store)
        if is_set and ast.unparse(node) == target:
            yield values.get(node)  # type: ignore[call-overload]
