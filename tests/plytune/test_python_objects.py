"""What a script can give and get that a command line cannot."""

import numpy as np
import optuna
import pytest

import plytune
from features.inline import plugin_of
from features.plugins import library_with
from games import load_game
from plytune.plugin import count, feature, row

SMALL = {"size": 5, "depth": 1, "jobs": 1}
BONUS = {"B": 10, "W": 1}


def helper(board, side):
    return BONUS[side] * board[0].count(side)


def value_at_start(function):
    game = load_game("konane", 5)
    library = library_with("konane", (plugin_of(function, "konane"),))
    return library.features[function.__name__].value(game, game.start())


def test_a_function_takes_its_helpers_constants_and_closure_with_it(monkeypatch):
    factor = 2

    def top_row(board, side, offset=factor):
        return sum(factor * helper(board, side) for _ in range(offset))

    @feature("konane")
    def on_bitboards(position):
        return count(position.own & row(1))

    assert value_at_start(top_row) == 4 * (10 * 3 - 1 * 2)
    assert value_at_start(on_bitboards) == 2
    monkeypatch.setitem(BONUS, "B", 0)
    assert value_at_start(top_row) == 4 * -2


def test_a_dict_or_weights_play_as_the_same_built_in_does():
    weights = plytune.Weights(game="konane", weights={"mobility": 1})
    for player in ({"Mobility": np.float32(2)}, {"weights": {"mobility": (1, 1)}}, weights):
        assert plytune.match("konane", player, "baseline", games=20, **SMALL).identical


@pytest.mark.slow
def test_a_result_gives_numbers_frames_and_its_study(workspace, small_budgets):
    start, sampler = {"mobility": 1, "corners": -1.5}, optuna.samplers.RandomSampler(seed=1)
    tuned = plytune.tune(
        "konane", start=start, sampler=sampler, games=2000, confirm_games=4, name="<b>", **SMALL
    )
    assert tuned.values == plytune.Weights.load(tuned.weights).weights
    assert [(each.name, each.start) for each in tuned.parameters] == [*start.items()]
    assert list(tuned.curve["step"]) == [0, 1, 2]
    assert [each.value for each in tuned.study.trials[1:]] == list(tuned.trials["score"])
    assert plytune.match("konane", tuned, tuned.weights, games=8, **SMALL).identical
    assert "<b>&lt;b&gt;" in (page := tuned._repr_html_()) and "image/png" in page
    assert list(plytune.runs(tuned).rows["name"]) == ["<b>"]


@pytest.mark.parametrize(
    ("job", "arguments", "options", "cause"),
    [
        ("tune", [3], {}, "game takes text"),
        ("tune", ["konane"], {"features": 5}, "features takes a list"),
        ("tune", ["konane"], {"features": [1]}, "names or functions"),
        ("tune", ["konane"], {"features": lambda board, side: 0}, "written with def"),
        ("tune", ["konane"], {"sampler": optuna.samplers.TPESampler}, "sampler takes"),
        ("tune", ["konane"], {"name": 1}, "name takes text"),
        ("tune", ["konane"], {"out": 1}, "out takes a path"),
        ("tune", ["konane"], {"plugin": [1]}, "paths or functions"),
        ("match", ["konane", [1, 2], "baseline"], {}, "a takes a player"),
        ("match", ["konane", {"mobility": "much"}, "baseline"], {}, "finite number"),
        ("match", ["konane", {"mobilty": 1}, "baseline"], {}, "Did you mean 'mobility'"),
        ("compare", ["konane", [["core"], [None]]], {}, "names or functions"),
        ("export", ["konane", "baseline"], {"out": "x.py", "author": 7}, "author takes"),
        ("moves", ["konane", ["BW"]], {}, "position takes text"),
    ],
)
def test_a_wrong_kind_of_argument_is_an_input_error(job, arguments, options, cause, workspace):
    with pytest.raises(plytune.InputError, match=cause):
        getattr(plytune, job)(*arguments, **options)
