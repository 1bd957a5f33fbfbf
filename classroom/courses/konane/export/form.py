"""What an exported minimax.py is made of."""

from classroom.courses.konane.export import plain, player, scaffold, search
from reports.export.definitions import MAIN_BLOCK
from reports.export.forms import Form

FORM = Form(
    player, {player: ("MinimaxPlayer", "MinimaxNode", MAIN_BLOCK)}, plain, scaffold, search=search
)
