"""What a user's rules print: nothing as they play, and their own picture of a state on demand."""

import re
from contextlib import suppress
from contextvars import ContextVar
from io import StringIO
from typing import Any

from games.frameworks.objects import copied
from games.frameworks.state import FrameworkState
from games.frameworks.styles import first_of

_PAGE: ContextVar[StringIO | None] = ContextVar("page", default=None)
_MORE_THAN_DRAWING = {"system", "subprocess", "sleep", "input", "stdout", "open"}
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]*\w|\r")


def print_to_page(*values: object, **options: Any) -> None:
    """Their `print`. Unlike redirecting stdout, it costs a search little and is safe in threads."""
    if (page := _PAGE.get()) is not None:
        options["file"] = page
        print(*values, **options)


def own_drawing(state: FrameworkState) -> str:
    """It has the labels that their moves use. Empty unless it is a picture of several lines."""
    instance, native = state.rules.instance, copied(state.native, {})
    method = first_of(native if instance is None else instance, state.rules.drawings, callable)
    token, text = _PAGE.set(page := StringIO()), ""
    with suppress(Exception):
        if _MORE_THAN_DRAWING.isdisjoint(method.__code__.co_names):
            returned = method() if instance is None else method(native)
            text = _TERMINAL_CODES.sub("", page.getvalue() or returned).strip("\n")
    _PAGE.reset(token)
    return text if "\n" in text else ""
