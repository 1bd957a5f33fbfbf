"""A run's own champion and kind of openings, with which it goes on under any later release."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from experiments.runs.migration import noted_champion
from experiments.runs.workspace import RunRecord, Workspace
from features.champions import CHAMPION, champion_files, load_champion
from features.edition import Edition
from games.game import Game
from plytune_base.errors import InputError
from plytune_base.output_files import write_files
from plytune_base.reading import read_bytes
from search.engine import Engine

FOLDER = f"inputs/{CHAMPION}"


class LostChampionError(InputError):
    """A run from before runs kept their champions needs one that has been replaced."""


class StoredEdition(Edition):
    """That of a stored run, for a command that has not opened the run yet. It writes nothing."""

    def __init__(self, workspace: Workspace, record: RunRecord, outer: Edition) -> None:
        super().__init__(outer.openings or record.openings)
        self._record, self._outer = record, outer
        self._folder = workspace.run_folder(record.name)

    def _find_champion(self, game: Game) -> Path:
        if (copy := self._folder / _copy_name(game)).exists():
            return copy
        if not self._record.champion or isinstance(self._outer, _OpenEdition):
            return self._outer.champion_file(game)  # so a stage has its pipeline's
        if noted := noted_champion(game, self._record.champion):
            return noted
        raise LostChampionError(
            f"The run {self._record.name!r} needs the champion that it began with, which has since "
            "been replaced, and it kept no copy. To go on with it, copy the file "
            f"features/champions/{copy.name} of the plytune that began it to {copy}. To start "
            "afresh with today's champion, choose another --name."
        )


class _OpenEdition(StoredEdition):
    """It copies a champion into the run's folder when the run first uses it."""

    def _find_champion(self, game: Game) -> Path:
        found = super()._find_champion(game)
        if found != self._folder / _copy_name(game):
            write_files(self._folder, {_copy_name(game): read_bytes(found)})
        return found


@contextmanager
def own_edition(engine: Engine, workspace: Workspace, record: RunRecord) -> Iterator[None]:
    """Have the engine use the edition of a run that is open."""
    outer = engine.edition
    own = _OpenEdition(workspace, record, outer)
    # A start, an opponent or a teacher is looked up before its run is opened.
    for game, used in () if isinstance(outer, _OpenEdition) else [*outer.used.items()]:
        kept = own.champion_file(game)
        if kept != used and load_champion(kept) != load_champion(used):
            raise InputError(
                f"This command would go on with the run {record.name!r}, which began with an "
                f"earlier champion. Add --name {record.name} to do so, or another name to start "
                "afresh."
            )
    engine.edition = own
    try:
        yield
    finally:
        engine.edition = outer


def _copy_name(game: Game) -> str:
    return f"{FOLDER}/{champion_files(game)[CHAMPION].name}"
