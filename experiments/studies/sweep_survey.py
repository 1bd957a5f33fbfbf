"""The fits from which a searching sweep measures its effects.

Trials cannot show effects: they share their luck, and their results steer and stop them. These
fits have settings dealt at random, and each has its own lesson, openings and opponent.
"""

from dataclasses import dataclass, field
from functools import partial

from evolve.play.arena import Pairing
from evolve.play.openings import Pool
from evolve.seeds import stream
from evolve.stats.effects import Observation, Settings, balanced_design
from experiments.studies.sweep_effects import Answer
from experiments.studies.sweep_schedule import SURVEY_OVERRUN
from experiments.studies.sweep_state import Search

NO_EFFECTS = "The time was too short to measure the effects. Raise --minutes, or offer less."


@dataclass(frozen=True)
class Survey:
    answer: Answer = field(default_factory=Answer)
    fits: int = 0
    games: int = 0  # of each fit
    notes: tuple[str, ...] = ()


def survey(search: Search) -> Survey:
    schedule, space = search.schedule, search.space
    if not (schedule.shares.survey and search.plan.survey_fits):
        return Survey()
    fits, games = schedule.survey_size()
    has_time = schedule.deadline("survey", SURVEY_OVERRUN * schedule.shares.survey)
    openings, pairs = search.openings(Pool.EVIDENCE, "survey"), (games + 1) // 2
    design = balanced_design(space.levels, fits, stream(search.seed, "survey"))

    def match_of(number: int, settings: Settings) -> list[int]:
        if not has_time():
            return []
        opponent = search.fit(space.recipe({}), "survey", number - 1)  # that lesson is at hand
        player = search.fit(space.recipe(settings), "survey", number)
        rows = openings.reusing(number * pairs, (number + 1) * pairs)
        [played] = search.arena.play([Pairing(player, opponent, rows)])
        return list(played.pentanomial.tolist())

    answer, observations = Answer(), []
    with search.context.progress.task("Measuring the effects", fits) as advance:
        for number, settings in enumerate(design):
            play = partial(match_of, number, settings)
            if not (pentanomial := search.run.remember(f"survey-{number}", list[int], play)):
                break
            observations.append(Observation.of(settings, pentanomial))
            schedule.note()
            advance(1)
    answer.measure(space.levels, observations, str(search.context.engine.game))
    return Survey(answer, len(observations), 2 * pairs, () if answer.effects else (NO_EFFECTS,))
