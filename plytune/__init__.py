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
    from experiments.matches.job import MatchRun
    from experiments.programs.result import ProgramResult
    from experiments.studies.results import ExperimentResult
    from experiments.studies.sweep_effects import SweepResult
    from experiments.training.confirmation import Confirmation, Stage, TuneResult
    from experiments.ui.dashboard import Dashboard
    from features.weights import Weights
    from plytune.api.analysis import Analysis, analyze
    from plytune.api.benchmarks import BenchResult, bench
    from plytune.api.common.tables import Table
    from plytune.api.discovery import discover
    from plytune.api.exports import ExportResult, FilesResult, export, kit
    from plytune.api.grading import GradeResult, grade
    from plytune.api.history import runs, ui
    from plytune.api.improvement import ImprovementResult
    from plytune.api.matches import match
    from plytune.api.moves import MovesResult, moves
    from plytune.api.playing import PlayResult, engine, play
    from plytune.api.positions import PerftResult, check, features, perft
    from plytune.api.reporting import PipelineResult, pipeline, report
    from plytune.api.review import ReviewResult, review
    from plytune.api.studies import ablate, compare, depths, select
    from plytune.api.sweeps import sweep
    from plytune.api.tournaments import tournament
    from plytune.api.tuning import fit, tune
    from plytune_base.errors import InputError
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'plytune' has no attribute {name!r}")
        check_for_clashes()
        home = next(module for module, names in _HOMES.items() if name in names.split())
        return getattr(import_module(home), name)


__version__ = "0.2.0"
__all__ = [
    "Analysis", "BenchResult", "Confirmation", "Dashboard", "DiscoveryResult", "ExperimentResult",
    "ExportResult", "FilesResult", "GradeResult", "ImprovementResult", "InputError", "MatchResult",
    "MatchRun", "MovesResult", "PerftResult", "PipelineResult", "PlayResult", "ProgramResult",
    "ReviewResult", "Stage", "SweepResult", "Table", "TournamentResult", "TuneResult", "Weights",
    "ablate", "analyze", "bench", "check", "compare", "depths", "discover", "engine", "export",
    "features", "fit", "grade", "kit", "match", "moves", "perft", "pipeline", "play", "report",
    "review", "runs", "select", "sweep", "tournament", "tune", "ui",
]  # fmt: skip
_HOMES = {
    "classroom.tournament.round_robin": "TournamentResult",
    "evolve.play.match": "MatchResult",
    "experiments.discovery.job": "DiscoveryResult",
    "experiments.matches.job": "MatchRun",
    "experiments.programs.result": "ProgramResult",
    "experiments.studies.results": "ExperimentResult",
    "experiments.studies.sweep_effects": "SweepResult",
    "experiments.training.confirmation": "Confirmation Stage TuneResult",
    "experiments.ui.dashboard": "Dashboard",
    "features.weights": "Weights",
    "plytune.api.analysis": "Analysis analyze",
    "plytune.api.benchmarks": "BenchResult bench",
    "plytune.api.common.tables": "Table",
    "plytune.api.discovery": "discover",
    "plytune.api.exports": "ExportResult FilesResult export kit",
    "plytune.api.grading": "GradeResult grade",
    "plytune.api.history": "runs ui",
    "plytune.api.improvement": "ImprovementResult",
    "plytune.api.matches": "match",
    "plytune.api.moves": "MovesResult moves",
    "plytune.api.playing": "PlayResult engine play",
    "plytune.api.positions": "PerftResult check features perft",
    "plytune.api.reporting": "PipelineResult pipeline report",
    "plytune.api.review": "ReviewResult review",
    "plytune.api.studies": "ablate compare depths select",
    "plytune.api.sweeps": "sweep",
    "plytune.api.tournaments": "tournament",
    "plytune.api.tuning": "fit tune",
    "plytune_base.errors": "InputError",
}


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
