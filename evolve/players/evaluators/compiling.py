"""Compiling a lone evaluator once it has earned it, and checking the result against its Python.

The two must agree exactly, so no game depends on when the change is made. All the processes of a
command share one folder, where the first to be ready compiles and the others find the code.
"""

import ast
import hashlib
import inspect
import math
import random
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache, cached_property
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import MethodType
from typing import Any

import numpy as np

from evolve.players.evaluators.calling import Scorer
from evolve.players.evaluators.reading import DIFFERENCE
from games.game import Game
from games.rules import Position
from search.compile.evaluators.functions import CallGraph, NotCompilable
from search.compile.evaluators.template import ENTRY, Template, as_numbers, template_of
from search.plain.alphabeta import Evaluate

# It waits until searching has cost about as much as compiling will, or as loading the code will.
SECONDS_TO_COMPILE, SECONDS_TO_LOAD = 3.0, 1.0
MOST_SECONDS_COMPILING = 12.0  # numba can take minutes to find that it cannot
LEAST_SECONDS_A_CALL = 40e-6  # below this, most of a search's time is not the evaluator's
FIRST_CHECKS, LATER_CHECKS = 300, 20  # positions: for new code, and for new weights


class _TooLong(BaseException):
    """It passes through numba, which takes any Exception as a reason to try another way."""


class Compiler:
    """One for the life of a process. `library_imports` is the state in which to run numba."""

    def __init__(
        self,
        game: Game,
        source_of: Callable[[str], bytes | None],
        library_imports: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._game, self._source_of, self._library_imports = game, source_of, library_imports
        self.seconds_searching = 0.0  # uncompiled
        self.verdict = ""  # for a note
        self._kernels: dict[str, Any] = {}  # by a template's text
        self._scorer: Scorer | None = None
        self._templates: list[Template] = []

    def compiled(self, scorer: Scorer, folder: Path) -> Evaluate | None:
        """None for as long as it stays Python."""
        if not self._kernels and self.seconds_searching < SECONDS_TO_LOAD:
            return None
        try:
            if scorer is not self._scorer:
                self._scorer, self._templates = scorer, self._templates_for(scorer)
            return self._checked(scorer, self._templates, folder)
        except (NotCompilable, _TooLong) as obstacle:
            why = str(obstacle)
        except Exception:  # numba's errors are of many kinds, and pages long
            why = "numba cannot compile it"
        if not self._kernels:
            self.verdict, self.seconds_searching = f"ran as plain Python, since {why}", -math.inf
        self._scorer = None
        return None

    def _templates_for(self, scorer: Scorer) -> list[Template]:
        """By side. They differ only in their weights, and only if the function is a method."""
        start = self._game.start()
        if not self._kernels:
            self._check_suitable(scorer)
        first = self._template(scorer, start, 0)
        second = self._template(scorer, start, 1) if _takes_self(scorer) else first
        if first.text != second.text:
            raise NotCompilable("each side's object is of another shape")
        return [first, second]

    def _check_suitable(self, scorer: Scorer) -> None:
        if scorer.reading.score.endswith(DIFFERENCE):
            raise NotCompilable("it is called once for each side")
        if not all(map(_is_numbers, self._example(scorer))):
            raise NotCompilable("its board is not made of numbers or letters")
        if self._seconds_a_call(scorer) < LEAST_SECONDS_A_CALL:
            raise NotCompilable("it is too quick to gain by compiling")
        start, later = self._game.start(), self._trials[0][0]
        if self._template(scorer, start, 0) != self._template(scorer, later, 0):
            raise NotCompilable("it keeps the position in an object or a global")

    def _template(self, scorer: Scorer, position: Position, side: int) -> Template:
        @cache
        def module_of(file: str) -> ast.Module | None:
            return ast.parse(source) if (source := self._source_of(file)) else None

        with suppress(Exception):
            scorer(position, side)  # which fills in any global that it is told through
        own = scorer.arguments(position, side)[: _takes_self(scorer)]
        entry = MethodType(scorer.function, *own) if own else scorer.function
        return template_of(CallGraph(entry, module_of))

    def _checked(self, scorer: Scorer, templates: list[Template], folder: Path) -> Evaluate | None:
        text, weights = templates[0].text, np.array([each.weights for each in templates], float)
        weights.flags.writeable = False
        by_side, first, is_new = list(weights), _takes_self(scorer), text not in self._kernels
        example = (by_side[0], *map(as_numbers, self._example(scorer)))
        if not (kernel := self._kernels.get(text) or self._kernel(text, folder, example)):
            return None

        def evaluate(position: Position, side: int) -> float:
            arguments = map(as_numbers, scorer.arguments(position, side)[first:])
            return float(scorer.sign(position, side) * kernel(by_side[side], *arguments))

        for position, side in self._trials[: FIRST_CHECKS if is_new else LATER_CHECKS]:
            if _outcome(evaluate, position, side) != _outcome(scorer, position, side):
                raise NotCompilable("its compiled form gave other scores")
        self._kernels[text] = kernel
        self.verdict = "was compiled, and gave the same scores as its Python where that was checked"
        return evaluate

    def _kernel(self, text: str, folder: Path, example: tuple[Any, ...]) -> Any:
        """None if it is not yet worth it, or if another process is at it."""
        file = folder / f"evaluator_{hashlib.sha256(text.encode()).hexdigest()[:16]}.py"
        is_done = file.with_suffix(".done").exists()
        if self.seconds_searching < (SECONDS_TO_LOAD if is_done else SECONDS_TO_COMPILE):
            return None
        if not is_done:
            try:
                with file.open("x", encoding="utf-8") as claimed:
                    claimed.write(text)
            except FileExistsError:
                return None
        self.seconds_searching = 0.0
        spec = spec_from_file_location(file.stem, file)
        assert spec and spec.loader
        with self._library_imports(), warnings.catch_warnings(action="ignore"):
            module = sys.modules[file.stem] = module_from_spec(spec)
            spec.loader.exec_module(module)
            kernel = getattr(module, ENTRY)
            with _compiling_briefly():
                kernel(*example)
        kernel.disable_compile()
        file.with_suffix(".done").touch()
        return kernel

    def _example(self, scorer: Scorer) -> tuple[Any, ...]:
        return scorer.arguments(self._game.start(), 0)[_takes_self(scorer) :]

    def _seconds_a_call(self, scorer: Scorer) -> float:
        trials, started = self._trials[:LATER_CHECKS], time.perf_counter()
        for trial in trials:
            _outcome(scorer, *trial)
        return (time.perf_counter() - started) / len(trials)

    @cached_property
    def _trials(self) -> list[tuple[Position, int]]:
        chooser, positions = random.Random(0), list[Position]()
        for _ in range(FIRST_CHECKS):
            if len(positions) < FIRST_CHECKS:
                positions += self._game.random_game(chooser)[:-1]
        chooser.shuffle(positions)
        return [(position, chooser.getrandbits(1)) for position in positions]


def _takes_self(scorer: Scorer) -> bool:
    return list(inspect.signature(scorer.function).parameters)[:1] == ["self"]


def _is_numbers(argument: Any) -> bool:
    with suppress(Exception):
        return np.asarray(as_numbers(argument)).dtype.kind in "iufb"
    return False


def _compiling_briefly() -> AbstractContextManager[object]:
    from numba.core.event import Listener, install_listener

    deadline = time.process_time() + MOST_SECONDS_COMPILING

    class Watch(Listener):  # type: ignore[misc]
        def on_start(self, event: object) -> None:
            if time.process_time() > deadline:
                raise _TooLong("it takes too long to compile")

        def on_end(self, event: object) -> None:
            pass

    return install_listener("numba:run_pass", Watch())  # type: ignore[no-any-return]


def _outcome(evaluate: Evaluate, position: Position, side: int) -> float | None:
    with suppress(Exception):
        return evaluate(position, side)
    return None
