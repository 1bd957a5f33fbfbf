"""Experiments as MLflow shows them, their sets as players, and the luck of tuning in `select`."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import urlsplit

import numpy as np
import pytest
from browser import chromium
from support import DATA, sampled

import plytune
from evolve.play.league import League
from evolve.stats.elo import Z_95, Rating, format_elo
from evolve.tune import config
from experiments.runs import tracking
from experiments.runs.history import children_of
from experiments.runs.sets import find_set
from experiments.runs.tracking import DESCRIPTION_TAG, TrackedRun, Tracker
from experiments.runs.workspace import Workspace
from experiments.studies.luck import TUNES, with_tuning_luck
from experiments.ui import dashboard
from features.weights import Weights
from plytune_base.errors import InputError

SMALL = {"size": 6, "depth": 1, "games": 1000, "jobs": 1, "name": "a/b"}


@pytest.fixture(autouse=True)
def short_regression(monkeypatch):
    monkeypatch.setattr(config, "FIT_GAMES", 200)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "options"),
    sampled(
        [
            (plytune.compare, {"sets": ["mobility", "corners"]}),
            (plytune.ablate, {"features": "mobility,corners"}),
            (plytune.select, {"features": "mobility,corners"}),
        ],
        3,
    ),
)
def test_each_set_is_a_player_and_its_run_has_its_verdict(workspace, job, options):
    result, tracker = job("konane", **options, **SMALL), Tracker(Workspace())
    children = children_of(tracker, result.run_id)
    for child in children:
        logged = json.loads(TrackedRun(tracker, child.info.run_id).read_text("weights.json"))
        assert find_set(Workspace(), child.data.tags["player"]).weights == logged["weights"]
    verdicts = [each.data.tags["Verdict"] for each in children if "Verdict" in each.data.tags]
    assert sorted(verdicts) == sorted(result.rows["verdict"])


def test_the_sets_of_the_last_release_are_players(tmp_path):
    released = DATA / "format1" / "workspace"
    workspace = Workspace(shutil.copytree(released / "runs", tmp_path / "runs").parent)
    logged = [
        Weights.load(path).weights for path in released.glob("artifacts/*/[cd]*/*/weights.json")
    ]
    found = [find_set(workspace, f"Two sets/{each}") for each in ("Mobility", "corners, mobility")]
    assert [each.weights for each in found] == sorted(logged, key=len)
    with pytest.raises(InputError, match="Did you mean 'mobility'"):
        find_set(workspace, "Two sets/mobilty")
    with pytest.raises(InputError, match="has no sets"):
        find_set(workspace, "finished/core")


def test_a_duration_is_the_time_worked_and_a_users_note_stays(workspace, monkeypatch):
    tracker, now = Tracker(Workspace()), [0]
    tracked = tracker.start("konane", "a", "tune", {})
    monkeypatch.setattr(tracking.time, "monotonic", lambda: now[0])
    for _ in range(2):
        now[0] += 86_400
        with tracked.running():
            now[0] += 60
    tracked.set_tag(DESCRIPTION_TAG, "Old.\n\n![](plot)\n\nMy note")
    tracked.describe("New.", "![](plot)")
    run = tracker.client.get_run(tracked.run_id)
    assert run.info.end_time - run.info.start_time == 120_000
    assert run.data.tags[DESCRIPTION_TAG] == "New.\n\n![](plot)\n\nMy note"


@pytest.mark.parametrize("luck", [0, 5, 15])
def test_a_trials_interval_covers_the_truth_despite_the_luck_of_tuning(luck):
    random, covered = np.random.default_rng(0), []
    for _ in range(1000):
        elos = random.normal(0, luck, TUNES) + random.normal(0, 4, TUNES)
        covariance = 16 * (np.eye(TUNES) - 1 / TUNES)
        repeats = League([], (elos - elos.mean()).tolist(), covariance.tolist(), 0, False)
        elo = random.normal(0, luck * 2**0.5) + random.normal(0, 4)
        gap = with_tuning_luck(Rating(0.5, elo, elo - 4 * Z_95, elo + 4 * Z_95, 0.5), repeats)
        covered.append(gap.elo_low <= 0 <= gap.elo_high)
    assert 0.935 <= np.mean(covered) < 1


def test_another_program_on_the_port_is_not_taken_for_the_ui(workspace, monkeypatch):
    with HTTPServer((dashboard.HOST, 0), BaseHTTPRequestHandler) as stranger:
        threading.Thread(target=stranger.serve_forever, args=[0.01], daemon=True).start()
        assert not dashboard.serves(Tracker(Workspace()), stranger.server_port)
        # As on macOS, where the port can be bound though AirPlay answers on it.
        bind = dashboard.socket.create_server
        monkeypatch.setattr(dashboard.socket, "create_server", lambda _: bind((dashboard.HOST, 0)))
        with pytest.raises(InputError, match="busy"):
            plytune.ui(port=stranger.server_port)
        stranger.shutdown()


@pytest.mark.slow
@pytest.mark.browser
def test_the_link_shows_the_verdict_the_gap_and_the_bars_without_a_click(workspace, monkeypatch):
    from selenium.webdriver.support.expected_conditions import (
        frame_to_be_available_and_switch_to_it,
    )
    from selenium.webdriver.support.wait import WebDriverWait

    monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///workspace/mlflow.db")  # a relative path
    rows = plytune.compare("konane", ["mobility", "corners"], **SMALL).rows
    [loser] = rows[rows["verdict"] != "leads"].itertuples()
    gap = format_elo(loser.gap, loser.gap_low, loser.gap_high)
    in_view = """return [...document.querySelectorAll(arguments[0])].filter(each => {
        const box = each.getBoundingClientRect();
        const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        return top && (each.ownerSVGElement || each.contains(top));
    }).map(each => each.textContent)"""
    with plytune.ui("a/b", port=0) as served, chromium() as browser:
        assert urlsplit(served.url).hostname == dashboard.HOST

        def read(selector):
            return WebDriverWait(browser, 60).until(
                lambda _: browser.execute_script(in_view, selector)
            )

        browser.get(served.url)
        WebDriverWait(browser, 60).until(frame_to_be_available_and_switch_to_it(("id", "html")))
        assert " leads, at " in read("#verdict")[0]
        assert read("img") and any(gap in cell for cell in read("td"))
        browser.switch_to.default_content()
        browser.get(served.charts_url)
        assert sorted(map(float, read(".barlayer .bartext"))) == sorted(map(round, rows["elo"]))
