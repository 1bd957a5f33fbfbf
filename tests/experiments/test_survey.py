"""Which of the constants that were read really matter, and how their values are written."""

import pytest

from evolve.players.hosted_program import HostedProgram
from experiments.programs.program_code import ProgramCode
from experiments.programs.python_program import PythonProgram
from games import load_game
from search.player import Limit

PLAYER = """\
import numpy as np
from tables import SQUARES

RIM = np.array([4, 2], dtype=int)

def heuristic(board):
    a = board.array
    cells = [(r, c) for r in range(1, 9) for c in range(1, 9)]
    squares = sum(SQUARES[10 * r + c] * a[r][c] for r, c in cells)
    rim = RIM[0] * a[1][2] * a[1][3] * a[1][4] + RIM[1] * a[8][2] * a[8][3] * a[8][4]
    runs = 25 * sum(a[r][c] for r, c in cells if a[r][c] == a[r][c + 1])
    moves = len(board._legalMoves(1))
    return squares + rim + 8 * runs + moves
"""
# With a border of zeros, and nothing mirrored.
ROWS = [[0] * 10, *([0, *((r * c**2) % 41 for c in range(1, 9)), 0] for r in range(1, 9)), [0] * 10]
TABLES = f"SQUARES = {[cell for row in ROWS for cell in row]}\n"


def program_in(path):
    return PythonProgram(
        ProgramCode(load_game("othello"), HostedProgram("mine", limit=Limit(1), path=path)), []
    )


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project").resolve()
    (folder / "mine.py").write_text(PLAYER)
    (folder / "tables.py").write_text(TABLES)
    return program_in(folder / "mine.py")


def test_no_weight_only_doubles_another_and_no_cell_is_off_the_board(program):
    single = {each.name: each.start for each in program.constants if not each.table}
    assert single == {"RIM[0]": 4, "RIM[1]": 2, "runs@13": 8, "moves": 1}
    cells = [each.name for each in program.constants if each.table]
    assert cells == [f"SQUARES[{10 * r + c}]" for r in range(1, 9) for c in range(1, 9)]
    assert [note.split()[0] for note in program.notes if "another number" in note] == ["runs@11"]


def test_whole_numbers_stay_whole_where_they_must_or_lose_little(program):
    files = program.tuned_files({name: start + 0.7 for name, start in program.start.items()})
    tuned = PLAYER.replace("[4, 2]", "[5, 3]").replace(
        "8 * runs + moves", "8.7 * runs + 1.7 * moves"
    )
    exec(files.pop("tables.py"), tables := {})
    assert files == {"mine.py": tuned.encode()}
    assert repr(tables["SQUARES"][10:14]) == "[0, 2, 5, 10]"


def test_a_weight_that_only_ranks_one_term_above_another_still_matters(tmp_path):
    (tmp_path / "mine.py").write_text(
        "def heuristic(board):\n    return 5 * (1000 * board.array[1][1] + board.array[4][4])\n"
    )
    program = program_in(tmp_path.resolve() / "mine.py")
    assert list(program.start.values()) == [1000]
    assert any("scales all scores alike" in note for note in program.notes)
