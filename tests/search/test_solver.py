import random
from functools import cache

import pytest
from support import ROOT, random_game, random_positions

import plytune
from games import load_game, rules
from search.engine import Engine
from search.kernels.structs import UNLIMITED
from search.solve.solver import Solver

FFO = ROOT.parent / "shared" / "public" / "fforum-1-19.obf"


def scores_of(analysis):
    return dict(zip(analysis.moves["move"], analysis.moves["score"], strict=True))


@pytest.mark.parametrize(("name", "size", "left"), [("othello", 8, 8), ("konane", 5, 13)])
@pytest.mark.slow
def test_margins_equal_those_of_a_full_enumeration(name, size, left):
    game = load_game(name, size)

    @cache
    def margin(position):
        replies = [-margin(game.play(position, move)) for move in game.legal_moves(position)]
        return max(replies) if replies else game.rule(rules.final_margin)(position)

    positions = random_positions(game, 600)
    late = [each for each in positions if game.rule(rules.moves_left)(each) == left]
    late = list(filter(game.legal_moves, late))[:5]
    assert late
    for position in late:
        found = plytune.analyze(name, game.format_position(position), solve=True)
        truth = {
            game.format_move(move): -margin(game.play(position, move))
            for move in game.legal_moves(position)
        }
        assert scores_of(found) == truth
        assert found.score == truth[found.move] == margin(position)
        for ply, text in enumerate(found.line, start=1):
            position = game.play(position, game.parse_move(position, text))
            assert margin(position) == found.score * (-1) ** ply
        assert not game.legal_moves(position)


@pytest.mark.parametrize(("size", "outcome"), [(4, "loses"), (5, "wins")])
def test_small_konane_boards_have_their_known_results_for_black(size, outcome):
    found = plytune.analyze("konane", size=size, solve=True)
    assert (found.outcome, found.score > 0, found.exact) == (outcome, outcome == "wins", True)


@pytest.mark.thorough
def test_black_loses_konane_6x6():
    engine = Engine(load_game("konane", 6))
    assert Solver(engine, engine.game.start()).solve(engine.game.start()).high < 0


def test_a_solve_cut_short_still_brackets_the_margin():
    engine = Engine(load_game("othello"))
    position = random_game(engine.game, random.Random(1))[46]
    whole = Solver(engine, position)
    margin = whole.solve(position).low
    solver = Solver(engine, position)
    partial = solver.solve(position, node_limit=whole.nodes // 3)
    assert partial.low <= margin <= partial.high
    assert partial.low < partial.high
    assert solver.solve(position).low == margin


@pytest.mark.slow
@pytest.mark.skipif(not FFO.exists(), reason="the public game files are not here")
def test_the_ffo_problems_get_their_published_scores():
    lines = FFO.read_text().splitlines()
    assert len(lines) == 19
    for line in lines:
        pairs = (pair.split(":") for pair in line.lower().split(";")[1:] if pair.strip())
        published = {move.strip(): int(score) for move, score in pairs}
        found = plytune.analyze("othello", line, solve=True)
        assert found.score == published[found.move] == max(published.values())
        assert found.moves["exact"].all()
        assert scores_of(found) == published


def test_moves_beyond_the_budget_get_true_ceilings(monkeypatch):
    game = load_game("othello")
    position = game.format_position(random_game(game, random.Random(1))[46])
    truth = scores_of(plytune.analyze("othello", position, solve=True))
    monkeypatch.setattr("search.analysis.SPARE_NODES", -UNLIMITED)
    best, *others = plytune.analyze("othello", position, solve=True).moves.itertuples()
    assert (best.exact, best.score) == (True, max(truth.values()))
    assert {each.move for each in (best, *others)} == set(truth)
    assert all(not each.exact and truth[each.move] <= each.score <= best.score for each in others)
    assert any(truth[each.move] < each.score for each in others)


def test_a_game_that_can_repeat_is_refused():
    with pytest.raises(plytune.InputError, match="can repeat"):
        plytune.analyze("checkers", solve=True)
