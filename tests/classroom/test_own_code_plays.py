"""A program plays on its own board and with the search that its user chose, or is refused."""

import pytest
from kit_support import write_files
from support import read_lines

import plytune
from classroom import HostedPlayer
from classroom.kit import kit_files
from evolve.players.host.outcomes import LoadError

ALGORITHM = "minimax/algorithm.py"
KIT = kit_files("checkers")
CAPTURE = next(
    line
    for line in read_lines("checkers_classroom_moves.jsonl")
    if line.get("name") == "capture_is_optional"
)
RAISES = "Board.evaluate = lambda self: 1 / 0\n"
BARE_SEARCH = """
from copy import deepcopy

def children(board, colour):
    for piece in board.get_all_pieces(colour):
        for square, taken in board.get_valid_moves(piece).items():
            child = deepcopy(board)
            child.move(child.get_piece(piece.row, piece.col), *square)
            child.remove(taken)
            yield child

def minimax(position, depth, max_player, game):
    if depth == 0:
        return position.evaluate(), position
    boards = children(position, (255, 255, 255) if max_player else (255, 0, 0))
    scored = [(minimax(board, depth - 1, not max_player, game)[0], board) for board in boards]
    return (max if max_player else min)(scored, key=lambda pair: pair[0])
"""
SECOND_SEARCH = """
def pruned(position, depth, alpha, beta, max_player, game):
    return 0, next(children(position, (255, 0, 0)))
"""
TWO_SEARCHES = BARE_SEARCH.replace("minimax", "first_try") + SECOND_SEARCH


def renamed(package, more):
    files = {name.replace("checkers/", package): text for name, text in KIT.items()}
    files = {name: text for name, text in files.items() if name.startswith(package)}
    files[f"{package}board.py"] += more
    return files | {ALGORITHM: BARE_SEARCH}


def reply(folder, files, name=None):
    with HostedPlayer("checkers", write_files(folder, files) / ALGORITHM, name, depth=1) as player:
        return player.choose(CAPTURE["board"], 0)


@pytest.mark.parametrize("imports", ["import draughts.board\n", ""])
def test_a_renamed_package_keeps_its_own_evaluator(tmp_path, imports):
    files = renamed("draughts/", RAISES)
    files[ALGORITHM] = imports + BARE_SEARCH
    assert "ZeroDivisionError" in reply(tmp_path, files).reason


def test_a_board_beside_a_lone_search_keeps_its_own_evaluator(tmp_path):
    files = {
        name.removeprefix("checkers/"): text.replace("from .", "from ")
        for name, text in KIT.items()
        if name.startswith("checkers/") and "__init__" not in name
    }
    files["board.py"] += RAISES
    write_files(tmp_path, files | {"ai.py": BARE_SEARCH})
    with HostedPlayer("checkers", tmp_path / "ai.py", depth=1) as player:
        assert "ZeroDivisionError" in player.choose(CAPTURE["board"], 0).reason


def test_a_renamed_othello_board_is_the_one_that_is_played_on(tmp_path):
    kit = kit_files("othello")
    files = {
        "myBoard.py": kit["othelloBoard.py"] + "\nOthelloBoard.scores = lambda self: 1 / 0\n",
        "players.py": kit["othelloPlayers.py"].replace("othelloBoard", "myBoard"),
    }
    start = read_lines("othello_moves.jsonl")[0]["board"]
    with HostedPlayer("othello", write_files(tmp_path, files) / "players.py", depth=1) as player:
        assert "ZeroDivisionError" in player.choose(start, 0).reason


@pytest.mark.usefixtures("workspace")
@pytest.mark.parametrize(
    ("files", "says"),
    [
        (
            {
                "checker/board.py": "class Board:\n    def evaluate(self):\n        return 1\n",
                ALGORITHM: "import checker.board\n" + BARE_SEARCH,
            },
            "its own board, checker.board.Board, has no move",
        ),
        ({ALGORITHM: TWO_SEARCHES}, "first_try, pruned; choose one"),
    ],
)
def test_match_and_tune_refuse_what_they_would_have_to_guess(tmp_path, files, says):
    file = write_files(tmp_path, files) / ALGORITHM
    with pytest.raises(plytune.InputError, match=says):
        plytune.match("checkers-classroom", file, "random", games=2, depth=1, jobs=1)
    with pytest.raises(plytune.InputError, match=says):
        plytune.tune("checkers-classroom", program=file.parents[1], list_only=True, jobs=1)


def test_the_search_that_is_named_plays(tmp_path):
    first, second = (reply(tmp_path, {ALGORITHM: TWO_SEARCHES}, n) for n in ("first_try", "pruned"))
    assert first.rows == CAPTURE["after"] != second.rows
    assert second.fault is None


@pytest.mark.parametrize(
    ("course", "file", "usual"),
    [("konane", "minimax.py", "MinimaxPlayer"), ("othello", "othelloPlayers.py", "ComputerPlayer")],
)
def test_two_players_of_another_course_are_both_listed(tmp_path, course, file, usual):
    source = kit_files(course)[file].partition("if __name__")[0].replace(usual, "Plain")
    write_files(tmp_path, {file: source + "\nclass Pruned(Plain):\n    pass\n"})
    with pytest.raises(LoadError, match="Plain, Pruned; choose one"):
        HostedPlayer(course, tmp_path / file).open()
