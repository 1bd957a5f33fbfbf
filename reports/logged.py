"""One run as MLflow holds it. Reports read nothing else, and see none of the user's folders."""

import ast
import csv
import json
import re
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from evolve.play.opening_judges import has_level_openings
from evolve.profile import Profile
from evolve.tune.tuner import generations_in
from experiments.discovery.job import RECORD_FILE, Record
from experiments.runs.result import TRIALS_FILE
from experiments.runs.tracking import (
    BUILT_IN_TAG,
    CONCLUDED_TAG,
    KIND_TAG,
    OPENINGS_TAG,
    TrackedRun,
    Tracker,
)
from experiments.training.confirmation import TuneResult
from experiments.training.job import KEPT_START_TAG
from features.edition import RANDOM
from features.weights import Weights, parse_weights
from games import USER_GAMES, load_game
from games.game import Game
from games.user import COURSE_GAMES
from plytune_base.errors import InputError
from reports.file_names import file_name, player_names, without_folders

Row = dict[str, Any]


class Logged:
    def __init__(self, tracker: Tracker, run: Any) -> None:
        self.tracked = TrackedRun(tracker, run.info.run_id)
        self.name: str = run.info.run_name
        self.run_id: str = run.info.run_id
        self.kind: str = run.data.tags[KIND_TAG]
        self.is_finished: bool = run.info.status == "FINISHED"
        self.began: int = run.info.start_time
        self.concluded = _concluded(run)
        self.typed: dict[str, str] = run.data.params  # with their folders, for the author's screen
        self.tags: dict[str, str] = run.data.tags
        self.metrics: dict[str, float] = run.data.metrics

    @cached_property
    def params(self) -> dict[str, str]:
        return {key: without_folders(text, self._short_names) for key, text in self.typed.items()}

    @cached_property
    def _short_names(self) -> dict[str, str]:
        if self.kind == "tournament":
            result = json.loads(self._read("result.json"))
            excluded = [row["name"] for row in result["excluded"]]
            return player_names([*dict.fromkeys([*result["settings"]["players"], *excluded])])
        if program := self.typed.get("program"):
            teachers = [self.typed["teacher"]] if "teacher" in self.typed else []
            return {**player_names(teachers), program: file_name(program)}
        return player_names(
            [self.typed[key] for key in ("player", "opponent", "sparring") if key in self.typed]
        )

    def number(self, param: str) -> int:
        return int(self.typed[param])

    def names(self, param: str) -> list[str]:
        """A plugin's may hold commas, as `mine.py:Board(5, 5):digest` does."""
        return [name for name in re.split(r",(?![^:]*\):)", self.params.get(param, "")) if name]

    @property
    def records(self) -> str:
        """The name of the file of games that a fit learnt from, if it was given one."""
        return self.params.get("records", "").rpartition(":")[0]

    @property
    def kind_of_openings(self) -> str:
        return self.tags.get(OPENINGS_TAG, RANDOM) if has_level_openings(self.game) else RANDOM

    @property
    def budget(self) -> int:
        return int(self.tags["budget"])

    @property
    def generations(self) -> int:
        """Of each of its tunes. Earlier releases had no tag for it."""
        if "generations" in self.tags:
            return int(self.tags["generations"])
        if "features" in self.typed:
            return generations_in(self.budget, self.slowdown)
        *_, last = csv.DictReader(self._read(TRIALS_FILE).splitlines())
        return int(last["generation"])

    @property
    def kept_start(self) -> bool:
        """Whether a tune's answer was set aside."""
        if KEPT_START_TAG in self.tags:
            return self.tags[KEPT_START_TAG] == "True"
        if "program" in self.typed and self.kind == "tune":  # of an earlier release, as below
            return not self.read_json("result.json")["used_games"]
        return "search" in self.typed and all(
            each.start == each.value for each in self.result.parameters
        )

    @property
    def slowdown(self) -> int:
        return int(self.params.get("slowdown", 1))

    @property
    def game(self) -> Game:
        if not self.has_built_in_rules and self.params["game"] not in USER_GAMES:
            raise InputError(
                f"The run {self.name!r} played the {self.params['game']} of a plugin. Give that "
                "file with --plugin."
            )
        return load_game(self.params["game"], self.number("size"))

    @property
    def setting(self) -> list[str | None]:
        """What two runs must share for one to be evidence about the other."""
        return [self.typed.get("game"), self.size, self.typed.get("plugins")]

    @property
    def size(self) -> str | None:
        """Of its board. A sweep may have several, and then this is None."""
        if self.kind != "sweep" or "size" in self.typed or not self.is_finished:
            return self.typed.get("size")
        size, *others = {str(row["size"]) for row in self.rows}
        return None if others else size

    @property
    def has_built_in_rules(self) -> bool:
        """A plugin's game may have the name of a built-in one."""
        if BUILT_IN_TAG in self.tags:
            return self.tags[BUILT_IN_TAG] == "True"
        return not self.names("plugins") or self.typed["game"] in COURSE_GAMES

    @property
    def start(self) -> dict[str, Any] | None:
        """The weights that a tune started from: None for a regression, empty if unknown."""
        if (text := self.params.get("start", "fit")) == "fit":
            return None
        try:
            return dict(ast.literal_eval(text).get("weights", {}))
        except (SyntaxError, ValueError, AttributeError):  # a checksum, or cut short by MLflow
            return {}

    @cached_property
    def weights(self) -> Weights:
        return parse_weights(json.loads(self._read("weights.json")))

    @cached_property
    def profile(self) -> Profile:
        return TypeAdapter(Profile).validate_python(self.read_json("profile.json"))

    @cached_property
    def result(self) -> TuneResult:
        return TypeAdapter(TuneResult).validate_python(self.read_json("result.json"))

    @cached_property
    def discovery(self) -> Record:
        return TypeAdapter(Record).validate_python(self.read_json(RECORD_FILE))

    @cached_property
    def table(self) -> dict[str, Any]:
        return dict(self.read_json("table.json"))

    @property
    def rows(self) -> list[Row]:
        return list(self.table["rows"])

    def read_json(self, artifact: str) -> Any:
        return self._without_folders(json.loads(self._read(artifact)))

    def _without_folders(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: self._without_folders(value) for key, value in data.items()}
        if isinstance(data, list):
            return [self._without_folders(item) for item in data]
        return without_folders(data, self._short_names) if isinstance(data, str) else data

    def _read(self, artifact: str) -> str:
        if (text := self.tracked.read_text(artifact)) is None:
            raise InputError(
                f"MLflow has lost the {artifact} of the run {self.name!r}. "
                "Repeat that run's command, with its --name, to log it again."
            )
        return text


def _concluded(run: Any) -> int:
    """When an experiment reached its result. Its end time leaves out the pauses in its work."""
    if CONCLUDED_TAG in run.data.tags:
        return int(run.data.tags[CONCLUDED_TAG])
    logged = (metric.timestamp for metric in run.data.to_proto().metrics)
    return int(max(logged, default=run.info.end_time or run.info.start_time))
