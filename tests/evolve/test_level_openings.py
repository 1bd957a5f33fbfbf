import hashlib

import numpy as np
import pytest

import plytune
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings, canonical_keys, match_openings
from features.edition import Edition
from games import load_game
from search.engine import Engine
from search.player import Limit


def dealt(engine, count, pool=Pool.EVIDENCE, seed=0):
    return match_openings(engine, pool, seed).between(0, count)


@pytest.mark.parametrize(
    ("game", "digest"),
    [
        ("othello", "9648380feab7"),
        ("konane", "71fae83159f3"),
        pytest.param("kalah", "4ae1c2f28856", marks=pytest.mark.slow),
    ],
)
def test_a_seed_deals_the_same_openings_in_every_release(game, digest):
    """Stored runs depend on it. Other openings need another name, beside `level`."""
    engine = Engine(load_game(game))
    text = "\n".join(map(engine.game.format_position, engine.unpack(dealt(engine, 500))))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize("game", ["othello", "konane"])
def test_they_are_distinct_and_keep_to_the_pools_of_the_random_ones(game):
    engine = Engine(load_game(game))
    tuning = RandomOpenings(engine, Pool.TUNING, 1).between(0, 5000)
    evidence = canonical_keys(engine, dealt(engine, 5000, seed=1))
    assert len({*evidence}) == 5000
    assert {*evidence}.isdisjoint(canonical_keys(engine, tuning))
    assert {*evidence}.isdisjoint(canonical_keys(engine, dealt(engine, 5000, Pool.TUNING, 1)))


@pytest.mark.parametrize("game", ["othello", "konane"])
def test_they_decide_fewer_pairs_of_games(game):
    engine = Engine(load_game(game))
    players = [engine.built_in("champion-1").with_default(Limit(depth)) for depth in (1, 2)]
    kinds = RandomOpenings(engine, Pool.EVIDENCE, 0).between(0, 1000), dealt(engine, 1000)
    played = Arena(engine, 1).play([Pairing(*players, rows) for rows in kinds])
    random, level = (each.pentanomial[2] for each in played)
    assert level < 0.9 * random


@pytest.mark.parametrize("board", [("konane", 4), ("konane", 6), ("checkers",)])
def test_other_boards_keep_every_opening(board):
    engine = Engine(load_game(*board))
    every = RandomOpenings(engine, Pool.EVIDENCE, 0).between(0, 300)
    assert np.array_equal(dealt(engine, 300), every)


def test_the_random_ones_can_be_asked_for():
    engine = Engine(load_game("othello"))
    engine.edition = Edition("random")
    assert np.array_equal(
        dealt(engine, 50), RandomOpenings(engine, Pool.EVIDENCE, 0).between(0, 50)
    )


def test_a_file_may_have_the_name_of_a_kind(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "random").write_text("f5 d6\n")
    match = plytune.match("othello", "baseline", "first", depth=1, games=20, openings="random")
    assert match.games == 2
