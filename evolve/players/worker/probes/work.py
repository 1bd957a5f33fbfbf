"""Measuring a program by the positions that it makes, so that the machine's speed plays no part."""

import copy
import inspect
import math
import signal
import sys
import time
from functools import partial
from itertools import chain
from pathlib import Path
from types import BuiltinFunctionType, FunctionType
from typing import Any

from evolve.players.worker.adapter import own_modules

SECONDS_A_POSITION = 2e-4  # about what the courses' scaffolds take
SECONDS_A_LOOK = 1e-4  # at the clock, so that a wait for it ends
CLOCKS = ("time", "perf_counter", "monotonic", "process_time")


class TooMuchWork(BaseException):
    """It passes through `except Exception`."""


class WorkMeter:
    """From now on this process's clocks, pauses and alarm run by the positions made."""

    def __init__(self, maker_class: type, maker_name: str, project: Path) -> None:
        self.positions, self._most = 0, math.inf
        self._seconds, self._alarm_at = 0.0, math.inf
        self._count_calls(maker_class, maker_name)
        clocks = {getattr(time, name) for name in CLOCKS}
        stand_ins: dict[Any, Any] = {clock: partial(self._read, clock()) for clock in clocks}
        stand_ins |= {time.sleep: self._wait, copy.deepcopy: _quick_deepcopy}
        if hasattr(signal, "alarm"):
            stand_ins[signal.alarm] = self._set_alarm
        for module in (time, signal, copy, *own_modules(project)):
            for name, value in vars(module).items():
                if isinstance(value, BuiltinFunctionType | FunctionType) and value in stand_ins:
                    setattr(module, name, stand_ins[value])

    def allow(self, most_positions: int) -> None:
        self.positions, self._most, self._alarm_at = 0, most_positions, math.inf

    def _count_calls(self, maker_class: type, name: str) -> None:
        owner = next((cls for cls in maker_class.__mro__ if name in vars(cls)), None)
        if owner is None or not inspect.isfunction(make := vars(owner)[name]):
            return

        def counted(*given: Any, **named: Any) -> Any:
            made = make(*given, **named)
            if made is not None or name != "makeMove":  # which is tried on every square
                self.positions += 1
                if self.positions > self._most:
                    raise TooMuchWork
                self._wait(SECONDS_A_POSITION)
            return made

        setattr(owner, name, counted)

    def _read(self, start: float) -> float:
        self._wait(SECONDS_A_LOOK)
        return start + self._seconds

    def _wait(self, seconds: float) -> None:
        self._seconds += seconds
        if sys.platform != "win32" and self._seconds >= self._alarm_at:
            self._alarm_at = math.inf
            signal.raise_signal(signal.SIGALRM)

    def _set_alarm(self, seconds: int) -> int:
        self._alarm_at = self._seconds + seconds if seconds else math.inf
        return 0


def _quick_deepcopy(value: Any, memo: Any = None, _deepcopy: Any = copy.deepcopy) -> Any:
    """The same copy. The scaffolds spend most of their time copying grids of plain cells."""
    is_grid = (
        memo is None
        and type(value) is list
        and {*map(type, value)} == {list}
        and len({*map(id, value)}) == len(value)
        and {*map(type, chain.from_iterable(value))} <= {int, str}
    )
    return [row[:] for row in value] if is_grid else _deepcopy(value, memo)
