"""Real processes, stopped by real signals."""

import signal

import pytest
from forked import forked
from support import wait_for

import plytune
from features.weights import Weights
from plytune_base.errors import InputError

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("small_budgets")]

TUNE = {"size": 6, "depth": 2, "games": 20_000, "confirm_games": 20, "start": "baseline"}
GENERATION = "evolve.tune.tuner.Tuner.play_generation"
COMPARE = ["compare", "konane", "--set", "core", "--set", "mobility", "--size", "5", "--depth", "1"]


def size_of(path):
    return path.stat().st_size if path.exists() else 0


@pytest.mark.thorough
def test_a_tune_stopped_by_each_signal_ends_as_an_unbroken_one(workspace):
    journal = workspace / "runs" / "konane-tune-1" / "study.log"
    short = TUNE | {"games": 6000}
    for stop, status in (signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130):
        before = size_of(journal)
        with forked("tune", "konane", **short, jobs=1, halts_after=GENERATION) as process:
            wait_for(lambda: size_of(journal) > before, process)  # noqa: B023
            process.send_signal(stop)
            assert process.wait() == status
            assert "Traceback" not in process.stderr
        assert plytune.runs().rows["status"].tolist() == ["killed"]

    resumed, unbroken = plytune.tune("konane", **short), plytune.tune("konane", **short)
    assert (resumed.name, unbroken.name) == ("konane-tune-1", "konane-tune-2")
    assert Weights.load(resumed.weights).weights == Weights.load(unbroken.weights).weights
    assert plytune.runs().rows["status"].tolist() == ["finished", "finished"]


@pytest.mark.thorough
def test_an_interrupted_tune_can_be_finished_on_a_smaller_budget(workspace):
    with forked("tune", "konane", name="long", **{**TUNE, "games": 10**7}) as process:
        wait_for(lambda: size_of(workspace / "runs" / "long" / "study.log") > 200_000, process)
        process.send_signal(signal.SIGINT)
        process.wait()
        assert "Stopped. The same command goes on with long." in process.stderr
    cut_short, short = (
        plytune.tune("konane", name=name, **{**TUNE, "games": 2000}) for name in ("long", "short")
    )
    assert Weights.load(cut_short.weights).weights == Weights.load(short.weights).weights


@pytest.mark.thorough
def test_a_killed_experiment_ends_as_an_unbroken_one(workspace):
    steps = workspace / "runs" / "killed" / "steps"
    with forked(*COMPARE, games=2000, name="killed") as process:
        wait_for(lambda: len(list(steps.glob("tune-*"))) >= 2, process)
        process.kill()
    assert plytune.runs().rows["status"].tolist() == ["killed"]
    resumed, unbroken = (
        plytune.compare("konane", ["core", "mobility"], size=5, depth=1, games=2000, name=name)
        for name in ("killed", "unbroken")
    )
    assert resumed.rows.equals(unbroken.rows)


@pytest.mark.thorough
def test_runs_side_by_side_finish_but_one_run_has_one_process(tmp_path):
    options = {**TUNE, "workspace": tmp_path / "new"}
    with (
        forked("tune", "konane", name="a", **options) as first,
        forked("tune", "konane", name="b", **options) as second,
    ):
        wait_for((tmp_path / "new" / "runs" / "a" / "study.log").exists, first)
        first.send_signal(signal.SIGSTOP)
        with pytest.raises(InputError, match="Another process"):
            plytune.tune("konane", name="a", **options)
        first.send_signal(signal.SIGCONT)
        assert (first.wait(), second.wait()) == (0, 0)
    assert plytune.runs(workspace=tmp_path / "new").rows["status"].tolist() == ["finished"] * 2
