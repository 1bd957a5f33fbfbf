"""A time limit that a player can put on its own `getMove`."""

from __future__ import annotations

import functools
import signal
from typing import Any, Callable, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])


class TimedOutException(Exception):
    """A function decorated with `timed_out` ran for too long."""


def timed_out(seconds: int) -> Callable[[Function], Function]:
    """Make the decorated function raise `TimedOutException` after that many whole seconds.

    It works in the main thread only. Windows has no alarm signal, so there it sets no limit.
    """

    def interrupt(*_: object) -> None:
        raise TimedOutException(f"no answer within {seconds} s")

    def decorate(function: Function) -> Function:
        if not hasattr(signal, "SIGALRM"):
            return function

        @functools.wraps(function)
        def limited(*args: Any, **kwargs: Any) -> Any:
            previous = signal.signal(signal.SIGALRM, interrupt)
            signal.alarm(seconds)
            try:
                return function(*args, **kwargs)
            finally:
                signal.alarm(0)
                signal.signal(signal.SIGALRM, previous)

        return cast(Function, limited)

    return decorate
