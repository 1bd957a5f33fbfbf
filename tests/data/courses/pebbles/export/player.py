"""A pebbles player that looks one move ahead. Save it as chooser.py."""

from games.grid import by_turn, squares_marked
from games.konane.rules import Position, is_over
from reports.export.players.evaluation import evaluate


def choose(options, side):
    def worth(rows):
        stones = by_turn(squares_marked(rows, "B"), squares_marked(rows, "W"), 1 - side)
        position = Position(*stones, squares_marked(rows, "BW."))
        return is_over(position), -evaluate(position, len(rows))

    return max(options, key=worth, default=None)
