"""Courses, submissions, grading and tournaments.

Students' processes import this package, so its public names are imported on first use.
"""

from importlib import import_module

_HOMES = {
    "HostedPlayer": "evolve.players.host.hosted_player",
    **dict.fromkeys(("Fault", "LoadError", "LoadProblem"), "evolve.players.host.outcomes"),
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'classroom' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
