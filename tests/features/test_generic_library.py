"""What a game gets from its board: its core, its baseline, and tables that it can learn."""

import numpy as np
import pytest

import plytune
from evolve.fit.budget import Budget
from evolve.fit.pattern_tables import learn_by_self_play
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from features.evaluator import Evaluator
from features.geometric.captures import Captures, regions
from features.weights import Weights
from games import load_game
from plytune.api.common.context import read_plugins
from search.engine import Engine
from search.kernels.structs import RANDOM
from search.player import Limit, Player

pytest.importorskip("pyspiel")

RACE = "spiel:breakthrough(columns=4,rows=6)"
THREE = """
from typing import NamedTuple
from plytune.plugin import feature, game

LINES = [slice(k, k + 3) for k in (0, 3, 6)] + [slice(k, 9, 3) for k in range(3)]

@game("three-up")
class Three(NamedTuple):
    board: str = "." * 9
    side: int = 0

    def outcome(self):
        lines = [self.board[line] for line in LINES]
        return ("XXX" in lines) - ("OOO" in lines)

    def moves(self):
        return [] if self.outcome() else [k for k in range(9) if self.board[k] == "."]

    def play(self, move):
        return Three(self.board[:move] + "XO"[self.side] + self.board[move + 1 :], 1 - self.side)

    def cells(self):
        return [self.board[line] for line in LINES[:3]]

@feature("three-up", minus_opponent=True)
def top_left(position, side):
    return int(position.board[0] == "XO"[side])

@feature("three-up")
def centre(position, side):
    return 77
"""


@pytest.mark.parametrize(
    ("name", "baseline"),
    [
        (RACE, {"piece_count": 100, "advance": 10, "home_row": 30}),
        ("spiel:connect_four", {"lines_of_2": 4, "lines_of_3": 16, "centre": 1}),
        ("spiel:othello", {"corners": 25, "mobility": 4, "stability": 1}),
        ("spiel:clobber", {"mobility": 4, "stability": 4, "lines_of_2": 4, "centre": 1}),
        ("spiel:y(board_size=5)", {"centre": 1}),
        ("spiel:nim", {"mobility": 1}),
    ],
)
def test_each_kind_of_game_has_its_own_baseline(name, baseline):
    library = Engine(load_game(name)).library
    assert library.players["baseline"] == baseline
    assert set(baseline) <= set(library.core)
    assert library.select("all") == tuple(library.features)


def test_random_games_show_how_pieces_are_taken():
    def seen_in(name):
        game = load_game(name)
        return Captures.seen_in(game.sample_games, game.geometry), regions(game.geometry)

    race, _ = seen_in(RACE)
    assert race.takers_at == ({(1, -1), (1, 1)}, {(-1, -1), (-1, 1)})
    assert not race.by_placing
    flips, (_, edge, inner) = seen_in("spiel:othello")
    assert (flips.by_placing, flips.exposed) == (True, edge | inner)
    assert len(flips.takers_at[0]) == len(flips.takers_at[1]) == 8


def test_a_game_with_features_of_its_own_keeps_their_meaning(tmp_path):
    (plugin := tmp_path / "three.py").write_text(THREE)
    plugins = read_plugins(plugin)
    engine = Engine(load_game("three-up"), plugins)
    library = engine.library
    assert library.select("core") == library.select("all") == ("top_left", "centre")
    assert library.players["baseline"] == {"top_left": 1}
    assert library.features["centre"].value(engine.game, engine.game.start()) == 77
    assert {"corners", "mobility", "lines_of_2"} <= set(library.select("geometry"))
    assert "centre" not in library.select("geometry")
    assert library.select("corners,square_table") == ("corners", "square_table")


@pytest.fixture(scope="module")
def race():
    return Engine(load_game(RACE))


def score(engine, weights, opponent, pairs):
    openings = RandomOpenings(engine, Pool.EVIDENCE, 0).between(0, pairs)
    tested = Player("tested", weights, limit=Limit(1))
    return Arena(engine, 1).play([Pairing(tested, opponent, openings)])[0].score


@pytest.mark.slow
def test_features_gives_the_weights_of_the_baseline():
    rows = plytune.features(RACE).rows
    assert rows.set_index("name")["baseline"][["home_row", "corners"]].tolist() == [30, 0]


@pytest.mark.slow
def test_an_uncompiled_game_is_scored_on_its_cells_as_in_plain_python(race):
    library, random = race.library, np.random.default_rng(0)
    rows = random.normal(size=(2, len(library.names))).tolist()
    tables = {
        k: random.integers(-99, 99, (2, p.length)).tolist() for k, p in library.patterns.items()
    }
    weights = Weights.from_rows(race.game, library.names, rows).with_tables(tables)
    positions = [each for line in race.game.sample_games[:3] for each in line]
    expected = list(map(Evaluator.of(weights, race.game, library).score, positions))
    assert race.evaluate(race.pack(positions), Player("any", weights)).tolist() == expected


@pytest.mark.slow
def test_the_baseline_beats_random_moves_and_an_evaluator_that_sees_nothing(race):
    baseline = race.built_in("baseline").weights
    blind = Player("blind", Weights.from_rows(race.game, ["corners"], [[0]]), limit=Limit(1))
    assert score(race, baseline, blind, 20) > 0.7
    assert score(race, baseline, Player("random", policy=RANDOM), 20) > 0.7


@pytest.mark.slow
def test_an_uncompiled_game_learns_tables_and_goes_on_from_a_checkpoint(race, tmp_path):
    def learn():
        job = (Arena(race, 1), ("square_table", "local_2x3"), 1, Budget(120), 1, 0)
        return learn_by_self_play(*job, checkpoints=tmp_path)

    interrupted = learn()
    _, second = next(interrupted), next(interrupted)
    resumed, *_, (_, learnt) = learn()
    assert resumed == second
    assert score(race, learnt, Player("random", policy=RANDOM), 20) > 0.7
