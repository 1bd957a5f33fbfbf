"""Studies that are judged at equal time. The clock is a made-up one, so nothing here is timed."""

from itertools import count

import pytest

import plytune
from evolve import speed
from experiments.studies import judging
from plytune.api import studies
from plytune_base.errors import InputError
from reports.export.timing import TIMED_NODES, exported_searches

SMALL = {"size": 6, "depth": 1, "games": 20, "jobs": 1, "equal_time": 0.0004, "speed": "exported"}


@pytest.fixture
def dear_corners(monkeypatch, workspace, small_budgets):
    """A node takes a microsecond, and 256 with `corners`. It gives the sets that were timed."""
    now, ticks, timed = [0], count(), []

    def searches(engine, weights):
        def search():
            now[0] += 10_000 * (256 if "corners" in weights.weights else 1)
            return speed.Reach(10, 1, False)

        timed.append(tuple(weights.weights))
        return [search]

    monkeypatch.setattr(speed, "_clock", lambda: now[0] + next(ticks))
    monkeypatch.setattr(studies, "exported_searches", searches)
    monkeypatch.setattr(judging, "plies_per_doubling", lambda *_: 0.5)
    return timed


@pytest.mark.slow
def test_a_dear_feature_hurts_at_equal_time_and_its_cost_is_kept(dear_corners):
    options = {**SMALL, "player": {"mobility": 9, "corners": 1}, "games": 150, "name": "a"}
    rows = plytune.ablate("konane", **options).rows
    corners = rows.set_index("name").loc["corners"]
    assert corners["verdict"] == "hurts"
    assert corners[["node_nanoseconds", "plies"]].tolist() == pytest.approx([256_000, 4], 0.001)
    dear_corners.clear()
    assert plytune.ablate("konane", **options).rows.equals(rows)
    assert dear_corners == []
    with pytest.raises(InputError, match=r"equal_time is 0\.0004, not 0\.5"):
        plytune.ablate("konane", **options | {"equal_time": 0.5})


@pytest.mark.slow
def test_compare_and_select_prefer_the_quick_set(dear_corners):
    sets = ["mobility,corners", "mobility"]
    rows = plytune.compare("konane", sets, rating_games=120, **SMALL).rows
    assert rows["verdict"].tolist() == ["weaker", "leads"]
    assert rows["plies"].tolist() == pytest.approx([4, 0], 0.001)
    first = plytune.select("konane", features=sets[0], rating_games=400, **SMALL).rows.iloc[0]
    assert (first["dropped"], first["verdict"]) == (["corners"], "as good")
    assert first["elo_low"] > 0 and first["plies"] == pytest.approx(-4, 0.001)


@pytest.mark.parametrize("engine", ["konane", "othello", "checkers", "kalah"], indirect=True)
def test_an_exported_search_runs_to_its_count_of_nodes(engine, monkeypatch):
    monkeypatch.setattr(speed, "POSITIONS", 2)
    weights = engine.built_in("baseline").weights
    search = exported_searches(engine, weights)[0]
    assert TIMED_NODES < search().nodes == search().nodes < 1.2 * TIMED_NODES


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"equal_time": 0}, "from 0.00001 to"),
        ({"equal_time": float("nan")}, "from 0.00001 to"),
        ({"speed": "exportd"}, "Did you mean 'exported'"),
        ({"program": "mine.py", "equal_time": 1}, "--equal-time cannot go with --program"),
        ({"player": "champion", "rating_games": 10}, "Drop --rating-games"),
    ],
)
def test_bad_terms_are_refused(workspace, options, cause):
    with pytest.raises(InputError, match=cause):
        plytune.ablate("konane", **options)
