"""A player as the record that kernels read."""

import math
from collections.abc import Mapping

import numpy as np

from features.evaluator import Evaluator
from search.compile.flexible_array import new_struct
from search.kernels.pattern_lookup import packed_with_tables
from search.kernels.scores import KNOWN_WIN
from search.kernels.structs import UNLIMITED, PackedPlayer, player_layout
from search.kernels.transposition import table_mask
from search.player import Limit, Player

SOLVER_NODES = 1_000_000  # the budget that the option `solver` is given for
SOLVER_BRANCHING = 2.3  # times as many nodes for one more move
MOST_FEATURES = 0.75  # of a library
TABLE_REUSE = 2  # times the room, for a search that keeps entries from move to move


def packed_player(
    player: Player, evaluator: Evaluator | None, columns: Mapping[str, int]
) -> PackedPlayer:
    layout, limit = player_layout(len(columns)), player.limit or Limit()
    if evaluator and evaluator.tables:
        packed = packed_with_tables(layout, evaluator)
    else:
        packed = new_struct(layout)
    packed["policy"], packed["prunes"] = player.policy, player.prunes
    packed["depth"], packed["node_budget"] = limit.max_depth, limit.nodes or UNLIMITED
    packed["time_budget"] = limit.nanoseconds
    packed["table_mask"] = table_mask(limit.likely_nodes)
    if evaluator:
        packed["phase_at"] = evaluator.phase_at
        scalars = [name for name in evaluator.whole_weights[0] if name in columns]
        used = [columns[name] for name in scalars]
        packed["width"] = max(used, default=-1) + 1
        packed["uses_most_features"] = len(used) > MOST_FEATURES * len(columns)
        for phase, weights in enumerate(evaluator.whole_weights):
            packed["weights"][phase, used] = [weights[name] for name in scalars]
    if evaluator and player.weights and (measured := player.weights.search):
        for name, values in ("errors", measured.errors), ("tempo", measured.tempo):
            points = [max(-KNOWN_WIN, min(each / evaluator.unit, KNOWN_WIN)) for each in values]
            packed[name][: len(points)] = np.ceil(points)
    if options := player.search_options:
        packed["is_selective"], packed["threads"] = True, player.threads
        nodes = player.threads * limit.likely_nodes
        packed["table_mask"] = table_mask(TABLE_REUSE * nodes)
        for name, value in options.numbers.items():
            packed[name] = value
        if options.solver:
            more = round(math.log(nodes / SOLVER_NODES, SOLVER_BRANCHING))
            packed["solver"] = max(options.solver + more, 0)
    return packed
