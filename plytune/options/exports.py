"""The options of `export` and `kit`."""

from dataclasses import KW_ONLY
from typing import Annotated

from experiments.options import Flag
from plytune.options.shared import (
    EVALUATOR_HELP,
    OutFolder,
    PathLike,
    PlayerSpec,
    Signed,
    WithPlayers,
)


class PlayerFileOptions(Signed, WithPlayers):
    time: Annotated[float | None, "By default 5 in Konane, and no clock in the others."] = None
    triple: Annotated[bool, "Othello: return (row, column, calls), as one scaffold needs."] = False


class ExportOptions(PlayerFileOptions, kw_only=False):
    """Write a player as one file that runs in its course's scaffold."""

    player: Annotated[PlayerSpec, EVALUATOR_HELP]
    _: KW_ONLY
    out: Annotated[PathLike, Flag("The Python file to write.", "FILE")]
    evaluator_only: Annotated[
        bool, "Write only the evaluator, as one function on the course's board."
    ] = False


class KitOptions(PlayerFileOptions, kw_only=False):
    """Write a course's project, ready to run without plytune."""

    folder: OutFolder
    _: KW_ONLY
    player: Annotated[PlayerSpec | None, f"{EVALUATOR_HELP} It becomes the player."] = None
    starter: Annotated[bool, "Leave the students' parts blank."] = False
