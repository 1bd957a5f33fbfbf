"""One run as MLflow holds it. Reports read nothing else."""

import ast
import json
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from evolve.profile import Profile
from experiments.discovery.job import RECORD_FILE, Record
from experiments.runs.tracking import KIND_TAG, TrackedRun, Tracker
from experiments.training.confirmation import TuneResult
from features.weights import Weights, parse_weights
from games import load_game
from games.game import Game
from plytune_base.errors import InputError

Row = dict[str, Any]


class Logged:
    def __init__(self, tracker: Tracker, run: Any) -> None:
        self.tracked = TrackedRun(tracker, run.info.run_id)
        self.name: str = run.info.run_name
        self.run_id: str = run.info.run_id
        self.kind: str = run.data.tags[KIND_TAG]
        self.is_finished: bool = run.info.status == "FINISHED"
        self.params: dict[str, str] = run.data.params
        self.tags: dict[str, str] = run.data.tags
        self.metrics: dict[str, float] = run.data.metrics

    def number(self, param: str) -> int:
        return int(self.params[param])

    def names(self, param: str) -> list[str]:
        return [name for name in self.params.get(param, "").split(",") if name]

    @property
    def records(self) -> str:
        """The name of the file of games that a fit learnt from, if it was given one."""
        return self.params.get("records", "").rpartition(":")[0]

    @property
    def budget(self) -> int:
        return int(self.tags["budget"])

    @property
    def slowdown(self) -> int:
        return int(self.params.get("slowdown", 1))

    @property
    def game(self) -> Game:
        return load_game(self.params["game"], self.number("size"))

    @property
    def setting(self) -> list[str | None]:
        """What two runs must share for one to be evidence about the other."""
        return [self.params.get(key) for key in ("game", "size", "plugins")]

    @property
    def start(self) -> dict[str, Any] | None:
        """The weights that a tune started from: None for a regression, empty if cut short."""
        if (text := self.params.get("start", "fit")) == "fit":
            return None
        try:
            return dict(ast.literal_eval(text).get("weights", {}))
        except (SyntaxError, ValueError):  # MLflow limits the length of a param
            return {}

    @cached_property
    def weights(self) -> Weights:
        return parse_weights(self.read_json("weights.json"))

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
    def rows(self) -> list[Row]:
        return list(self.read_json("table.json")["rows"])

    def read_json(self, artifact: str) -> Any:
        if (text := self.tracked.read_text(artifact)) is None:
            raise InputError(
                f"MLflow has lost the {artifact} of the run {self.name!r}. "
                "Repeat that run's command, with its --name, to log it again."
            )
        return json.loads(text)
