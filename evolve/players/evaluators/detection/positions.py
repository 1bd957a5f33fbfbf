"""Positions in which one side is so far ahead that any evaluator should see it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from random import Random

from evolve.players.evaluators.facts import mover_in
from evolve.players.evaluators.layouts import SOWN
from games import rules
from games.bitboard import squares_of
from games.checkers import Checkers
from games.chess import Chess
from games.game import Game
from games.geometry import Geometry
from games.gomoku import Gomoku
from games.in_a_row import InARow
from games.kalah import Kalah
from games.konane import Konane
from games.othello import Othello
from games.rules import Position

EACH = 4  # positions for each leader and each mover
ORDINARY = 6
GAMES, MOST_GAMES = 12, 30  # random ones
ROUNDS = 2  # in which each of their positions may be tilted

Place = tuple[int, int]
Measures = Callable[[Game, Position], list[float]]  # for the mover; a lead of 1 is a clear one
Board = dict[Place, int]  # the geometry's codes


@dataclass(frozen=True)
class Sample:
    position: Position
    mover: int
    leader: int | None = None  # None in an ordinary position


def samples_of(game: Game) -> list[Sample]:
    """The first four have each leader with each mover, and the next two are ordinary."""
    chooser, mover = Random(0), mover_in(game)
    family = next((each for kind, each in _FAMILIES.items() if isinstance(game, kind)), None)
    if family:
        first, last = (round(share * family.plies(game)) for share in (0.6, 1))
        usual = [
            position
            for _ in range(GAMES)
            for position in game.random_game(chooser, last)[first:-1][-12:]
            if position.side == mover(position)
        ]
        plain = _tilted(game, family, usual, chooser)
    else:
        plain, usual = _endings(game, chooser)
    classes = [
        [each for each in plain if (each.leader, each.mover) == key][:EACH]
        for key in product((0, 1), repeat=2)
    ]
    mixed = [group[index] for index in range(EACH) for group in classes if group[index:]]
    ordinary = [Sample(p, mover(p)) for p in chooser.sample(usual, min(ORDINARY, len(usual)))]
    return [*mixed[:4], *ordinary[:2], *mixed[4:], *ordinary[2:]]


def _endings(game: Game, chooser: Random) -> tuple[list[Sample], list[Position]]:
    """Where nothing is known of a game, its winner is ahead in the last two positions."""
    plain, usual, mover = [], [], mover_in(game)
    for _ in range(MOST_GAMES):
        *earlier, last = game.random_game(chooser)
        usual += earlier[len(earlier) // 2 :][:2]
        if not game.legal_moves(last) and (margin := game.rule(rules.final_margin)(last)):
            winner = last.side ^ (margin < 0)
            plain += [Sample(each, mover(each), winner) for each in (last, *earlier[-1:])]
        if all(sum(each.leader == side for each in plain) >= 2 * EACH for side in (0, 1)):
            break
    return plain, usual


@dataclass(frozen=True)
class _Family:
    plies: Callable[[Game], int]  # to the latest position that is used
    tilt: Callable[[Game, Board, int, Random], None]  # changes a board in a side's favour
    measures: Measures
    most_tilts: int = 300


def _tilted(game: Game, family: _Family, usual: list[Position], chooser: Random) -> list[Sample]:
    """Those first whose leader is ahead by the most on its worst measure."""
    found: list[tuple[float, Sample]] = []
    for position, leader in product(chooser.sample(usual, len(usual)) * ROUNDS, (0, 1)):
        clear = [
            s for lead, s in found if lead >= 1 and (s.leader, s.mover) == (leader, position.side)
        ]
        if len(clear) == EACH or len(found) > family.most_tilts:
            continue
        rows = game.cells(position)
        board = {(r, c): code for r, row in enumerate(rows) for c, code in enumerate(row)}
        family.tilt(game, board, leader, chooser)
        tilted = _with_board(game, position, board)
        if (lead := _lead(game, family.measures, tilted, leader)) > -math.inf:
            found.append((lead, Sample(tilted, tilted.side, leader)))
    return [sample for _, sample in sorted(found, key=lambda each: -each[0])]


def _with_board(game: Game, position: Position, board: Board) -> Position:
    geometry = game.geometry
    cells = [[board[r, c] for c in range(geometry.columns)] for r in range(geometry.rows)]
    changed = game.with_cells(position, cells)
    assert changed is not None
    return changed


def _lead(game: Game, measures: Measures, position: Position, leader: int) -> float:
    views = (position, game.rule(rules.swap_sides)(position))[
        :: 1 if position.side == leader else -1
    ]
    if any(map(game.rule(rules.is_over), views)):
        return -math.inf
    own, enemy = (measures(game, each) for each in views)
    return min(mine - theirs for mine, theirs in zip(own, enemy, strict=True))


def _places(board: Board, *codes: int) -> list[Place]:
    return [place for place, code in board.items() if code in codes]


def _some(places: list[Place], count: int, chooser: Random) -> list[Place]:
    return chooser.sample(places, min(count, len(places)))


def _give_corners(game: Game, board: Board, leader: int, chooser: Random) -> None:
    for row, column in product((0, 7), repeat=2):
        near = [(r, c) for r, c in board if max(abs(r - row), abs(c - column)) == 1 and board[r, c]]
        board.update(dict.fromkeys([(row, column), *near], 1 + leader))


def _climb(game: Game, board: Board, leader: int, chooser: Random) -> None:
    """In Konane, fewer stones mean more squares to jump to. So each square is tried in turn."""
    best = -math.inf
    for place in chooser.sample(list(board), len(board)):
        before, board[place] = board[place], 0 if board[place] else 1 + sum(place) % 2
        position = _with_board(game, game.start(), board)
        is_opening = len(_places(board, 0)) < 3
        lead = -math.inf if is_opening else _lead(game, _stones_and_jumps, position, leader)
        if lead < best:
            board[place] = before
        if (best := max(best, lead)) >= 1:
            return


def _take_men(game: Game, board: Board, leader: int, chooser: Random) -> None:
    """Only some leads are in kings, so that a reading which mixes up the kings fits neither way."""
    board.update(dict.fromkeys(_some(_places(board, 2 - leader), 4, chooser), 0))
    for side, kings in ((leader, chooser.choice((1, 5))), (1 - leader, 1)):
        board.update(dict.fromkeys(_some(_places(board, 1 + side), kings, chooser), 3 + side))


def _take_heavy_pieces(game: Game, board: Board, leader: int, chooser: Random) -> None:
    codes = map(game.geometry.symbols.index, "qr" if leader == 0 else "QR")
    board.update(dict.fromkeys(_places(board, *codes), 0))


def _take_seeds(game: Game, board: Board, leader: int, chooser: Random) -> None:
    for pit in map(game.geometry.place, SOWN[1 - leader]):
        taken = board[pit] // 2
        board[pit] -= taken
        board[game.geometry.place(SOWN[leader][-1])] += taken


def _give_centre(game: Game, board: Board, leader: int, chooser: Random) -> None:
    """Each side keeps its number of stones, from which some programs tell whose turn it is."""
    middle, own = game.geometry.columns // 2, _places(board, 1 + leader)
    if isinstance(game, Gomoku):
        board.update(dict.fromkeys(own, 0))
        centre = [p for p in _places(board, 0) if all(-2 <= each - middle < 2 for each in p)]
        chosen = _some(centre, len(own), chooser)
    else:
        stones = _places(board, 1, 2)
        board.update(dict.fromkeys(stones, 2 - leader))
        chosen = sorted(stones, key=lambda p: abs(p[1] - middle) + 2 * chooser.random())[: len(own)]
    board.update(dict.fromkeys(chosen, 1 + leader))


def _stones_and_moves(game: Game, position: Position) -> list[float]:
    return [position.own.bit_count() / 3, len(game.legal_moves(position)) / 3]


def _stones_and_jumps(game: Game, position: Position) -> list[float]:
    """Many programs let a jump turn corners, so those jumps are counted too."""
    geometry = game.geometry
    own, enemy = ({*map(geometry.place, squares_of(each))} for each in position[:2])
    empty = {*map(geometry.place, geometry.squares)} - own - enemy

    def paths(row: int, column: int, prey: set[Place]) -> int:
        return sum(
            1 + paths(row + 2 * down, column + 2 * right, prey - {(row + down, column + right)})
            for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0))
            if (row + 2 * down, column + 2 * right) in empty
            and (row + down, column + right) in prey
        )

    stones, moves = _stones_and_moves(game, position)
    return [1.5 * stones, moves, sum(paths(*place, enemy) for place in own) / 4]


def _seeds(game: Game, position: Position) -> list[float]:
    *pits, store = (game.cells(position)[i // 8][i % 8] for i in SOWN[position.side])
    return [store / 8, sum(pits) / 4]


def _lines(game: Game, position: Position) -> list[float]:
    geometry, own = game.geometry, position.own
    held = [(own & each).bit_count() for each in _windows(geometry) if not position.enemy & each]
    steps = (1, geometry.stride - 1, geometry.stride, geometry.stride + 1)
    pairs = sum((own & own >> step).bit_count() for step in steps)
    threes = sum((own & own >> step & own >> 2 * step).bit_count() for step in steps)
    return [held.count(2) / 3, held.count(3), pairs / 3, threes]


@cache
def _windows(geometry: Geometry) -> list[int]:
    """Each line of squares that would win."""
    starts, reach = map(geometry.place, geometry.squares), range(geometry.line)
    return [
        geometry.mask(geometry.square(row + i * down, column + i * right) for i in reach)
        for (row, column), (down, right) in product(starts, ((0, 1), (1, 0), (1, 1), (1, -1)))
        if geometry.contains(row + reach[-1] * down, column + reach[-1] * right)
    ]


_FAMILIES: dict[type, _Family] = {
    Othello: _Family(lambda _: 40, _give_corners, _stones_and_moves),
    Konane: _Family(lambda game: game.size + 4, _climb, _stones_and_jumps, most_tilts=40),
    Checkers: _Family(lambda _: 20, _take_men, _stones_and_moves),
    Chess: _Family(lambda _: 16, _take_heavy_pieces, _stones_and_moves),
    Kalah: _Family(lambda _: 24, _take_seeds, _seeds),
    InARow: _Family(lambda _: 16, _give_centre, _lines),
}
