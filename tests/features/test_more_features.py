"""The features of Connect Four, gomoku and Kalah, against slow versions on lists and strings."""

import random
import re
from itertools import product

import numpy as np
import pytest

from evolve.fit.samples import Games, replay
from features import LIBRARIES
from features.champions import champion_files
from games import load_game, rules
from search.engine import Engine

NAMES = ("connect-four", "gomoku", "kalah")


def straight_lines(rows):
    """The squares of every row, column and diagonal, from edge to edge."""
    squares = set(product(range(len(rows)), range(len(rows[0]))))
    for (row, column), (down, right) in product(squares, [(0, 1), (1, 0), (1, 1), (1, -1)]):
        if (row - down, column - right) not in squares:
            steps = ((row + k * down, column + k * right) for k in range(19))
            yield [square for square in steps if square in squares]


def windows(rows, length):
    return [w[k : k + length] for w in straight_lines(rows) for k in range(len(w) - length + 1)]


def text(rows, squares):
    return "".join(rows[row][column] for row, column in squares)


def rim_features(rows, own):
    on_rims = [
        (row in (0, len(rows) - 1)) + (column in (0, len(line) - 1))
        for row, line in enumerate(rows)
        for column, symbol in enumerate(line)
        if symbol == own
    ]
    return {"corners": on_rims.count(2), "edge_control": on_rims.count(1)}


def connect_four(game, position):
    rows, own, enemy = game.rows(position), "BW"[position.side], "WB"[position.side]

    def lines(side, stones):
        wanted = sorted(side * stones + "." * (4 - stones))
        return [each for each in windows(rows, 4) if sorted(text(rows, each)) == wanted]

    def gaps(line):
        return {square for square in line if text(rows, [square]) == "."}

    def threats(side):
        return {square for line in lines(side, 3) for square in gaps(line)}

    def is_lasting(side, square):
        return (6 - square[0]) % 2 == (side == "B")

    def lies_over(square, others):
        return any(column == square[1] and row > square[0] for row, column in others)

    def clear(side, other):
        lasting = [each for each in threats(other) if is_lasting(other, each)]
        return [each for each in threats(side) - landings if not lies_over(each, lasting)]

    def can_win(at):
        return any(game.rule(rules.final_margin)(each) for each in children(at))

    def must_lose(at):
        return not can_win(at) and all(map(can_win, children(at))) and bool(children(at))

    def children(of):
        return [game.play(of, move) for move in game.legal_moves(of)]

    columns = ["".join(column) for column in zip(*rows, strict=True)]
    landings = {(each.count(".") - 1, column) for column, each in enumerate(columns) if "." in each}
    live = {square for stones in range(1, 5) for line in lines(own, stones) for square in line}
    odd = [sum(is_lasting("B", each) for each in clear(*sides)) for sides in ("BW", "WB")]
    has_even = any(is_lasting("W", each) for each in clear("W", "B"))
    second_controls = odd[1] > odd[0] + 1 or (odd[1] >= odd[0] and has_even)
    return rim_features(rows, own) | {
        "mobility": sum((row - 1, column) not in threats(enemy) for row, column in landings),
        "piece_count": text(rows, live).count(own),
        "stability": sum(is_lasting(own, each) for each in clear(own, enemy)),
        **dict.fromkeys(["centre", "own_centre"], columns[3].count(own)),
        **dict.fromkeys(["twos", "own_twos"], len(lines(own, 2))),
        **dict.fromkeys(["threes", "own_threes"], len(lines(own, 3))),
        "near_centre": (columns[2] + columns[4]).count(own),
        "threats": len(threats(own)),
        "lasting_threats": sum(is_lasting(own, each) for each in threats(own)),
        "stacked_threats": sum(
            (row + 1, column) in threats(own) and not lies_over((row, column), threats(enemy))
            for row, column in threats(own)
        ),
        "lasting_twos": sum(all(is_lasting(own, s) for s in gaps(each)) for each in lines(own, 2)),
        "odd_threats": odd[position.side],
        "buried_twos": sum(
            any(lies_over(square, threats(own) | threats(enemy)) for square in gaps(each))
            for each in lines(own, 2)
        ),
        "zugzwang": (zugzwang := second_controls if position.side else odd[0] > odd[1]),
        "late_zugzwang": zugzwang * (42 - "".join(rows).count(".")),
        "follow_up": game.rule(rules.margin_ceiling)(position, 0) - 1,  # which is tested apart
        "must_block": bool(threats(enemy) & landings),
        "wins_soon": not can_win(position) and any(must_lose(each) for each in children(position)),
        "wins_now": can_win(position),
        "loses_next": must_lose(position),
    }


def gomoku(game, position):
    rows, own, enemy = game.rows(position), "BW"[position.side], "WB"[position.side]
    fives = [sorted(text(rows, each)) for each in windows(rows, 5)]
    straight = [text(rows, each) for each in straight_lines(rows)]

    def lines(side, stones):
        return fives.count(sorted(side * stones + "." * (5 - stones)))

    def open_lines(side, stones):
        def is_open(six):
            return bool(re.fullmatch(rf"\.[.{side}]{{4}}\.", six)) and six.count(side) == stones

        sixes = ((each[k : k + 6], each[k + 1 : k + 7]) for each in straight for k in range(19))
        return sum(is_open(six) and not is_open(following) for six, following in sixes)

    last = game.size - 1
    centre = sum(
        min(row, column, last - row, last - column) * (rows[row][column] == own)
        for row, column in product(range(game.size), repeat=2)
    )
    has_four, faces_four = lines(own, 4) > 0, lines(enemy, 4) > 0
    threes, enemy_threes = open_lines(own, 3), open_lines(enemy, 3)
    names = dict(enumerate(["ones", "twos", "threes", "fours"], start=1))
    return rim_features(rows, own) | {
        "mobility": sum(lines(own, stones) for stones in range(5)),
        **{name: lines(own, stones) for stones, name in names.items()},
        **{f"open_{names[stones]}": open_lines(own, stones) for stones in (2, 3, 4)},
        "piece_count": "".join(rows).count(own),
        "centre": centre,
        "wins_now": has_four,
        "wins_soon": threes > 0 and not (has_four or faces_four),
        "loses_next": not has_four and any(f".{enemy * 4}." in each for each in straight),
        "faces_four_three": faces_four and enemy_threes > 0 and not has_four,
        "faces_two_threes": enemy_threes > 1 and not (has_four or threes),
        "initiative": 0 if faces_four or enemy_threes else open_lines(own, 2) + lines(own, 3),
    }


def kalah(game, position):
    north, south = game.cells(position)
    (*pits, store), other = (south[1:], north[-2::-1])[:: 1 - 2 * position.side]
    extra_turns = best_capture = 0
    for pit in filter(pits.__getitem__, range(6)):
        ring = [*pits, store, *other[:6]]
        ring[pit] = 0
        for step in range(1, pits[pit] + 1):
            ring[last := (pit + step) % 13] += 1
        extra_turns += last == 6
        best_capture = max(best_capture, ring[12 - last] if last < 6 and ring[last] == 1 else 0)
    sows = not game.format_position(position).endswith("pass")
    return {
        "mobility": 6 - pits.count(0),
        "piece_count": sum(pits) + store,
        "stability": sum(pit + k <= 6 for pit in range(6) for k in range(1, pits[pit] + 1)),
        "store": store,
        "has_the_move": sows,
        "extra_turns": extra_turns,
        "best_capture": best_capture,
        "extra_turns_now": sows * extra_turns,
        "best_capture_now": sows * best_capture,
        "spare_moves": sum(seeds * (5 - pit) for pit, seeds in enumerate(pits) if pit + seeds < 6),
        "first_pit": pits[0],
        "last_pit": pits[5],
        "majority": store > 24,
    }


@pytest.mark.parametrize(
    ("game", "slow", "games", "every"),
    [
        (load_game("connect-four"), connect_four, 25, 3),
        (load_game("gomoku", 9), gomoku, 16, 7),
        (load_game("kalah"), kalah, 10, 1),
    ],
    ids=["connect-four", "gomoku", "kalah"],
)
def test_every_feature_agrees_with_a_slow_version(game, slow, games, every):
    chooser, features, varied = random.Random(0), LIBRARIES[game.name].features, set()
    for position in (p for _ in range(games) for p in game.random_game(chooser)[-3::-every]):
        found = {name: feature.measure(position) for name, feature in features.items()}
        assert found == slow(game, position), game.format_position(position)
        varied |= {name for name in found if found[name]}
    assert varied == set(features)


def test_gomoku_counts_the_lines_of_the_largest_board_up_to_its_edges():
    game, features = load_game("gomoku", 19), LIBRARIES["gomoku"].features
    position = game.random_game(random.Random(0), 400)[-2]
    assert {name: each.measure(position) for name, each in features.items()} == gomoku(
        game, position
    )


@pytest.mark.parametrize("name", NAMES)
def test_compiled_games_replay_with_the_same_positions_features_and_winner(name):
    game, chooser, moves = load_game(name), random.Random(3), []
    engine, line = Engine(game), [game.start()]
    while legal := game.legal_moves(line[-1]):
        moves.append(chooser.choice(legal))
        line.append(game.play(line[-1], moves[-1]))
    line.pop()
    unsearched, first_wins = np.zeros((1, len(moves)), np.uint8), np.ones(1)
    played = Games(
        engine.pack(line[:1]), np.array([moves]), unsearched, np.array([len(moves)]), first_wins
    )
    samples = replay(engine, played)
    assert engine.unpack(samples.rows) == line
    assert samples.scores.tolist() == [1 - position.side for position in line]
    features = engine.library.features.values()
    expected = [[each.value(game, position) for each in features] for position in line]
    assert engine.measure(samples.rows)[0].tolist() == expected


@pytest.mark.parametrize("name", NAMES)
def test_the_champion_is_small_and_just_as_its_run_wrote_it(name):
    game = load_game(name)
    weights = Engine(game).built_in("champion").weights
    assert weights.check_fits(game, LIBRARIES[name]) == []
    assert weights.provenance["checksum"] == weights.checksum
    assert champion_files(game)["champion"].stat().st_size < 3_000_000
    assert champion_files(load_game(name, game.sizes[0])) == champion_files(game)


def test_the_tutorial_player_scores_windows_and_the_centre_column():
    game, points = load_game("connect-four"), {(3, 0): 5, (2, 0): 2, (0, 3): -4}
    features, weights = LIBRARIES[game.name].features, LIBRARIES[game.name].players["tutorial"]
    for position in game.random_game(random.Random(2))[:-1]:
        rows, own, enemy = game.rows(position), "BW"[position.side], "WB"[position.side]
        fours = [text(rows, each) for each in windows(rows, 4)]
        expected = sum(points.get((each.count(own), each.count(enemy)), 0) for each in fours)
        expected += 3 * sum(row[3] == own for row in rows)
        assert (
            sum(w * features[name].value(game, position) for name, w in weights.items()) == expected
        )
