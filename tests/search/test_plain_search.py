"""The search over a user's function, against plain minimax and against the compiled search."""

import zlib
from random import Random

import chess
import pytest

from games import load_game, rules
from search.plain.alphabeta import AlphaBeta, final_value, plies_to_end
from search.plain.chess import ChessSearch
from search.player import Limit

CHESS = load_game("chess")


def arbitrary(position, side):
    """It has many ties, and one side's score says nothing of the other's."""
    return zlib.crc32(repr((position, side)).encode()) % 7


def minimax(game, position, depth, ply, searcher, asks_searcher):
    """For the searching side."""
    sign = 1 if position.side == searcher else -1
    if not (moves := game.legal_moves(position)):
        return sign * final_value(game.rule(rules.final_margin)(position), ply)
    if depth <= 0 and not game.rule(rules.is_unsettled)(position):
        own = arbitrary(position, searcher)
        return own if asks_searcher else sign * arbitrary(position, position.side)
    children = (game.play(position, move) for move in moves)
    values = [minimax(game, c, depth - 1, ply + 1, searcher, asks_searcher) for c in children]
    return max(values) if sign > 0 else min(values)


def searched(search, root, *limits, **named):
    search.follow(root, 0)
    return search.search(root, *limits, **named)


@pytest.mark.parametrize("asks_searcher", [False, True])
@pytest.mark.parametrize("name", ["othello", "kalah", "checkers", "connect-four"])
def test_it_gives_minimax_values_and_the_first_best_move(name, asks_searcher):
    game = load_game(name)
    line = game.random_game(Random(3))
    search = AlphaBeta(game, arbitrary, asks_searcher)
    for root in (line[2], line[9], *line[:50][-2:-1], *line[-5:-1] * (name != "checkers")):
        true = {
            move: minimax(game, game.play(root, move), 2, 1, root.side, asks_searcher)
            for move in game.legal_moves(root)
        }
        every = searched(search, root, 3, scores_every_move=True).lines
        assert {moves[0]: value for value, moves in every} == true
        best = max(true, key=true.get)
        for budget in (None, 10**6):
            [(value, moves)] = searched(search, root, 3, nodes=budget).lines
            assert (moves[0], value) == (best, true[best])


def test_it_plays_the_moves_of_the_compiled_search(engine):
    game, player = engine.game, engine.built_in("piece-count").with_default(Limit(3))

    def pieces(position, side):
        lead = position.own.bit_count() - position.enemy.bit_count()
        return lead if side == position.side else -lead

    search, line = AlphaBeta(game, pieces, asks_searcher=True), game.random_game(Random(1))
    for ply, root in enumerate(line[:-1]):
        search.follow(root, ply)
        if ply % 4 == 0:
            [(_, moves)] = search.search(root, 3).lines
            assert moves[0] == engine.search(root, player, line[:ply]).move


def test_a_budget_stops_it_with_a_legal_move():
    game = load_game("othello")
    for nodes in (1, 200):
        found = searched(AlphaBeta(game, arbitrary, False), game.start(), 60, nodes=nodes)
        assert found.nodes <= nodes + 1
        assert found.lines[0][1][0] in game.legal_moves(game.start())
    assert 2 <= found.depth < 10


def material(board, side):
    values = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}
    pieces = board.piece_map().values()
    return sum(values[p.symbol().lower()] * (1 if p.color != side else -1) for p in pieces)


def scribbling(board, side):
    score = material(board, side)
    board.push(chess.Move.null())
    board.remove_piece_at(chess.D1)
    return score


def chess_values(fen, depth, evaluate=material, moves=""):
    search, root = ChessSearch(CHESS, evaluate, False), CHESS.parse_position(fen)
    search.follow(root, 0)
    for ply, name in enumerate(moves.split(), 1):
        search.follow(root := CHESS.play(root, CHESS.parse_move(root, name)), ply)
    lines = search.search(root, depth, scores_every_move=True).lines
    return {CHESS.format_move(line[0]): value for value, line in lines}


@pytest.mark.parametrize("evaluate", [material, scribbling])
def test_chess_sees_the_recapture_beyond_its_depth(evaluate):
    values = chess_values("6k1/5pp1/2p5/3p4/p7/8/8/3Q2K1 w - - 0 1", 1, evaluate)
    assert (values["d1d5"], values["d1a4"], values["g1g2"]) == (-4, 5, 4)


def test_chess_knows_mate_stalemate_and_repetition():
    values = chess_values("7k/8/6K1/8/8/8/8/5Q2 w - - 0 1", 1)
    assert (plies_to_end(values["f1f8"]), values["f1f7"], values["f1f2"]) == (1, 0, 9)
    values = chess_values("7k/8/8/8/8/8/8/K4Q2 w - - 0 1", 1, moves="Qf2 Kg8 Qf1 Kh8")
    assert (values["f1f2"], values["f1f3"]) == (0, 9)
