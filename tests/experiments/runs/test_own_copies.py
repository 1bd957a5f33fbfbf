"""A run is its folder, and keeps what it measured.

The game is in plain Python, so that an edit to its plugin compiles nothing.
"""

import json
import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import PLANTED, random_positions

import plytune
from evolve.play import openings
from experiments.runs import plugin_copies
from experiments.runs.run import open_job
from experiments.runs.tracking import Tracker
from experiments.runs.workspace import Workspace
from features.weights import Weights
from games import load_game
from plytune.api.common import context
from plytune_base.errors import InputError
from plytune_base.output_files import LEDGER
from reports.write_up import find_subject

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workspace", "small_budgets")]

BOARD = {"size": 5, "depth": 1, "jobs": 1}
TUNE = {**BOARD, "features": "mobility,corners", "start": "baseline", "confirm_games": 2}
NIM = """import json
from typing import NamedTuple
from plytune.plugin import feature, game

SIGN = json.load(open("table.json"))["sign"]

@game("heaps", baseline={"odd": 1})
class Heaps(NamedTuple):
    heaps: tuple = (5, 7, 8, 10)
    side: int = 0
    def moves(self):
        return [10 * at + take for at, n in enumerate(self.heaps) for take in (1, 2) if take <= n]
    def play(self, move):
        left = (n - move % 10 * (at == move // 10) for at, n in enumerate(self.heaps))
        return Heaps(tuple(left), 1 - self.side)
    def outcome(self):
        return 1 if self.side else -1

@feature("heaps")
def odd(position, side):
    return sum(position.heaps) % 2

@feature("heaps")
def winning(position, side):
    a, b, c, d = (n % 3 for n in position.heaps)
    return SIGN * (a ^ b ^ c ^ d != 0)
"""
HEAPS = {"plugin": "heaps.py", "depth": 1, "jobs": 1}
TUNE_HEAPS = {**HEAPS, "start": {"winning": 1}, "games": 20, "confirm_games": 2}


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def as_released(folder):
    """A run as it was stored before runs had a ledger and counted their attempts."""
    record = json.loads((folder / "run.json").read_text())
    tracked = Tracker(Workspace()).find(record["run_id"])
    tracked.set_tag("plytune.attempts", "0")
    del record["attempts"], record["inputs"]
    (folder / "run.json").write_text(json.dumps(record | {"format_version": 1}))
    (folder / LEDGER).unlink()


@pytest.fixture
def heaps(tmp_path, monkeypatch):
    monkeypatch.setattr(plugin_copies, "cache_folder", lambda: tmp_path / "cache")
    # Checking the rules before each job would take most of the time.
    monkeypatch.setattr(context, "check_game", lambda *_: [SimpleNamespace(passed=True)])
    monkeypatch.setattr(openings, "CANDIDATES_PER_DRAW", 64)  # these games are plain Python
    monkeypatch.setattr(openings, "SAMPLE_POSITIONS", 2000)
    Path("heaps.py").write_text(NIM)
    Path("table.json").write_text('{"sign": 1}')


def score_of(player, **options):
    return plytune.match("heaps", player, "random", games=20, **HEAPS | options).score


@pytest.mark.parametrize(
    "change", [("table.json", "1", "-1"), ("heaps.py", "return SIGN", "return -SIGN")], ids=str
)
def test_weights_play_with_the_code_and_data_that_were_tuned(heaps, workspace, change):
    plytune.tune("heaps", name="mine", out="mine.json", **TUNE_HEAPS)
    measured = score_of("mine")
    edit(*change)
    assert score_of({"winning": 1}) < measured == score_of("mine") == score_of("mine.json")
    with pytest.raises(InputError, match=r"heaps\.py, or a file that it loads, has changed"):
        plytune.tune("heaps", name="mine", **TUNE_HEAPS)
    with pytest.raises(InputError, match=r"winning in heaps\.py.*Restore it"):
        score_of("mine.json", workspace="elsewhere")

    shutil.rmtree("cache")  # as for someone who was sent the workspace
    with pytest.raises(InputError, match=r"give --plugin .*plugins.heaps\.py"):
        score_of("mine")
    assert score_of("mine", plugin=workspace / "runs/mine/plugins/heaps.py") == measured

    plytune.tune("heaps", name="new", **TUNE_HEAPS | {"start": "mine"})
    with pytest.raises(InputError, match="has changed since"):
        plytune.match("heaps", "mine", "new", games=2, **HEAPS)


def exported_scores(player, **options):
    path = plytune.export("konane", player, size=5, out="player.py", **options).path
    evaluate = runpy.run_path(str(path))["evaluate"]
    return [evaluate(each) for each in random_positions(load_game("konane", 5), 20)]


def test_an_export_has_the_feature_that_was_tuned():
    shutil.copy(PLANTED, "mine.py")
    options = {**TUNE, "features": "mobility_again", "start": {"mobility_again": 1}}
    plytune.tune("konane", name="t", games=40, plugin="mine.py", **options)
    tuned = exported_scores("t", plugin="mine.py")
    edit("mine.py", "return mobility", "return -mobility")
    assert exported_scores("t", plugin="mine.py") == tuned and any(tuned)


def test_a_discovery_is_exported_after_another_has_taken_its_file():
    """The run is made by hand as `discover` leaves it, since a search for features is slow."""
    provenance = {"run": "earlier", "plugins": "found.py"}
    weights = Weights(game="konane", weights={"noise": 1}, provenance=provenance)
    with open_job(Workspace(), "konane", [], "discover", "earlier", {}, None) as run:
        run.keep("weights.json", weights.to_json())
        run.keep("found.py", PLANTED.read_text())
    plugin_copies.trust(context.read_plugins(PLANTED))
    Path("out.py").write_text(PLANTED.read_text().replace("def noise", "def another"))
    assert exported_scores("earlier", plugin="out.py") == exported_scores(
        {"noise": 1}, plugin=PLANTED
    )


def test_a_set_outlives_a_new_feature_and_a_changed_one(heaps, caplog):
    plytune.compare("heaps", ["odd", "winning"], name="sets", games=20, **HEAPS)
    measured = score_of("sets/winning")
    Path("heaps.py").write_text(f"{NIM}\n@feature('heaps')\ndef one(position, side): return 1\n")
    assert plytune.match("heaps", "sets/winning", {"one": 1}, games=2, **HEAPS).games == 2
    edit("heaps.py", "return SIGN", "return -SIGN")
    assert score_of("sets/winning") == measured
    assert sum("own copy is used" in each for each in caplog.messages) == 1


def test_an_old_run_whose_plugin_reads_data_plays_and_goes_on(heaps, workspace):
    first, folder = plytune.tune("heaps", name="old", **TUNE_HEAPS), workspace / "runs" / "old"
    values, measured = first.values, score_of("old")
    as_released(folder)
    without_data = plugin_copies.read_plugin(Path("heaps.py"))
    edit(folder / "run.json", first._plugins[0].code_name, without_data.code_name)
    edit(folder / "weights.json", "plugin_features", "other")
    (folder / "plugins" / "heaps.py.data.json").unlink()
    assert score_of("old") == measured
    shutil.copy(folder / "weights.json", "old.json")
    assert plytune.tune("heaps", name="old", force=True, **TUNE_HEAPS).values == values
    edit("table.json", "1", "-1")
    assert score_of("old.json") == measured


@pytest.mark.parametrize("copy", ["two-long", "two Copy"])
def test_a_copied_folder_is_a_run_of_its_own(workspace, copy):
    first = plytune.tune("konane", name="two", games=40, **TUNE)
    original = workspace / "runs" / "two"
    shutil.copytree(original, original.with_name(copy))
    before = files_in(original)
    longer = plytune.tune("konane", name=copy, games=3000, **TUNE)
    assert files_in(original) == before
    assert longer.weights.parent.name == copy
    assert longer.study.trials[: len(first.study.trials)] == first.study.trials
    assert len(longer.trials) > len(first.trials)
    assert find_subject(Workspace(), "two").weights == first.evaluator


def test_copies_of_a_workspace_do_not_share_a_run_in_a_shared_store(empty_database, monkeypatch):
    Path("shared.db").write_bytes(empty_database)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///shared.db")
    plytune.tune("konane", name="t", workspace="a", games=40, **TUNE)
    for copy in "bc":
        shutil.copytree("a", copy)

    def agrees(folder):
        return find_subject(Workspace(folder), "t").weights == Weights.load(
            f"{folder}/runs/t/weights.json"
        )

    plytune.tune("konane", name="t", workspace="b", games=2000, **TUNE)
    assert all(map(agrees, "abc"))
    plytune.tune("konane", name="t", workspace="a", games=3000, **TUNE)
    assert all(map(agrees, "ab"))
    with pytest.raises(InputError, match="Another copy"):
        agrees("c")


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("file", ["weights.json", "standings.csv"])
def test_an_edited_result_is_not_lost(workspace, file, is_old):
    def command():
        if file == "weights.json":
            return plytune.tune("konane", name="r", games=40, **TUNE)
        return plytune.tournament("konane", ["baseline", "first"], name="r", **BOARD)

    command()
    path = workspace / "runs" / "r" / file
    if is_old:
        as_released(path.parent)
    written = path.read_text()
    path.write_text(edited := written.replace("1", "2"))
    with pytest.raises(InputError, match=f"{file} has been edited"):
        command()
    assert path.read_text() == edited != written
    assert plytune.runs("r").rows["status"].item() == "finished"
    path.rename("mine")
    command()
    assert path.exists()
    if file == "weights.json":
        assert float((path.parent / "steps/race-bar.json").read_text()) == (0.1 if is_old else 0.5)


def test_a_run_whose_result_replaced_its_start_goes_on():
    plytune.tune("konane", games=40, out="f.json", **TUNE)
    again = {**TUNE, "start": "f.json", "seed": 1}
    unbroken = plytune.tune("konane", name="unbroken", games=3000, **again)
    plytune.tune("konane", name="t", games=40, out="f.json", **again)
    assert plytune.tune("konane", name="t", games=3000, out="f.json", **again).trials.equals(
        unbroken.trials
    )
    Weights(game="konane", weights={"mobility": 3, "corners": 1}).save("f.json")
    with pytest.raises(InputError, match="other settings: start"):
        plytune.tune("konane", name="t", games=3000, **again)


def test_a_fit_goes_on_without_its_file_of_games():
    plytune.match("konane", "baseline", "random", games=40, save="games.txt", **BOARD)
    fit = {**BOARD, "records": "games.txt", "name": "f", "confirm_games": 2}
    values = plytune.fit("konane", **fit).values
    Path("games.txt").unlink()
    assert plytune.fit("konane", **fit).values == values
