"""A small NBoard engine that plays the first legal square. Its argument names a vice."""

import re
import sys

STEPS = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]


def flips(board, mover, row, column, step):
    run = ""
    while 0 <= (row := row + step[0]) < 8 and 0 <= (column := column + step[1]) < 8:
        run += board[8 * row + column]
    return re.match(r"O+\*" if mover == "*" else r"\*+O", run)


def first_square(board, mover):
    for row, column in (divmod(n, 8) for n in range(64) if board[n] == "-"):
        if any(flips(board, mover, row, column, step) for step in STEPS):
            return f"{'ABCDEFGH'[column]}{row + 1}"
    return "PA"


vice = sys.argv[1]
for line in sys.stdin:
    if line.startswith("ping") and vice != "deaf":
        print(line.replace("i", "o"), end="", flush=True)
    elif line.startswith("set game"):
        board, mover = re.search(r"BO\[8 (\S+) (.)\]", line).groups()
    elif line.startswith("go"):
        square = "D4" if vice == "illegal" else first_square(board, mover)
        answer = f"{square.lower()} -1.50 0.0" if vice == "spaces" else f"{square}/-1.5/0.0"
        print(f"status busy\nsearch {square} -1.5 0 7\nnodestats 10 0.0\n=== {answer}", flush=True)
