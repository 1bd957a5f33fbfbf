"""A GTP engine that takes the first legal move, unless its argument names a vice.

Like gtp-rhino it refuses a pass. Each process leaves a file named after its id.
"""

import os
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "classroom" / "courses" / "othello" / "kit"))
from othelloBoard import OthelloBoard

COLOURS = {"black": -1, "white": 1}
GAMES = {"go-or-othello": "Othello", "go-or-reversi": "Reversi", "go": "Go"}
vice = sys.argv[1]
has_game = vice not in GAMES
Path(f"{os.getpid()}.pid").touch()
print("=== A banner ===", flush=True)
for line in sys.stdin:
    command, *arguments = line.split()
    reply = "="
    if vice == "refuses":
        reply = "? unknown command"
    elif command == "known_command":
        reply = "= true" if vice in GAMES else "= false"
    elif command == "set_game":
        has_game = arguments == [GAMES[vice]]  # the others die of a command that they do not know
        reply = "=" if has_game else "? unsupported game"
    elif not has_game:
        reply = "? that is no move in Go"
    elif command == "clear_board":
        board = OthelloBoard()
    elif command == "play":
        colour, (column, row) = arguments
        board = board.makeMove(int(row), ord(column) - 96, COLOURS[colour])
    elif command == "genmove":
        if vice == "dies":
            sys.exit(3)
        if vice == "hangs" or (vice == "stalls" and sum(board.scores()) == 4):
            Path("hanging").touch()
            time.sleep(1000)
        row, column = board.legalMoves(COLOURS[arguments[0]])[0]
        board = board.makeMove(row, column, COLOURS[arguments[0]])
        reply = {"cheats": "= D4", "resigns": "= resign"}.get(vice, f"= {chr(64 + column)}{row}")
    print(reply, end="\r\n\r\n", flush=True)
