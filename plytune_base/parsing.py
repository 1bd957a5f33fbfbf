"""The JSON and TOML files that people write by hand, from their text to a checked model."""

import json
import math
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from plytune_base.errors import InputError, tidy, unknown

MAX_NESTING = 100
QUOTED_LENGTH = 20  # of the text at a syntax error

Model = TypeVar("Model", bound=BaseModel)

_TOO_DEEP = f"It is nested too deeply: the limit is {MAX_NESTING} levels."
_STRING = r""""(?:\\.|[^"\\\n]++)*+"?|'[^'\n]*+'?"""
# Text pasted from a web page has no-break spaces and the like, which json and tomllib refuse.
_STRING_OR_ODD_SPACE = re.compile(rf"({_STRING})|(?:[^\S\n\t ]|[\u200b\ufeff\x1a])++")
_MOST_MATCHES = 1_000_000  # far more than a sound file has; a huge one need not wait for the rest
_LONG_DOTTED_KEY = re.compile(rf"(?:\.[ \t]*+(?:[\w-]++|{_STRING})[ \t]*+){{{MAX_NESTING}}}")


def int_if_whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


Whole = Annotated[int, BeforeValidator(int_if_whole)]  # 1.0 and 2e4 will do


def parse_json(text: str) -> Any:
    try:
        return _parse(lambda plain: json.loads(plain, object_pairs_hook=_without_repeats), text)
    except json.JSONDecodeError as error:
        found = error.doc[error.pos : error.pos + QUOTED_LENGTH].partition("\n")[0]
        raise InputError(
            f"line {error.lineno}: not valid JSON at {repr(found) if found else 'its end'} "
            f"({error.msg}). JSON has straight double quotes, decimal points, no comments, and no "
            "comma before a closing bracket."
        ) from None


def parse_toml(text: str) -> Any:
    try:
        return _parse(_load_toml, text)
    except tomllib.TOMLDecodeError as error:
        if "Cannot overwrite" in str(error):
            raise InputError(f"A key is given twice: {error}.") from None
        raise InputError(
            f'Not valid TOML: {error}. A line looks like key = 3 or key = ["a", "b"], '
            "with straight quotes."
        ) from None


def known_fields(
    model: type[BaseModel], data: Mapping[Any, Any], newest: float = math.inf
) -> dict[str, Any]:
    """The data under tidy keys, unless its format is past the `newest` or a key is unknown."""
    fields = with_tidy_keys(data)
    version = int_if_whole(fields.get("format_version"))
    if isinstance(version, int | float) and version > newest:
        raise InputError(
            f"It is in format {version}, which is newer than this release's {newest}. "
            "Upgrade plytune."
        )
    for key in fields:
        if key not in model.model_fields:
            raise unknown("key", key, model.model_fields)
    return fields


def validated(model: type[Model], fields: dict[str, Any], needs: Mapping[str, str] = {}) -> Model:
    """`needs` says, for a key that holds a mapping, what the entry named `{}` has to be."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
    if not first["loc"]:
        raise InputError(first["msg"].removeprefix("Value error, "))
    key, *within = map(str, first["loc"])
    if first["type"] == "missing":
        raise InputError(f"The key {key!r} is missing.")
    if within and key in needs:
        raise InputError(needs[key].format(repr(within[0])))
    raise InputError(f"{key!r} cannot be {first['input']!r:.40}. {first['msg']}.")


def with_tidy_keys(mapping: Mapping[Any, Any]) -> dict[str, Any]:
    return _without_repeats((tidy(str(key)), value) for key, value in mapping.items())


def _parse(load: Callable[[str], Any], text: str) -> Any:
    try:
        data = load(
            _STRING_OR_ODD_SPACE.sub(lambda found: found[1] or " ", text, count=_MOST_MATCHES)
        )
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except ValueError as error:
        if type(error) is ValueError:  # from int(); syntax errors are subclasses
            raise InputError("A number in it has too many digits.") from None
        raise
    _check_nesting(data, MAX_NESTING)
    return data


def _load_toml(text: str) -> Any:
    if _LONG_DOTTED_KEY.search(text):  # tomllib's time and memory grow with its square
        raise InputError(_TOO_DEEP)
    return tomllib.loads(f"{text}\n")  # so that an error on the last line has its number


def _check_nesting(data: object, levels: int) -> None:
    """json reads deeper data than pickle can send to a worker."""
    if isinstance(data, dict | list):
        if not levels:
            raise InputError(_TOO_DEEP)
        items = data.values() if isinstance(data, dict) else data
        if {dict, list} & set(map(type, items)):  # spares a call for each entry of a table
            for item in items:
                _check_nesting(item, levels - 1)


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise InputError(f"The key {key!r} is given twice.")
        mapping[key] = value
    return mapping
