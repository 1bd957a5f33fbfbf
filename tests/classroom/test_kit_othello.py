import pytest
from kit_support import kit_module, run_python, write_kit
from support import read_lines

players = kit_module("othello", "othelloPlayers")
OthelloBoard = players.othelloBoard.OthelloBoard
LINES = read_lines("othello_moves.jsonl")


def board_of(rows):
    ringed = [f".{row}." for row in ["." * 8, *rows, "." * 8]]
    return OthelloBoard([["B.W".index(symbol) - 1 for symbol in row] for row in ringed])


def test_every_reference_line():
    for line in LINES:
        board = board_of(line["board"])
        assert [list(move) for move in board._legalMoves(line["color"])] == line["moves"]
        assert board.scores() == line["scores"]
        if "played" in line:
            after = board.makeMove(*line["played"], line["color"])
            assert after.array == board_of(line["after"]).array
            assert board.array == board_of(line["board"]).array


@pytest.mark.parametrize("move", [(4, 4, -1), (1, 1, -1), (3, 4, 0), (12, 4, -1)])
def test_an_illegal_move_gives_none(move):
    assert OthelloBoard().makeMove(*move) is None


def plain_minimax(board, color, plies, heuristic):
    if plies == 0 or not (board.legalMoves(color) or board.legalMoves(-color)):
        return heuristic(board)
    boards = [board.makeMove(*move, color) for move in board.legalMoves(color)] or [board]
    values = [plain_minimax(after, -color, plies - 1, heuristic) for after in boards]
    return max(values) if color == 1 else min(values)


def test_the_search_takes_the_first_best_move_of_any_heuristic(capsys):
    calls = []

    def discs(board):
        calls.append(board)
        return sum(map(sum, board.array))

    for line in LINES[::6]:
        board, color = board_of(line["board"]), line["color"]
        values = {
            move: color * plain_minimax(board.makeMove(*move, color), -color, 2, discs)
            for move in board.legalMoves(color)
        }
        calls.clear()
        move = players.ComputerPlayer("c", color, discs, 3).chooseMove(board)
        assert move == max(values, key=values.get, default=None)
        assert capsys.readouterr().out == f"Number of heuristic calls = {len(calls)}\n"


def test_two_computers_play_from_stdin(tmp_path):
    run = run_python(write_kit(tmp_path, "othello"), "-S", "othelloBoard.py", stdin="c\n2\nc\n1\n")
    assert run.stdout.splitlines()[-1] in ("Black wins!", "White wins!", "Tie game!")


def test_a_human_is_asked_again_after_bad_input(tmp_path):
    typed = "x\nh\nAda\nc\n0\n1\n1,1\n3 4\n"
    run = run_python(write_kit(tmp_path, "othello"), "othelloBoard.py", stdin=typed)
    assert "'1,1' is not one of your moves" in run.stdout
    assert "Black chooses (3, 4)." in run.stdout
    assert "White chooses" in run.stdout
    assert run.stderr.strip() == "The game was abandoned."
