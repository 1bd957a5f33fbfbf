"""The job `match --name`."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evolve.play.match import MatchResult
from evolve.play.scorebook import Scorebook
from evolve.players.external import ExternalPlayer, identity_of
from experiments.runs.result import RunResult
from experiments.runs.run import Context, Run, open_run
from experiments.runs.workspace import Workspace
from plytune_base.errors import InputError
from plytune_base.reading import read_bytes, read_text
from plytune_base.writing import write_text
from search.player import Player

GAMES_FILE, RESULT_FILE, SAVED_FILE = "games.jsonl", "result.json", "saved.sha256"
RATING = ("elo", "elo_low", "elo_high")


@dataclass(frozen=True)
class MatchRun(MatchResult, RunResult):
    """A match with no name is no run, and has neither of these."""

    name: str = ""
    run_id: str = ""


class KeptMatch:
    def __init__(self, run: Run, players: Sequence[Player]) -> None:
        self._run, self._players = run, players
        self.scorebook = Scorebook(run.folder / GAMES_FILE)
        self._logged = set(run.tracked.history("games"))

    def log(self, so_far: MatchResult) -> bool:
        """As `play_match`'s `until`, which never stops it. The step is the number of games."""
        if so_far.games not in self._logged:
            self._logged.add(so_far.games)
            figures = {key: getattr(so_far, key) for key in ("games", "llr", *RATING)}
            figures |= {f"curve/{key}": figures[key] for key in RATING}
            known = {key: value for key, value in figures.items() if value is not None}
            self._run.tracked.log_metrics(known, so_far.games)
        return False

    def conclude(self, result: MatchResult) -> MatchRun:
        self.log(result)
        notes = list(result.notes)
        if kept := self.scorebook.games:
            notes.append(f"{kept:,} of the games were played earlier, and kept by the run.")
            notes += [
                f"{each.name} has the same files in its command as then. If something else that "
                "it loads has changed, choose another --name."
                for each in self._players
                if isinstance(each, ExternalPlayer) and not each.is_fully_known
            ]
        whole = replace(result, seconds=result.seconds + self.scorebook.seconds, notes=notes)
        self._run.keep_json(RESULT_FILE, whole)
        return MatchRun(**vars(whole), name=self._run.name, run_id=self._run.tracked.run_id)


@contextmanager
def kept_match(
    context: Context,
    name: str,
    players: Sequence[Player],
    conditions: Mapping[str, object],
    games: int,
) -> Iterator[KeptMatch]:
    """`conditions` are the options that the games depend on, by name."""
    settings: dict[str, object] = {"player": players[0].name, "opponent": players[1].name}
    is_private = any(isinstance(each, ExternalPlayer) for each in players)
    settings["programs" if is_private else "weights"] = [
        _digest(str(identity_of(each)).encode()) for each in players
    ]
    settings |= {key: value for key, value in conditions.items() if value is not None}
    try:
        with open_run(context, "match", name, settings, games) as run:
            match = KeptMatch(run, players)
            if (kept := match.scorebook.games) > games + games % 2:
                raise InputError(f"The run {name!r} already has {kept:,} games. Raise --games.")
            yield match
    except KeyboardInterrupt as interruption:  # only the last note is shown, so add the score
        interruption.add_note(" ".join(getattr(interruption, "__notes__", [])[-2:]))
        raise


def note_saved(workspace: Workspace, name: str, path: Path) -> None:
    write_text(workspace.run_folder(name) / SAVED_FILE, _digest(read_bytes(path)))


def was_saved_by(workspace: Workspace, name: str | None, path: Path) -> bool:
    """Whether a file is as this run last saved its games, so that going on may replace it."""
    mark = workspace.run_folder(name) / SAVED_FILE if name and workspace.find(name) else None
    return bool(mark and mark.exists() and read_text(mark) == _digest(read_bytes(path)))


def book_setting(path: Path) -> str:
    """A file of openings as a run knows it again."""
    return f"{path.name}:{_digest(read_bytes(path))}"


def book_name(settings: Mapping[str, Any]) -> str | None:
    return str(settings["openings"]).rpartition(":")[0] if "openings" in settings else None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
