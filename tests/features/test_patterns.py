"""Pattern tables: their values, their file, their training and their export."""

import json
import pickle
from collections import Counter

import numpy as np
import pytest
import slow_patterns
from export_support import PYTHONS, exported_scores, unfinished
from support import COURSE_GAMES, EVERY_BOARD, blank_plots, random_player, random_positions, sampled

import plytune
from evolve.fit.pattern_tables import learn_by_self_play
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from evolve.tune.config import TuneConfig
from experiments.runs.workspace import Workspace
from features.evaluator import Evaluator
from features.weights import Weights
from games import load_game
from plytune_base.errors import InputError
from reports import write_up
from search.engine import Engine, new_thread_data
from search.player import Limit, Player


def with_patterns(engine, features="core,patterns", phases=3):
    """A player with random weights, and random entries of every size."""
    weights = random_player(engine, phases=phases, features=features).weights
    random = np.random.default_rng(0)
    tables = {
        each.name: random.integers(-32767, 32768, (phases, each.length)).tolist()
        for each in engine.library.patterns.values()
    }
    return Player("patterns", weights.with_tables(tables), limit=Limit(1))


@pytest.mark.parametrize("game", EVERY_BOARD, ids=str)
def test_values_equal_those_read_from_the_drawn_board(game):
    engine = Engine(game)
    player, positions = with_patterns(engine), random_positions(game, 40)
    evaluator, rows = Evaluator.of(player.weights, game, engine.library), engine.pack(positions)
    assert engine.evaluate(rows, player).tolist() == list(map(evaluator.score, positions))
    compiled, _ = engine.measure_used(rows, player.weights)
    for position, values in zip(positions, compiled, strict=True):
        for name, tables in player.weights.tables.items():
            expected = slow_patterns.value(game, name, tables[evaluator.phase(position)], position)
            assert values[list(player.weights.weights).index(name)] == expected, name


@pytest.mark.parametrize("game", [each for each in EVERY_BOARD if each.symmetries[1:]], ids=str)
def test_any_table_scores_the_images_of_a_position_alike(game):
    engine = Engine(game)
    player, positions = with_patterns(engine, "patterns"), random_positions(game, 40)
    scores = engine.evaluate(engine.pack(positions), player)
    assert len(set(scores)) > 10
    for symmetry in game.symmetries:
        changes_colour = sum(divmod(symmetry[0], 8)) % 2  # so Konane's other side has the stones
        images = []
        for each in positions:
            own, enemy = (sum(1 << symmetry[k] for k in range(64) if b >> k & 1) for b in each[:2])
            images.append(each._replace(own=own, enemy=enemy, side=each.side ^ changes_colour))
        assert (engine.evaluate(engine.pack(images), player) == scores).all()


def test_all_means_the_scalar_features_and_their_movers_carry_no_tables(engine):
    library = engine.library
    assert library.select("all") == tuple(library.features)
    assert library.select("patterns,all") == (*library.features, *library.patterns)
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
@pytest.mark.parametrize(("features", "phases"), [("core,patterns", 3), ("patterns", 1)])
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
        ({"diagonal_4": 1}, {}, "needs 20 entries a phase"),
        ({"diagonal_4": 1}, {"diagonal_4": [[0] * 19]}, "needs 20 entries a phase"),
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


@pytest.mark.slow
@pytest.mark.parametrize("game", sampled(COURSE_GAMES, 4))
def test_learning_is_the_same_on_any_number_of_jobs_and_improves(game):
    engine = Engine(load_game(game))
    features = engine.library.select("patterns,piece_count")
    one, two = (
        list(learn_by_self_play(Arena(engine, jobs), features, 1, 3000, 1, seed=1))
        for jobs in (1, 2)
    )
    assert one == two
    tested, opponent = (Player("learnt", each, limit=Limit(1)) for each in (one[-1], one[0]))
    openings = RandomOpenings(engine, Pool.EVIDENCE, 0).between(0, 500)
    assert Arena(engine).play([Pairing(tested, opponent, openings)])[0].score > 0.55


def test_learning_goes_on_from_its_checkpoints_as_if_unbroken(tmp_path):
    engine = Engine(load_game("othello"))
    job = (Arena(engine), ("mobility", "diagonal_5"), 2, 800, 1, 1)
    unbroken = list(learn_by_self_play(*job))
    interrupted = learn_by_self_play(*job, checkpoints=tmp_path)
    assert [next(interrupted), next(interrupted)] == unbroken[:2]
    assert list(learn_by_self_play(*job, checkpoints=tmp_path)) == unbroken
    idle = Arena(engine)
    assert list(learn_by_self_play(idle, *job[1:], checkpoints=tmp_path)) == unbroken
    assert idle.seconds_playing == 0
    first, second, third, _ = sorted(tmp_path.iterdir())
    first.write_bytes(b"")
    second.write_bytes(second.read_bytes()[:-100])
    third.write_bytes(third.read_bytes()[:500] + b"noise" + third.read_bytes()[505:])
    assert list(learn_by_self_play(*job, checkpoints=tmp_path)) == unbroken


def test_with_epsilon_even_wholly_random_games_teach_what_a_corner_is_worth():
    engine = Engine(load_game("othello"))
    *_, learnt = learn_by_self_play(
        Arena(engine), ("corners", "x_squares", "diagonal_4"), 1, 4000, 1, 0, epsilon=1.0
    )
    assert learnt.weights["corners"] > 50
    assert learnt.weights["x_squares"] < 0


@pytest.mark.usefixtures("small_budgets")
def test_a_sparring_partner_plays_a_fifth_of_the_games_at_its_own_depth(workspace, monkeypatch):
    pairs, play = Counter(), Arena.play

    def count_pairs(arena, pairings):
        for each in pairings:
            if each.tested.name == "learner":
                depths = (each.tested.limit.depth, each.opponent.limit.depth)
                pairs[each.opponent.name, depths, each.epsilon] += len(each.openings)
        return play(arena, pairings)

    monkeypatch.setattr(Arena, "play", count_pairs)
    options = {"games": 800, "confirm_games": 2, "epsilon": 0.25, "name": "sparred"}
    plytune.fit("othello", features="diagonal_4", sparring="piece-count@1", **options)
    assert pairs == {("learner", (2, 2), 0.25): 320, ("piece-count@1", (1, 1), 0.25): 80}
    document = write_up.compose(write_up.find_subject(Workspace(), "sparred"))
    [command] = document.sections[-1].blocks[-1].lines
    assert "--epsilon 0.25" in command and "--sparring piece-count@1" in command
    with pytest.raises(InputError, match="sparring is piece-count@1, not first"):
        plytune.fit("othello", features="diagonal_4", sparring="first", **options)
    with pytest.raises(InputError, match="Add a pattern"):
        plytune.fit("othello", sparring="first")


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
