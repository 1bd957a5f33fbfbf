"""The tuner on problems whose best point is known, with a formula in place of games."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from optuna import samplers

import plytune
from evolve.tune.journal import Journal
from evolve.tune.space import Number, ParameterSpace
from evolve.tune.tuner import Problem, Tuner

pytestmark = pytest.mark.filterwarnings("ignore::optuna.exceptions.ExperimentalWarning")

PLANE = [Number("x", 0, 1), Number("y", 0, 1)]


@pytest.fixture(autouse=True)
def no_openings(monkeypatch):
    openings = SimpleNamespace(reusing=lambda start, stop: None)
    monkeypatch.setattr("evolve.tune.tuner.match_openings", lambda *arguments: openings)


def bowl(point):
    return -((point["x"] - 0.8) ** 2) - (point["y"] + 0.8) ** 2


def tuned(sampler, generations, seed=0, parameters=PLANE, strength=bowl, noise=0, storage=None):
    luck = np.random.default_rng(seed)

    def play(pairings):
        leads = (strength(each.tested) - strength(each.opponent) for each in pairings)
        scores = (1 / (1 + math.exp(-lead)) + noise * luck.normal() for lead in leads)
        return [SimpleNamespace(score=score) for score in scores]

    arena = SimpleNamespace(engine=None, play=play)
    problem = Problem(ParameterSpace(parameters), dict)
    tuner = Tuner(arena, problem, sampler=sampler, seed=seed, storage=storage)
    while tuner.generations < generations:
        tuner.play_generation()
    return tuner.answer()


@pytest.mark.parametrize(
    "sampler", ["cmaes", "spsa", "random", samplers.RandomSampler, samplers.QMCSampler]
)
def test_a_noiseless_optimum_is_found(sampler):
    answer = tuned(sampler if isinstance(sampler, str) else sampler(), 25)
    assert answer == pytest.approx({"x": 0.8, "y": -0.8}, abs=0.06)


@pytest.mark.parametrize("kind", [samplers.NSGAIISampler, samplers.NSGAIIISampler])
def test_genetic_samplers_climb(kind):
    assert bowl(tuned(kind(population_size=10), 12)) > bowl({"x": 0.4, "y": -0.4})


@pytest.mark.parametrize(
    "make",
    [
        samplers.RandomSampler,
        lambda: samplers.RandomSampler(seed=1),
        samplers.TPESampler,
        lambda: samplers.NSGAIISampler(population_size=10),
    ],
)
def test_a_sampler_object_follows_the_seed_and_resumes(make, tmp_path):
    tuned(make(), 2, storage=Journal(tmp_path / "study.log"))
    resumed = tuned(make(), 3, storage=Journal(tmp_path / "study.log"))
    assert resumed == tuned(make(), 3) != tuned(make(), 3, seed=1)


def test_a_sampler_s_own_seed_counts_too():
    assert tuned(samplers.RandomSampler(seed=1), 1) != tuned(samplers.RandomSampler(seed=2), 1)


@pytest.mark.parametrize(("low", "high", "best"), [(1, 3, 3), (1, 2, 1)])
def test_cma_es_moves_a_whole_number_with_a_narrow_range(low, high, best):
    parameters = [Number.between("n", 2, low, high, True), Number("x", 0, 1)]

    def strength(point):
        return 0.3 * (point["n"] == best) - point["x"] ** 2

    found = [tuned("cmaes", 12, seed, parameters, strength, 0.05)["n"] for seed in range(10)]
    assert found.count(best) >= 9


@pytest.mark.parametrize(
    "make", [samplers.BruteForceSampler, lambda: samplers.GridSampler({"mobility": [0, 1]})]
)
def test_a_sampler_of_finite_lists_is_refused_at_once(make, tmp_path):
    with pytest.raises(plytune.InputError, match="Sampler visits a finite list"):
        plytune.tune("konane", sampler=make(), workspace=tmp_path / "new")
    assert not list(tmp_path.iterdir())
