"""The source of a small engine that speaks plytune's line protocol."""

LOOP = """
for line in sys.stdin:
    command, *words = line.split()
    if command in ("game", "newgame"):
        print(READY, flush=True)
    elif command == "position":
        position = game.parse_position(" ".join(words))
    elif command == "moves":
        for word in words:
            position = game.play(position, game.parse_move(position, word))
    elif command == "go":
        print("bestmove", answer(game.legal_moves(position)), flush=True)
"""


def line_engine(own_part, ready="ready"):
    """`own_part` defines `game`, and `answer(moves)`, which gives the text of its move."""
    return f"import sys\nfrom games import load_game\n\nREADY = {ready!r}\n{own_part}{LOOP}"
