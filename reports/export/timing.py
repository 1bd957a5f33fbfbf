"""An exported player's search, run here so that a study can time it."""

from functools import partial
from typing import Any

from evolve.speed import Reach, Search, Searches, timed_positions
from features.evaluator import MAX_EVALUATION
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


def _searches(engine: Engine, weights: Weights, nodes: int = TIMED_NODES) -> list[Search]:
    exported: dict[str, Any] = {"__name__": "exported"}
    exec(compile(search_source(engine.game, engine.library, weights), "<export>", "exec"), exported)

    def deepen(position: Position) -> Reach:
        search, root = exported["search_from"](position, engine.game.size)
        search.is_timed, search.deadline = True, nodes
        exported["monotonic"] = lambda: search.nodes  # its clock, so that it stops at a count
        for depth in range(1, DEEPEST):
            try:
                if abs(search.alpha_beta(root, depth, -INFINITY, INFINITY)) > MAX_EVALUATION:
                    break
            except exported["OutOfTime"]:
                return Reach(search.nodes, depth - 1, saw_the_end=False)
        return Reach(search.nodes, depth, saw_the_end=True)

    return [partial(deepen, each) for each in engine.unpack(timed_positions(engine))]
