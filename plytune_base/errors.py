"""The error that bad input raises, in every package."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

LONGEST_NAME = 200
WARNING = "Warning: "  # begins a note that must be read before the result


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and the fix."""


def tidy(name: str) -> str:
    """A name as it is looked up: letter case and spaces round it do not matter."""
    return name.strip().lower()


def unknown(kind: str, name: str, choices: Iterable[str], advice: str = "") -> InputError:
    """The error for a name that is not among `choices`, with the nearest one suggested."""
    name = name[:LONGEST_NAME]
    known = {tidy(choice): choice for choice in choices}
    if nearest := get_close_matches(tidy(name), known, n=1):
        return InputError(f"Unknown {kind} {name!r}. Did you mean {known[nearest[0]]!r}?")
    listing = f"Choose from: {', '.join(known.values())}." if known else "There are none yet."
    return InputError(f"Unknown {kind} {name!r}. {listing} {advice}".rstrip())


@contextmanager
def found_in(place: object) -> Iterator[None]:
    """Begin the message of any InputError with the place where it arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
