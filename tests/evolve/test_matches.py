from dataclasses import replace

import numpy as np
import pytest
from support import random_player

import plytune
from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.selfplay import PLIES
from features.evaluator import MAX_EVALUATION
from games import load_game, rules
from games.bitboard import squares_of
from plytune_base.errors import InputError
from search.engine import Engine
from search.kernels.structs import RANDOM
from search.player import Limit, Player


def openings(engine, count, pool=Pool.EVIDENCE, seed=0):
    return RandomOpenings(engine, pool, seed).between(0, count)


def orbit(game, position):
    return frozenset(
        tuple(frozenset(symmetry[square] for square in squares_of(board)) for board in position[:2])
        for symmetry in game.symmetries
    )


@pytest.mark.parametrize("game", [("konane", 4), ("konane", 5), ("othello",), ("checkers",)])
def test_openings_are_distinct_undecided_and_in_separate_pools(game):
    engine = Engine(load_game(*game))
    dealt = [
        engine.unpack(openings(engine, 300, pool, seed))
        for pool, seed in [(Pool.TUNING, 1), (Pool.EVIDENCE, 2)]
    ]
    assert all(dealt)
    positions = dealt[0] + dealt[1]
    assert len({orbit(engine.game, position) for position in positions}) == len(positions)
    judge = engine.built_in("baseline").with_default(Limit(3))
    scores = [abs(engine.search(position, judge).score) for position in positions]
    assert max(scores) <= (0 if game == ("checkers",) else MAX_EVALUATION)


def test_openings_depend_on_the_seed_alone(engine):
    in_steps = RandomOpenings(engine, Pool.TUNING, 7)
    parts = [in_steps.between(0, 10), in_steps.between(10, 400)]
    assert (np.concatenate(parts) == openings(engine, 400, Pool.TUNING, 7)).all()
    assert (parts[0] != openings(engine, 10, Pool.TUNING, 8)).any()


def test_compiled_games_replay_under_the_plain_rules(engine):
    game, rows = engine.game, openings(engine, 4)
    players = [random_player(engine, seed, depth=2, features="core") for seed in (0, 1)]
    [played] = Arena(engine, 2).play([Pairing(*players, rows, recorded_plies=3000)])
    for pair, side in np.ndindex(4, 2):
        line, history = [engine.unpack(rows)[pair]], [0] * rules.HISTORY_SIZE
        for move in played.transcripts[pair, side, : played.outcomes[pair, side, PLIES]].tolist():
            assert not game.rule(rules.is_drawn)(line[-1], history, len(line) - 1)
            assert move == engine.search(line[-1], players[line[-1].side != side], line[:-1]).move
            line.append(game.play(line[-1], move))
        if game.legal_moves(line[-1]):
            assert game.rule(rules.is_drawn)(line[-1], history, len(line) - 1)
            assert played.half_points[pair, side] == 1
        else:
            margin = game.rule(rules.final_margin)(line[-1]) * (1 if line[-1].side == side else -1)
            assert played.half_points[pair, side] == 1 + np.sign(margin)


def test_games_do_not_depend_on_the_number_of_jobs(engine):
    players = random_player(engine, depth=3), Player("random", policy=RANDOM)
    pairing = Pairing(*players, openings(engine, 40), seed=5, epsilon=0.1, recorded_plies=50)
    [alone], [shared] = (Arena(engine, jobs).play([pairing]) for jobs in (1, 3))
    assert (alone.outcomes == shared.outcomes).all()
    assert (alone.transcripts == shared.transcripts).all()
    [reseeded] = Arena(engine, 1).play([replace(pairing, seed=6)])
    assert (alone.transcripts != reseeded.transcripts).any()


def test_a_player_splits_every_pair_with_itself(engine):
    result = plytune.match(engine.game.name, "baseline", "baseline", depth=2, games=60)
    assert (result.pentanomial, result.elo, result.verdict) == ([0, 0, 30, 0, 0], 0, "inconclusive")
    assert result.wins == result.losses


def test_a_match_is_told_from_the_first_players_side(engine):
    forward = plytune.match(engine.game.name, "baseline@3", "baseline", depth=1, games=100)
    backward = plytune.match(engine.game.name, "baseline@1", "baseline", depth=3, games=100)
    assert (forward.verdict, backward.verdict) == ("stronger", "weaker")
    assert forward.pentanomial == backward.pentanomial[::-1]
    assert forward.score == (forward.wins + forward.draws / 2) / 100
    assert forward.nodes == backward.nodes


def test_a_small_board_runs_out_of_openings_and_says_so():
    result = plytune.match("konane", "baseline", "first", size=4, games=1000)
    assert 0 < result.games == 2 * sum(result.pentanomial) < 200
    assert "ran out" in result.notes[0]


def test_a_sequential_test_stops_early_at_the_same_game_on_any_number_of_jobs():
    def run(a, b, jobs):
        return plytune.match("othello", a, b, depth=2, sprt="0,20", jobs=jobs)

    alone, shared = run("baseline", "random", 1), run("baseline", "random", 2)
    assert (alone.verdict, run("random", "baseline", 2).verdict) == ("H1", "H0")
    assert alone.pentanomial == shared.pentanomial
    assert alone.games < 1000


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"games": 0}, "number of games"),
        ({"depth": 0}, "depth"),
        ({"nodes": -1}, "node limit"),
        ({"jobs": 0}, "jobs"),
        ({"size": 6}, "no size 6"),
        ({"sprt": "20,0"}, "lower"),
        ({"sprt": "20"}, "two Elo bounds"),
        ({"epsilon": float("nan")}, "probability"),
        ({"a": "baselin"}, "Did you mean 'baseline'"),
        ({"a": "missing.json"}, "no weights file"),
    ],
)
def test_bad_matches_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        plytune.match("othello", **{"a": "baseline", "b": "first", **options})
