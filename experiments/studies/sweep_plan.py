"""How many games each stage of a searching sweep plays, and how long they will take."""

import json
import time
from dataclasses import dataclass
from typing import Any

from evolve.fit.quick_fit import Fitter
from evolve.play.arena import Arena, Pairing
from evolve.play.match import check_games
from evolve.play.openings import Pool, RandomOpenings
from evolve.stats.effects import tunes_needed
from experiments.studies.sweep_file import SearchFile
from experiments.studies.sweep_space import SearchSpace
from plytune_base.errors import InputError, found_in
from plytune_base.parsing import int_if_whole
from search.engine import Engine
from search.player import Limit, Player

LESSON_GAMES, TRIAL_GAMES, TABLE_GAMES, POLISH_GAMES = 2000, 400, 200_000, 30_000
FINALISTS = 4
RACE_LENGTH = 5  # in trials' matches, for each finalist
SPARE_FITS = 10  # in the survey, beyond the fewest that could show every effect
MOST_SURVEY_FITS = 1000
SURVEY_FIT_COST = 1.5  # in fits, with that of its opponent
TIMED_PAIRS = 32


@dataclass(frozen=True)
class Pace:
    """Seconds for a fit with a lesson of its own, and for a game of a match."""

    fit: float
    game: float


class SearchPlan:
    """Making one checks the file."""

    def __init__(self, file: SearchFile, engine: Engine) -> None:
        if len(set(file.seeds)) > 1:
            raise InputError("A search takes one seed. Its survey measures the luck of others.")
        with found_in("'confirm_games'"):
            check_games(file.confirm_games)
        with found_in("'match_depth'"):
            self.limit = Limit(engine.usual_depth if file.match_depth is None else file.match_depth)
        self.file, self.engine, self.space = file, engine, SearchSpace(file, engine)
        self.seed, self.budget = file.seeds[0], file.budget or engine.scaled(LESSON_GAMES)
        self.trials = file.trials if self.space.varying else 1
        self.trial_games = file.trial_games or engine.scaled(TRIAL_GAMES)
        self.table_games, self.polish_games = (
            engine.scaled(usual) if given is None else given
            for given, usual in ((file.table_games, TABLE_GAMES), (file.polish_games, POLISH_GAMES))
        )
        self.fewest_fits = tunes_needed(self.space.levels) + SPARE_FITS
        fits = max(min(file.trials, MOST_SURVEY_FITS), self.fewest_fits)
        self.survey_fits = fits if self.space.varying else 0

    def settings(self) -> dict[str, Any]:
        """The file's keys, with the defaults that it takes in this game."""
        keys = self.file.model_dump(exclude={"format_version", "name"}, exclude_none=True)
        keys |= {"games": [self.engine.game.name], "sizes": [self.engine.game.size]}
        keys |= {"budget": self.budget, "trial_games": self.trial_games}
        keys |= {"match_depth": self.limit.depth, "teachers": self.space.teachers}
        return {
            k: v[0] if isinstance(v, list) and not v[1:] and not isinstance(v[0], list) else v
            for k, v in keys.items()
        }

    def file_lines(self) -> list[str]:
        return [f"{key} = {_as_toml(value)}" for key, value in self.settings().items()]

    def fitter(self, arena: Arena) -> Fitter:
        return Fitter(arena, self.space.features, self.budget, self.seed)

    def measure_pace(self, arena: Arena, fitter: Fitter, opponent: Player) -> Pace:
        """By the first trial's fit. That of the `opponent` has loaded the kernels by now."""
        openings = RandomOpenings(self.engine, Pool.TUNING, self.seed)
        pairing = Pairing(opponent, opponent, openings.reusing(0, self.engine.scaled(TIMED_PAIRS)))
        started = time.perf_counter()
        fitter.fit(self.space.recipe({}), self.seed)
        fitted, before = time.perf_counter(), arena.seconds_playing
        arena.play([pairing])
        return Pace(
            fitted - started, (arena.seconds_playing - before) / (2 * len(pairing.openings))
        )

    def estimate_seconds(self, arena: Arena) -> float:
        """As if every trial were as slow as the first, and half of their work were spared."""
        fitter, first = self.fitter(arena), self.space.recipe({})
        opponent = Player("timed", fitter.fit(first, self.seed + 1), limit=self.limit)
        pace, fits = self.measure_pace(arena, fitter, opponent), self.trials / 2 + self.survey_fits
        games = (fits + FINALISTS * RACE_LENGTH / 2) * self.trial_games + self.polish_games
        games += (FINALISTS + 2) * self.file.confirm_games / 2
        fits += (SURVEY_FIT_COST - 1) * self.survey_fits
        if self.engine.library.patterns_among(first.features):
            fits += self.table_games / self.budget
        return games * pace.game + fits * pace.fit


def _as_toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_as_toml(each)}" for key, each in value.items()) + " }"
    return json.dumps(int_if_whole(value), ensure_ascii=False)
