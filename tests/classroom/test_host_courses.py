"""Each course's interface, as the host speaks it."""

import pytest
from kit_support import write_files, write_kit
from support import read_lines

import plytune
from classroom import HostedPlayer
from classroom.courses import COURSES
from classroom.kit import kit_files
from evolve.players.host.outcomes import Fault

OTHELLO_START = read_lines("othello_moves.jsonl")[0]["board"]
CHECKERS = {line.get("name"): line for line in read_lines("checkers_classroom_moves.jsonl")}
CAPTURE = CHECKERS["capture_is_optional"]
DISC_COUNT = "def heuristic(board):\n    return sum(map(sum, board.array))\n"


def othello_file(answer):
    return f"""{DISC_COUNT}
class ComputerPlayer:
    def __init__(self, name, color, heuristic, plies):
        print(color, plies)
    def chooseMove(self, board):
        return {answer}
"""


@pytest.mark.parametrize(
    ("course", "side_of"),
    [
        ("konane", lambda line: "BW".index(line["side"])),
        ("othello", lambda line: (line["color"] + 1) // 2),
        ("checkers", lambda line: ("red", "white").index(line["side"])),
    ],
)
def test_a_finished_kit_moves_legally_in_the_reference_positions(tmp_path, course, side_of):
    path = write_kit(tmp_path, course) / COURSES[course].student_file
    data = "checkers_classroom_moves.jsonl" if course == "checkers" else f"{course}_moves.jsonl"
    lines = [line for line in read_lines(data) if "played" in line and len(line["board"]) == 8]
    with HostedPlayer(course, path, depth=1) as player:
        assert player.notes == ()
        for line in lines[::3]:
            if not line.get("winner"):
                reply = player.choose(line["board"], side_of(line))
                assert (reply.fault, reply.reason) == (None, "")
                assert len(line["moves"]) > 1 or reply.rows == line["after"]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("3, 4", None),
        ("3, 4, 99", None),
        ("None", Fault.NO_MOVE),
        ("board", Fault.NOT_A_MOVE),
        ("0, 4", Fault.ILLEGAL_MOVE),
    ],
)
def test_othello_answers(tmp_path, answer, fault):
    write_files(tmp_path, {"ada.py": othello_file(answer)})
    with HostedPlayer("othello", tmp_path / "ada.py", depth=2) as player:
        assert player.choose(OTHELLO_START, 0).fault is fault
        assert player.output.endswith("-1 2\n")


def test_two_names_for_one_class_are_one_player(tmp_path):
    path = plytune.export("othello", "baseline", out=tmp_path / "ada.py").path
    with HostedPlayer("othello", path) as player:
        assert player.players == ("ComputerPlayer", "ComputerPlayerPruning")
        assert (player.name, player.notes) == ("ComputerPlayer", ())


def test_an_othello_side_with_no_move_passes(tmp_path):
    line = next(line for line in read_lines("othello_moves.jsonl") if "forced_pass" in line["tags"])
    write_files(tmp_path, {"ada.py": othello_file("1 / 0")})
    with HostedPlayer("othello", tmp_path / "ada.py") as player:
        assert player.choose(line["board"], (line["color"] + 1) // 2).rows == line["board"]


@pytest.mark.parametrize(("name", "row"), [(None, 2), ("southern", 5)])
def test_heuristics_alone_run_under_the_kits_search(tmp_path, name, row):
    source = othello_file("1 / 0") + "def southern(board):\n    return sum(board.array[6])\n"
    write_files(tmp_path, {"ada.py": source})
    with HostedPlayer("othello", tmp_path / "ada.py", name, depth=1, heuristic_only=True) as player:
        assert "B" in player.choose(OTHELLO_START, 0).rows[row]
        assert (player.output, player.notes) == ("Number of heuristic calls = 4\n", ())


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "value", ["board.array[1][1]", "len(board.legalMoves(1)) - len(board.legalMoves(-1))"]
)
def test_only_a_reversed_heuristic_gets_the_note(tmp_path, value, sign):
    write_files(tmp_path, {"ada.py": f"def heuristic(board):\n    return {sign} * ({value})\n"})
    with HostedPlayer("othello", tmp_path / "ada.py", heuristic_only=True) as player:
        assert any("reversed" in note for note in player.notes) == (sign < 0)


def test_a_heuristic_that_crashes_loses_games_but_not_its_place(tmp_path):
    write_files(tmp_path, {"ada.py": "def heuristic(board):\n    return board.array[10]\n"})
    with HostedPlayer("othello", tmp_path / "ada.py", heuristic_only=True) as player:
        assert player.choose(OTHELLO_START, 0).reason.endswith("out of range (ada.py:2)")


def test_an_othello_scaffold_that_imports_the_player_first(tmp_path):
    board = kit_files("othello")["othelloBoard.py"].replace(
        "\nwhite = 1", "\nimport othelloPlayers\nwhite = 1"
    )
    board += (
        "OthelloBoard.first = lambda self: self.legalMoves(black)[0]\nOthelloBoard().playGame()"
    )
    source = "import othelloBoard\n" + othello_file("board.first()")
    write_files(tmp_path, {"othelloBoard.py": board, "othelloPlayers.py": source})
    with HostedPlayer("othello", tmp_path / "othelloPlayers.py") as player:
        assert player.choose(OTHELLO_START, 0).rows[2] == "...B...."


def test_a_lone_checkers_file_draws_on_an_inert_pygame(tmp_path):
    source = kit_files("checkers")["minimax/algorithm.py"].replace("ING = False", "ING = True")
    source += """
from pygame.locals import *
assert not hasattr(pygame, "__file__")
while True:
    for event in pygame.event.get():
        pygame.time.delay(100)
"""
    write_files(tmp_path, {"ada.py": source})
    with HostedPlayer("checkers-classroom", tmp_path / "ada.py", depth=1) as player:
        assert player.choose(CAPTURE["board"], 0).rows == CAPTURE["after"]


def test_a_checkers_file_keeps_the_evaluation_in_its_own_board(tmp_path):
    files = kit_files("checkers")
    files["checkers/board.py"] += "Board.evaluate = lambda self: -self.white_left\n"
    files["checkers/constants.py"] += "CROWN = pygame.image.load('assets/crown.png')\n"
    del files["checkers/__init__.py"], files["minimax/__init__.py"], files["checkers/game.py"]
    path = write_files(tmp_path, files) / "minimax/algorithm.py"
    with HostedPlayer("checkers", path, depth=1) as player:
        assert "".join(player.choose(CAPTURE["board"], 0).rows).count("w") == 2


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("0, None", Fault.NO_MOVE),
        ("position", Fault.NOT_A_MOVE),
        ("0, position", Fault.ILLEGAL_MOVE),
    ],
)
def test_checkers_answers(tmp_path, answer, fault):
    source = f"def minimax(position, depth, max_player, game):\n    return {answer}\n"
    with HostedPlayer("checkers", write_files(tmp_path, {"ada.py": source}) / "ada.py") as player:
        assert player.choose(CAPTURE["board"], 0).fault is fault
