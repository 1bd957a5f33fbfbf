"""What is worked out about a plain class from its cells, and what `check` says of bad ones."""

import pytest
from support import ROOT

import plytune
from games import load_game
from games.move_codes import code_of, name_with
from plytune.api.common.plugins import read_plugins

BREAKTHROUGH = (
    (ROOT / "examples" / "games" / "breakthrough.py")
    .read_text()
    .replace("SIZE = 8", "SIZE = 5")
    .replace('"Black"))', '"Black"), compiled=False)')
)
# Row 0 is at the bottom, as in the usual tutorial, and the empty square is not 0.
DROP_THREE = """
from dataclasses import dataclass, field
import numpy as np
from plytune.plugin import game

@game("drop-three", compiled=False)
@dataclass
class Board:
    grid: np.ndarray = field(default_factory=lambda: np.full((4, 5), 7.0))
    side: int = 0

    def has_three(self, side):
        held = np.pad(self.grid == side, 2)
        steps = (0, 1), (1, 0), (1, 1), (1, -1)
        return any(held[r - y, c - x] and held[r + y, c + x] for r, c in np.argwhere(held) for y, x in steps)

    def moves(self):
        return [] if self.has_three(1 - self.side) else list(np.flatnonzero(self.grid[-1] == 7))

    def play(self, column):
        grid = self.grid.copy()
        grid[np.argmax(grid[:, column] == 7), column] = self.side
        return Board(grid, 1 - self.side)

    def outcome(self):
        return int(self.has_three(0)) - int(self.has_three(1))

    def cells(self):
        return np.flipud(self.grid)
"""  # noqa: E501


def loaded(tmp_path, name, source):
    (path := tmp_path / "rules.py").write_text(source)
    read_plugins(path)
    return load_game(name)


def test_a_race_has_a_direction_and_a_mirror_image(tmp_path):
    game = loaded(tmp_path, "breakthrough", BREAKTHROUGH)
    geometry = game.geometry
    assert (geometry.values, geometry.forward, geometry.line) == ((0, 1, 2), ((-1, 0), (1, 0)), 0)
    assert geometry.symmetries == (geometry.identity, geometry.rigid_map(mirrored=True))
    assert geometry.place(geometry.second_view[geometry.square(0, 2)]) == (4, 2)
    assert game.format_position(game.start()) == "OOOOO/OOOOO/...../XXXXX/XXXXX X"
    assert (game.start().own, game.start().enemy) == (2**25 - 2**15, 2**10 - 1)


def test_a_rule_that_favours_one_wing_leaves_no_symmetry(tmp_path):
    lopsided = BREAKTHROUGH.replace("min(column + 2, SIZE)", "column + 1")
    assert len(loaded(tmp_path, "breakthrough", lopsided).geometry.symmetries) == 1


def test_a_board_that_is_stored_upside_down_is_read_and_written(tmp_path):
    game = loaded(tmp_path, "drop-three", DROP_THREE)
    assert (game.geometry.values, game.geometry.line) == ((7, 0, 1), 3)
    position = game.parse_position("...../...../..o../..xx. o")
    assert position.state.grid[:2].tolist() == [[7, 7, 0, 0, 7], [7, 7, 1, 7, 7]]
    assert game.cells(position)[2:] == [[0, 0, 2, 0, 0], [0, 0, 1, 1, 0]]
    assert game.decode(game.encode(position)) == position != game.start()


@pytest.mark.parametrize(
    "move", [0, -1, 360, (3, 4), (0, 18, -2, 1), (9,) * 6, [1, 2], "a1", 2**60]
)
def test_a_move_s_code_gives_back_its_name(move):
    name = ",".join(map(str, move)) if isinstance(move, tuple | list) else str(move)
    assert name_with(code_of(move)) == name


def test_a_board_over_the_limit_is_refused_as_the_file_loads(tmp_path):
    with pytest.raises(
        plytune.InputError, match=r"line \d+: The board is 20x20. The limit is 19x19"
    ):
        loaded(tmp_path, "breakthrough", BREAKTHROUGH.replace("SIZE = 5", "SIZE = 20"))


@pytest.mark.parametrize(
    ("old", "new", "rule", "cause"),
    [
        ("self.board.copy()", "self.board", "legal_play", r"copy the board.*was \(\[\[2, 2"),
        ("min(column + 2, SIZE)", "column + 2", "legal_play", r"line \d+: IndexError.*is \(\[\[2"),
        ("row, column, to = move", "row, to = move", "legal_play", r"The move is 3,\d,\d. The pos"),
        ("return self.board\n", "return self.board[self.side :]\n", "legal_play", "5 rows of 5"),
        ("return 1 if self.side == 1 else -1", "return None", "outcomes", "position.*was None"),
    ],
)
def test_check_names_the_rule_and_shows_the_position(tmp_path, old, new, rule, cause):
    (plugin := tmp_path / "rules.py").write_text(BREAKTHROUGH.replace(old, new))
    with pytest.raises(plytune.InputError, match=f"fails the check {rule}.*{cause}"):
        plytune.features("breakthrough", plugin=plugin)
