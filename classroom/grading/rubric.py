"""How many points each check is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from plytune_base.errors import InputError, found_in, unknown
from plytune_base.parsing import known_fields, parse_toml, validated, with_tidy_keys
from plytune_base.reading import read_text

FORMAT_VERSION = 1

Points = Annotated[float, Field(ge=0, le=1e6, strict=True)]


class _RubricFile(BaseModel):
    format_version: int = FORMAT_VERSION
    points: dict[str, Points]
    skip_credit: Annotated[Points, Field(le=1)] = 0


@dataclass(frozen=True)
class Rubric:
    points: dict[str, float]
    skip_credit: float = 0.0  # the share of its points that a skipped check earns


def read_rubric(path: Path | None, checks: Sequence[str]) -> Rubric:
    """Without a file each check is worth a point. With one, a check that it omits is worth none."""
    if path is None:
        return Rubric(dict.fromkeys(checks, 1.0))
    text = read_text(path)
    with found_in(path):
        data = with_tidy_keys(parse_toml(text))
        if "points" not in data:  # the heading [points] may be left out
            loose = [key for key in data if key not in _RubricFile.model_fields]
            data["points"] = {key: data.pop(key) for key in loose}
        needs = {"points": "The points for {} must be a number, 0 or more."}
        rubric = validated(_RubricFile, known_fields(_RubricFile, data, FORMAT_VERSION), needs)
        if not (points := with_tidy_keys(rubric.points)):
            raise InputError("It gives no points. A line looks like: legal_moves = 5")
        for name in points.keys() - checks:
            raise unknown("check", name, checks)
    return Rubric({check: points.get(check, 0.0) for check in checks}, rubric.skip_credit)
