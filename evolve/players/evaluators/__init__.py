"""`FILE.py:FUNCTION`: an evaluator with no search of its own, in any game.

Our search runs in its process, so that no leaf crosses a pipe.
"""

from evolve.players.host.scaffold import Scaffold

COURSE = Scaffold(
    package=__name__,
    adapter="adapter:EvaluatorAdapter",
    probe="adapter:EvaluatorRequests",
    game="",
    symbols="",
    sizes=range(100),
    student_file="evaluator.py",
    player_marks=(),
    fallback_depth=2,
)
