"""An exported player's search, run here so that a study can time it."""

from contextlib import suppress
from functools import partial
from typing import Any

from evolve.speed import Search, Searches, timed_positions
from features.weights import Weights
from games.rules import Position
from plytune_base.errors import InputError
from reports.export.file import search_source
from reports.export.forms import FORMS
from reports.export.search.deepening import DEEPEST
from search.engine import Engine
from search.kernels.scores import INFINITY

TIMED_NODES = 300  # a few milliseconds


def exported_searches(engine: Engine) -> Searches:
    form = FORMS.get(engine.game.name)
    if not (form and form().search):
        raise InputError(f"{engine.game} has no exported player to time. Drop --speed.")
    return _searches


def _searches(engine: Engine, weights: Weights) -> list[Search]:
    exported: dict[str, Any] = {"__name__": "exported"}
    exec(compile(search_source(engine.game, engine.library, weights), "<export>", "exec"), exported)

    def nodes_from(position: Position) -> int:
        search, root = exported["search_from"](position, engine.game.size)
        search.is_timed, search.deadline = True, TIMED_NODES
        exported["monotonic"] = lambda: search.nodes  # its clock, so that it stops at a count
        with suppress(exported["OutOfTime"]):
            for depth in range(1, DEEPEST):
                search.alpha_beta(root, depth, -INFINITY, INFINITY)
        return int(search.nodes)

    return [partial(nodes_from, each) for each in engine.unpack(timed_positions(engine))]
