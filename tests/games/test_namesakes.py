"""A plugin's game that has the name of a built-in one."""

import pytest
from support import ROOT

import plytune
from features.weights import Weights
from games import load_game
from plytune.api.common.plugins import read_plugins
from search.engine import Engine

KALAH = ROOT / "examples" / "games" / "kalah.py"


@pytest.fixture(autouse=True)
def built_in_games_afterwards():
    yield
    read_plugins(None)


def engine_with(plugin):
    plugins = read_plugins(plugin)
    return Engine(load_game("kalah"), plugins)


def test_it_takes_the_whole_place_for_as_long_as_it_is_given():
    before, mine, after = map(engine_with, (None, KALAH, None))
    assert mine.library.names == ("store", "hoard", "empty_pits", "has_the_move")
    assert mine.built_in_names == ["baseline"]
    assert (type(after.game), after.library) == (type(before.game), before.library)


@pytest.mark.parametrize(
    ("tuned_with", "played_with", "cause"),
    [(KALAH, None, "for a plugin's kalah"), (None, KALAH, "for the built-in kalah")],
)
def test_neither_plays_the_other_s_weights(tuned_with, played_with, cause):
    weights = Weights.from_rows(engine_with(tuned_with).game, ["store"], [[1]])
    engine = engine_with(played_with)
    with pytest.raises(plytune.InputError, match=cause):
        weights.check_fits(engine.game, engine.library)
