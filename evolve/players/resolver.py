"""Turning the PLAYER of a command into a player."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from classroom.submissions.files import is_archive
from classroom.submissions.sources import code_stem
from evolve.players.host.hosted_player import split_player_spec
from experiments.runs.plugin_copies import check_same_features
from experiments.runs.sets import find_set, no_weights
from experiments.runs.workspace import Workspace
from features.weights import Weights
from plytune_base.errors import InputError, found_in, tidy, unknown
from search.engine import Engine
from search.kernels.structs import FIRST, RANDOM
from search.player import Limit, Player

PlayerSpec = str | os.PathLike[str] | Weights

POLICIES = {"random": RANDOM, "first": FIRST}
ENGINE_PREFIX, GTP_PREFIX = "engine:", "gtp:"


def resolve_player(
    spec: PlayerSpec, engine: Engine, workspace: Workspace, notes: list[str], as_start: bool = False
) -> Player:
    """A built-in, a weights file or a run's result, in that order. Reservations go to `notes`.

    A start is measured afresh, so its features may have changed since it was tuned.
    """
    if isinstance(spec, Weights):
        player = Player(_name_of(spec), spec)
    else:
        text = os.fspath(spec)
        source, limit = split_limit(text)
        player = replace(_find(source, engine, workspace), name=text, limit=limit)
        if is_built_in(source, engine) and workspace.weights_file(source).exists():
            notes.append(
                f"{source} is a built-in player. For the run of that name, give its file: "
                f"{workspace.weights_file(source)}"
            )
    if player.weights:
        with found_in(player.name):
            if not as_start:
                check_same_features(player.weights, engine.library, workspace)
            reservations = player.weights.check_fits(engine.game, engine.library)
        notes += [f"{player.name}: {reservation}" for reservation in reservations]
    return player


def stored_weights(spec: PlayerSpec, workspace: Workspace) -> Weights | None:
    """Those of a file, a run or a set. Any fault is left for `resolve_player` to report."""
    if isinstance(spec, Weights):
        return spec
    with suppress(InputError):
        return _stored(split_limit(os.fspath(spec))[0], workspace)
    return None


def split_limit(text: str) -> tuple[str, Limit | None]:
    """`baseline@3`, `baseline@0.5s` or `baseline@0.5sx2` as the player and its own limit."""
    source, _, suffix = text.rpartition("@")
    if source and re.fullmatch(r"-?[0-9]{1,9}", tidy(suffix)):
        return source, Limit(depth=int(tidy(suffix)))
    if source and (
        time := re.fullmatch(r"(-?(?:[0-9]*\.)?[0-9]+) *s(?: *x *([0-9]{1,9}))?", tidy(suffix))
    ):
        return source, Limit(seconds=float(time[1]), threads=int(time[2]) if time[2] else None)
    return text, None


def is_course_file(source: str) -> bool:
    """Or anything else that a player is handed in as, such as a notebook or an archive."""
    name = split_player_spec(source)[0].name
    return not is_outside_engine(source) and (code_stem(name) is not None or is_archive(name))


def is_outside_engine(source: str) -> bool:
    return source.lower().startswith((ENGINE_PREFIX, GTP_PREFIX))


def is_gtp(source: str) -> bool:
    return source.lower().startswith(GTP_PREFIX)


def is_built_in(source: str, engine: Engine) -> bool:
    return _as_built_in(source) in _built_in_names(engine)


def _name_of(weights: Weights) -> str:
    origin = (weights.provenance.get(key) for key in ("run", "set"))
    return "/".join(map(str, filter(None, origin))) or "weights"


def _built_in_names(engine: Engine) -> list[str]:
    return [*POLICIES, *engine.built_in_names]


def _as_built_in(name: str) -> str:
    return tidy(name).replace("_", "-")


def _stored(source: str, workspace: Workspace) -> Weights | None:
    is_external = is_course_file(source) or is_outside_engine(source)
    if os.path.isfile(source) and not is_external:  # noqa: PTH113  # unlike Path's, takes any text
        return Weights.load(Path(source))
    if record := workspace.find(source):
        if not workspace.weights_file(source).exists():
            raise no_weights(workspace, record)
        return Weights.load(workspace.weights_file(source))
    return None if is_external else find_set(workspace, source)


def _find(source: str, engine: Engine, workspace: Workspace) -> Player:
    built_in = _as_built_in(source)
    if built_in in POLICIES:
        return Player(built_in, policy=POLICIES[built_in])
    if is_built_in(source, engine):
        return engine.built_in(built_in)
    if weights := _stored(source, workspace):
        return Player(source, weights)
    if is_course_file(source) or is_outside_engine(source):
        raise InputError(
            f"{source} can play only in `match` and `tournament`. Here, name a weights file, a "
            "run or a built-in."
        )
    if source.lower().endswith(".json"):
        raise InputError(f"There is no weights file {source}.")
    runs = [record.name for record in workspace.records()]
    named, _, suffix = source.rpartition("@")
    if is_built_in(named, engine) or named in runs or os.path.isfile(named):  # noqa: PTH113
        raise InputError(
            f"{suffix!r} is not a limit. Write {named}@3 for a depth, or {named}@0.5s for a time."
        )
    raise unknown("player", source, [*_built_in_names(engine), *runs])
