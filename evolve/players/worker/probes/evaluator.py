"""A player's evaluator, found by watching its search, and called on boards of our choosing.

Evaluators have no common name or signature. So a call that the search itself made is kept, and
made again with another board in it.
"""

import copy
import gc
import inspect
import math
import numbers
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

from evolve.players.host.protocol import EVALUATOR_NAME, Message, Rows
from evolve.players.worker.adapter import CourseAdapter
from evolve.players.worker.examination import examined
from evolve.players.worker.scores import batch_of_scores

WATCHED_CALLS = 4000  # of each search; some ignore the depth that they are given
CALLS_CHECKED = 8
MOSTLY = 0.9

Repeat = Callable[[Any, int], Any]  # a call made again, with a board and a seed for `random`


class _SeenEnough(BaseException):
    """It passes through `except Exception`."""


@dataclass
class Call:
    """A call of a function that was given a board."""

    code: CodeType
    namespace: dict[str, Any]  # of its module, which may have been loaded more than once
    arguments: dict[str, Any]
    holder: str  # the argument that is the board or, with `attribute`, has it
    attribute: str | None
    rows: Rows
    callers: tuple["Call", ...] = ()
    result: Any = None


class EvaluatorProbe:
    """An evaluator is known to the host by its `place`: a file and a line."""

    def __init__(self, adapter: CourseAdapter) -> None:
        self._adapter = adapter
        self._samples: dict[int, Repeat] = {}  # by the side that searched

    def find(self, boards: list[Rows]) -> Message:
        """Which function scores the leaves, and whether a board is all that it needs."""
        calls = [call for rows in boards for call in self._watch(rows)]
        leaves = [c for c in calls if _is_number(c.result) and c.rows not in boards]
        searches = _searches(calls)
        candidates = {c.code for c in leaves if c.code not in searches and self._may_score(c.code)}
        outermost = [
            call
            for call in leaves
            if call.code in candidates and not any(c.code in candidates for c in call.callers)
        ]
        if not (counts := Counter(call.code for call in outermost)):
            for call in calls:  # the search may have swallowed its evaluator's error
                if _has_evaluator_name(call.code) and call.result is None:
                    self._repeater(call)(call.rows)
            return {}
        code = max(counts, key=lambda each: (_has_evaluator_name(each), counts[each]))
        own = [call for call in outermost if call.code is code]
        checked = own[:: max(len(own) // CALLS_CHECKED, 1)]
        try:
            score = self._repeater(own[0])
            is_callable = all(score(c.rows) == self._repeater(c)(c.rows) for c in checked)
        except Exception:
            is_callable = False
        return {"name": code.co_name, "place": _place(code), "is_callable": is_callable}

    def evaluate(self, place: list[Any], root: Rows, boards: list[Rows]) -> Message:
        """What boards would score as leaves of a search like the one from `root`, or NaN."""
        repeat = self._sample(place, root)
        return batch_of_scores(lambda rows: repeat(self._adapter.new_board(rows), 0), boards)

    def examine(self, place: list[Any], root: Rows, rows: Rows) -> Message:
        repeat = self._sample(place, root)

        def call(seed: int) -> tuple[Any, bool]:
            board = self._adapter.new_board(rows)
            return repeat(board, seed), self._adapter.read_board(board) != rows

        return examined(call)

    def count(self, place: list[Any], root: Rows) -> Message:
        """How many positions one move's search evaluates."""
        calls: list[None] = []
        self._search(root, place, lambda frame: calls.append(None))
        return {"calls": len(calls)}

    def find_search(self, root: Rows) -> Message:
        """The `places` of the functions that call one another from ply to ply."""
        for call in self._watch(root):
            for level, caller in enumerate(call.callers):
                if caller.code is call.code and caller.rows != call.rows:
                    return {"places": [_place(each.code) for each in call.callers[level:]]}
        return {"places": []}

    def leaves(
        self, place: list[Any], root: Rows, boards: list[Rows], others: Sequence[list[Any]] = ()
    ) -> Message:
        """One move's search: the board that it leads to, and each board that it `scored`.

        A board is scored by a call of the function at `place`, or of one of `others`, that makes
        no further such call. `replayed` has the score of each of `boards` as a leaf of that search.
        `is_whole` is false if the function's callers seem to add something to its result.
        """
        places = {(line, file) for file, line in (place, *others)}
        scored: list[Call] = []
        running: dict[FrameType, Call] = {}
        callers: dict[FrameType, list[Call]] = {}
        passed_on: list[bool] = []

        def on_call(frame: FrameType, event: str, arg: object) -> Any:
            code = frame.f_code
            if (code.co_firstlineno, code.co_filename) not in places:
                return None
            if (call := self._call_in(frame)) and (caller := frame.f_back):
                running.clear()  # they are no leaves
                running[frame] = call
                callers.setdefault(caller, []).append(call)
                caller.f_trace, caller.f_trace_lines = on_return, False
            frame.f_trace_lines = False
            return on_return

        def on_return(frame: FrameType, event: str, result: Any) -> None:
            if event == "return" and frame in running:
                scored.append(running.pop(frame))
                scored[-1].result = _score_in(result)
            elif event == "return" and len(calls := callers.pop(frame, [])) == 1:
                returned = result if isinstance(result, tuple | list) else [result]
                if sizes := [abs(each) for each in returned if _is_number(each)]:
                    passed_on.append(_is_number(own := calls[0].result) and abs(own) in sizes)

        think = self._adapter.question(root)
        with _hooked(sys.settrace, on_call):
            answer = think()
        scored = [call for call in scored if _is_number(call.result)]
        sample = next((call for call in reversed(scored) if call.rows in boards), None)
        return {
            "rows": self._adapter.judge(answer, self._adapter.legal_moves(root)),
            "scored": [(call.rows, float(call.result)) for call in scored],
            "replayed": batch_of_scores(self._repeater(sample), boards, math.inf)["scores"]
            if sample
            else [],
            "is_whole": sum(passed_on) >= MOSTLY * len(passed_on),
        }

    def _sample(self, place: list[Any], root: Rows) -> Repeat:
        def keep(frame: FrameType) -> None:
            if call := self._call_in(frame):
                self._samples[self._adapter.side] = self._on_any_board(call)
                raise _SeenEnough

        if self._adapter.side not in self._samples:
            self._search(root, place, keep)
        return self._samples.get(self._adapter.side, lambda board, seed: math.nan)

    def _search(self, root: Rows, place: list[Any], on_call: Callable[[FrameType], None]) -> None:
        def trace(frame: FrameType, event: str, arg: object) -> None:
            if _place(frame.f_code) == place:
                on_call(frame)

        think = self._adapter.question(root)
        with _hooked(sys.settrace, trace):
            think()

    def _watch(self, root: Rows) -> list[Call]:
        calls: list[Call] = []
        running: dict[FrameType, Call] = {}
        boardless: set[CodeType] = set()

        def profile(frame: FrameType, event: str, result: object) -> None:
            if event == "call" and frame.f_code not in boardless:
                if call := self._call_in(frame):
                    call.callers = tuple(running.values())
                    calls.append(running.setdefault(frame, call))
                else:
                    boardless.add(frame.f_code)
            elif event == "return" and frame in running:
                running.pop(frame).result = result
                if len(calls) > WATCHED_CALLS:
                    raise _SeenEnough

        think = self._adapter.question(root)
        with _hooked(sys.setprofile, profile):
            think()
        return calls

    def _call_in(self, frame: FrameType) -> Call | None:
        code, read = frame.f_code, self._adapter.read_board
        is_plain = not code.co_flags & (inspect.CO_VARARGS | inspect.CO_GENERATOR)
        if not (is_plain and code.co_name.isidentifier() and self._may_score(code)):
            return None
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        arguments = {name: frame.f_locals[name] for name in names}
        for name, value in arguments.items():
            if rows := read(value):
                return Call(code, frame.f_globals, arguments, name, None, rows)
        for name, value in arguments.items():  # a node of the search tree, perhaps
            for attribute, held in getattr(value, "__dict__", {}).items() if name != "self" else ():
                if rows := read(held):
                    return Call(code, frame.f_globals, arguments, name, attribute, rows)
        return None

    def _may_score(self, code: CodeType) -> bool:
        """The scaffold and the libraries have functions of a board too, but not evaluators."""
        file, adapter = Path(code.co_filename), self._adapter
        is_scaffold = file.stem in adapter.scaffold.rules and file != adapter.file
        is_scaffold |= code.co_qualname.partition(".")[0] in adapter.scaffold.rules_classes
        return (
            file.is_relative_to(adapter.file.parent) and not is_scaffold
        ) or _has_evaluator_name(code)

    def _repeater(self, call: Call) -> Callable[[Rows], float]:
        repeat = self._on_any_board(call)
        return lambda rows: repeat(self._adapter.new_board(rows), 0)

    def _on_any_board(self, call: Call) -> Repeat:
        functions = (f for f in gc.get_referrers(call.code) if isinstance(f, FunctionType))
        function = next(f for f in functions if f.__globals__ is call.namespace)
        count = call.code.co_argcount

        def score(board: Any, seed: int) -> Any:
            given = board
            if call.attribute:
                given = copy.copy(call.arguments[call.holder])
                setattr(given, call.attribute, board)
            arguments = list((call.arguments | {call.holder: given}).items())
            random.seed(seed)  # some add noise, to break ties
            result = function(*dict(arguments[:count]).values(), **dict(arguments[count:]))
            return math.nan if (found := _score_in(result)) is None else found

        return score


@contextmanager
def _hooked(install: Callable[[Any], None], hook: Callable[..., Any]) -> Iterator[None]:
    install(hook)
    try:
        with suppress(_SeenEnough):
            yield
    finally:
        install(None)


def _searches(calls: list[Call]) -> set[CodeType]:
    """Those that call themselves and, unless their names deny it, any that seem to search."""
    found = {call.code for call in calls if any(c.code is call.code for c in call.callers)}
    suspects = {c.code for call in calls for c in call.callers if c.rows != call.rows}
    names = {code.co_name for code in found | suspects}
    suspects |= {call.code for call in calls if names.intersection(call.code.co_names)}
    return found | {code for code in suspects if not _has_evaluator_name(code)}


def _has_evaluator_name(code: CodeType) -> bool:
    return re.search(EVALUATOR_NAME, code.co_name) is not None


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def _score_in(result: Any) -> Any:
    """A search may return a move beside its value."""
    if not isinstance(result, tuple | list):
        return result
    found = [each for each in result if _is_number(each)]
    return found[0] if len(found) == 1 else None


def _place(code: CodeType) -> list[Any]:
    return [code.co_filename, code.co_firstlineno]
