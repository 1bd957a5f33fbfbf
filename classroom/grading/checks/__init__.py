"""Each course's checks, in the order in which they run.

A check returns what it saw if it passes, and otherwise raises `Failed`, `Undecided` or `Skipped`.
"""

from classroom.courses.checkers import checks as checkers
from classroom.courses.konane import form_checks as konane_form
from classroom.courses.konane import play_checks as konane_play
from classroom.courses.konane import search_checks as konane_search
from classroom.courses.othello import checks as othello
from classroom.grading.checks import moves
from classroom.grading.checks.judging import LOADS, Check, judge
from classroom.grading.excerpts import CUT_OFF, ENTRY, HEURISTIC

__all__ = ["CHECKS", "LOADS", "Check", "judge"]

_LEGAL = "It always answers with a legal move."
LEGAL_MOVES = Check(moves.legal_moves, _LEGAL, looks_at=ENTRY)
_RIGHT_SEARCH = ("minimax_value",)
_PRUNES = "It prunes with alpha-beta."

CHECKS = {
    "konane": (
        LOADS,
        LEGAL_MOVES,
        Check(
            konane_form.inherits,
            "The player inherits from Player and Konane.",
            looks_at=("^class ",),
        ),
        Check(konane_search.minimax_value, "Its move has the minimax value, by its own evaluator."),
        Check(konane_search.prunes, _PRUNES, looks_at=CUT_OFF),
        Check(
            konane_play.end_states,
            "Wins rank above, and losses below, every other state.",
            rests_on=_RIGHT_SEARCH,
        ),
        Check(
            konane_play.depth_helps,
            "Depth 2 beats depth 1.",
            rests_on=(*_RIGHT_SEARCH, "end_states"),
        ),
        Check(konane_play.in_time, "It keeps to the time limit at depth 4."),
        Check(konane_form.names, "The authors' names head the file.", needs_program=False),
        Check(konane_form.description, "evalDescription.txt has one to two pages.", False),
    ),
    "othello": (
        LOADS,
        LEGAL_MOVES,
        Check(othello.uses_heuristic, "The search uses self.heuristic and self.plies."),
        Check(othello.minimax_value, "It finds the minimax move for either colour."),
        Check(
            othello.tie_break,
            "Ties go to the lowest row, and then the lowest column.",
            rests_on=_RIGHT_SEARCH,
        ),
        Check(othello.prunes, _PRUNES, looks_at=CUT_OFF),
        Check(
            othello.call_count,
            "It prints the number of heuristic calls for this move.",
            looks_at=ENTRY,
        ),
        Check(othello.heuristic_sign, "The heuristic is positive for White.", looks_at=HEURISTIC),
        Check(othello.no_search, "The heuristic does not search.", looks_at=HEURISTIC),
    ),
    "checkers": (
        LOADS,
        Check(checkers.legal_moves, _LEGAL),
        Check(checkers.minimax_value, "It returns the minimax value, and a board that reaches it."),
        Check(checkers.board_unchanged, "It leaves the board that it is given alone."),
    ),
}
