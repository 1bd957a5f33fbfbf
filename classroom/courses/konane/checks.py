"""The Konane assignment's checks."""

from classroom.courses.konane.form_checks import description, inherits, names
from classroom.courses.konane.play_checks import depth_helps, end_states, in_time
from classroom.courses.konane.search_checks import minimax_value, prunes
from classroom.grading.checks import LEGAL_MOVES, LOADS, Check
from classroom.grading.checks.pruning import PRUNES
from classroom.grading.excerpts import CUT_OFF

CHECKS = (
    LOADS,
    LEGAL_MOVES,
    Check(inherits, "The player inherits from Player and Konane.", looks_at=("^class ",)),
    Check(minimax_value, "Its move has the minimax value, by its own evaluator."),
    Check(prunes, PRUNES, looks_at=CUT_OFF),
    Check(
        end_states,
        "Wins rank above, and losses below, every other state.",
        rests_on=("minimax_value",),
    ),
    Check(depth_helps, "Depth 2 beats depth 1.", rests_on=("minimax_value", "end_states")),
    Check(in_time, "It keeps to the time limit at depth 4."),
    Check(names, "The authors' names head the file.", needs_program=False),
    Check(description, "evalDescription.txt has one to two pages.", needs_program=False),
)
