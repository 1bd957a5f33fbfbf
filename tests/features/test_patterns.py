"""Pattern tables: their values, their file, their training and their export."""

import json
import pickle

import numpy as np
import pytest
import slow_patterns
from export_support import PYTHONS, exported_scores, unfinished
from support import EVERY_BOARD, blank_plots, random_player, random_positions, sampled

import plytune
from evolve.fit.learner import Learner
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from evolve.tune.config import TuneConfig
from features.evaluator import Evaluator
from features.weights import Weights
from games import load_game
from plytune_base.errors import InputError
from search.engine import Engine, new_thread_data
from search.player import Limit, Player


def with_patterns(engine, features="core,patterns", phases=3):
    """A player with random weights, and random entries of every size."""
    weights = random_player(engine, phases=phases, features=features).weights
    random = np.random.default_rng(0)
    tables = {
        each.name: random.integers(-32767, 32768, (phases, each.length)).tolist()
        for each in engine.library.patterns_among(weights.weights)
    }
    return Player("patterns", weights.with_tables(tables), limit=Limit(1))


@pytest.mark.parametrize("game", EVERY_BOARD, ids=str)
def test_values_equal_those_read_from_the_drawn_board(game):
    engine = Engine(game)
    features = "core,patterns" + ",extras" * (game.size == 8 and game.name != "checkers-classroom")
    player, positions = with_patterns(engine, features), random_positions(game, 40)
    evaluator, rows = Evaluator.of(player.weights, game, engine.library), engine.pack(positions)
    assert engine.evaluate(rows, player).tolist() == list(map(evaluator.score, positions))
    compiled, _ = engine.measure_used(rows, player.weights)
    for position, values in zip(positions, compiled, strict=True):
        for name, tables in player.weights.tables.items():
            expected = slow_patterns.value(game, name, tables[evaluator.phase(position)], position)
            assert values[list(player.weights.weights).index(name)] == expected, name


def test_short_othello_tables_are_read_as_before_and_can_be_written_out_in_full():
    engine = Engine(game := load_game("othello"))
    short, positions = engine.built_in("champion-2"), random_positions(game, 60)
    evaluator = Evaluator.of(short.weights, game, engine.library)
    for position in positions[:10]:
        for name, tables in short.weights.tables.items():
            expected = slow_patterns.value(game, name, tables[evaluator.phase(position)], position)
            assert evaluator.value(name, position) == expected
    learner = Learner(engine, tuple(short.weights.weights), len(short.weights.starts))
    learner.start_from(short.weights)
    full, rows = Player("full", learner.weights()), engine.pack(positions)
    assert len(full.weights.tables["diagonal_4"][0]) == 45
    assert (engine.evaluate(rows, full) == engine.evaluate(rows, short)).all()


@pytest.mark.parametrize("game", [each for each in EVERY_BOARD if each.symmetries[1:]], ids=str)
def test_any_table_scores_the_images_of_a_position_alike(game):
    engine = Engine(game)
    player, positions = with_patterns(engine, "patterns"), random_positions(game, 40)
    scores = engine.evaluate(engine.pack(positions), player)
    assert len(set(scores)) > 10
    for symmetry in game.symmetries:
        # If it changes the squares' colours, Konane's other side has the stones.
        changes_colour = game.name == "konane" and sum(divmod(symmetry[0], 8)) % 2
        images = []
        for each in positions:
            own, enemy = (sum(1 << symmetry[k] for k in range(64) if b >> k & 1) for b in each[:2])
            images.append(each._replace(own=own, enemy=enemy, side=each.side ^ changes_colour))
        assert (engine.evaluate(engine.pack(images), player) == scores).all()


def test_all_means_the_scalar_features_and_their_movers_carry_no_tables(engine):
    library = engine.library
    assert library.select("all") == tuple(n for n in library.features if n not in library.extras)
    assert library.select("patterns,all,extras") == (*library.features, *library.patterns)
    assert not {*library.select("patterns")} & {*library.select("extras")}
    packed = engine.pack_player(random_player(engine))
    assert len(pickle.dumps(packed.base)) < packed["weights"].nbytes + 3000


def test_a_batch_keeps_its_tables_on_the_way_to_a_worker():
    engine = Engine(load_game("othello"))
    openings = RandomOpenings(engine, Pool.TUNING, 0).between(0, 5)
    pairing = Pairing(with_patterns(engine), engine.built_in("baseline"), openings, 0, 0.0, 60)
    batch = next(Arena(engine)._batches([pairing]))
    here, there = (
        each.play(engine, new_thread_data())[1]
        for each in (batch, pickle.loads(pickle.dumps(batch)))
    )
    assert (here.transcripts == there.transcripts).all()


@pytest.mark.parametrize("name", ["konane", "othello", "checkers-classroom"])
@pytest.mark.parametrize(
    ("features", "phases"), sampled([("core,patterns", 3), ("extras,patterns", 1)], 2)
)
@pytest.mark.slow
def test_exported_scores_equal_the_compiled_ones(name, features, phases, tmp_path):
    player = with_patterns(Engine(load_game(name)), features, phases)
    path = plytune.export(name, player.weights, out=tmp_path / "player.py").path
    for size in load_game(name).sizes:
        engine = Engine(load_game(name, size))
        positions = unfinished(engine.game, 60)
        expected = engine.evaluate(engine.pack(positions), player).tolist()
        assert exported_scores(path, engine.game, positions, PYTHONS[-1]) == expected


@pytest.mark.parametrize(
    ("weights", "tables", "message"),
    [
        ({"diagonal_4": 1}, {}, "needs 45 entries a phase"),
        ({"diagonal_4": 1}, {"diagonal_4": [[0] * 19]}, "needs 45 entries a phase"),
        ({"diagonal_4": 1}, {"diagonal_4": [[0.5] * 20]}, "whole numbers within"),
        ({"diagonal_4": 1}, {"diagonal_4": [[40000] * 20]}, "whole numbers within"),
        ({"diagonal_4": [1, 2]}, {"diagonal_4": [[0] * 20]}, "each of 2 phases"),
        ({"corners": 1}, {"diagonal_4": [[0] * 20]}, "no weight"),
    ],
)
def test_bad_tables_are_refused(weights, tables, message, tmp_path):
    path = tmp_path / "weights.json"
    path.write_text(json.dumps({"game": "othello", "weights": weights, "tables": tables}))
    with pytest.raises(InputError, match=message):
        plytune.export("othello", path, out=tmp_path / "player.py")


@blank_plots()
@pytest.mark.slow
def test_fit_learns_tables_and_tune_scales_them(workspace):
    options = {"features": "mobility,corner_3x3,line_2", "depth": 1, "confirm_games": 20}
    fitted = plytune.fit("othello", phases=2, games=4000, **options)
    assert fitted.validation.score > 0.5
    tuned = plytune.tune("othello", phases=2, games=2000, start=fitted.name, **options)
    before, after = Weights.load(fitted.weights), Weights.load(tuned.weights)
    assert list(after.tables) == ["corner_3x3", "line_2"]
    assert after.tables == before.tables
    assert after.weights["line_2"] != after.weights["corner_3x3"]
    profile = json.loads((tuned.weights.parent / "profile.json").read_text())
    by_name = {each["name"]: each for each in profile["features"]}
    assert by_name["corner_3x3"]["correlations"]["late"] > 0.3
    plytune.report(fitted.name, out="report")
    text = " ".join((workspace.parent / "report" / "report.md").read_text().split())
    assert "temporal differences" in text
    assert "3 by 3 block" in text
    analysis = plytune.analyze("othello", "f5d6c3d3c4f4", player=fitted.name, depth=1)
    assert set(analysis.features["name"]) == set(before.weights)
    assert analysis.features["points"].sum() == pytest.approx(analysis.evaluation)


def test_a_tune_learns_the_tables_that_its_start_lacks():
    engine = Engine(load_game("othello"))
    start = with_patterns(engine, "diagonal_4").weights
    config = TuneConfig(("diagonal_5", "diagonal_4"), 1, 1, 1000, start=start)
    tables = config.space(Arena(engine)).weights(np.ones(2)).tables
    assert tables["diagonal_4"] == [start.tables["diagonal_4"][1]]
    assert any(tables["diagonal_5"][0])
