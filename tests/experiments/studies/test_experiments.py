import io

import numpy as np
import pandas as pd
import pytest
from support import DATA, PLANTED, ROOT

import plytune
from evolve.play.league import League
from evolve.tune import config
from experiments.csv_text import to_csv
from experiments.runs.history import children_of
from experiments.runs.tracking import Tracker
from experiments.runs.workspace import Workspace
from experiments.studies import sweeps
from experiments.studies.sweep_file import plan_cells, read_sweep
from features.weights import Weights
from plytune_base.errors import InputError

EXAMPLES = ROOT / "examples"
SMALL = {"size": 6, "depth": 1, "plugin": PLANTED}


@pytest.fixture(autouse=True)
def short_regression(monkeypatch):
    monkeypatch.setattr(config, "FIT_GAMES", 400)


def test_league_intervals_cover_the_truth_despite_the_luck_of_tuning():
    random, groups, covered = np.random.default_rng(0), [[0, 1, 2], [3, 4, 5], [6, 7, 8]], []
    for _ in range(400):
        elos = np.repeat([30, 0, 0], 3) + random.normal(0, 15, 9) + random.normal(0, 4, 9)
        gap = League(groups, elos.tolist(), (16 * np.eye(9)).tolist(), 0, False).difference(0, 1)
        covered.append(gap.elo_low <= 30 <= gap.elo_high)
    assert 0.94 <= np.mean(covered) < 1


@pytest.mark.thorough
def test_compare_separates_unlike_sets_and_not_identical_ones(workspace):
    result = plytune.compare("konane", ["core", "core", ["noise"]], games=3000, **SMALL)
    rows = result.rows.set_index("name")
    assert sorted(rows["verdict"][:2]) == ["leads", "not separated"]
    assert rows.loc["noise", "verdict"] == "weaker"
    assert rows.loc["core", "elo"] != rows.loc["core (2)", "elo"], "the tunes must be independent"
    assert not rows["settled"].any()
    assert "Not settled" in result.notes[0]

    tracker = Tracker(Workspace())
    children = children_of(tracker, result.run_id)
    assert {run.info.run_name: run.data.metrics["elo"] for run in children} == dict(rows["elo"])
    assert plytune.runs(result.name).rows["elo"].tolist() == rows["elo"].tolist()
    assert plytune.runs().rows["name"].tolist() == [result.name]
    artifacts = {each.path for each in tracker.client.list_artifacts(result.run_id)}
    assert {"table.csv", "plot.png", "plugins"} <= artifacts


@pytest.mark.thorough
def test_ablate_finds_what_helps_and_what_is_a_copy(workspace):
    features = "mobility,mobility_again,landing_squares,noise"
    rows = plytune.ablate("konane", features=features, games=1000, **SMALL).rows.set_index("name")
    assert "helps" not in rows.loc[["mobility", "mobility_again", "noise"], "verdict"].tolist()
    assert rows["verdict"].iloc[-1] == "helps"
    assert {"mobility", "mobility_again"} <= {*rows["left_out"].iloc[-1]}
    assert "mobility_again" in rows.loc["mobility", "duplicates"]
    assert rows.loc["noise", "duplicates"] == []
    assert (
        abs(rows.loc["noise", "correlation_late"]) < 0.05 < rows.loc["mobility", "correlation_late"]
    )
    assert rows.loc["noise", "alone_high"] < rows.loc["mobility", "alone_low"]

    rows = plytune.ablate("konane", features="mobility,noise", games=1000, **SMALL).rows
    assert rows["verdict"].tolist() == ["helps", "no measurable effect"]


@pytest.mark.thorough
def test_select_drops_noise_and_keeps_one_of_two_copies(workspace):
    result = plytune.select("konane", features="mobility,noise,mobility_again", games=6000, **SMALL)
    chosen = result.rows.iloc[-1]
    assert (chosen["features"], chosen["verdict"]) == (["mobility"], "chosen")
    assert chosen["elo_low"] > -20
    assert list(Weights.load(result.weights).weights) == ["mobility"]


@pytest.mark.usefixtures("small_budgets")
def test_select_drops_nothing_for_want_of_games(workspace):
    result = plytune.select("konane", features="mobility,noise", games=20, **SMALL)
    assert result.rows["features"].iloc[-1] == ["mobility", "noise"]
    assert any("Inconclusive, so kept" in note and "noise" in note for note in result.notes)


@pytest.mark.slow
def test_depth_adds_strength_and_pruning_saves_nodes(workspace):
    rows = plytune.depths("othello", "baseline", depths="3,1,2", games=300).rows
    assert rows["depth"].tolist() == [1, 2, 3]
    assert rows["elo_low"][0] < 0 < rows["elo_high"][0] < rows["elo_low"][2]
    assert rows["nodes"].is_monotonic_increasing
    assert rows["nodes"][0] == rows["nodes_unpruned"][0]
    assert 2 * rows["nodes"][2] < rows["nodes_unpruned"][2]


@pytest.mark.usefixtures("small_budgets")
@pytest.mark.slow
def test_a_failed_cell_does_not_stop_a_sweep_and_is_tried_again(workspace, monkeypatch):
    tune_and_check, tuned = sweeps.tune_and_check, []

    def failing_once(context, cell_recipe):
        tuned.append(cell_recipe.sampler)
        if len(tuned) == 1:
            raise MemoryError("no room")
        return tune_and_check(context, cell_recipe)

    monkeypatch.setattr(sweeps, "tune_and_check", failing_once)
    first = plytune.sweep(DATA / "format1" / "sweep.toml")
    assert first.rows["elo"].isna().tolist() == [True, False]
    assert "no room" in first.notes[0]
    assert plytune.runs(first.name).rows["status"].tolist() == ["failed", "finished"]
    second = plytune.sweep(DATA / "format1" / "sweep.toml")
    assert tuned[:3] == ["cmaes", "tpe", "cmaes"]
    assert sorted(tuned[3:]) == ["cmaes", "cmaes", "tpe", "tpe"]  # to measure the luck of tuning
    assert (len(first.effects), second.effects["name"].tolist()) == (
        0,
        ["sampler tpe against cmaes"],
    )
    assert second.rows["elo"].notna().all()
    assert plytune.runs(first.name).rows["status"].tolist() == ["finished", "finished"]


@pytest.mark.parametrize(("name", "cells"), [("feature_sets", 12), ("samplers", 18)])
def test_example_sweeps_are_valid(name, cells):
    planned = plan_cells(read_sweep(EXAMPLES / "sweeps" / f"{name}.toml"), ())
    assert len({cell.name for cell in planned}) == cells


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("games = [", "Invalid value"),
        ("depths = 2", "'games' is missing"),
        ("games = 5000", "is 'budget'"),
        ("games = []", "at least 1"),
        ("games = 'othello'\ndepth = 2", "Did you mean 'depths'"),
        ("games = 'othello'\nseeds = [1.5]", "'seeds'"),
        ("games = 'othello'\nbudget = 0", "number of games"),
        ("games = 'konane'\nsizes = [6, 9]", "no size 9"),
        ("games = ['othello', 'konane']\nfeatures = 'frontier'", "konane 8x8: Unknown feature"),
        ("games = 'othello'\nformat_version = 2", "Upgrade"),
        (f"games = 'othello'\nseeds = {list(range(10_001))}", "limit is 10,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_bad_sweep_is_refused_before_anything_runs(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        plytune.sweep(tmp_path / "bad.toml", workspace=tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_text_stays_text_in_csv():
    table = pd.DataFrame({"name": ["=1+1", "@x", 'a,"b"\nc'], "elo": [-1.5, 2, 3]})
    read = pd.read_csv(io.StringIO(to_csv(table)))
    assert read["name"].tolist() == ["'=1+1", "'@x", 'a,"b"\nc']
    assert read["elo"].tolist() == [-1.5, 2, 3]


@pytest.mark.slow
def test_a_players_ablation_lets_a_twin_stand_in_for_a_feature(workspace):
    twins = {"own_mobility": 1, "enemy_mobility": -1, "mobility": 5, "piece_count": -40}
    rows = plytune.ablate("konane", player=twins, size=6, depth=1, games=400).rows.set_index("name")
    assert abs(rows["elo"]["mobility"]) < 30  # it is the difference of the first two
    assert rows["verdict"]["mobility"] == "no measurable effect"
    assert rows["elo_high"]["piece_count"] - rows["elo_low"]["piece_count"] > 10
