"""Searching sweeps, and what a grid says of its settings."""

import tomllib
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from optuna.trial import TrialState
from scipy.special import expit
from support import DATA, ROOT

import plytune
from evolve.fit.quick_fit import Fitter, Recipe, regress_smoothly
from evolve.play.arena import Arena
from evolve.tune.config import TuneConfig
from experiments.runs.run import Context, open_job
from experiments.runs.workspace import Workspace
from experiments.studies import sweeps
from experiments.studies.results import log_child
from experiments.studies.sweep_file import engines_for, plan_cells, read_sweep
from experiments.studies.sweep_plan import SearchPlan
from experiments.studies.sweep_search import search_structure
from experiments.training import clock
from games import load_game
from plytune_base.errors import InputError
from search.engine import Engine

EXAMPLES = ROOT / "examples"
SEARCH = DATA / "format2" / "search.toml"
KONANE = Engine(load_game("konane", 6))


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """The result, its workspace, and the pairings of each call on the arena."""
    folder, calls, play = tmp_path_factory.mktemp("searched"), [], Arena.play
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Arena, "play", lambda arena, some: calls.append(some) or play(arena, some))
        return plytune.sweep(SEARCH, workspace=folder, jobs=1), folder, calls


def test_a_search_keeps_the_feature_that_matters_and_says_so(searched):
    result, *_ = searched
    assert "mobility" in result.evaluator.weights
    effects = result.effects.set_index("name")
    row = effects.loc["with mobility"]
    assert (row.setting, row.value, row.verdict) == ("features", "mobility", "helps")
    assert effects["value"]["2 phases against 1"] == 2
    assert effects["verdict"]["ridge 0.0001 against 1e-05"] == "no measurable effect"
    assert any("champion's scores were the teacher" in note for note in result.notes)


def test_trials_share_openings_and_are_pruned_but_the_survey_shares_nothing(searched):
    result, _, calls = searched
    states = [trial.state for trial in result.study.trials]
    assert len(states) == len(result.trials) == 12
    assert set(states) == {TrialState.COMPLETE, TrialState.PRUNED}

    pairings = [pairing for some in calls for pairing in some]
    matches = [p for p in pairings if p.opponent.name == "trial" and p.tested is not p.opponent]
    quarters = {each.openings.tobytes() for each in matches if len(each.openings) == 10}
    survey = [each for each in matches if len(each.openings) == 40]
    assert len(quarters) == 2
    assert (
        len({each.tested.weights.checksum for each in survey}) > 15
    )  # one feature always gets 100
    assert len({each.openings.tobytes() for each in survey}) == 20
    assert len({each.opponent.weights.checksum for each in survey}) == 20


def test_a_search_that_is_stopped_again_and_again_ends_as_an_unbroken_one(
    searched, workspace, monkeypatch
):
    unbroken, *_ = searched
    play, calls, stops = Arena.play, count(), []

    def interrupted(arena, pairings):
        if next(calls) in (18, 60) or (len(pairings) > 1 and "polish" not in stops):
            stops.append("polish" if len(pairings) > 1 else "earlier")
            raise KeyboardInterrupt
        return play(arena, pairings)

    monkeypatch.setattr(Arena, "play", interrupted)
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            plytune.sweep(SEARCH, jobs=1)
    resumed = plytune.sweep(SEARCH, jobs=2)
    assert resumed.evaluator.checksum == unbroken.evaluator.checksum
    for table in ("rows", "effects", "trials"):
        assert getattr(resumed, table).equals(getattr(unbroken, table))


def test_the_write_up_has_the_effects_and_a_file_that_repeats_the_search(searched, tmp_path):
    result, folder, _ = searched
    plytune.report(result.name, out=tmp_path / "report", workspace=folder)
    text, row = (tmp_path / "report" / "report.md").read_text(), result.effects.iloc[0]
    assert f'"with mobility" at {row.elo:+.0f} Elo ({row.elo_low:+.0f} to' in text
    assert "No measurable difference came from" in text and "plytune's champion" in text
    file = text.partition("grid.toml:")[2].partition("Then,")[0]
    assert {"format_version": 1, "name": "searched"} | tomllib.loads(file) == tomllib.loads(
        SEARCH.read_text()
    ) | {"seeds": 0}


def test_minutes_stop_a_search_of_endless_trials(workspace, monkeypatch):
    arena, play, now = Arena(KONANE, 1), Arena.play, [0.0]

    def slowly(arena, pairings):
        seconds = sum(len(each.openings) for each in pairings) / 10_000
        now[0] += seconds + 0.3
        arena.seconds_playing += seconds
        return play(arena, pairings)

    monkeypatch.setattr(Arena, "play", slowly)
    monkeypatch.setattr(clock, "time", time := SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr("experiments.studies.sweep_search.time", time)
    monkeypatch.setattr("experiments.studies.sweep_plan.LESSON_GAMES", 40)
    context = Context(arena, Workspace(None))
    result = search_structure(
        context, ["mobility", "centre"], seconds=20, seed=0, name=None, match_depth=1
    )
    assert 10 < now[0] <= 20
    assert "mobility" in result.settings["features"]


def test_tables_from_results_owe_nothing_to_the_champion(monkeypatch):
    monkeypatch.setattr("search.engine.load_champion", None)
    monkeypatch.setattr("evolve.fit.lessons.REGRESSION_GAMES", 80)
    features = ("mobility", "corner_13")
    recipe, fitter = Recipe(features, 2, "results", 1), Fitter(Arena(KONANE, 1), features, 100, 0)
    quick, long = fitter.fit(recipe, 0), fitter.learn_at_length(recipe, lambda games: games / 400)
    seen = [np.count_nonzero(each.tables["corner_13"]) for each in (quick, long)]
    assert 0 < seen[0] < seen[1]


def test_a_regression_recovers_planted_weights_and_smoothing_joins_its_phases():
    random = np.random.default_rng(0)
    values = random.integers(-5, 6, (4000, len(KONANE.columns))).astype(np.float32)
    progresses = random.choice([2, 25], len(values))
    mobility, corners = (values[:, KONANE.columns[name]] for name in ("mobility", "corners"))
    chances = expit(0.3 + np.where(progresses == 2, 0.2, 0.4) * mobility - 0.1 * corners)
    lesson = SimpleNamespace(engine=KONANE, measured=(values, progresses, chances))
    recipe = Recipe(("mobility", "corners"), 2, ridge=1e-9, smoothing=0)
    apart = regress_smoothly(lesson, recipe).weights
    assert [*apart["mobility"], *apart["corners"]] == pytest.approx([50, 100, -25, -25], rel=1e-3)
    joined = regress_smoothly(lesson, replace(recipe, smoothing=100)).weights
    assert joined["mobility"] == pytest.approx([100, 100], rel=0.01)


def test_a_grid_that_an_earlier_release_began_keeps_its_seeds(workspace, monkeypatch):
    path, seeds = DATA / "format1" / "sweep.toml", []

    def refuse(context, config: TuneConfig):
        seeds.append(config.seed)
        raise MemoryError

    monkeypatch.setattr(sweeps, "tune_and_check", refuse)
    stored = {"games": ["konane"], "sizes": [5], "features": ["core"], "depths": [1], "phases": [1]}
    stored |= {"samplers": ["cmaes", "tpe"], "seeds": [0], "confirm_games": 40}
    with open_job(Workspace(None), "konane", (), "sweep", "small", stored, 2000) as run:
        log_child(run, "sampler cmaes", {}, {})
    assert any("earlier release" in note for note in plytune.sweep(path, jobs=1).notes)
    assert seeds == [0, 0]
    plytune.sweep(path, name="new", jobs=1)
    assert len(set(seeds[2:])) == 2


@pytest.mark.parametrize(("name", "settings"), [("search", 19), ("search_patterns", 7)])
def test_the_example_searches_are_valid(name, settings):
    file = read_sweep(EXAMPLES / "sweeps" / f"{name}.toml")
    [engine] = engines_for(file, ()).values()
    assert len(SearchPlan(file, engine).space.varying) == settings


def test_a_grid_takes_a_range_of_whole_numbers(tmp_path):
    (tmp_path / "grid.toml").write_text('games = "konane"\nphases = { LOW = 2, high = 4.0 }')
    cells = plan_cells(read_sweep(tmp_path / "grid.toml"), ())
    assert [cell.config.phases for cell in cells] == [2, 3, 4]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("features = { pool = 'all' }", "pool of features is for a search. Add"),
        ("ridges = [1, 2]", "'ridges' is for a search"),
        ("seeds = { low = 0, high = 1e15 }", "limit is 10,000"),
        ("trials = 0", "'trials' cannot be 0"),
        ("trials = 10_001", "10000"),
        ("trials = 9\nsamplers = 'tpe'", "'samplers' is for a grid"),
        ("trials = 9\nseeds = [1, 2]", "one seed"),
        ("trials = 9\nsizes = [6, 8]", "one game and one size"),
        ("trials = 9\nphases = { min = 1, max = 3 }", "'phases'.*'min'.*looks like phases = { low"),
        ("trials = 9\nphases = { low = 3, high = 1 }", "'low' is 3, which is above 'high'"),
        ("trials = 9\nphases = { low = 1, high = 13 }", "'phases'.* 1 to 12 phases, not 13"),
        ("trials = 9\nphases = { low = 1, high = 2.5 }", "whole numbers"),
        ("trials = 9\ndepths = { low = 1, high = 1e300 }", "'depths'.*from 1 to 64"),
        ("trials = 9\nepsilons = { low = 0, high = inf }", "'high' cannot be inf"),
        ("trials = 9\nridges = [0, 1]", "'ridges'.*from 1e-09 to 100, not 0"),
        ("trials = 9\nridge = 1", "Did you mean 'ridges'"),
        ("trials = 9\nfeatures = { pool = 'mobilty' }", "Did you mean 'mobility'"),
        ("trials = 9\nfeatures = ''", "No features"),
        ("trials = 9\nfeatures = { always = 'core' }", "'pool' is missing"),
        ("trials = 9\nteachers = 'me'", "Unknown teacher"),
        ("trials = 9\nbudget = 1e6", "'budget' cannot be"),
        ("trials = 9\nmatch_depth = 0", "'match_depth'.*from 1 to 64"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_search_is_refused_before_anything_runs(tmp_path, lines, cause):
    (tmp_path / "bad.toml").write_text(f"games = 'konane'\n{lines}")
    with pytest.raises(InputError, match=cause):
        plytune.sweep(tmp_path / "bad.toml", workspace=tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_minutes_are_for_a_search():
    with pytest.raises(InputError, match="--minutes is for a search"):
        plytune.sweep(DATA / "format1" / "sweep.toml", minutes=1)
