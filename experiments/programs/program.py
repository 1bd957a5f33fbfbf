"""A user's program as the tuner sees it, and an outside engine as one."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from evolve.players.external import DeclaredParameter, ExternalPlayer
from evolve.players.protocols.outside_engine import OutsideEngine
from evolve.players.protocols.uci import UciEngine
from evolve.players.wanted import Range, Request, plain_name
from evolve.tune.space import Choice, Number, Parameter, Point, Value
from games.game import Game
from plytune_base.errors import InputError, unknown

Row = dict[str, object]

_ADVICE = "Put a placeholder such as {margin} in its command, and give --param margin=0..100."


class Program(ABC):
    generation_split = 1  # its generations are so many times smaller and more than is usual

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
    """Its parameters are those that are asked for, or else those that the engine offers."""

    player: OutsideEngine

    def __init__(self, game: Game, engine: OutsideEngine, requests: Sequence[Request]) -> None:
        asked = {each.name: each for each in requests}
        for name in engine.placeholders:
            if name not in asked or not (asked[name].limits or asked[name].choices):
                raise InputError(f"Give {{{name}}} its values, as in --param {name}=1..100.")
        filled = {name: _parameter(asked[name], None).start for name in engine.placeholders}
        declared = engine.with_parameters(filled).declared_parameters(game)
        offered = {each.name: each for each in declared if each.name not in filled}
        if declared:
            named = (replace(r, name=_own_name(r.name, [*filled, *offered])) for r in requests)
            asked = {each.name: each for each in named}
        asked = asked or {p.name: Request(p.name) for p in declared if engine.tunes_unasked(p)}
        if not asked:
            advice = f"Name any of these with --param: {', '.join(offered)}."
            raise InputError(f"{engine.name} has nothing to tune. {advice if offered else _ADVICE}")
        chosen = [_parameter(request, offered.get(name)) for name, request in asked.items()]
        for each in (each for each in chosen if each.name in offered):
            for value in _extremes(each):
                engine.check_value(offered[each.name], value)
        super().__init__(engine, requests, chosen)
        if isinstance(engine, UciEngine):
            self.generation_split = 4  # its ranges are wide, so the way to go may be long
        self._spsa_lines = {name: each.spsa for name, each in asked.items() if each.spsa}
        if not requests and (others := [name for name in offered if name not in asked]):
            self.notes.append(f"Tuned only if --param names them: {', '.join(others)}.")

    def at(self, point: Point, name: str) -> OutsideEngine:
        return replace(self.player, name=name).with_parameters(self.written(point))

    def written(self, point: Point) -> Point:
        return {each.name: _rounded(each, point[each.name]) for each in self.parameters}

    def command(self, point: Point) -> str:
        return shlex.join(self.at(point, self.player.name).full_command())

    def as_spsa_lines(self, point: Point) -> str:
        """The answer in the form of the question, if that was all SPSA lines; or else nothing."""
        if self._spsa_lines.keys() != point.keys():
            return ""
        return "".join(f"{line.with_value(point[n])}\n" for n, line in self._spsa_lines.items())


def _extremes(parameter: Parameter) -> Sequence[Value]:
    if isinstance(parameter, Choice):
        return parameter.choices
    return [parameter.value([end]) for end in (parameter.low, parameter.high)]


def _own_name(name: str, known: Sequence[str]) -> str:
    alike = [each for each in known if plain_name(each) == plain_name(name)]
    if name not in known and len(alike) != 1:
        raise unknown("parameter", name, known)
    return name if name in known else alike[0]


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
    number = Number.between(name, start, limits.low, limits.high, is_whole)
    return replace(number, gains=(line.c_end, line.r_end)) if (line := request.spsa) else number


def _rounded(parameter: Parameter, value: Value) -> Value:
    if not isinstance(value, float) or not isinstance(parameter, Number):
        return value
    digits = 3 - int(f"{parameter.reach:e}".partition("e")[2])
    return value if value == parameter.start else parameter.value([round(value, digits)])


def _range_of(parameter: Parameter) -> str:
    if isinstance(parameter, Choice):
        return ",".join(parameter.choices)
    return "" if parameter.low == -float("inf") else str(Range(parameter.low, parameter.high))
