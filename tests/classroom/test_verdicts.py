"""A verdict is about the code: its shape, its speed and one slip elsewhere make no difference."""

from contextlib import closing
from functools import cache
from threading import Event

import pytest
from assignments import CHECKERS_ALPHA_BETA, DESCRIPTION, KONANE_NEGAMAX, checkers, konane, othello
from kit_support import write_files

from classroom.courses import find_course
from classroom.grading.checks import LOADS, Check, judge
from classroom.grading.program import Limits, Program
from classroom.grading.verdicts import Undecided
from classroom.kit import kit_files
from classroom.submissions.reader import Submission, read_download
from games import load_game

shared_game = cache(load_game)
SEARCH = "minimax_value,prunes"


def judged(course, submission, checks, seconds=30):
    """Konane is played on a small board, whose trees are quicker to find."""
    rules = find_course(course)
    game = shared_game(rules.game, 6 if course == "konane" else 8)
    with closing(Program(rules, game, submission, Limits(seconds, 512), Event())) as program:
        return judge(program, checks)


def marks(folder, solution, names=None, beside=(), **options):
    folder = write_files(solution.write(folder), dict(beside))
    (submission,) = read_download(find_course(solution.course), str(folder)).submissions
    checks = [
        c for c in find_course(solution.course).checks if not names or c.name in names.split(",")
    ]
    return judged(solution.course, submission, checks, **options)


def not_passed(found):
    return {name: each.status for name, each in found.verdicts.items() if each.status != "pass"}


def shown_line(verdict):
    excerpt = verdict.excerpt
    return excerpt.lines[excerpt.line - excerpt.first_line].strip()


LEAF = "return self.judge(board, side), None"
MOVES, STONES = "len(self.generateMoves(board, side))", "self.countSymbol(board, side)"
IN_LINE = KONANE_NEGAMAX.replace(LEAF, f"return 3 * {MOVES} + {STONES}, None")
IN_PARTS = KONANE_NEGAMAX.replace(
    LEAF, "return 3 * self.judge(board, side) + self.stones(board, side), None"
) + (f"\n    def stones(self, board, side):\n        return {STONES}\n")


@pytest.mark.parametrize("search", [IN_LINE, IN_PARTS], ids=["in line", "in parts"])
def test_an_evaluator_need_not_be_one_function(tmp_path, search):
    assert not not_passed(marks(tmp_path, konane("right", None, more=search), SEARCH))


def test_a_wrong_search_is_seen_though_its_evaluator_is_in_parts(tmp_path):
    wrong = konane("wrong", None, more=IN_PARTS.replace("value = -self", "value = self"))
    assert not_passed(marks(tmp_path, wrong, "minimax_value")) == {"minimax_value": "fail"}


def test_a_wrong_search_fails_one_check_and_its_cut_off_goes_to_a_reader(tmp_path):
    slip = konane(
        "slip", None, 'maximising = node.player == "B"', 'maximising = node.player == "W"'
    )
    found = marks(tmp_path, slip, f"{SEARCH},end_states")
    others = {"prunes": "review", "end_states": "skip"}
    assert not_passed(found) == {"minimax_value": "fail", **others}
    assert shown_line(found.verdicts["prunes"]) == "if alpha >= beta:"


def test_a_crash_costs_one_check_and_shows_its_line(tmp_path):
    typo = konane("typo", None, "if alpha >= beta:", "if node.depth > 1 and aplha >= beta:")
    found = marks(tmp_path, typo, f"legal_moves,{SEARCH}")
    assert not_passed(found) == {"legal_moves": "fail", "minimax_value": "skip", "prunes": "skip"}
    assert "aplha" in shown_line(found.verdicts["legal_moves"])


def test_giving_up_a_lost_game_is_no_mark_against_depth(tmp_path):
    resigns = konane("resigns", None, "WIN = 1_000_000", "WIN = INFINITY")
    assert not_passed(marks(tmp_path, resigns, "legal_moves,depth_helps")) == {
        "legal_moves": "fail"
    }


@pytest.mark.thorough
def test_alpha_beta_may_be_in_a_second_class(tmp_path):
    second = KONANE_NEGAMAX.replace(
        "MinimaxPlayer(Konane, Player)", "AlphaBetaPlayer(MinimaxPlayer)"
    )
    both = konane("both", None, "if alpha >= beta:", "if False:", more=second)
    assert not not_passed(marks(tmp_path, both, "prunes"))


def test_one_slip_in_both_classes_fails_one_check(tmp_path):
    second = "class AlphaBetaPlayer(MinimaxPlayer):\n    pass\n"
    both = konane("both", None, 'maximising = node.player == "B"', "maximising = True", more=second)
    assert not_passed(marks(tmp_path, both, SEARCH)) == {"minimax_value": "fail", "prunes": "skip"}


def test_a_search_without_end_is_stopped_by_its_work(tmp_path, monkeypatch):
    monkeypatch.setattr("classroom.grading.program.QUESTION_POSITIONS", 500)
    endless = konane("endless", None, "node.depth < self.limit", "True")
    verdict = marks(tmp_path, endless, "legal_moves").verdicts["legal_moves"]
    assert verdict.status == "review"
    assert verdict.example.observed.startswith("501 positions")


def test_an_answer_that_a_check_did_not_foresee_goes_to_a_reader(tmp_path):
    def confused(program):
        return {}["place"]

    file = konane("any", None).write(tmp_path) / "minimax.py"
    verdict = judged("konane", Submission("any", file), [Check(confused, "")]).verdicts["confused"]
    assert (verdict.status, verdict.excerpt.file) == ("review", "minimax.py")


CHOOSE = "self.calls = 0\n        _,"


@pytest.mark.parametrize(
    "pause", ["sleep(1000)", "end = time() + 0.05\n        while time() < end: pass"]
)
def test_a_slow_program_gets_the_marks_of_a_quick_one(tmp_path, pause):
    edit = CHOOSE, f"{pause}\n        {CHOOSE}"
    slow = othello("slow", None, *edit, more="\nfrom time import sleep, time\n")
    assert not not_passed(marks(tmp_path, slow))


FIRST_SQUARE = """
def chooseMove(self, board):
    for move in board._legalMoves(self.color):
        self.heuristic(board.makeMove(*move, self.color))
        return move

ComputerPlayer.chooseMove = chooseMove
"""


def test_taking_the_first_square_is_neither_pruning_nor_breaking_ties(tmp_path):
    found = marks(tmp_path, othello("lazy", None, more=FIRST_SQUARE), "prunes,tie_break")
    assert not_passed(found) == {"prunes": "fail", "tie_break": "fail"}


def test_leaving_out_moves_is_not_pruning(tmp_path):
    beam = othello("beam", None, "for move in moves:", "for move in moves[:2]:")
    assert marks(tmp_path, beam, "prunes").verdicts["prunes"].status == "review"


def test_a_program_that_is_all_for_black_fails_only_the_sign(tmp_path):
    score = "return 10 * corners + whiteMoves - blackMoves"
    edits = (score, score.replace("return ", "return -(") + ")")
    edits += ("color == othelloBoard.white", "color == othelloBoard.black")
    assert not_passed(marks(tmp_path, othello("black", None, *edits))) == {"heuristic_sign": "fail"}


def test_a_search_that_sometimes_needs_no_heuristic_still_uses_it(tmp_path):
    quick = "if self.plies == 4: return board._legalMoves(self.color)[0]"
    solution = othello("quick", None, CHOOSE, f"{quick}\n        {CHOOSE}")
    assert not not_passed(marks(tmp_path, solution, "uses_heuristic"))


def test_a_pass_that_counts_as_a_loss_goes_to_a_reader(tmp_path):
    passing = "return self.alphaBeta(board, -color, plies - 1, alpha, beta)[0], None"
    found = marks(tmp_path, othello("odd", None, passing, "return -color * 999, None"), SEARCH)
    assert not_passed(found) == {"minimax_value": "review"}


def test_a_comparison_that_python_2_allowed_goes_to_a_reader(tmp_path):
    source = (
        "def heuristic(board):\n    print 'thinking'\n\n"
        "class ComputerPlayer:\n    def chooseMove(self, board):\n        heuristic(board) < 1\n"
    )
    found = marks(
        tmp_path, othello("old", None), "legal_moves", beside={"othelloPlayers.py": source}
    )
    assert not_passed(found) == {"legal_moves": "review"}


def test_a_grid_that_a_program_copies_is_still_a_deep_copy(tmp_path):
    copies = (
        "grid, nested, shared = [[0]], [[[0]]], [[0]] * 2; "
        "deepcopy(grid)[0][0] = deepcopy(nested)[0][0][0] = 1; shared = deepcopy(shared); "
        "assert grid == [[0]] and nested == [[[0]]] and shared[0] is shared[1]"
    )
    edit = CHOOSE, f"{copies}\n        {CHOOSE}"
    solution = othello("copier", None, *edit, more="\nfrom copy import deepcopy\n")
    assert not not_passed(marks(tmp_path, solution, "legal_moves"))


def own_board(*edits, package="checkers"):
    files = {n: text for n, text in kit_files("checkers").items() if n.startswith("checkers/")}
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert any(old in text for text in files.values()), old
        files = {name: text.replace(old, new) for name, text in files.items()}
    return {name.replace("checkers", package): text for name, text in files.items()}


COMPULSORY = """
every_move = get_all_moves

def get_all_moves(board, color, game):
    boards = every_move(board, color, game)
    left = lambda each: each.red_left + each.white_left
    return [each for each in boards if left(each) < left(board)] or boards
"""
OWN_BOARDS = {
    "mended": (own_board("DOWN else 0,", "DOWN else -1,"), (), "rules of its own board differ"),
    "recoloured": (own_board("RED = (255, 0, 0)", "RED = (190, 40, 40)"), (), "colours differ"),
    "renamed": (
        own_board("red_left", "dark_left", package="draughts"),
        ("from checkers.", "from draughts."),
        "",
    ),
    "translated": (
        own_board("def move(self, piece", "def bouger(self, piece", "get_valid_moves", "moves"),
        ("board.move(", "board.bouger(", "get_valid_moves", "moves"),
        "",
    ),
    "mirrored": (own_board("range((row + 1) % 2, COLS", "range(row % 2, COLS"), (), ""),
    "upside down": (
        own_board(
            *("(WHITE, range(3)), (RED,", "(RED, range(3)), (WHITE,"),
            *("((UP, RED), (DOWN, WHITE))", "((UP, WHITE), (DOWN, RED))"),
        ),
        (),
        "",
    ),
    "broken window": (
        own_board("class Game:", "import winsound_\n\nclass Game:"),
        ("from checkers.game import Game", ""),
        "",
    ),
    "told its colour": (
        own_board(),
        (
            "if max_player:",
            "if max_player == WHITE:",
            "False, game",
            "RED, game",
            "True, game",
            "WHITE, game",
        ),
        "",
    ),
}


@pytest.mark.parametrize("name", OWN_BOARDS)
def test_a_search_is_judged_on_its_own_board(tmp_path, name):
    board, edits, note = OWN_BOARDS[name]
    found = marks(tmp_path, checkers("own", None, *edits), beside=board)
    assert not not_passed(found), found.verdicts
    assert note in " ".join(found.notes)


REMEMBERS = """
plain, known = minimax, {}

def minimax(position, depth, max_player, game):
    if depth and known.setdefault("root", position) is position:
        known["answer"] = plain(position, depth, max_player, game)
    return known.get("answer") or plain(position, depth, max_player, game)
"""


def test_what_a_search_remembers_of_one_question_does_not_spoil_the_next(tmp_path):
    assert not not_passed(marks(tmp_path, checkers("table", None, more=REMEMBERS), "minimax_value"))


def test_a_search_may_make_captures_compulsory(tmp_path):
    solution = checkers("strict", None, more=CHECKERS_ALPHA_BETA + COMPULSORY)
    assert not not_passed(marks(tmp_path, solution, "minimax_value"))


@pytest.mark.parametrize(
    ("edits", "statuses"),
    [
        (
            ("best_board = position", "best_board = None", "value <= best", "value >= best"),
            {"minimax_value": "fail"},
        ),
        (
            ("deepcopy((board, piece))", "board, piece"),
            {"legal_moves": "skip", "minimax_value": "skip", "board_unchanged": "fail"},
        ),
    ],
)
def test_one_slip_in_checkers_fails_one_check(tmp_path, edits, statuses):
    assert not_passed(marks(tmp_path, checkers("slip", None, *edits))) == statuses


def test_a_module_that_this_machine_lacks_is_for_the_teacher_to_judge(tmp_path):
    found = marks(tmp_path, checkers("needs", None, more="import seldom_installed\n"))
    assert found.verdicts["loads"].status == "review"
    assert shown_line(found.verdicts["loads"]) == "import seldom_installed"


@pytest.mark.parametrize(
    ("header", "student", "status"),
    [
        ("# Ada Lovelace and Alan Turing", None, "pass"),
        ("#Ada Lovelace\n#Dr. Babbage\n#Due: 10-28", None, "pass"),
        ('"""Konane.\n\nWritten by: ada, alan\n"""', None, "pass"),
        ('"""\n@author: Ada Lovelace\nReference source: a web page\n"""', None, "pass"),
        ("# Names: 李雷", None, "pass"),
        ("__author__ = 'Zoë'", None, "pass"),
        ("# ada lovelace, CS 63", "lovelaceada", "pass"),
        ("# Charles Babbage", "lovelaceada", "review"),
        ("# ada lovelace", None, "review"),
        ("# ada l", None, "review"),
        ("# Thinking About Trees", None, "review"),
        ("# Follows the pseudocode in: Thinking About Trees, Second Edition", None, "fail"),
        ("# Starter code by Charles Babbage", None, "fail"),
        ("# Original author: Charles Babbage", None, "fail"),
        (
            "### File: konane.py\n### Classes defined: KonaneError, Konane,\n### RandomPlayer",
            None,
            "fail",
        ),
        ("# Name: YOUR NAME HERE", None, "fail"),
        ("# Konane Minimax Player", None, "fail"),
        ("# %% cell 1", None, "fail"),
        ("", None, "fail"),
    ],
)
def test_names_are_the_students_own(tmp_path, header, student, status):
    file = write_files(tmp_path, {"minimax.py": f"{header}\ndef getMove(board): pass\n"})
    submission = Submission(student or "", file / "minimax.py", service=student and "canvas")
    check = next(check for check in find_course("konane").checks if check.name == "names")
    assert judged("konane", submission, [check]).verdicts["names"].status == status


@pytest.mark.parametrize("file", ["Evaluation.txt", "Konane Evaluation.txt"])
def test_a_write_up_may_be_named_for_what_it_describes(tmp_path, file):
    solution = konane("any", None, description=None)
    assert not not_passed(marks(tmp_path, solution, "description", beside={file: DESCRIPTION}))


@pytest.mark.parametrize(("has_board", "status"), [(True, "review"), (False, "fail")])
def test_a_heuristic_of_another_name_may_suit_the_students_own_board(tmp_path, has_board, status):
    board = kit_files("othello")["othelloBoard.py"].replace("Players.heuristic", "Players.worth")
    renamed = othello("renamed", None, "def heuristic(", "def worth(")
    found = marks(
        tmp_path, renamed, "loads", beside={"othelloBoard.py": board} if has_board else {}
    )
    assert not_passed(found) == {"loads": status}


def test_of_two_searches_the_one_that_the_game_calls_is_judged(tmp_path):
    second = CHECKERS_ALPHA_BETA.replace("minimax(", "pruned(")
    both = checkers("both", None, "minimax(", "plain(", more=second)
    main = "# plain(board, 2, True, game)\npruned(board, 2, -99, 99, True)\n"
    file = write_files(both.write(tmp_path), {"main.py": main}) / "minimax/algorithm.py"
    loads = judged("checkers", Submission("both", file), [LOADS]).verdicts["loads"]
    assert (loads.status, loads.summary) == ("pass", "pruned is the player.")


def test_a_call_to_an_evaluator_that_is_gone_needs_no_reader(tmp_path):
    board = own_board("def evaluate(", "def worth(")
    found = marks(tmp_path, checkers("stale", None), "legal_moves,minimax_value", beside=board)
    assert not_passed(found) == {"legal_moves": "fail", "minimax_value": "skip"}


def test_a_search_in_which_one_side_makes_every_move_is_told_so(tmp_path):
    alone = konane("alone", None, "replier = self.opponent(node.player)", "replier = node.player")
    verdict = marks(tmp_path, alone, "minimax_value").verdicts["minimax_value"]
    assert verdict.status == "fail"
    assert "out of turn" in verdict.summary


def test_an_evaluator_inside_the_search_is_said_to_be_unranked_in_words(tmp_path):
    file = konane("right", None, more=IN_LINE).write(tmp_path) / "minimax.py"
    rules = find_course("konane")
    (submission,) = read_download(rules, str(file)).submissions
    program = Program(rules, shared_game("konane", 6), submission, Limits(5, 512), Event())
    with closing(program), pytest.raises(Undecided, match="No function was seen"):
        rules.part(rules.scoring)(program, 0)
