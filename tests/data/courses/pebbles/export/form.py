from reports.export.forms import Form

from . import player

FORM = Form(player, {player: ("choose",)})
