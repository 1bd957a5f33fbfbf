from dataclasses import replace

import pytest
from support import EVERY_BOARD, random_player, random_positions

from features.evaluator import MAX_EVALUATION, Evaluator
from features.weights import Weights
from games import load_game, rules
from search.engine import Engine
from search.kernels.structs import MAX_PLY
from search.player import Limit, Player


def minimax(game, evaluator, position, depth, ply=0):
    """The value and first best move, with no pruning and no ordering."""
    moves = game.legal_moves(position)
    if not moves:
        margin = game.rule(rules.final_margin)(position)
        win = MAX_EVALUATION + (abs(margin) + 1) * MAX_PLY - 1 - ply
        return win * ((margin > 0) - (margin < 0)), None
    if getattr(position, "idle_plies", 0) >= 80:
        return 0, None
    must_capture = game.name == "checkers" and "x" in game.format_move(moves[0])
    if depth <= 0 and not must_capture:
        return evaluator.score(position), None
    values = [
        -minimax(game, evaluator, game.play(position, move), depth - 1, ply + 1)[0]
        for move in moves
    ]
    return max(values), moves[values.index(max(values))]


@pytest.mark.parametrize("game", EVERY_BOARD, ids=str)
@pytest.mark.slow
def test_alpha_beta_equals_minimax(game):
    engine = Engine(game)
    # The baseline's many ties test the choice among equal moves.
    players = [random_player(engine, phases=2, features="core"), engine.built_in("baseline")]
    for index, position in enumerate(random_positions(game, 32)):
        player, depth = players[index % 2], (1, 2, 3, 3, 2, 1, 3, 3)[index % 8] + (index >= 30)
        evaluator = Evaluator.of(player.weights, game, engine.library)
        found = engine.search(position, replace(player, limit=Limit(depth)))
        assert (found.score, found.move) == minimax(game, evaluator, position, depth)


def test_pruning_saves_nodes_and_changes_nothing_else(engine):
    player = random_player(engine, depth=5, features="core")
    nodes = [0, 0]
    for position in random_positions(engine.game, 12):
        pruned = engine.search(position, player)
        plain = engine.search(position, replace(player, prunes=False))
        assert (pruned.move, pruned.score) == (plain.move, plain.score)
        nodes = [nodes[0] + pruned.nodes, nodes[1] + plain.nodes]
    assert 2 * nodes[0] < nodes[1]


def test_a_node_limit_gives_the_last_finished_depth(engine):
    player = random_player(engine, features="core")
    position = engine.game.start()
    found = engine.search(position, replace(player, limit=Limit(nodes=5000)))
    assert 5000 <= found.nodes < 5200
    fixed = engine.search(position, replace(player, limit=Limit(found.depth)))
    assert (found.move, found.score) == (fixed.move, fixed.score)
    assert engine.search(position, replace(player, limit=Limit(nodes=1))).depth == 1


def best_move(name, text, weights, depth):
    engine = Engine(load_game(name))
    player = Player("", Weights(game=name, weights=weights), limit=Limit(depth))
    found = engine.search(engine.game.parse_position(text), player)
    return engine.game.format_move(found.move), found.score


def test_a_win_outranks_any_evaluation_and_the_sooner_is_taken():
    # Capturing the last man wins at once, though these weights hate material.
    move, score = best_move("checkers-classroom", "B:W14:BK9,K1", {"piece_count": -1e30}, 5)
    assert move == "9x18"
    assert score > MAX_EVALUATION


def test_othello_takes_the_larger_win():
    engine = Engine(load_game("othello"))

    def final_margin(position):
        moves = engine.game.legal_moves(position)
        margins = [-final_margin(engine.game.play(position, move)) for move in moves]
        return (
            max(margins, default=None) if moves else engine.game.rule(rules.final_margin)(position)
        )

    positions = random_positions(engine.game, 400)
    endgames = [each for each in positions if 59 <= (each.own | each.enemy).bit_count() <= 62]
    assert endgames
    for position in filter(engine.game.legal_moves, endgames):
        move = engine.search(position, random_player(engine, depth=12)).move
        assert -final_margin(engine.game.play(position, move)) == final_margin(position)


def test_english_draughts_alone_resolves_captures():
    # 14-18 and 14-17 both put the man where White takes it; at depth 1 only one game sees that.
    text, weights = "B:W21,22,23:B14,1", {"piece_count": 100, "centre": 1, "advancement": 1}
    assert best_move("checkers", text, weights, 1)[0].startswith("1-")
    assert best_move("checkers-classroom", text, weights, 1)[0] == "14-18"


def test_the_search_sees_a_third_repetition():
    engine = Engine(load_game("checkers"))
    game, line = engine.game, [engine.game.parse_position("B:WK32:BK1,K4")]
    for name in ["1-5", "32-28", "5-1", "28-32", "1-5", "32-28", "5-1"]:
        line.append(game.play(line[-1], game.parse_move(line[-1], name)))
    player = engine.built_in("baseline").with_default(Limit(2))
    found = engine.search(line[-1], player, line[:-1])
    assert (game.format_move(found.move), found.score) == ("28-32", 0)
    assert engine.search(line[-1], player).score < 0
