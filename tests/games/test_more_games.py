"""The rules and notation of Connect Four, gomoku and Kalah, in plain Python."""

import random
from itertools import pairwise

import numpy as np
import pyspiel
import pytest

from games import load_game, rules
from games.records import notation_of
from games.records.positions import parse_position
from games.records.record import GameRecord, final_result
from plytune_base.errors import InputError

CONNECT_FOUR, GOMOKU, KALAH = map(load_game, ("connect-four", "gomoku", "kalah"))
EACH_GAME = pytest.mark.parametrize("game", [CONNECT_FOUR, GOMOKU, KALAH], ids=str)


def peer_of(game):
    """OpenSpiel's game, the name of one of its actions, and its board as our cells."""
    size = game.size
    if game is CONNECT_FOUR:
        return "connect_four", lambda action: str(action + 1), stones
    if game is KALAH:
        return "mancala", lambda action: str(action % 7), seeds
    return (
        f"mnk(m={size},n={size},k=5)",
        lambda action: f"{chr(ord('a') + action % size)}{action // size + 1}",
        stones,
    )


def stones(state):
    return [[".xo".index(symbol) for symbol in row] for row in str(state).split()]


def seeds(state):
    places = np.array(state.observation_tensor(0)[:14], int).tolist()
    return [[places[0], *places[:7:-1], 0], [0, *places[1:8]]]


@pytest.mark.parametrize(
    ("game", "games"),
    [
        *[(CONNECT_FOUR, 100), (KALAH, 50), (GOMOKU, 2)],
        *[(load_game("gomoku", 7), 20), (load_game("gomoku", 19), 1)],
        *(
            pytest.param(game, 1000, marks=pytest.mark.thorough)
            for game in (CONNECT_FOUR, KALAH, GOMOKU)
        ),
    ],
    ids=str,
)
def test_random_games_agree_with_openspiel(game, games):
    name, move_name, cells = peer_of(game)
    peer, chooser = pyspiel.load_game(name), random.Random(games)
    names = [*map(move_name, range(peer.num_distinct_actions()))]
    for _ in range(games):
        state, position = peer.new_initial_state(), game.start()
        while not state.is_terminal():
            if position.side != state.current_player():
                position = game.play(position, game.parse_move(position, "pass"))
            moves = {game.format_move(move): move for move in game.legal_moves(position)}
            assert [*moves] == [names[action] for action in state.legal_actions()]
            state.apply_action(action := chooser.choice(state.legal_actions()))
            position = game.play(position, moves[names[action]])
        assert game.cells(position) == cells(state)
        assert final_result(game, position) == (1 + state.returns()[0]) / 2


def test_connect_four_has_the_published_numbers_of_positions():
    reached, counts = {CONNECT_FOUR.start()}, []  # OEIS A212693
    for _ in range(6):
        reached = {CONNECT_FOUR.play(p, m) for p in reached for m in CONNECT_FOUR.legal_moves(p)}
        counts.append(len(reached))
    assert counts == [7, 49, 238, 1120, 4263, 16422]


def test_six_in_a_row_win_at_gomoku():
    won = parse_position(GOMOKU, "a1 a3 b1 c3 c1 e3 e1 g3 f1 i3 d1")
    assert final_result(GOMOKU, won) == 1


@EACH_GAME
def test_positions_and_games_read_back(game):
    line = game.random_game(random.Random(1), 30)
    assert [parse_position(game, game.format_position(each)) for each in line] == line
    moves = tuple(
        next(move for move in game.legal_moves(before) if game.play(before, move) == after)
        for before, after in pairwise(line[5:])
    )
    notation = notation_of(game)
    [written] = notation.games_in_text(notation.format(GameRecord(line[5], moves)))
    assert notation.replay(written).positions(game) == line[5:]


@pytest.mark.parametrize(
    ("game", "transcript", "board"),
    [
        (CONNECT_FOUR, "4453", "......./......./......./......./...W.../..WBB.. B"),
        (CONNECT_FOUR, "1. 4 4 2. 5 3", "......./......./......./......./...W.../..WBB.. B"),
        (load_game("gomoku", 7), "A1g7b1", f"BB...../{'......./' * 5}......W W"),
        (KALAH, "3", "4,4,0,5,5,5,1/4,4,4,4,4,4,0 S pass"),
        (KALAH, "36", "4,4,0,5,5,0,2/5,5,5,5,4,4,0 N"),
        (KALAH, "3 pass 6", "4,4,0,5,5,0,2/5,5,5,5,4,4,0 N"),
        (KALAH, "13,0,0,0,0,1,10/1,1,1,1,1,2,17 S 1", "0,1,1,1,1,2,15/2,2,2,2,2,0,17 N"),
    ],
    ids=str,
)
def test_moves_lead_to_the_board(game, transcript, board):
    assert game.format_position(parse_position(game, transcript)) == board


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        (CONNECT_FOUR, "4483", "'8' is not a legal move"),
        (CONNECT_FOUR, "4444444", "Ply 7"),
        (CONNECT_FOUR, f"...B.../{'......./' * 4}....... W", "column 4 has nothing under"),
        (CONNECT_FOUR, f"{'......./' * 4}WWWW.../BBBBB.. B", "Black has 4 in a row"),
        (GOMOKU, "h8 h8", "'h8' is not a legal move"),
        (GOMOKU, "h8 h16", "'h16' is not a legal move"),
        (KALAH, "4,4,4,4,4,4,0/4,4,4,4,4,4,1 S", "49 seeds"),
        (KALAH, "4,4,4,4,4,4/4,4,4,4,4,4 S", "six pits and store"),
        (KALAH, "4,4,4,4,4,4,0/4,4,4,4,4,4,0 B", "six pits and store"),
    ],
    ids=str,
)
def test_a_bad_position_is_refused_with_its_cause(game, text, cause):
    with pytest.raises(InputError, match=cause):
        parse_position(game, text)


def value(game, position, depth):
    """Minimax over all legal moves, with 0 where the depth runs out."""
    if game.rule(rules.is_over)(position):
        return game.rule(rules.final_margin)(position)
    best = -1 if depth else 0
    for move in game.legal_moves(position) if depth else ():
        if (best := max(best, -value(game, game.play(position, move), depth - 1))) == 1:
            break
    return best


def late_positions(game, empty_squares, count):
    """From games in which no move makes a row while another is left."""
    chooser, found = random.Random(0), []
    while len(found) < count:
        position = game.start()
        while game.rule(rules.moves_left)(position) > empty_squares:
            children = [game.play(position, move) for move in game.legal_moves(position)]
            if not (going_on := [c for c in children if not game.rule(rules.is_over)(c)]):
                break
            sensible = [c for c in going_on if value(game, c, 1) < 1]
            position = chooser.choice(sensible or going_on)
        else:
            found.append(position)
    return found


def test_the_hints_of_connect_four_keep_the_true_result():
    game, moves, ceilings = CONNECT_FOUR, [0] * 7, set()
    for position in late_positions(game, 8, 60):
        truth = value(game, position, 8)
        sensible = moves[: game.rule(rules.generate_sensible_moves)(position, moves)]
        assert max(-value(game, game.play(position, move), 7) for move in sensible) == truth
        ceilings.add(ceiling := game.rule(rules.margin_ceiling)(position, 0))
        assert ceiling >= truth
    assert ceilings == {-1, 0, 1}


@pytest.mark.parametrize(
    ("transcript", "sensible"),
    [
        ("a1 a9 b1 b9 c1 c9 d1 d9", "e1"),  # it wins, and need not block
        ("a1 a9 b1 b9 c1 c9 d1", "e1"),
        ("f5 a9 g5 b9 h5 c9 o15 o1", None),  # the mover's own open three forces nothing
        ("o15 a9 f5 b9 g5 c9 h5", "d5 e5 i5 j5 d9 e9"),
    ],
)
def test_a_threat_narrows_the_sensible_moves_of_gomoku(transcript, sensible):
    position, moves = parse_position(GOMOKU, transcript), [0] * GOMOKU.most_moves
    listed = moves[: GOMOKU.rule(rules.generate_sensible_moves)(position, moves)]
    expected = (
        sensible.split() if sensible else map(GOMOKU.format_move, GOMOKU.legal_moves(position))
    )
    assert [*map(GOMOKU.format_move, listed)] == [*expected]
