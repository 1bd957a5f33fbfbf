"""Find the features and weights of a board-game evaluator by alpha-beta self-play.

The names imported below, and `plytune.plugin`, are the public API. A running program imports each
on first use, so that `import plytune` and `plytune --help` do not wait for numba or MLflow.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from plytune.packages import check_for_clashes

if TYPE_CHECKING:
    from classroom.tournament.round_robin import TournamentResult
    from evolve.play.match import MatchResult
    from experiments.discovery.job import DiscoveryResult
    from experiments.programs.tuning import ProgramResult
    from experiments.studies.results import ExperimentResult
    from experiments.training.confirmation import Confirmation, TuneResult
    from experiments.ui.dashboard import Dashboard
    from features.weights import Weights
    from plytune.api.analysis import Analysis, analyze
    from plytune.api.benchmarks import BenchResult, bench
    from plytune.api.common.tables import Table
    from plytune.api.discovery import discover
    from plytune.api.exports import ExportResult, FilesResult, export, kit
    from plytune.api.grading import GradeResult, grade
    from plytune.api.history import runs, ui
    from plytune.api.matches import match
    from plytune.api.playing import PlayResult, engine, play
    from plytune.api.positions import MovesResult, PerftResult, check, features, moves, perft
    from plytune.api.reporting import PipelineResult, pipeline, report
    from plytune.api.studies import ablate, compare, depths, select, sweep
    from plytune.api.tournaments import tournament
    from plytune.api.tuning import fit, tune
    from plytune_base.errors import InputError
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'plytune' has no attribute {name!r}")
        check_for_clashes()
        return getattr(import_module(_homes()[name]), name)


__version__ = "0.1.0"
__all__ = [
    "Analysis", "BenchResult", "Confirmation", "Dashboard", "DiscoveryResult", "ExperimentResult",
    "ExportResult", "FilesResult", "GradeResult", "InputError", "MatchResult", "MovesResult",
    "PerftResult", "PipelineResult", "PlayResult", "ProgramResult", "Table", "TournamentResult",
    "TuneResult", "Weights", "ablate", "analyze", "bench", "check", "compare", "depths", "discover",
    "engine", "export", "features", "fit", "grade", "kit", "match", "moves", "perft", "pipeline",
    "play", "report", "runs", "select", "sweep", "tournament", "tune", "ui",
]  # fmt: skip


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def _homes() -> dict[str, str]:
    """The module of each name, as the imports above give it."""
    import ast
    import inspect

    source = ast.parse(inspect.getsource(import_module(__name__)))
    imports = (node for node in ast.walk(source) if isinstance(node, ast.ImportFrom))
    return {alias.name: str(node.module) for node in imports for alias in node.names}
