"""The error that bad input raises, in every package."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and the fix."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among `choices`, with the nearest one suggested."""
    known = list(choices)
    if nearest := get_close_matches(name.lower(), known, n=1):
        return InputError(f"Unknown {kind} {name!r}. Did you mean {nearest[0]!r}?")
    listing = f"Choose from: {', '.join(known)}." if known else "There are none yet."
    return InputError(f"Unknown {kind} {name!r}. {listing}")
