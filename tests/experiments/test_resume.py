"""Real processes, stopped by real signals."""

import signal
import subprocess

import pytest
from support import COMMAND, wait_for

import plytune
from features.weights import load_weights
from plytune_base.errors import InputError

TUNE = {"size": 6, "depth": 2, "games": 40_000, "confirm_games": 20, "start": "baseline"}
COMPARE = ["compare", "konane", "--set", "core", "--set", "mobility", "--size", "5", "--depth", "1"]


def start(*words, **options):
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    return subprocess.Popen([*COMMAND, *words, *flags], stderr=subprocess.PIPE, text=True)


def size_of(path):
    return path.stat().st_size if path.exists() else 0


def test_a_tune_stopped_by_each_signal_ends_as_an_unbroken_one(workspace):
    journal = workspace / "runs" / "konane-tune-1" / "study.log"
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGTERM):
        before = size_of(journal)
        with start("tune", "konane", **TUNE) as process:
            wait_for(lambda: size_of(journal) > before, process)  # noqa: B023
            process.send_signal(stop)
            assert process.wait(60) != 0
            assert "Traceback" not in process.stderr.read()
        assert plytune.runs().rows["status"].tolist() == ["killed"]

    resumed, unbroken = plytune.tune("konane", **TUNE), plytune.tune("konane", **TUNE)
    assert (resumed.name, unbroken.name) == ("konane-tune-1", "konane-tune-2")
    assert load_weights(resumed.weights).weights == load_weights(unbroken.weights).weights
    assert plytune.runs().rows["status"].tolist() == ["finished", "finished"]


def test_an_interrupted_tune_can_be_finished_on_a_smaller_budget(workspace):
    with start("tune", "konane", name="long", **{**TUNE, "games": 10**7}) as process:
        wait_for(lambda: size_of(workspace / "runs" / "long" / "study.log") > 200_000, process)
        process.send_signal(signal.SIGINT)
        assert "Stopped. The same command goes on with long." in process.stderr.read()
    cut_short, short = (
        plytune.tune("konane", name=name, **{**TUNE, "games": 2000}) for name in ("long", "short")
    )
    assert load_weights(cut_short.weights).weights == load_weights(short.weights).weights


def test_a_killed_experiment_ends_as_an_unbroken_one(workspace):
    steps = workspace / "runs" / "killed" / "steps"
    with start(*COMPARE, games=2000, name="killed") as process:
        wait_for(lambda: len(list(steps.glob("tune-*"))) >= 2, process)
        process.kill()
    resumed, unbroken = (
        plytune.compare("konane", ["core", "mobility"], size=5, depth=1, games=2000, name=name)
        for name in ("killed", "unbroken")
    )
    assert resumed.rows.equals(unbroken.rows)


def test_runs_side_by_side_finish_but_one_run_has_one_process(tmp_path):
    options = {**TUNE, "games": 20_000, "workspace": tmp_path / "new"}
    with start("tune", "konane", name="a", **options) as first:
        with start("tune", "konane", name="b", **options) as second:
            wait_for((tmp_path / "new" / "runs" / "a" / "study.log").exists, first)
            first.send_signal(signal.SIGSTOP)
            try:
                with pytest.raises(InputError, match="Another process"):
                    plytune.tune("konane", name="a", **options)
            finally:
                first.send_signal(signal.SIGCONT)
            assert second.wait(200) == 0
        assert first.wait(200) == 0
    assert plytune.runs(workspace=tmp_path / "new").rows["status"].tolist() == ["finished"] * 2
