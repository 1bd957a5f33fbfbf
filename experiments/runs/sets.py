"""The weights of an experiment's feature sets, as the PLAYER `NAME/SET`.

They are read from the steps that the run keeps for resuming, which every release has written.
"""

import json
from typing import Any

from evolve.seeds import derive_seed
from experiments.runs.workspace import RunRecord, Workspace
from features.weights import Weights, parse_weights
from plytune_base.errors import InputError, found_in, unknown
from plytune_base.parsing import parse_json
from plytune_base.platforms import join_command
from plytune_base.reading import read_text

EVERYTHING = "all together"
ALONE_SHARE, ALONE_GAMES = 4, 4000


def tune_step(games: int, seed: int, features: tuple[str, ...]) -> str:
    return f"tune-{games}-{seed}-{derive_seed(0, *features):08x}"


def games_alone(games: int) -> int:
    """A lone feature has little but its sign to find, so it gets a smaller budget."""
    return max(games // ALONE_SHARE, min(games, ALONE_GAMES))


def squeezed(name: str) -> str:
    """A set's name as it is compared: letter case and spaces do not matter."""
    return "".join(name.lower().split())


def no_weights(workspace: Workspace, record: RunRecord) -> InputError:
    """Why a run's name stands for no player."""
    run = f"The run {record.name!r}"
    if not record.is_finished:
        return InputError(f"{run} is unfinished. Repeat its command to finish it.")
    rows = _rows(workspace, record) if record.kind == "sweep" else []
    if cells := [row for row in rows if row["file"]]:
        best = f"{record.name}/{max(cells, key=lambda row: row['elo'])['name']}"
        return InputError(
            f"{run} is a sweep, with weights for each cell. Name one: the highest rated is "
            f"{join_command([best])}."
        )
    return InputError(f"{run} has finished, but this `{record.kind}` made no weights.")


def find_set(workspace: Workspace, player: str) -> Weights | None:
    """SET is the set's name or its features. None means that NAME is no run."""
    name, _, wanted = player.rpartition("/")
    if not (record := workspace.find(name)):
        return None
    folder = workspace.run_folder(name)
    if not (record.finished_budget or record.is_finished):
        raise no_weights(workspace, record)
    if not (folder / "table.json").exists():
        raise InputError(f"The run {name!r} has no sets: this `{record.kind}` tuned none.")
    with found_in(f"The run {name!r}"):
        sets = _sets(record, _rows(workspace, record))
        found = [each for each in sets if squeezed(each) == squeezed(wanted)] or [
            each for each in sets if set(sets[each][0]) == set(squeezed(wanted).split(","))
        ]
        if not found:
            raise unknown("set", wanted, sets)
        if len({sets[each][1] for each in found}) > 1:
            raise InputError(f"Several sets have those features. Name one: {' | '.join(found)}.")
        stored: Any = parse_json(read_text(folder / sets[found[0]][1]))
        weights = parse_weights(stored if record.kind == "sweep" else stored["weights"])
    provenance = {"run": name, "set": found[0], "method": record.kind, "checksum": weights.checksum}
    if plugins := record.settings["plugins"]:
        provenance["plugins"] = ", ".join(each.rpartition(":")[0] for each in plugins)
    return weights.model_copy(update={"provenance": provenance})


def _rows(workspace: Workspace, record: RunRecord) -> list[dict[str, Any]]:
    return list(json.loads(read_text(workspace.run_folder(record.name) / "table.json"))["rows"])


def _sets(record: RunRecord, rows: list[dict[str, Any]]) -> dict[str, tuple[list[str], str]]:
    """Each set's features, and the file of its first tune."""
    games, seed = record.finished_budget or 0, record.settings.get("seed", 0)

    def tuned(features: list[str], seed: int, games: int = games) -> tuple[list[str], str]:
        return features, f"steps/{tune_step(games, seed, tuple(features))}.json"

    def repeated(name: str, features: list[str], games: int = games) -> dict[str, Any]:
        return {name: tuned(features, derive_seed(seed, name, 0), games)}

    everything = record.settings.get("features")
    sets: dict[str, tuple[list[str], str]] = {}
    if record.kind == "ablate" and everything:
        sets |= repeated(EVERYTHING, everything)
    if record.kind == "select" and everything:
        sets[f"all {len(everything)}"] = tuned(everything, seed)
    for row in rows:
        name = row["name"]
        if record.kind == "compare":
            sets |= repeated(name, row["features"])
        elif record.kind == "ablate" and everything:
            sets |= repeated(f"without {name}", row["features"])
            if "alone" in row:
                sets |= repeated(f"{name} alone", [name], games_alone(games))
        elif record.kind == "select":
            sets[name] = tuned(row["features"], seed)
        elif row.get("file"):
            sets[name] = row["features"], row["file"]
    return sets
