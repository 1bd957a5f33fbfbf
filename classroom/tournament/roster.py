"""Who a named tournament has had so far. Players may join it, but not leave."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from experiments.runs.workspace import Workspace
from plytune_base.errors import InputError

RESULT_FILE = "result.json"


class _Row(BaseModel):
    name: str


class _Published(BaseModel):
    standings: list[_Row]


def founders(workspace: Workspace, event: str | None) -> list[str]:
    """The players with whom it began, if it has."""
    record = workspace.find(event) if event else None
    return list(record.settings.get("players", ())) if record else []


def earlier_names(workspace: Workspace, event: str | None) -> list[str]:
    return [*founders(workspace, event), *_ranked(workspace, event)]


def check_nobody_left(workspace: Workspace, event: str | None, names: Sequence[str]) -> None:
    earlier = _ranked(workspace, event) or founders(workspace, event)
    if missing := [name for name in earlier if name not in names]:
        raise InputError(
            f"The tournament {event!r} also has {', '.join(missing)}, whose results would be lost. "
            "Enter all of its players again, or choose another name."
        )


def _ranked(workspace: Workspace, event: str | None) -> list[str]:
    """The players in its standings, if it has any yet."""
    if event and founders(workspace, event):
        with suppress(FileNotFoundError, ValidationError):  # a damaged file is written again
            text = (workspace.run_folder(event) / RESULT_FILE).read_bytes()
            return [row.name for row in _Published.model_validate_json(text).standings]
    return []
