"""The options that a match and a tournament share, as the referee's conditions."""

from dataclasses import replace

from evolve.play.referee.adjudication import Adjudication, Draw, Resign
from evolve.players.external import Conditions
from evolve.players.resolver import read_clock
from plytune.options.shared import Refereed
from plytune_base.errors import InputError
from search.clock import MAX_SECONDS, TIME_MARGIN


def refereed_by(options: Refereed, conditions: Conditions) -> Conditions:
    if not 0 <= options.time_margin <= MAX_SECONDS:
        raise InputError(f"--time-margin is in seconds, from 0 up, not {options.time_margin:g}.")
    adjudication = Adjudication(Resign.read(options.resign), Draw.read(options.draw))
    return replace(conditions, time_margin=options.time_margin, adjudication=adjudication)


def refereeing_settings(options: Refereed) -> dict[str, object]:
    """Those that are not at their defaults, each in one spelling."""
    rules = {
        "clock": read_clock(options.clock),
        "resign": Resign.read(options.resign),
        "draw": Draw.read(options.draw),
    }
    margin = {} if options.time_margin == TIME_MARGIN else {"time_margin": options.time_margin}
    return {**{name: str(rule) for name, rule in rules.items() if rule}, **margin}
