"""A user's program as the tuner sees it, and an outside engine as one."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from evolve.players.external import DeclaredParameter, ExternalPlayer
from evolve.players.protocols.outside_engine import OutsideEngine
from evolve.players.wanted import Range, Request
from evolve.tune.space import Choice, Number, Parameter, Point, Value
from games.game import Game
from plytune_base.errors import InputError, unknown

Row = dict[str, object]


class Program(ABC):
    def __init__(
        self, player: ExternalPlayer, requests: Sequence[Request], parameters: Sequence[Parameter]
    ) -> None:
        self.player, self.requests, self.parameters = player, requests, list(parameters)
        self.start: Point = {each.name: each.start for each in parameters}
        self.notes: list[str] = []

    @abstractmethod
    def at(self, point: Point, name: str) -> ExternalPlayer:
        """The program with other values."""

    @abstractmethod
    def written(self, point: Point) -> Point:
        """The values with no more digits than a person would write."""

    def summary(self) -> str:
        lines = (
            f"  {row['name']} = {row['start']}"
            + (f", in {row['range']}" if row["range"] else "")
            + (f" (line {row['line']})" if "line" in row else "")
            for row in self.rows()
            if row["name"] in self.start
        )
        return "\n".join([f"Tuning in {self.player.name}:", *lines])

    def rows(self) -> list[Row]:
        """What there is to say of each parameter before any game."""
        return [{"name": p.name, "start": p.start, "range": _range_of(p)} for p in self.parameters]


class EngineProgram(Program):
    """Its parameters are those that are asked for, or else all that the engine declares."""

    player: OutsideEngine

    def __init__(self, game: Game, engine: OutsideEngine, requests: Sequence[Request]) -> None:
        asked = {each.name: each for each in requests}
        for name in engine.placeholders:
            if name not in asked or not (asked[name].limits or asked[name].choices):
                raise InputError(f"Give {{{name}}} its values, as in --param {name}=1..100.")
        filled = {name: _parameter(asked[name], None).start for name in engine.placeholders}
        offered = {p.name: p for p in engine.with_parameters(filled).declared_parameters(game)}
        for name in asked if offered else ():
            if name not in offered and name not in filled:
                raise unknown("parameter", name, [*filled, *offered])
        asked = asked or {name: Request(name) for name in offered}
        if not asked:
            raise InputError(
                f"{engine.name} has nothing to tune. Put a placeholder such as {{margin}} in its "
                "command, and give --param margin=0..100."
            )
        chosen = [_parameter(r, None if n in filled else offered.get(n)) for n, r in asked.items()]
        super().__init__(engine, requests, chosen)

    def at(self, point: Point, name: str) -> OutsideEngine:
        return replace(self.player, name=name).with_parameters(self.written(point))

    def written(self, point: Point) -> Point:
        return {each.name: _rounded(each, point[each.name]) for each in self.parameters}

    def command(self, point: Point) -> str:
        return shlex.join(self.at(point, self.player.name).command())


def _parameter(request: Request, declared: DeclaredParameter | None) -> Parameter:
    """A request's range or choices outrank the engine's. With no default, it starts halfway."""
    name, limits, default = request.name, request.limits, declared and declared.default
    if choices := request.choices or (declared.choices if declared and not limits else ()):
        return Choice(name, str(default) if str(default) in choices else choices[0], choices)
    if limits is None:
        if declared is None or declared.low is None or declared.high is None:
            raise InputError(f"The engine gives no range for {name}. Write --param {name}=1..100.")
        limits = Range(declared.low, declared.high)
    is_whole = declared.kind == "int" if declared else limits.is_whole
    start = (limits.low + limits.high) / 2 if request.start is None else request.start
    if request.start is None and isinstance(default, int | float):
        start = min(max(default, limits.low), limits.high)
    start = round(start) if is_whole else start
    return Number.between(name, start, limits.low, limits.high, is_whole)


def _rounded(parameter: Parameter, value: Value) -> Value:
    if not isinstance(value, float) or not isinstance(parameter, Number):
        return value
    digits = 3 - int(f"{parameter.reach:e}".partition("e")[2])
    return value if value == parameter.start else parameter.value([round(value, digits)])


def _range_of(parameter: Parameter) -> str:
    if isinstance(parameter, Choice):
        return ",".join(parameter.choices)
    return "" if parameter.low == -float("inf") else str(Range(parameter.low, parameter.high))
