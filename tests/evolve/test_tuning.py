import json
import shutil
from pathlib import Path

import numpy as np
import optuna
import pandas as pd
import pytest
from optuna.storages.journal import JournalFileBackend, JournalStorage
from support import invoke, random_player

import plytune
from evolve.fit.regression import regress
from evolve.fit.samples import Samples
from evolve.play.arena import Arena
from evolve.tune.config import TuneConfig
from evolve.tune.samplers import TRIALS_PER_GENERATION
from evolve.weight_space import WeightSpace
from experiments.runs.tracking import Tracker
from experiments.runs.workspace import Workspace
from features.search_options import SearchOptions
from features.weights import Weights
from games import load_game
from plytune_base.errors import InputError
from search.engine import Engine

QUICK = {"depth": 1, "games": 3000, "confirm_games": 40, "start": "baseline", "features": "core"}
BACKWARD = Weights(game="othello", weights={"corners": -1, "mobility": -1})


def numbers(result):
    return Weights.load(result.weights).weights


def test_a_tune_is_recorded_in_mlflow_and_optuna(workspace):
    result = plytune.tune("othello", name="first", **QUICK)
    tracker = Tracker(Workspace())
    [run] = tracker.search()
    assert (run.info.run_id, run.info.status) == (result.run_id, "FINISHED")
    assert tracker.client.get_experiment(run.info.experiment_id).name == "othello"
    assert {"depth": "1", "sampler": "spsa", "seed": "0"}.items() <= run.data.params.items()
    assert run.data.tags["code_version"].startswith(plytune.__version__)
    for key in ("elo", "elo_low", "elo_high"):
        assert run.data.metrics[key] == getattr(result.validation, key)
    tracked = tracker.find(result.run_id)
    assert list(tracked.history("curve/elo")) == [0, 1, 2, 3]
    assert tracked.history("weight/corners")[3] == numbers(result)["corners"]
    assert tracked.read_text("weights.json") == result.weights.read_text()
    assert [(each.against, each.depth) for each in result.confirmations] == [
        ("baseline", 4), ("baseline", 1), ("start", 4), ("start", 1),
    ]  # fmt: skip

    trials = pd.read_csv(result.weights.with_name("trials.csv"))
    assert tracked.read_text("trials.csv").count("\n") == len(trials) + 1
    storage = JournalStorage(JournalFileBackend(str(result.weights.with_name("study.log"))))
    study = optuna.load_study(study_name="first", storage=storage)
    assert [trial.value for trial in study.trials[1:]] == pytest.approx(trials["score"].tolist())
    assert len(trials) == 3 * TRIALS_PER_GENERATION
    assert plytune.runs().rows[["name", "games"]].values.tolist() == [["first", 3000]]


@pytest.mark.parametrize("sampler", ["cmaes", "tpe", "random", "spsa"])
def test_every_sampler_turns_backward_weights_round(sampler):
    config = TuneConfig(
        ("mobility", "corners"), 1, 1, 10_000, sampler, start=BACKWARD, is_staged=True
    )
    weights = config.run(Arena(Engine(load_game("othello")))).weights()
    assert weights.weights["corners"] > 0
    assert plytune.match("othello", weights, BACKWARD, depth=1, games=200).verdict == "stronger"


def test_the_seed_alone_decides_the_weights(workspace):
    options = {**QUICK, "start": "fit", "phases": 2, "size": 6}
    alone, shared, other = (
        plytune.tune("konane", jobs=jobs, seed=seed, **options)
        for jobs, seed in [(1, 5), (3, 5), (1, 6)]
    )
    assert len({alone.name, shared.name, other.name}) == 3
    assert numbers(alone) == numbers(shared) != numbers(other)
    assert alone.validation.pentanomial == shared.validation.pentanomial


def test_extending_a_run_gives_what_one_long_run_gives(workspace):
    def tune(name, games):
        return plytune.tune("konane", name=name, size=5, **{**QUICK, "games": games})

    short = tune("extended", 2000)
    short_numbers, extended = numbers(short), tune("extended", 5000)
    assert numbers(extended) == numbers(tune("unbroken", 5000)) != short_numbers
    assert extended.run_id == short.run_id
    with pytest.raises(InputError, match="games is 5000, which may grow but not shrink"):
        tune("extended", 2000)
    with pytest.raises(InputError, match="size is 5, not 6; depth is 1, not 2"):
        plytune.tune("konane", name="extended", size=6, **{**QUICK, "depth": 2, "games": 5000})


def test_a_journal_cut_anywhere_resumes_to_the_same_weights(workspace):
    whole = plytune.tune("konane", name="cut", size=5, **QUICK)
    expected, journal = numbers(whole), whole.weights.with_name("study.log")
    written = journal.read_bytes()
    for share in (0.001, 0.5, 0.9999):
        journal.write_bytes(written[: int(share * len(written))])
        assert numbers(plytune.tune("konane", name="cut", size=5, **QUICK)) == expected


def test_it_says_so_when_the_result_is_no_better(workspace):
    # One feature can only find its sign, so the result is the baseline again.
    result = plytune.tune("konane", **{**QUICK, "features": "mobility"})
    assert result.validation.elo == 0
    assert any("no better" in note and "than baseline" in note for note in result.notes)
    assert not any("than its starting weights" in note for note in result.notes)
    assert all(each.is_against_itself for each in result.confirmations if each.against == "start")
    assert [stage.gain for stage in result.stages] == [None]


def test_a_result_that_loses_to_its_start_is_not_handed_over(workspace, monkeypatch):
    backward = {"mobility": -1, "corners": -1}
    monkeypatch.setattr("evolve.tune.tuner.Tuner.answer", lambda *arguments: backward)
    start = Weights(game="othello", weights={"mobility": 10, "corners": 100})
    result = plytune.tune("othello", **{**QUICK, "features": "mobility,corners", "start": start})
    assert numbers(result) == pytest.approx(start.weights, rel=1e-4)
    assert any("did not win a race" in note for note in result.notes)
    assert {each.against for each in result.confirmations} == {"baseline", "start"}
    plytune.report(result.name, out="report")
    assert "so those were kept" in " ".join(Path("report/evalDescription.txt").read_text().split())


def test_a_player_weaker_than_baseline_is_announced_first(workspace, small_budgets):
    options = ["--size", 6, "--depth", 1, "--games", 1000, "--confirm-games", 100]
    printed = invoke(["tune", "konane", "--features", "corners", "--name", "weak", *options])
    assert printed.startswith("Warning: This player is weaker than baseline at depth 4: -")
    assert "Try more features" in printed.splitlines()[0]
    exported = invoke(["export", "konane", "weak", "--size", 6, "--out", "weak.py"])
    assert exported.splitlines()[0] == printed.splitlines()[0]


@pytest.mark.parametrize("mobility", [-1, 1])
def test_weights_with_no_record_are_played_before_export(workspace, small_budgets, mobility):
    made = plytune.kit("konane", "kit", player={"mobility": mobility})
    assert any("weaker than baseline" in note for note in made.notes) == (mobility < 0)


@pytest.mark.parametrize("job", [plytune.tune, plytune.fit])
def test_the_start_s_search_options_are_kept(workspace, small_budgets, job):
    champion = Engine(load_game("konane", 5)).built_in("champion").weights
    errors = [1e6] * len(champion.starts)
    start = champion.with_search(SearchOptions(probcut=0.7, solver=9, errors=errors))
    options = {"size": 5, "depth": 1, "games": 100, "confirm_games": 2, "phases": len(errors)}
    search = job("konane", start=start, features=list(start.weights), **options).evaluator.search
    assert search.numbers == start.search.numbers
    assert max(search.errors) < 1e6  # they are those of the new weights


def test_a_start_within_reach_is_reproduced(engine):
    player = random_player(engine, features="core")
    space = WeightSpace(engine, engine.library.select("core"), 2)
    given, found = player.weights.in_phase(0), space.weights(space.nearest(player)).in_phase(1)
    largest = max(map(abs, given.values()))
    assert found == pytest.approx({name: 100 * w / largest for name, w in given.items()}, abs=0.01)


def test_regression_recovers_the_model_that_made_the_results():
    engine = Engine(load_game("othello"))
    space, random = WeightSpace(engine, ["mobility", "corners"], 1), np.random.default_rng(0)
    rows = np.tile(space._sample, (20, 1))
    chances = 1 / (1 + np.exp(-space.measure(rows)[0] @ [0.1, -0.6]))
    fitted = regress(space, Samples(rows, random.binomial(2, chances) / 2))
    assert (fitted / space.spreads)[0] == pytest.approx([0.1, -0.6], rel=0.05)


def test_fit_beats_the_baseline_and_can_start_a_tune(workspace):
    fitted = plytune.fit("othello", features="all", games=1500, confirm_games=100, name="fitted")
    assert fitted.validation.verdict == "stronger"
    tuned = plytune.tune("othello", **{**QUICK, "features": None, "start": "fitted", "games": 1})
    start = Tracker(Workspace()).find(tuned.run_id).history("weight/frontier")[0]
    assert start == pytest.approx(numbers(fitted)["frontier"], rel=0.02)


def test_out_never_replaces_a_file_of_the_users(workspace):
    options = {**QUICK, "games": 1000, "size": 4, "name": "small", "out": "mine.json"}
    written = plytune.tune("konane", **options).weights
    assert plytune.tune("konane", **options).weights == written == Path("mine.json").absolute()
    edited = json.loads(written.read_text())
    edited["weights"]["corners"] = 1234
    written.write_text(json.dumps(edited))
    with pytest.raises(InputError, match="exists already"):
        plytune.tune("konane", **options)
    assert Weights.load(written).weights["corners"] == 1234
    assert numbers(plytune.tune("konane", force=True, **options))["corners"] != 1234


def test_a_workspace_works_after_it_is_moved(workspace):
    name = "=é <b>/ \"quoted\"\n'name'"
    result = plytune.tune("konane", name=name, size=4, **QUICK)
    text, moved = result.weights.read_text(), workspace.with_name("moved é %20?")
    shutil.move(workspace, moved)
    assert Tracker(Workspace(moved)).find(result.run_id).read_text("weights.json") == text
    assert plytune.runs(name, workspace=moved).rows["name"].tolist() == [name]
    assert plytune.match("konane", name, "first", size=4, workspace=moved).games
    assert not workspace.exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"games": 0}, "number of games"),
        ({"confirm_games": -2}, "number of games"),
        ({"phases": 0}, "phases"),
        ({"depth": 100}, "depth"),
        ({"sampler": "cma"}, "Did you mean 'cmaes'"),
        ({"features": "mobility,cornres"}, "Did you mean 'corners'"),
        ({"start": "random"}, "no weights"),
        ({"name": " "}, "name"),
        ({"out": "."}, "is a folder"),
    ],
)
def test_bad_settings_write_nothing(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        plytune.tune("othello", workspace=tmp_path / "new", **options)
    assert not list(tmp_path.iterdir())
