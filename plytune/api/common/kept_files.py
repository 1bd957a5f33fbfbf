"""Having a run's own copies stand in for files that have changed since it was made."""

from collections.abc import Mapping, Sequence
from typing import Any

from experiments.runs.inputs import kept_inputs
from experiments.runs.plugin_copies import as_tuned
from experiments.runs.workspace import Workspace
from plytune.api.common.plugins import read_plugins


def with_kept_files(options: Mapping[str, Any], measured: Sequence[str]) -> dict[str, Any]:
    """`measured` names the options that hold a player to be measured, or a list of them."""
    name, plugins, kept = options.get("name"), options.get("plugin"), dict(options)
    if name:
        kept |= kept_inputs(Workspace(options.get("workspace")), name, options)
    if plugins and measured:  # without --plugin, no code runs
        from plytune.api.common.players import stored_weights  # which loads the compiler

        workspace = Workspace(options.get("workspace"))
        for given in filter(None, map(options.get, measured)):
            for player in given if isinstance(given, list) else [given]:
                if weights := stored_weights(player, workspace):
                    plugins = as_tuned(weights, plugins, workspace)
        kept["plugin"] = read_plugins(plugins)
    return kept
