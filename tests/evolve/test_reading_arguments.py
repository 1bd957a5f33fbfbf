"""Evaluators whose arguments are known by their use, and programs for other library versions."""

import textwrap

import chess
import pytest
from evaluator_shapes import NO_RULES
from test_readings import assert_scores, game_called, load, refusal, with_glue  # noqa: F401

from evolve.players.evaluators import finding
from evolve.players.evaluators.player import LoneEvaluator
from evolve.players.evaluators.reading import Reading
from evolve.players.host.outcomes import LoadError, LoadProblem
from plytune_base.loading.easyai import TwoPlayerGame, TwoPlayersGame
from plytune_base.loading.old_chess import allow_old_chess

CORNERS = """
def tally(cells, who):
    return sum(1 + 9 * (r in (0, 7) and c in (0, 7))
               for r in range(8) for c in range(8) if cells[r][c] == who)
"""
SOWING = """
def make_move(p1_pits, p2_pits, p1_store, p2_store, player, pit):
    ring = p1_pits + [p1_store] + p2_pits[::{order}] + [p2_store]
    at = pit + 7 * (player == "2")
    seeds, ring[at] = ring[at], 0
    while seeds:
        at = (at + 1) % 14
        if at != (13 if player == "1" else 6):
            ring[at], seeds = ring[at] + 1, seeds - 1
    return ring[:6], ring[7:13][::{order}], ring[6], ring[13]
def judge(p1_pits, p2_pits, p1_store, p2_store, player):
    lead = 4 * (p1_store - p2_store) + (p1_pits[0] - p2_pits[0]) / 9
    return lead if player == "1" else -lead
"""
LEAD = "tally(grid((0, 1, 2)), 1 + side) - {} * tally(grid((0, 1, 2)), 2 - side)"
SHAPES = {
    "nameless sides": (
        "othello",
        f"{CORNERS}def judge(u, v, z):\n    return tally(z, u) - 2 * tally(z, v)",
        LEAD.format(2),
    ),
    "a colour called state": (
        "othello",
        f"{CORNERS}def judge(board, state):\n"
        "    return tally(board, state) - tally(board, 1 if state == 2 else 2)",
        LEAD.format(1),
    ),
    "an argument that is only handed on": (
        "othello",
        f"{CORNERS}def lead(board, me, spare):\n"
        "    return tally(board, me) - tally(board, 3 - me)\n"
        "def judge(board, me, extra):\n    return lead(board, me, extra)",
        LEAD.format(1),
    ),
    "a turn that counts": (
        "othello",
        f"{CORNERS}def judge(board, me, turn, game_over):\n"
        "    if game_over:\n        return 0\n"
        "    return tally(board, me) - (2 if turn > 30 else 1) * tally(board, 3 - me)",
        LEAD.format("(2 if 60 - sum(grid((0, 1, 2)), []).count(0) > 30 else 1)"),
    ),
    "a state that is a dictionary": (
        "othello",
        f"{CORNERS}def judge(state, me):\n"
        "    tempo = (state['turn'] == me) / 2\n"
        "    return tally(state['board'], me) - tally(state['board'], 3 - me) + tempo",
        LEAD.format(1) + " + (mover == side) / 2",
    ),
    "a state that is a pair": (
        "othello",
        f"{CORNERS}def judge(state):\n    board, turn = state\n"
        "    return tally(board, turn) - tally(board, 3 - turn)\n"
        "board = [[0] * 8 for _ in range(8)]\n"
        "board[3][3:5], board[4][3:5] = (2, 1), (1, 2)",
        LEAD.format(1),
    ),
    "subtracted by its search": (
        "othello",
        f"{CORNERS}def judge(board, me):\n    return tally(board, me)\n"
        "def search(board, me):\n    return judge(board, me) - judge(board, 3 - me)",
        LEAD.format(1),
    ),
    "pits as they are sown": (
        "kalah",
        SOWING.format(order=1),
        "judge(south[:6], north[:6], south[6], north[6], '12'[side])",
    ),
    "pits that face each other": (
        "kalah",
        SOWING.format(order=-1),
        "judge(south[:6], north[5::-1], south[6], north[6], '12'[side])",
    ),
    "my row and theirs": (
        "kalah",
        "def judge(mine, opponent):\n    return 3 * mine[6] - 2 * opponent[6] + mine[0] / 9",
        "judge(*(south, north)[::sign])",
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_each_argument_gets_what_its_author_would_pass(load, name):  # noqa: F811
    game, source, truth = SHAPES[name]
    assert_scores(load, source, "judge", game, truth)


@pytest.mark.parametrize(
    ("rule", "origin"),
    [
        ("for j in range(6):\n if s[i][j][i] == ' ':\n  s[i][j][i] = 'X'\n  break", "bottom"),
        ("for j in range(6):\n if s[j][i] != ' ':\n  s[j - 1][i] = 'X'\n  break", "top"),
        ("for line in reversed(s):\n if line[i] == ' ':\n  line[i] = 'X'\n  return", "top"),
        ("j = 5\nwhile s[j][i] != ' ':\n j -= 1", "top"),
        ("return [k for k in range(7) if s[HEIGHT - 1][k] == ' ']", "bottom"),
    ],
)
def test_the_way_up_is_read_from_any_code_that_drops_a_stone(load, rule, origin):  # noqa: F811
    module = load(f"{NO_RULES}\ndef grow(s, i):\n{textwrap.indent(rule, ' ')}")
    found = finding.find_reading(module, "evaluate", game_called("connect-four"))
    assert Reading.parse(found.member).origin == f"{origin}-left"


def test_glue_for_kalah_passes_each_part_and_leaves_only_what_is_unknown(load):  # noqa: F811
    source = SOWING.format(order=1).replace("player):", "player, mood):\n    p1_store += mood")
    reason = refusal(load(source), "judge", "kalah").reason
    glued = with_glue(source, reason.replace("[1, 2]", "'12'"), "0")
    truth = "judge(south[:6], north[:6], south[6], north[6], '12'[side], 0)"
    assert_scores(load, glued, "evaluate_for_plytune", "kalah", truth)


def test_a_larger_board_is_not_taken_for_ours_with_a_border(load):  # noqa: F811
    source = (
        "ROWS, COLS = 7, 8\ndef f(b, me):\n"
        "    return sum((b[r][c] == me) * min(c, 7 - c) for r in range(ROWS) for c in range(COLS))"
    )
    assert "a board of 7x8" in refusal(load(source), "f", "connect-four").reason


def test_a_refusal_names_the_file_and_the_line_and_no_category(tmp_path):
    error = LoadError(LoadProblem.NO_PLAYER, "f needs mood", str(tmp_path / "mine.py"), 7)
    assert LoneEvaluator.refusal(None, None, error) == "mine.py, line 7: f needs mood"


@pytest.mark.parametrize("base", [TwoPlayerGame, TwoPlayersGame])
@pytest.mark.parametrize("turn", ["nplayer", "current_player"])
def test_an_easyai_game_may_mix_old_names_and_new(base, turn):
    game = base()
    setattr(game, turn, 1)
    game.switch_player()
    game = game.copy()
    assert (game.nplayer, game.current_player, game.nopponent, game.opponent_index) == (2, 2, 1, 1)


def test_a_program_for_an_older_python_chess_runs(monkeypatch):
    for name in ("popcount", "pop_count"):  # so that they are put back afterwards
        monkeypatch.setattr(chess, name, chess.popcount, raising=False)
    source = "chess.popcount(chess.Board().pieces(chess.PAWN, chess.WHITE))"
    allow_old_chess(source.encode())
    assert eval(source) == 8


def test_a_name_that_python_chess_lacks_is_put_down_to_its_version(load):  # noqa: F811
    source = "import chess\ndef f(board):\n    return board.zobrist_hash()"
    assert "another python-chess" in refusal(load(source), "f", "chess").reason
