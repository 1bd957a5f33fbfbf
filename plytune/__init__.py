"""Find the features and weights of a board-game evaluator by alpha-beta self-play.

The names in `__all__`, and `plytune.plugin`, are the public API. Each is imported on first use,
so that `import plytune` and `plytune --help` do not wait for numba or MLflow.
"""

from importlib import import_module
from typing import Any

from plytune.packages import check_for_clashes

__version__ = "0.1.0"

_EXPORTS = {
    "evolve.play.match": ["MatchResult"],
    "experiments.training.confirmation": ["Confirmation", "TuneResult"],
    "experiments.ui.dashboard": ["Dashboard"],
    "experiments.studies.results": ["ExperimentResult"],
    "plytune.api.experiments": ["ablate", "compare", "depths", "select", "sweep"],
    "features.weights": ["Weights"],
    "plytune_base.errors": ["InputError"],
    "plytune.api.analysis": ["Analysis", "analyze"],
    "plytune.api.exports": ["ExportResult", "FilesResult", "export", "kit"],
    "plytune.api.reporting": ["PipelineResult", "pipeline", "report"],
    "plytune.api.playing": ["PlayResult", "play"],
    "plytune.api.tournaments": ["TournamentResult", "tournament"],
    "plytune.api.benchmarks": ["BenchResult", "bench"],
    "plytune.api.history": ["runs", "ui"],
    "plytune.api.matches": ["match"],
    "plytune.api.positions": ["MovesResult", "PerftResult", "features", "moves", "perft"],
    "plytune.api.tables": ["Table"],
    "plytune.api.tuning": ["fit", "tune"],
}
_HOME_OF = {name: module for module, names in _EXPORTS.items() for name in names}

__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module 'plytune' has no attribute {name!r}")
    check_for_clashes()
    return getattr(import_module(_HOME_OF[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
