import pytest
from kit_support import kit_module, run_python, write_kit
from support import read_lines

pygame = pytest.importorskip("pygame")
algorithm = kit_module("checkers", "minimax.algorithm")
main = kit_module("checkers", "main")

RED, WHITE = algorithm.RED, algorithm.WHITE
COLORS = {"red": RED, "white": WHITE, None: None}
COUNTERS = ("white_left", "red_left", "white_kings", "red_kings")
LINES = read_lines("checkers_classroom_moves.jsonl")
NAMED = {line.get("name"): line for line in LINES}


def board_of(line):
    board = algorithm.Board()
    board.board = [[0] * 8 for _ in range(8)]
    for row, text in enumerate(line["board"]):
        for col, symbol in enumerate(text):
            if symbol != ".":
                board.board[row][col] = algorithm.Piece(row, col, RED if symbol in "rR" else WHITE)
                board.board[row][col].king = symbol.isupper()
    vars(board).update(zip(COUNTERS, line["counters"], strict=True))
    return board


def rows_of(board):
    return [
        "".join(("rR" if p.color == RED else "wW")[p.king] if p else "." for p in row)
        for row in board.board
    ]


def test_every_reference_line():
    for line in LINES:
        board, color = board_of(line), COLORS[line["side"]]
        moves = [
            [[piece.row, piece.col], list(target), [[taken.row, taken.col] for taken in captured]]
            for piece in board.get_all_pieces(color)
            for target, captured in board.get_valid_moves(piece).items()
        ]
        assert moves == line["moves"]
        assert (board.evaluate(), board.winner()) == (line["evaluate"], COLORS[line["winner"]])
        successors = algorithm.get_all_moves(board, color, None)
        assert [after.evaluate() for after in successors] == line["evaluate_after"]
        if "played" in line:
            after = successors[line["played"]]
            assert rows_of(after) == line["after"]
            assert [getattr(after, name) for name in COUNTERS] == line["counters_after"]


@pytest.mark.parametrize(
    ("case", "max_player", "value"),
    [("capture_is_optional", False, -1), ("white_double_jump_to_row7_present", WHITE, 1.5)],
)
def test_minimax_captures_for_either_side(case, max_player, value):
    best, board = algorithm.minimax(board_of(NAMED[case]), 1, max_player, None)
    assert (best, rows_of(board)) == (value, NAMED[case]["after"])


def test_minimax_returns_a_board_for_a_blocked_side():
    board = board_of(NAMED["white_blocked_no_winner"])
    assert algorithm.minimax(board, 2, True, None) == (float("-inf"), board)


@pytest.fixture
def game(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    yield main.Game(pygame.display.set_mode((800, 800)))
    pygame.display.quit()


def click_then_close(*squares):
    for row, col in squares:
        position = (100 * col + 50, 100 * row + 50)
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=position))
    pygame.event.post(pygame.event.Event(pygame.QUIT))


def test_the_mouse_moves_red_and_the_computer_answers(game):
    click_then_close((2, 1), (5, 0), (3, 0), (5, 2), (4, 3), (5, 6))
    assert main.play(game, 2) is None
    rows = rows_of(game.board)
    assert rows[4:6] == ["...r....", "r...r.r."]
    assert rows[3].count("w") == 1
    assert game.win.get_at((750, 450))[:3] == (0, 0, 255)  # where the selected piece may go


@pytest.mark.parametrize(("blocked", "winner"), [("white", RED), ("red", WHITE)])
def test_a_blocked_side_loses(game, blocked, winner):
    game.board, game.turn = board_of(NAMED[f"{blocked}_blocked_no_winner"]), COLORS[blocked]
    assert main.play(game, 2) == winner


def test_the_written_kit_announces_the_winner(tmp_path):
    script = "import main; main.play = lambda game, depth: main.RED; main.main()"
    assert run_python(write_kit(tmp_path, "checkers"), "-c", script).stdout == "Red wins\n"
