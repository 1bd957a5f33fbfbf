"""Modules with choose_move as the entries of a tournament in a game with no course."""

from own_games import PLUGINS

import plytune

LEFTMOST = """
def choose_move(board, side):
    ahead, own = (-1, "o") if side else (1, "x")
    for row in range(6)[::-ahead]:
        for column in range(4):
            if board[row][column] == own and board[row + ahead][column + 1] != own:
                return f"{row},{column},{row + ahead},{column + 1}"
"""


def test_exported_and_hand_written_modules_meet(workspace, tmp_path):
    folder, game = tmp_path / "entries", {"game": "pawn-sets", "plugin": PLUGINS["pawn-sets"]}
    plytune.export(**game, player="baseline", out=folder / "ours.py")
    (folder / "leftmost.py").write_text(LEFTMOST)
    (folder / "notes.py").write_text("print('no player')")
    result = plytune.tournament(**game, players=[folder], depth=2, time=60, jobs=1)
    rows = {row.name: (row.points, row.forfeits) for row in result.standings.itertuples()}
    assert rows == {"ours.py": (2, 0), "leftmost.py": (0, 0)}
    assert any("leftmost.py" in note and "takes no depth" in note for note in result.notes)
