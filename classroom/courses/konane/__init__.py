"""The Konane course."""

import signal

from classroom.course import Course


class KonaneCourse(Course):
    def kit_notes(self) -> list[str]:
        if hasattr(signal, "SIGALRM"):
            return []
        return ["This system has no alarm signal, so alarm.timed_out sets no limit."]


COURSE = KonaneCourse(
    package=__name__,
    adapter="adapter:KonaneAdapter",
    probe="probe:KonaneProbe",
    game="konane",
    symbols="BW.",
    sizes=range(4, 9),
    student_file="minimax.py",
    student_parts=(
        "MinimaxNode.__init__",
        "MinimaxPlayer.getMove",
        "MinimaxPlayer.staticEval",
        "MinimaxPlayer.successors",
        "MinimaxPlayer.alphaBetaMinimax",
    ),
    player_marks=("getMove",),
    fallback_depth=4,
    rules=dict.fromkeys(("konane", "updatedKonane"), rb"""\bclass Konane\b.*['"]B['"]"""),
    rules_classes=("Konane", "Game"),
    game_functions=("playNGames", "playOneGame", "getMove"),
    opening_plies=2,
    scoring="search_checks:scoring",
)
