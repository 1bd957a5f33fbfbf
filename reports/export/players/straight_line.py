"""Turning functions of bitboards into one function with no calls and no repeated work."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

MOST_NESTED_TESTS = 3
LONGEST_INLINED = 200  # in characters, since Python limits the nesting of brackets
VARIABLE = re.compile(r"(?<![\w'])v\d+(?![\w'])")
COUNT = "{}.bit_count()" if hasattr(int, "bit_count") else "bin({}).count('1')"


class Undecided(Exception):
    """An `if` has asked about a Variable."""


def operator(symbol: str, is_reflected: bool = False) -> Any:
    def method(self: Any, other: Any) -> Any:
        left, right = (other, self) if is_reflected else (self, other)
        return self.program.operation(left, symbol, right)

    return method


class Variable:
    """Stands in for a number. Arithmetic on it adds a line to its Program."""

    def __init__(self, program: Any, name: str, bits: int = -1) -> None:
        self.program = program
        self.name = name
        self.bits = bits  # those that can be set

    def __repr__(self) -> str:
        return self.name

    def __bool__(self) -> bool:
        if self.name not in self.program.known:
            raise Undecided(self.name)
        return bool(self.program.known[self.name])

    def __invert__(self) -> Any:
        return self.program.assign(f"~{self}")

    def count(self) -> Any:
        return self.program.assign(COUNT.format(self))

    __and__ = __rand__ = operator("&")
    __or__ = __ror__ = operator("|")
    __xor__ = __rxor__ = operator("^")
    __add__ = __radd__ = operator("+")
    __mul__ = __rmul__ = operator("*")
    __sub__, __rsub__ = operator("-"), operator("-", True)
    __floordiv__, __mod__, __lshift__, __rshift__ = map(operator, ("//", "%", "<<", ">>"))
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = map(operator, "== != < <= > >=".split())  # noqa: SIM905


class Program:
    """Python source, recorded by running ordinary functions on Variables."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.indent = " "
        self.known: dict[Any, Any] = {}  # each expression's Variable, and each test's outcome
        self.operands: dict[tuple[str, str], list[str]] = {}  # of each chain, such as a ^ b ^ c

    def write(self, line: str) -> None:
        self.lines.append(self.indent + line)

    def assign(self, expression: str, bits: int = -1, key: Any = None) -> Any:
        """A Variable with this value. Nothing is worked out twice."""
        key = key or expression
        if key not in self.known:
            self.known[key] = Variable(self, f"v{len(self.lines)}", bits)
            self.write(f"{self.known[key]} = {expression}")
        return self.known[key]

    def operation(self, left: Any, symbol: str, right: Any) -> Any:
        """Record one step of arithmetic, unless its answer is plain already."""
        expression, is_constant = f"{left} {symbol} {right}", isinstance(right, int)
        if not is_constant and not isinstance(right, Variable):
            raise TypeError("only whole numbers can be recorded")
        if is_constant and symbol in ("<<", ">>"):
            bits = left.bits << right if symbol == "<<" else left.bits >> right
            return self.assign(expression, bits)
        if is_constant and right == 0 and symbol in ("|", "^", "+"):
            return left
        if symbol not in ("&", "|", "^"):
            return self.assign(expression)
        other = right if is_constant else right.bits
        bits = left.bits & other if symbol == "&" else left.bits | other
        if bits == 0 or (is_constant and symbol == "&" and bits == left.bits):
            return left if bits else 0
        first, second = (self.operands.get((str(x), symbol), [str(x)]) for x in (left, right))
        result = self.assign(expression, bits, key=(symbol, *sorted(first + second)))
        self.operands[result.name, symbol] = first + second
        return result

    def record(self, statement: str, function: Callable[[], Any], fallback: str) -> None:
        """Write `statement` with the function's result in its {}, or failing that `fallback`."""
        length, known = len(self.lines), dict(self.known)
        try:
            self.follow(statement, function)
        except Exception:  # it does more than arithmetic, so it is called as it stands
            self.lines[length:] = [" pass"] * (len(self.lines) - length)
            self.known, self.indent = known, " "
            self.write(statement.format(fallback))

    def follow(self, statement: str, function: Callable[[], Any]) -> None:
        """At an `if`, run the function again for each way that it could go."""
        try:
            return self.write(statement.format(function()))
        except Undecided as undecided:
            test, known, indent = str(undecided), self.known, self.indent
        if len(indent) > MOST_NESTED_TESTS:
            raise RecursionError
        for header, outcome in (f"if {test}:", True), ("else:", False):
            self.write(header)
            self.known, self.indent = {**known, test: outcome}, indent + " "
            self.follow(statement, function)
            self.known, self.indent = known, indent
        return None

    def function(self, arguments: list[Variable], names: dict[str, Any]) -> Any:
        """The recorded lines as a function, which can see `names`."""
        header = f"def recorded({', '.join(map(str, arguments))}):"
        exec("\n".join([header, *inlined(self.lines)]), names)
        return names["recorded"]


def inlined(lines: list[str]) -> list[str]:
    """The same code, with each variable that is read only once replaced by its expression."""
    mentions = Counter(VARIABLE.findall("\n".join(lines)))
    expressions: dict[str, str] = {}
    kept = []
    for line in lines:
        full = VARIABLE.sub(lambda name: expressions.get(name[0], name[0]), line)
        name, _, expression = full.strip().partition(" = ")
        if 1 <= mentions[name] <= 2 and len(expression) < LONGEST_INLINED:
            expressions[name] = f"({expression})"
        else:
            kept.append(full)
    return kept


def straightened(function: Callable[..., Any], arguments: int) -> Any:
    """A faster copy of a function that does only arithmetic on its arguments."""
    program = Program()
    variables = [Variable(program, f"argument{n}") for n in range(arguments)]
    program.write(f"return {function(*variables)}")
    return program.function(variables, {})
