"""The Othello course."""

from classroom.course import Course

COURSE = Course(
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
)
