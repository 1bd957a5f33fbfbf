"""The champions that ship in the package."""

import pytest
from support import COURSE_GAMES, EVERY_BOARD

import plytune
from features.champions import champion_files
from search.engine import Engine


@pytest.mark.parametrize("game", EVERY_BOARD, ids=str)
def test_every_board_has_its_own_champion_just_as_fit_wrote_it(game):
    engine = Engine(game)
    weights = engine.built_in("champion").weights
    assert weights.check_fits(game, engine.library) == []
    assert weights.tables
    assert weights.provenance["checksum"] == weights.checksum
    assert not {"/", "\\"} & set("".join(map(str, weights.provenance.values())))


@pytest.mark.parametrize("name", COURSE_GAMES)
def test_a_games_champions_are_small_and_far_stronger_than_baseline(name):
    files = [f for game in EVERY_BOARD if game.name == name for f in champion_files(game).values()]
    earlier = [file for file in files if ".champion-" in file.name]
    assert max(file.stat().st_size for file in files) < 3_000_000
    assert sum(file.stat().st_size for file in earlier) < 3_000_000
    assert plytune.match(name, "Champion", "baseline", depth=2, games=100).score > 0.75


@pytest.mark.parametrize(("opponent", "least"), [("piece-count", 0.9), ("baseline", 0.75)])
def test_the_othello_champion_is_not_wiped_out_under_the_league_protocol(opponent, least):
    played = plytune.match("othello", "champion", opponent, depth=1, epsilon=0.1, games=20_000)
    assert played.score > least
