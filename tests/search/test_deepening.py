import random
import threading
from dataclasses import replace

import numpy as np
import pytest
from support import random_game, random_player, random_positions

from evolve.play.arena import Arena, Pairing
from evolve.play.openings import Pool, RandomOpenings
from evolve.play.selfplay import NODES, OPPONENT_NODES, PLIES
from games import load_game, rules
from plytune_base.errors import InputError
from search.engine import Engine
from search.kernels.structs import MAX_DEPTH
from search.player import Limit


def test_a_deep_search_equals_plain_minimax(engine):
    players = [random_player(engine, features="core"), engine.built_in("baseline")]
    positions = random_positions(engine.game, 200)
    narrow = [each for each in positions if 2 <= len(engine.game.legal_moves(each)) <= 4]
    for index, position in enumerate(narrow[:6]):
        player = replace(players[index % 2], limit=Limit(7))
        plain = engine.search(position, replace(player, prunes=False))
        for limit in (Limit(7), Limit(7, nodes=10**9), Limit(7, seconds=3600)):
            found = engine.search(position, replace(player, limit=limit))
            assert (found.move, found.score) == (plain.move, plain.score)


@pytest.mark.parametrize("name", ["checkers", "checkers-classroom"])
def test_the_table_does_not_hide_or_invent_repetitions(name):
    engine, chooser = Engine(load_game(name)), random.Random(0)
    game, player = engine.game, random_player(engine, depth=9, features="core")
    changed_by_history = 0
    for _ in range(25):
        line = [game.parse_position("B:WK32:BK1,K5")]
        for _ in range(chooser.randrange(5, 8)):
            line.append(game.play(line[-1], chooser.choice(game.legal_moves(line[-1])[:2])))
        found = engine.search(line[-1], player, line[:-1])
        plain = engine.search(line[-1], replace(player, prunes=False), line[:-1])
        assert (found.move, found.score) == (plain.move, plain.score)
        changed_by_history += found != engine.search(line[-1], player)
    assert changed_by_history


def test_what_one_search_leaves_to_the_next_changes_no_game(engine):
    player, openings = random_player(engine, depth=4), RandomOpenings(engine, Pool.TUNING, 0)
    opponent = engine.built_in("baseline").with_default(Limit(5))
    pruned = Pairing(player, opponent, openings.between(0, 1), recorded_plies=400)
    plain = replace(
        pruned, tested=replace(player, prunes=False), opponent=replace(opponent, prunes=False)
    )
    first, second = Arena(engine, 1).play([pruned, plain])
    assert np.array_equal(first.transcripts, second.transcripts)


def test_node_limited_games_do_not_depend_on_those_before(engine):
    player = replace(random_player(engine, features="core"), limit=Limit(nodes=2000))
    openings = RandomOpenings(engine, Pool.TUNING, 0).between(0, 4)
    forward, backward = (
        Arena(engine, jobs).play([Pairing(player, player, rows)])[0].outcomes
        for jobs, rows in ((1, openings), (2, openings[::-1].copy()))
    )
    assert np.array_equal(forward, backward[::-1])


def test_a_plainly_legal_move_is_legal(engine):
    game, positions = engine.game, random_positions(engine.game, 150)
    moves = {0} | {move for position in positions for move in game.legal_moves(position)}
    accepted = 0
    for position in positions + random_game(game, random.Random(0), 2):
        plain = {move for move in moves if game.rule(rules.is_plainly_legal)(position, move)}
        assert plain <= set(game.legal_moves(position))
        accepted += len(plain)
    assert accepted > len(positions)


def test_a_time_limit_gives_the_last_finished_depth(engine):
    player, position = engine.built_in("baseline"), engine.game.start()
    found = engine.search(position, replace(player, limit=Limit(seconds=0.02)))
    fixed = engine.search(position, replace(player, limit=Limit(found.depth)))
    assert (found.move, found.score) == (fixed.move, fixed.score)


def test_timed_players_finish_their_games():
    engine = Engine(load_game("othello"))
    player = engine.built_in("baseline").with_default(Limit(seconds=0.001))
    pairing = Pairing(player, player, engine.pack([engine.game.start()]))
    assert Arena(engine, 1).play([pairing])[0].outcomes[:, :, [PLIES, NODES, OPPONENT_NODES]].all()


def test_another_thread_can_stop_a_search(engine):
    stop, position = threading.Event(), engine.game.start()
    threading.Timer(0.1, stop.set).start()
    player = engine.built_in("baseline").with_default(Limit(MAX_DEPTH))
    found = engine.search(position, player, stop=stop)
    assert found.move in engine.game.legal_moves(position)
    assert found.depth < MAX_DEPTH


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_an_impossible_time_is_refused(seconds):
    with pytest.raises(InputError, match="time must be"):
        Limit(seconds=seconds)
