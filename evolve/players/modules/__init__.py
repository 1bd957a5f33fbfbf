"""In a game with no course, a player's file is a module with `choose_move`, as `export` writes.

Its process knows no rules. The host's "rows" are the board and the side as Python literals, and
then the legal moves. The answer's one row is the move.
"""

from collections.abc import Sequence

from evolve.players.host.scaffold import Scaffold


class ModuleScaffold(Scaffold):
    def check_board(self, rows: Sequence[str], size: int) -> None:
        """Any board will do."""


COURSE = ModuleScaffold(
    package=__name__,
    adapter="adapter:ModuleAdapter",
    game="",
    symbols="",
    sizes=range(100),
    student_file="player.py",
    player_marks=("choose_move",),
    fallback_depth=4,
    game_functions=("choose_move",),
)
