"""What an exported othelloPlayers.py is made of."""

from classroom.courses.othello import COURSE
from classroom.courses.othello.export import plain, player, search
from evolve.players.worker.imports import private_kit_module
from reports.export.forms import Form

_KIT = private_kit_module(COURSE.kit_folder, "othelloPlayers")
_TRIPLE = "One version of the scaffold needs (row, column, heuristic calls) from chooseMove."
_OTHER_NAMES = """

if PLAYS_BY_THE_CLOCK:
    ComputerPlayer = TimedPlayer
ComputerPlayerPruning = ComputerPlayer  # its name in some scaffolds
"""

FORM = Form(
    player,
    {_KIT: ("HumanPlayer", "ComputerPlayer"), player: ("heuristic", "TimedPlayer")},
    plain,
    switches={"RETURN_CALL_COUNT": _TRIPLE},
    ending=_OTHER_NAMES,
    search=search,
)
