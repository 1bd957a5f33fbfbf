"""What every game must satisfy, checked over random games."""

import random

from support import random_game

from games import rules
from games.bitboard import squares_of


def check_game(engine, games=12):
    chooser = random.Random(1)
    for _ in range(games):
        positions = random_game(engine.game, chooser)
        for position in positions:
            check_position(engine.game, position)
        assert engine.unpack(engine.pack(positions)) == positions
        for position in positions[::7]:
            assert engine.perft(position, 2) == plain_perft(engine.game, position, 2)
            check_symmetries(engine.game, position)


def check_position(game, position):
    moves = game.legal_moves(position)
    assert position._fields[:3] == ("own", "enemy", "side")
    assert position.own & position.enemy == 0
    assert all(0 <= field < 2**64 for field in position)
    assert game.rule(rules.is_over)(position) == (not moves)
    assert 0 <= game.rule(rules.progress)(position) <= rules.MAX_PROGRESS
    swap_sides = game.rule(rules.swap_sides)
    assert swap_sides(position)[:3] == (position.enemy, position.own, 1 - position.side)
    assert swap_sides(swap_sides(position)) == position

    text = game.format_position(position)
    assert game.format_position(game.parse_position(text)) == text
    assert game.legal_moves(game.parse_position(text)) == moves
    assert [len(row) for row in game.rows(position)] == [game.size] * game.size
    assert len({game.format_move(move) for move in moves}) == len(moves)
    for move in moves[:3]:
        assert game.parse_move(position, game.format_move(move)) == move
        assert game.play(position, move).side == 1 - position.side


def check_symmetries(game, position):
    if game.rule(rules.progress)(position) < 2:
        return  # Konane offers only some of the opening removals

    def image(of, symmetry):
        own, enemy = (sum(1 << symmetry[square] for square in squares_of(b)) for b in of[:2])
        return of._replace(own=own, enemy=enemy)

    def children(of):
        return [game.play(of, move) for move in game.legal_moves(of)]

    for symmetry in game.symmetries:
        expected = [image(child, symmetry) for child in children(position)]
        assert sorted(children(image(position, symmetry))) == sorted(expected)


def plain_perft(game, position, depth):
    if depth == 0:
        return 1
    moves = game.legal_moves(position)
    if not moves:
        return int(game.perft_counts_finished_games)
    return sum(plain_perft(game, game.play(position, move), depth - 1) for move in moves)
