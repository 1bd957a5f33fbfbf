"""The Othello course."""

from collections.abc import Sequence

from classroom.course import Course


class OthelloCourse(Course):
    def spell(self, path: Sequence[tuple[int, int]]) -> str:
        return str(path[0])


COURSE = OthelloCourse(
    package=__name__,
    adapter="adapter:OthelloAdapter",
    probe="probe:OthelloProbe",
    game="othello",
    symbols="BW.",
    sizes=range(8, 9),
    student_file="othelloPlayers.py",
    student_parts=("heuristic", "ComputerPlayer.chooseMove", "ComputerPlayer.alphaBeta"),
    player_marks=("heuristic", "chooseMove"),
    fallback_depth=3,
    rules={"othelloBoard": rb"\bclass OthelloBoard\b"},
    rules_classes=("OthelloBoard", "Game"),
    others=("othelloPlayers",),
    game_functions=("playGame", "chooseMove"),
    allows_passing=True,
    has_heuristic=True,
    wants_write_up=False,
    first_row=1,
)
