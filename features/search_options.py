"""The options of a weights file's key `search`. docs/search.md explains each."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from plytune_base.errors import found_in, tidy
from plytune_base.parsing import Whole, known_fields, validated

Number = Annotated[float, Field(allow_inf_nan=False)]
Amount = Annotated[float, Field(ge=0, le=100)]
Count = Annotated[Whole, Field(ge=0, le=64)]

WITHOUT_EFFECT = ("aspiration", "ordering_depth", "cutoff_depth")  # stored files may hold them


class SearchOptions(BaseModel):
    """0 turns a technique off. Margins count in `errors`, so they suit weights of any scale."""

    model_config = ConfigDict(frozen=True, strict=True)

    probcut: Amount = 0.0  # by how much a shallow search must miss the window, at depth 4
    probcut_growth: Amount = 0.0  # the share that each further ply adds to that
    probcut_slope: Amount = 0.0  # and the share of the window's distance from 0 that is added
    reductions: Amount = 0.0  # plies off a late move, over ln(depth) times ln(its number)
    extensions: Count = 0  # plies given back for a forced move; at most 1 counts
    solver: Count = 0  # the moves left from which to try the solver, given a million nodes
    tablebase: Count = 0
    idle_damping: Amount = 0.0  # the share of a score that has faded when the draw rule acts

    # Measured for each phase, in the weights' own units.
    errors: Annotated[list[Annotated[Number, Field(gt=0)]], Field(fail_fast=True)] = []
    tempo: Annotated[list[Number], Field(fail_fast=True)] = []

    @model_validator(mode="after")
    def _check_errors(self) -> Self:
        if self.probcut and not self.errors:
            raise ValueError("'probcut' needs 'errors', which `tune --search` measures.")
        return self

    @property
    def numbers(self) -> dict[str, float]:
        """The options that are chosen, and not measured."""
        return self.model_dump(exclude={"errors", "tempo"})


def parse_search_options(data: Mapping[Any, Any]) -> SearchOptions:
    data = {key: value for key, value in data.items() if tidy(str(key)) not in WITHOUT_EFFECT}
    with found_in("'search'"):
        return validated(SearchOptions, known_fields(SearchOptions, data))
