"""Adding to what a player's own evaluator returns, under its own search."""

import gc
from collections.abc import Callable
from types import CodeType, FrameType, FunctionType
from typing import Any

from evolve.players.host.protocol import Message, Rows
from evolve.players.worker.probes.evaluator import Call, EvaluatorProbe, _SeenEnough


class AdditionProbe(EvaluatorProbe):
    _is_added = False

    def add(self, place: list[Any], root: Rows, source: str, signs: list[int]) -> Message:
        """From now on, add `addition(rows, board)` of `source`, times the searching side's sign."""
        calls: list[Call] = []

        def keep(frame: FrameType) -> None:
            if call := self._call_in(frame):
                calls.append(call)
                raise _SeenEnough

        if not self._is_added:
            self._search(root, place, keep)
            self._add_to(calls[0], source, signs)
            self._is_added = True
        return {}

    def _add_to(self, sample: Call, source: str, signs: list[int]) -> None:
        adapter, code, namespace = self._adapter, sample.code, dict[str, Any]()
        exec(source, namespace)

        def with_addition(evaluate: FunctionType, *positional: Any, **named: Any) -> Any:
            given = dict(zip(code.co_varnames, positional, strict=False)) | named
            board = given[sample.holder]
            board = getattr(board, sample.attribute) if sample.attribute else board
            addition = namespace["addition"](adapter.read_board(board), board)
            return evaluate(*positional, **named) + signs[adapter.side] * addition

        _wrap(code, with_addition)


def _wrap(code: CodeType, wrapper: Callable[..., Any]) -> None:
    """Change the function itself, since the player may hold it under any name."""
    function = next(f for f in gc.get_referrers(code) if isinstance(f, FunctionType))
    plain = FunctionType(
        code, function.__globals__, None, function.__defaults__, function.__closure__
    )
    plain.__kwdefaults__ = function.__kwdefaults__

    def forward(*positional: Any, _wrapper: Any, _plain: Any, **named: Any) -> Any:
        return _wrapper(_plain, *positional, **named)

    function.__code__ = forward.__code__.replace(co_freevars=code.co_freevars)
    function.__kwdefaults__ = {"_wrapper": wrapper, "_plain": plain}
