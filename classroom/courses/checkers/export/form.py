"""What an exported minimax/algorithm.py is made of."""

from classroom.courses.checkers.export import plain, player, search
from reports.export.forms import Form

FORM = Form(player, {player: ("minimax", "get_all_moves", "simulate_move")}, plain, search=search)
