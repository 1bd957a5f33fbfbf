"""The weights that are found by reading, in the shapes that people's evaluators have."""

import ast
from pathlib import Path
from textwrap import dedent, indent

import pytest

from evolve.players.constants.editing import edited, edited_without, texts_with
from evolve.players.constants.scoring import Scoring
from evolve.players.constants.selection import constants_as_released, select_constants
from evolve.players.constants.source import Source
from evolve.players.constants.terms import find_terms
from evolve.players.wanted import read_request


def scoring_of(body, above="", **modules):
    text = f"{dedent(above)}\ndef evaluate(board, side):\n{indent(dedent(body), '    ')}\n"
    texts = {"mine": text, **modules}
    sources = [Source(Path(f"{name}.py"), dedent(each).encode()) for name, each in texts.items()]
    return Scoring(sources, [sources[0].tree.body[-1]])


def found(scoring, **options):
    """Each constant's start and its number of places."""
    return {c.name: (c.start, len(c.places)) for c in select_constants(scoring, **options)}


def rewritten(scoring, values):
    constants = (each for each in select_constants(scoring) if each.name in values)
    places = {p: v for each in constants for p, v in each.spread(values[each.name]).items()}
    texts = texts_with(scoring.modules.sources, places, edited)
    return {path.stem: text.decode() for path, text in texts.items()}


@pytest.mark.parametrize(
    ("body", "values", "tuned"),
    [
        ("return mine - theirs", {"theirs": 1.4}, "return mine - 1.4 * theirs"),
        ("return mine - theirs", {"theirs": 1}, "return mine - theirs"),
        ("return mine - theirs", {"theirs": -1}, "return mine + theirs"),
        (
            "return sum([discs, edges, rim])",
            {"edges": 1, "rim": 3},
            "return sum([discs, edges, 3 * rim])",
        ),
        (
            "score = across(board)\nscore += down(board)\nreturn score",
            {"down": 2},
            "score = across(board)\nscore += 2 * down(board)\nreturn score",
        ),
        ("return float(own-opp)", {"opp": -0.5}, "return float(own+0.5*opp)"),
        (
            "return discs + (edges + rim)",
            {"edges": 2, "rim": 3},
            "return discs + 2 * (edges + 3 * rim)",
        ),
        (
            "return discs + 3 * moves + 9 * corners",
            {"discs": -0.5, "moves": 3, "corners": 9},
            "return -0.5 * discs + 3 * moves + 9 * corners",
        ),
        ("return discs + edges // half", {"edges": 2}, "return discs + 2 * (edges // half)"),
        ("return discs + edges * phase", {"edges": 2}, "return discs + 2 * edges * phase"),
        (
            "return len(moves(board, side)) - len(moves(board, opponent))",
            {"opponent_moves": 2},
            "return len(moves(board, side)) - 2 * len(moves(board, opponent))",
        ),
        (
            "score = discs\nscore += corners\nscore -= frontier + holes\nreturn score",
            {"corners": -3, "frontier": 2, "holes": 1},
            "score = discs\nscore -= 3 * corners\nscore -= 2 * frontier + holes\nreturn score",
        ),
        (
            "score = discs\nscore += kings if late else men\nreturn score",
            {"late": 2},
            "score = discs\nscore += 2 * (kings if late else men)\nreturn score",
        ),
        (
            "return white - black + white_kings - black_kings",
            {"white_kings": 1.5},
            "return white - black + 1.5 * white_kings - 1.5 * black_kings",
        ),
        (
            "if side == 1:\n    return n[0] - n[1]\nelse:\n    return n[1] - n[0]",
            {"n[1]": 2},
            "if side == 1:\n    return n[0] - 2 * n[1]\nelse:\n    return n[1] - 2 * n[0]",
        ),
        (
            "score = moves\nif is_corner(board):\n    score += 1\nreturn score",
            {"is_corner": 7},
            "score = moves\nif is_corner(board):\n    score += 7\nreturn score",
        ),
    ],
)
def test_a_weight_that_was_never_written_is_listed_and_written_in(body, values, tuned):
    scoring = scoring_of(body)
    assert list(found(scoring)) == list(values)
    assert rewritten(scoring, values)["mine"] == scoring_of(tuned).modules.sources[0].data.decode()


@pytest.mark.parametrize(
    "body",
    [
        "count = 0\nfor cell in board:\n    count += 1\n    count += cell\nreturn count",
        "return board[row + step][col - step]",
        "at = row + offset\nreturn board[at] * at",
        "discs = mine + spare\nif discs > 50:\n    return 0\nreturn discs",
        "return board[0][0] + board[0][7] + board[7][0] + board[7][7]",
        "return horizontal(board) + vertical(board) + diagonal(board)",
        "return (middle - row) ** 2 + abs(board.width / 2 - col)",
        "return mine / (mine + spare)",
        "return 64 - mine - spare",
        "return mine + random.random()",
        "return white_moves - black_moves",
        "return sum(row for row, col in [(0, 3), (0, 4), (8, 3)])",
    ],
)
def test_counts_indices_distances_and_tested_sums_have_no_weights(body):
    assert found(scoring_of(body)) == {}


def test_a_colour_may_have_a_weight_of_its_own_if_nothing_else_has_one():
    scoring = scoring_of("return white_moves - black_moves")
    assert found(scoring, parts_sides=True) == {"black_moves": (1, 1)}


CORNERS = """\
    special = {(1, 1): 10, (1, 8): 10, (8, 1): 10, (8, 8): 10, (1, 3): 10}
    if (r, c) in special:
        worth = special[(r, c)]
    elif r in (1, 8):
        worth = 3
    elif r in (2, 7):
        worth = -1
    else:
        worth = 1
    return worth * board[r][c]
"""
LOOPS = """\
    score = 0
    for row_window in rows(board):
        if row_window.count(side) == 3:
            score += 5
        if row_window.count(side) == 2:
            score += 5
    for col_window in columns(board):
        if col_window.count(side) == 3:
            score += 5
    return score
"""
SQUARES = """\
    score = 0
    if owns(board, 0, 0):
        score += 25
    if owns(board, 0, 7):
        score += 25
    if owns(board, 1, 1):
        score -= 25
    return score
"""
CODES = """\
    score = 0
    for cell in board:
        if cell == 1:
            score += 1
        elif cell == 2:
            score -= 1
        elif cell == 3:
            score += 3
        elif cell == 4:
            score -= 3
    return score
"""
CHAIN = """\
    def worth(piece):
        if piece == "p":
            return 1
        elif piece == "b":
            return 3
        elif piece == "n":
            return 3
        return 0
    return sum(worth(piece) for piece in board)
"""


@pytest.mark.parametrize(
    ("body", "above", "wanted"),
    [
        (CORNERS, "", [(10, 4), (10, 1), (3, 1), (-1, 1), (1, 1)]),
        (LOOPS, "", [(5, 2), (5, 1)]),
        (SQUARES, "", [(25, 2), (25, 1)]),
        (CHAIN, "", [(1, 1), (3, 1), (3, 1)]),
        ("return V[board]", "V = {'N': 3, 'B': 3, 'n': -3, 'b': -3}", [(3, 2), (3, 2)]),
        ("return V[board]", "V = {'01100': 9, '00110': 9, '01010': 9}", [(9, 2), (9, 1)]),
        (
            "return sum(map(lambda cell: V[cell], board))",
            "V = {'r': 2, 'R': 2, 'b': -2, 'B': -2}",
            [(2, 2)] * 2,
        ),
        ("return V[board]", "V = [20, 50000]\nWON = best >= 50000", [(20, 1)]),
        (CODES, "", [(3, 2)]),
        ("return Worth.KING.value * a", "class Worth(Enum):\n    KING = 3", [(3, 1)]),
        ("return V[board]", "V = [2, 3, 5, 3, 2]", [(2, 2), (3, 2), (5, 1)]),
        ("return V[0] * a + V[1] * c", "V = [2, 2]", [(2, 1), (2, 1)]),
        ("return WHITE_KING * a + BLACK_KING * c", "WHITE_KING = 3\nBLACK_KING = -3", [(3, 2)]),
        ("return 3 * wn + 3 * wb - 3 * bn - 3 * bb", "", [(3, 2), (3, 2)]),
    ],
)
def test_numbers_that_are_one_idea_are_tied(body, above, wanted):
    assert list(found(scoring_of(body, above)).values()) == wanted


def test_a_connect_four_table_is_mirrored_only_from_left_to_right():
    rows = [[3, 4, 5, 7, 5, 4, 3], [4, 6, 8, 10, 8, 6, 4], [5, 8, 11, 13, 11, 8, 5]]
    scoring = scoring_of("return (board * T).sum()", f"T = np.array({rows + rows[::-1]})")
    assert [places for _, places in found(scoring).values()] == [2, 2, 2, 1] * 6


PAWNS = [[(3 * rank + file**3) % 7 for file in range(8)] for rank in range(8)]


@pytest.mark.parametrize(
    "copy",
    ["WHITE_PAWN[::-1]", "np.flipud(WHITE_PAWN)", str([[-n for n in row] for row in PAWNS[::-1]])],
)
def test_a_table_and_its_mirrored_copy_are_one_table_zeros_and_all(copy):
    tables = f"WHITE_PAWN = {PAWNS}\nBLACK_PAWN = {copy}"
    scoring = scoring_of(
        "return tables.WHITE_PAWN[r][c] + BLACK_PAWN[r][c]",
        "import chess, tables\nfrom tables import *",
        tables=tables,
    )
    constants = select_constants(scoring)
    assert [each.start for each in constants] == [cell for row in PAWNS for cell in row]
    assert {each.table for each in constants} == {"WHITE_PAWN"}
    if copy.startswith("["):
        exec(
            rewritten(scoring, {c.name: n for n, c in enumerate(constants, 1)})["tables"],
            names := {},
        )
        assert names["BLACK_PAWN"][7][0] == -1
        assert names["BLACK_PAWN"] == [[-n for n in row] for row in names["WHITE_PAWN"][::-1]]


def test_seven_tables_are_not_too_many():
    tables = {n: [(n + square**3) % 97 for square in range(64)] for n in range(7)}
    constants = select_constants(scoring_of("return T[piece][square]", f"T = {tables}"))
    assert len(constants) == 448 and len({each.table for each in constants}) == 7


def test_constants_are_followed_into_modules_classes_and_defaults():
    helper = """
        EDGE = 4
        UNUSED = 5
        class Judge:
            corner = 30
            def __init__(self, tempo=2):
                self.tempo, self.rim = tempo, 7
            def worth(self, a, c, d):
                return self.corner * a + self.tempo * c + self.rim * d
    """
    above = "from helper import EDGE as SIDE, Judge\nUNUSED = 6"
    scoring = scoring_of("return SIDE * Judge().worth(*board)", above, helper=helper)
    assert list(found(scoring)) == ["EDGE", "corner", "tempo", "rim"]
    assert "EDGE = 9" in rewritten(scoring, {"EDGE": 9})["helper"]


def test_what_the_rules_or_the_display_also_use_never_changes():
    rules = """
        KING, CELL, GOAL, BONUS = 3, 80, 25, 7
        class Game:
            def __init__(self):
                self.houses = [4, 4, 4, 0]
            def sow(self, pit):
                self.houses[pit] = 0
            def is_over(self):
                return self.houses[3] >= GOAL
            def draw(self, piece):
                circle(CELL // 2, "gold" if piece == KING else "red")
        def order_moves(moves):
            return sorted(moves, key=lambda move: BONUS * move)
    """
    body = "return KING * a + CELL * c + GOAL * d + BONUS * board.houses[0]"
    assert list(found(scoring_of(body, "from rules import *", rules=rules))) == ["BONUS"]


def test_a_function_that_also_decides_or_shows_the_result_keeps_its_numbers():
    above = """
        def lead(mine, theirs):
            return mine - theirs
        def points(men, kings):
            return men + 2 * kings
        def show(board):
            print(lead(*board))
        def winner(board):
            return points(*board) > 12
    """
    assert list(found(scoring_of("return 3 * moves + lead(*board) + points(*board)", above))) == [
        "moves",
        "points",
    ]


def test_an_unwritten_weight_can_be_picked_by_name_or_by_a_mark():
    body = "lead = mine - theirs{}\nreturn lead + 3 * corners"
    named = select_constants(scoring_of(body.format("")), [read_request("theirs=0.0..3.0")])
    marked = select_constants(scoring_of(body.format("  # tune 0.0..3.0")))
    assert [(each.name, each.high) for each in named + marked] == [("theirs", 3)] * 2


def test_each_bare_term_can_be_taken_out():
    scoring = scoring_of(
        "moves, corners, white, black = board\nreturn moves + corners + white - black"
    )
    scores = {}
    for term in find_terms(scoring, select_constants(scoring)):
        exec(edited_without(scoring.modules.sources[0], term.removal), names := {})
        scores[term.name] = names["evaluate"]((1, 10, 300, 200), 0)
    assert scores == {"moves": 110, "corners": 101, "white": 11}


def test_a_stored_run_finds_the_constants_that_it_had():
    stored = ["special[(1, 1)]=10", "special[(8, 8)]=10", "worth=3"]
    constants = constants_as_released(scoring_of(CORNERS), [], stored)
    assert [f"{c.name}={ast.unparse(place)}" for c in constants for place in c.places] == stored


def test_a_default_argument_may_name_a_table_of_its_class():
    above = """
    class Squares:
        USUAL = [9, 4]
        def __init__(self, worth=USUAL):
            self.worth = worth
    """
    scoring = scoring_of("return Squares().worth[board.corner]", above)
    assert found(scoring) == {"USUAL[0]": (9, 1), "USUAL[1]": (4, 1)}
