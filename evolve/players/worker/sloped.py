"""Numbers that carry their slopes, so that one call of an evaluator gives every constant's."""

import builtins
import math
import numbers
import operator
from collections.abc import Callable
from typing import Any

MAKER, KEEPER = "_sloped_", "_keeping_slopes_"  # the names by which an edited file reaches these

Slopes = dict[int, float]  # by the constant's number. Never changed once it is made


def _arithmetic(
    operation: Callable[[Any, Any], Any], rates: Callable[[Any, Any], tuple[float, float]]
) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """An operator and its reflection. `rates` gives the result's slope in each operand."""

    def apply(left: Any, right: Any) -> Any:
        a, b = _plain(left), _plain(right)
        if not (isinstance(a, _NUMBERS) and isinstance(b, _NUMBERS)):
            return operation(a, b) if isinstance(a, _SEQUENCES) else NotImplemented
        value, slopes = operation(a, b), _NO_SLOPES
        for operand, rate in zip((left, right), rates(a, b), strict=True):
            if rate and type(operand) is Sloped:
                slopes = _added(slopes, operand.slopes, rate)
        return Sloped(value, slopes)

    return apply, lambda right, left: apply(left, right)


def _comparison(operation: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda self, other: operation(self.value, _plain(other))


def _rounding(operation: Any) -> Callable[..., Any]:
    """Over more than a small step, a staircase rises as the line that it follows."""
    return lambda self, *digits: Sloped(operation(self.value, *digits), self.slopes)


@numbers.Real.register
class Sloped:
    """It is no float, so numpy keeps it as it is. `math` drops its slopes, as does an exponent."""

    __slots__ = ("slopes", "value")

    def __init__(self, value: Any, slopes: Slopes) -> None:
        self.value, self.slopes = value, slopes

    __add__, __radd__ = _arithmetic(operator.add, lambda a, b: (1, 1))
    __sub__, __rsub__ = _arithmetic(operator.sub, lambda a, b: (1, -1))
    __mul__, __rmul__ = _arithmetic(operator.mul, lambda a, b: (b, a))
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv, lambda a, b: (1 / b, -a / b / b))
    __floordiv__, __rfloordiv__ = _arithmetic(operator.floordiv, lambda a, b: (1 / b, -a / b / b))
    __mod__, __rmod__ = _arithmetic(operator.mod, lambda a, b: (0, 0))
    __pow__, __rpow__ = _arithmetic(operator.pow, lambda a, b: (a and b * a ** (b - 1), 0))
    __lt__, __le__, __eq__ = map(_comparison, (operator.lt, operator.le, operator.eq))
    __gt__, __ge__, __ne__ = map(_comparison, (operator.gt, operator.ge, operator.ne))
    __round__, __floor__, __ceil__ = map(_rounding, (round, math.floor, math.ceil))

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return -self if self.value < 0 else self

    def __bool__(self) -> bool:
        return bool(self.value)

    def __float__(self) -> float:
        return float(self.value)

    def __int__(self) -> int:
        return int(self.value)

    def __index__(self) -> int:
        return operator.index(self.value)

    def __hash__(self) -> int:
        return hash(self.value)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec)


_NUMBERS, _SEQUENCES = (int, float, numbers.Real), (list, tuple, str)
_NO_SLOPES: Slopes = {}


def slopes_of(result: Any, row: int) -> list[float]:
    """A row, a constant's number and its slope, and so on for each slope that is not 0."""
    slopes = result.slopes.items() if type(result) is Sloped else ()
    return [each for number, slope in slopes if slope for each in (row, number, float(slope))]


def _keeping_slopes(kind: Callable[..., Any], *given: Any, **named: Any) -> Any:
    """In place of a call of `float` or `int`."""
    if len(given) == 1 and type(given[0]) is Sloped:
        return Sloped(kind(given[0].value), given[0].slopes)
    return kind(*given, **named)


def _plain(number: Any) -> Any:
    return number.value if type(number) is Sloped else number


def _added(slopes: Slopes, others: Slopes, rate: float) -> Slopes:
    if not slopes and rate == 1:
        return others
    total = slopes.copy()
    for number, slope in others.items():
        total[number] = total.get(number, 0) + rate * slope
    return total


setattr(builtins, MAKER, lambda number, value: Sloped(value, {number: 1}))
setattr(builtins, KEEPER, _keeping_slopes)
