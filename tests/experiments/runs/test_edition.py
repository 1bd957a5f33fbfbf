"""A run goes on with its own champion and its own kind of openings, whatever the release."""

import json
import shutil
from pathlib import Path

import pytest

import plytune
from evolve.tune.tuner import Tuner
from experiments.runs.workspace import Workspace
from features import champions
from features.weights import Weights
from plytune import InputError

BOARD = {"game": "konane", "size": 5, "depth": 1, "jobs": 1}
TUNE = {**BOARD, "features": "mobility,corners", "games": 400, "confirm_games": 20}
MATCH = {**BOARD, "a": "champion", "b": "baseline", "name": "m"}
OTHELLO = {"game": "othello", "depth": 1, "jobs": 1}
FILE = "konane-5x5.json"
SHIPPED = champions.FOLDER / FILE
COPY = f"inputs/champion/{FILE}"

pytestmark = pytest.mark.usefixtures("workspace", "small_budgets")


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Call it to install a later release, which has another champion."""

    def install():
        Weights(game="konane", size=5, weights={"corners": -1}).save(tmp_path / "later" / FILE)
        monkeypatch.setattr(champions, "FOLDER", tmp_path / "later")

    return install


def as_earlier(name, **fields):
    """Make a run look as it did when runs noted a number, and had only random openings."""
    folder = Workspace().run_folder(name)
    record = json.loads((folder / "run.json").read_text())
    del record["openings"]
    (folder / "run.json").write_text(json.dumps(record | {"champion": 1} | fields))
    shutil.rmtree(folder / "inputs", ignore_errors=True)
    return folder


def interrupt(monkeypatch, target, job, **options):
    def stop(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(*target, stop)
        job(**options)


IN_THE_RACE_OF_STARTS = ("evolve.tune.starts.match_openings",)  # the champion has taught by then
IN_A_GENERATION = (Tuner, "play_generation")


def weights(result):
    return Weights.load(result.weights).checksum


@pytest.mark.parametrize("name", ["t", None])
def test_a_tune_goes_on_with_its_teacher(release, monkeypatch, name):
    def starts(result):
        return (Workspace().run_folder(result.name) / "steps" / "starts.json").read_text()

    unbroken = plytune.tune(**TUNE, name="unbroken")
    interrupt(monkeypatch, IN_THE_RACE_OF_STARTS, plytune.tune, **TUNE, name=name)
    release()
    resumed, afresh = (plytune.tune(**TUNE, name=each) for each in (name, "afresh"))
    assert starts(resumed) == starts(unbroken) != starts(afresh)
    assert weights(resumed) == weights(unbroken)


def test_a_tune_goes_on_from_its_start(release, monkeypatch):
    tune = {**TUNE, "features": None, "start": "champion", "games": 80}
    unbroken = plytune.tune(**tune, name="unbroken")
    interrupt(monkeypatch, IN_A_GENERATION, plytune.tune, **tune, name="t")
    release()
    assert weights(plytune.tune(**tune, name="t")) == weights(unbroken)


def test_a_match_goes_on_with_its_player(release):
    unbroken = plytune.match(**MATCH | {"name": None}, games=40)
    plytune.match(**MATCH, games=10)
    release()
    assert plytune.match(**MATCH, games=40).pentanomial == unbroken.pentanomial
    assert plytune.match(**MATCH | {"name": None}, games=40).score < unbroken.score


def test_a_run_that_uses_no_champion_keeps_none(workspace):
    plytune.tune(**TUNE, start="baseline", name="t")
    assert not (workspace / "runs" / "t" / "inputs").exists()


def test_an_earlier_run_takes_a_copy_while_its_champion_still_ships():
    plytune.match(**MATCH, games=10)
    folder = as_earlier("m")
    plytune.match(**MATCH, games=20)
    assert (folder / COPY).read_bytes() == SHIPPED.read_bytes()


@pytest.mark.slow
def test_an_earlier_run_finds_a_numbered_champion():
    tune = {**OTHELLO, "games": 40, "confirm_games": 2, "name": "t", "openings": "random"}
    first = plytune.tune(**tune, start="champion-2")
    as_earlier("t", champion=None, format_version=1)
    assert plytune.tune(**tune, start="champion").validation == first.validation


def test_an_earlier_run_that_is_past_its_lessons_needs_no_champion(release, monkeypatch):
    unbroken = plytune.tune(**TUNE, name="unbroken")
    interrupt(monkeypatch, IN_A_GENERATION, plytune.tune, **TUNE, name="t")
    as_earlier("t")
    release()
    assert weights(plytune.tune(**TUNE, name="t")) == weights(unbroken)


def test_an_earlier_run_asks_for_a_champion_that_is_gone(release):
    unbroken = plytune.match(**MATCH | {"name": None}, games=40)
    plytune.match(**MATCH, games=10)
    copy = as_earlier("m") / COPY
    release()
    with pytest.raises(InputError, match="has since been replaced") as refusal:
        plytune.match(**MATCH, games=40)
    assert str(copy) in str(refusal.value)
    copy.parent.mkdir(parents=True)
    shutil.copy(SHIPPED, copy)
    assert plytune.match(**MATCH, games=40).pentanomial == unbroken.pentanomial


def test_a_finished_run_that_cannot_be_repeated_stays_finished(release):
    plytune.tune(**TUNE, name="t")
    (as_earlier("t") / "steps" / "starts.json").unlink()
    release()
    with pytest.raises(InputError, match="has since been replaced"):
        plytune.tune(**TUNE, name="t")
    assert Workspace().record("t").is_finished
    assert "corners" in plytune.report("t", out="report").paths[0].read_text()


def test_a_run_keeps_its_kind_of_openings():
    match = {**OTHELLO, "a": "baseline", "b": "piece-count"}
    level, random = (plytune.match(**match, games=200, openings=k) for k in (None, "random"))
    plytune.match(**match, games=10, name="m", openings="random")
    as_earlier("m")
    resumed = plytune.match(**match, games=200, name="m")
    assert resumed.pentanomial == random.pentanomial != level.pentanomial
    plytune.report("m", out="report")
    assert "--openings random" in Path("report/report.md").read_text()
    with pytest.raises(InputError, match="openings is random, not level"):
        plytune.match(**match, games=200, name="m", openings="level")


def test_a_run_without_a_name_keeps_them_too(monkeypatch):
    def trials(result):
        return (Workspace().run_folder(result.name) / "trials.csv").read_text()

    tune = {**TUNE, **OTHELLO, "size": None, "start": "baseline"}
    level, random = (plytune.tune(**tune, name=k, openings=k) for k in ("level", "random"))
    interrupt(monkeypatch, IN_A_GENERATION, plytune.tune, **tune, openings="random")
    assert trials(plytune.tune(**tune)) == trials(random) != trials(level)


def test_only_a_match_takes_a_file_of_openings():
    with pytest.raises(InputError, match="level or random here"):
        plytune.tune(**TUNE, openings="book.txt")
