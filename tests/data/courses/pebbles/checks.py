from classroom.grading.checks import LEGAL_MOVES, LOADS

CHECKS = (LOADS, LEGAL_MOVES)
