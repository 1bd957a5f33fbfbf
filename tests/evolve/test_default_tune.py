"""What a tune does when it is told nothing: its starts, its steps, and when it stops."""

import numpy as np
import pytest
from support import invoke, small_fixed_budgets

import plytune
from evolve.play.arena import Arena
from evolve.tune import starts
from evolve.tune.config import TuneConfig, WeightTuner
from evolve.tune.starts import Start, best_start, step_sizes
from evolve.tune.tuner import FEWEST_WATCHED, Tuner
from evolve.weight_space import WeightSpace
from experiments.runs.workspace import Workspace
from experiments.training.tuning import WeightTuning
from games import load_game
from plytune.api.common.context import open_context
from plytune.options.tuning import TuneOptions
from search.engine import Engine

SMALL = {"size": 5, "confirm_games": 20, "jobs": 1}


@pytest.fixture(scope="module")
def othello():
    return Arena(Engine(load_game("othello")), 1)


def stop_after(patch, generations):
    play = Tuner.play_generation

    def play_or_stop(tuner):
        if tuner.generations == generations:
            raise KeyboardInterrupt
        play(tuner)

    patch.setattr(Tuner, "play_generation", play_or_stop)


def test_a_backward_regression_loses_the_race_of_starts(othello, monkeypatch):
    monkeypatch.setattr(starts, "CHAMPION", "no champion")
    space = WeightSpace(othello.engine, ["mobility", "corners"], 1)
    start = best_start(othello, space, np.array([[-0.7, -0.7]]), 1, 0)
    assert (start.name, list(start.tried)) == (starts.BASELINE, [starts.ON_RESULTS, start.name])
    assert start.games < starts.RACE_GAMES


def test_features_that_stand_in_for_each_other_step_far_against_each_other():
    engine = Engine(load_game("konane"))
    space = WeightSpace(engine, ["mobility", "landing_squares"], 1)
    sizes = step_sizes(space, Start([[0.7, 0.7]]))
    assert np.linalg.norm([1, -1] @ sizes) > 2 * np.linalg.norm([1, 1] @ sizes)


def test_a_tune_has_not_settled_while_it_still_gains(othello):
    config = TuneConfig(("mobility", "corners", "piece_count"), 1, 1, 1, "spsa", is_staged=True)
    space = config.space(othello)
    tuner = WeightTuner(othello, config, space, Start([[0.3, 0.8, 0.4]]))
    verdicts = []
    while not any(verdicts) and tuner.generations < 30:
        tuner.play_generation()
        verdicts.append(tuner.has_settled())
    assert FEWEST_WATCHED < len(verdicts) < 30


def test_a_default_tune_stops_early_resumes_and_tells_its_stages(workspace, monkeypatch):
    monkeypatch.setattr(Tuner, "has_settled", lambda tuner: tuner.generations == 3)
    with small_fixed_budgets():
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            stop_after(patch, 1)
            plytune.tune("konane", **SMALL)
        resumed = plytune.tune("konane", **SMALL)
        told = plytune.tune("konane", name="told", games=3000, **SMALL)
        printed = invoke(["tune", "konane", "--size", 5, "--confirm-games", 20, "--name", "told",
                          "--games", 4000])  # fmt: skip
    assert (resumed.name, resumed.games, resumed.limit) == ("konane-tune-1", 3000, "depth 4")
    assert resumed.validation.pentanomial == told.validation.pentanomial
    assert [stage.name for stage in resumed.stages] == ["Choosing a start", "Tuning by games"]
    assert resumed.start in resumed.starts and len(resumed.starts) == 4
    assert "told: 4,000 games" in printed and "Choosing a start" in printed


def test_a_run_begun_under_the_earlier_defaults_goes_on_under_them(workspace, monkeypatch):
    monkeypatch.setattr("plytune.api.tuning.EARLIER_TUNE_GAMES", 2000)
    with small_fixed_budgets(), open_context(TuneOptions("konane", size=5, jobs=1)) as context:
        config = TuneConfig(context.engine.library.core, 1, 3, 2000, "cmaes")
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            stop_after(patch, 1)
            WeightTuning(context, config, 20).tune(None)
        result = plytune.tune("konane", **SMALL)
    assert (result.name, result.games, result.limit) == ("konane-tune-1", 2000, "depth 3")
    assert Workspace().record(result.name).settings["sampler"] == "cmaes"
