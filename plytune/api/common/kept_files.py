"""Having a run's own copies stand in for files that have changed since it was made."""

from collections.abc import Mapping
from typing import Any

from evolve.players.resolver import stored_weights
from experiments.runs.inputs import kept_inputs
from experiments.runs.plugin_copies import as_tuned
from experiments.runs.workspace import Workspace
from plytune.api.common.context import read_plugins

MEASURED = ("a", "b", "player", "watch")  # a `start` is tuned afresh, with the code that is given


def with_kept_files(options: Mapping[str, Any]) -> dict[str, Any]:
    name, plugins, kept = options.get("name"), options.get("plugin"), dict(options)
    if name:
        kept |= kept_inputs(Workspace(options.get("workspace")), name, options)
    if plugins:  # without --plugin, no code runs
        workspace = Workspace(options.get("workspace"))
        for player in filter(None, [*map(options.get, MEASURED), *(options.get("players") or ())]):
            if weights := stored_weights(player, workspace):
                plugins = as_tuned(weights, plugins, workspace)
        kept["plugin"] = read_plugins(plugins)
    return kept
